"""Plays a notebook that writes sensor readings to a Delta table, knowing nothing of Polder."""

import argparse
import json
from datetime import UTC, datetime, timedelta

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

ROWS_PER_BATCH = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", help="the table's folder")
    commands = parser.add_subparsers(dest="command", required=True)
    appending = commands.add_parser("append", help="append rows, creating the table if need be")
    appending.add_argument("columns", nargs="*", help="text columns to add to the usual three")
    appending.add_argument("--days-ago", type=int, default=0, help="when the readings were taken")
    deleting = commands.add_parser("delete", help="delete the rows that match")
    deleting.add_argument("predicate")
    commands.add_parser("read", help="print the version, the columns and the rows as JSON")

    arguments = parser.parse_args()
    match arguments.command:
        case "append":
            append(arguments.table, arguments.columns, arguments.days_ago)
        case "delete":
            DeltaTable(arguments.table).delete(arguments.predicate)
        case "read":
            print(json.dumps(read(arguments.table), default=str))


def append(path: str, more_columns: list[str], days_ago: int) -> None:
    taken_at = datetime.now(UTC) - timedelta(days=days_ago)
    first_id = 1 + (DeltaTable(path).count() if DeltaTable.is_deltatable(path) else 0)
    schema = pa.schema(
        [
            # Merging a schema whose key is nullable would drop the table's NOT NULL.
            pa.field("reading_id", pa.int64(), nullable=False),
            pa.field("taken_at", pa.timestamp("us", tz="UTC")),
            pa.field("value", pa.float64()),
            *(pa.field(name, pa.string()) for name in more_columns),
        ]
    )
    rows = [
        {"reading_id": number, "taken_at": taken_at, "value": number / 2}
        | {name: f"{name} {number}" for name in more_columns}
        for number in range(first_id, first_id + ROWS_PER_BATCH)
    ]
    batch = pa.Table.from_pylist(rows, schema)
    write_deltalake(path, batch, mode="append", schema_mode="merge" if more_columns else None)


def read(path: str) -> dict[str, object]:
    table = DeltaTable(path)
    contents = table.to_pyarrow_table(engine="datafusion")
    rows = sorted(contents.to_pylist(), key=lambda row: row["reading_id"])
    return {"version": table.version(), "columns": contents.column_names, "rows": rows}


if __name__ == "__main__":
    main()

"""Tables whose specs keep changing while Python appends, with a ledger of what it was promised.

Each value follows from its row's id and the table's column names, so that any version of a table
or of its backup shows a step that ran twice or was lost:

    amount      id + the number of rewrites so far. Each rewrite adds 1, and changes its type.
    turn_N      id. The same rewrite renames it, so N is that number.
    double_N    2 * id. It is added, and then filled.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from threading import RLock
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake
from deltalake.exceptions import DeltaError

Row = dict[str, Any]

RETENTION_DAYS = 30
ROWS_PER_APPEND = 20
PROPERTIES = {
    "delta.deletedFileRetentionDuration": "interval 0 hours",
    "delta.checkpointInterval": "10",
}


@dataclass
class Ledger:
    """Ids count from 0. An append that failed may have landed all the same."""

    sent: int = 0
    # For each id, a version that was there when its append had been acknowledged.
    acknowledged: dict[int, int] = field(default_factory=dict)


@dataclass
class Table:
    stem: str
    schema_url: str
    options: Mapping[str, str]
    ledger: Ledger = field(default_factory=Ledger)
    # Whoever holds it keeps the appends away.
    quiet: "RLock" = field(default_factory=RLock)
    moves: int = 0
    rewrites: int = 0
    fills: int = 0
    descriptions: int = 0

    @property
    def name(self) -> str:
        return f"{self.stem}_{self.moves}"

    def change(self, how: str) -> None:
        self.moves += how == "move"
        self.rewrites += how == "rewrite"
        self.fills += how == "fill"
        self.descriptions += how == "describe"

    def spec(self) -> dict[str, Any]:
        amount = {"name": "amount", "type": "bigint" if self.rewrites % 2 else "int"}
        turn = {"name": f"turn_{self.rewrites}", "type": "bigint"}
        if self.rewrites:
            amount["using"], turn["renamed_from"] = "amount + 1", f"turn_{self.rewrites - 1}"
        columns = [{"name": "id", "type": "bigint"}, {"name": "at", "type": "timestamp"}]
        doubles = [f"double_{number}" for number in range(self.fills)]
        columns += [
            amount,
            turn,
            *({"name": it, "type": "bigint", "using": "id * 2"} for it in doubles),
        ]
        return {
            "table": f"${{catalog}}.s.{self.name}",
            **({"renamed_from": f"{self.stem}_{self.moves - 1}"} if self.moves else {}),
            "comment": f"Description {self.descriptions}",
            "tags": {"description": str(self.descriptions)},
            "properties": PROPERTIES,
            "columns": columns,
        }

    def open(self) -> DeltaTable:
        return DeltaTable(f"{self.schema_url}/{self.name}", storage_options=dict(self.options))

    def append(self) -> None:
        ids = range(self.ledger.sent, self.ledger.sent + ROWS_PER_APPEND)
        self.ledger.sent = ids.stop
        try:
            table = self.open()
            schema = pa.schema(table.schema().to_arrow())
            rows = [{"at": _time(id), **values(id, schema.names)} for id in ids]
            write_deltalake(table, pa.Table.from_pylist(rows, schema), mode="append")
        except (DeltaError, OSError):
            # The disk is full, or a step or a deletion came between.
            return
        self.ledger.acknowledged |= dict.fromkeys(ids, table.version())


def values(id: int, columns: list[str]) -> Row:
    (turn,) = (name for name in columns if name.startswith("turn_"))
    doubles = {name: 2 * id for name in columns if name.startswith("double_")}
    return {"id": id, "amount": id + int(turn.removeprefix("turn_")), turn: id, **doubles}


def is_expired(id: int) -> bool:
    """Some of each file, so that retention has to rewrite it."""
    return id % 4 == 0


def rows_of(table: DeltaTable) -> list[Row]:
    return list(
        pa.table(QueryBuilder().register("t", table).execute("select * from t")).to_pylist()
    )


def _time(id: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=2 * RETENTION_DAYS * is_expired(id))

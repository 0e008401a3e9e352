"""Every rule on every sample table, with its rows read before and after by Python's deltalake."""

import shutil
from datetime import UTC, date, datetime

import pyarrow as pa
import pytest
from test_samples import CANNOT_BE_CHANGED, CANNOT_BE_REWRITTEN, TABLES, unpacked  # noqa: F401

from keeper import FILE_RETENTION, OPTIMIZE, RETENTION, VACUUM, VACUUM_NOW, ago, fingerprint

SKIPPED = {**CANNOT_BE_CHANGED, **CANNOT_BE_REWRITTEN, "catalog_managed_0": "catalogManaged"}
MAINTAINED = sorted(TABLES.keys() - SKIPPED.keys())
# A column of each table that has dates or timestamps, and a day that some of its values are before.
EXPIRING = [
    ("cdf-table", "birthday", date(2023, 12, 24)),
    ("checkpoint-cdf-table", "birthday", date(2023, 12, 24)),
    ("data-reader-partition-values", "as_date", date(2022, 1, 1)),
    ("data-reader-partition-values", "as_timestamp", date(2022, 1, 1)),
    ("data-reader-timestamp_ntz", "tsNtz", date(2020, 1, 1)),
    ("data-reader-timestamp_ntz", "tsNtzPartition", date(2020, 1, 1)),
    ("kernel-timestamp-pst", "part", date(2021, 1, 1)),
    ("kernel-timestamp-pst", "time", date(2020, 6, 1)),
    ("parquet-all-types", "DateType", date(1970, 3, 1)),
    ("parquet-all-types", "TimestampType", date(2000, 1, 1)),
    ("parquet-all-types", "TimestampNTZType", date(2000, 1, 1)),
    ("table-with-columnmapping-mode-id", "TimestampType", date(2000, 1, 1)),
]


@pytest.fixture
def sample(keeper, unpacked):  # noqa: F811
    def copy(name):
        shutil.copytree(unpacked / TABLES[name], keeper.table().path)
        return keeper.table()

    return copy


def keep_nothing(table):
    table.open().alter.set_table_properties({FILE_RETENTION: "interval 0 hours"})


@pytest.mark.parametrize("name", sorted(SKIPPED))
def test_a_table_that_cannot_be_written_is_skipped_with_the_feature_named(keeper, sample, name):
    sample(name)
    for rule in RETENTION, OPTIMIZE, VACUUM_NOW:
        assert SKIPPED[name] in keeper.refusal(rule, "skipped")


@pytest.mark.parametrize("name", MAINTAINED)
def test_vacuum_keeps_every_version_that_it_says_can_be_read(keeper, sample, name):
    table = sample(name)
    before = fingerprint(table.path)
    foretold = keeper.run(VACUUM, flags=["--dry-run"])
    assert fingerprint(table.path) == before
    versions = range(foretold["time_travel_from"]["version"], table.open().version() + 1)
    rows = list(map(table.rows, versions))
    assert keeper.run(VACUUM) == foretold
    assert list(map(table.rows, versions)) == rows
    assert len(before.keys() - fingerprint(table.path).keys()) == foretold["files_deleted"]


@pytest.mark.parametrize("is_ordered", [False, True])
@pytest.mark.parametrize("name", MAINTAINED)
def test_optimize_and_vacuum_keep_every_row(keeper, sample, name, is_ordered):
    table = sample(name)
    rows, columns = table.rows(), [field.name for field in table.open().schema().fields]
    keep_nothing(table)
    optimize = (
        {**OPTIMIZE, "zorder_by": columns[-8:] if len(columns) < 15 else columns[:8]}
        if is_ordered
        else OPTIMIZE
    )
    keeper.outcomes(optimize, VACUUM_NOW)
    assert table.rows() == rows
    assert keeper.run(optimize)["files_removed"] == 0


@pytest.mark.parametrize(("name", "column", "day"), EXPIRING)
def test_retention_deletes_exactly_the_expired_rows(keeper, sample, name, column, day):
    table = sample(name)
    rows = table.rows()
    keep_nothing(table)
    rule = {**RETENTION, "column": column, "days": (ago(0).date() - day).days, "zone": "UTC"}
    outcome, _ = keeper.outcomes(rule, VACUUM_NOW)
    cutoff = datetime.fromisoformat(outcome["cutoff"])

    def stays(value):
        if isinstance(value, datetime):
            return value.replace(tzinfo=UTC) >= cutoff
        return value is None or value >= cutoff.date()

    kept = [row for row in rows if stays(row[column])]
    assert table.rows() == kept
    assert outcome["rows_deleted"] == len(rows) - len(kept) > 0
    assert [evidence["is_final"] for evidence in keeper.evidence()] == [True]


@pytest.mark.parametrize("name", MAINTAINED)
def test_retention_on_a_column_without_dates_deletes_nothing(keeper, sample, name):
    fields = pa.schema(sample(name).open().schema().to_arrow())
    column = next(field.name for field in fields if not pa.types.is_temporal(field.type))
    assert "needs a date" in keeper.refusal({**RETENTION, "column": column, "days": 1}, "failed")
    assert "no column" in keeper.refusal(RETENTION, "skipped")

"""Retention, optimize and vacuum at work: rows, holds, previews and interruptions."""

import json
import random
import signal
import time
from datetime import UTC, date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from keeper import (
    CHANGE_FEED,
    FILE_RETENTION,
    NO_RETENTION,
    OPTIMIZE,
    RETENTION,
    VACUUM,
    VACUUM_NOW,
    VECTORS,
    ago,
    fingerprint,
)

ALL = [RETENTION, OPTIMIZE, VACUUM_NOW]


def rewrite_file(table, version, rows, **options):
    """Puts other bytes in the file that `version` added."""
    file = table.file(version)
    pq.write_table(rows, file, **options)
    table.edit(version, "add", lambda add: add.update(size=file.stat().st_size, stats=None))


def test_only_files_that_straddle_the_cutoff_are_read(keeper):
    table = keeper.table().append(40, 50).append(1, 2).append(29, 31).append(None, 60).append(None)
    fresh = table.file(1).read_bytes()
    for version in 0, 1:
        table.file(version).write_bytes(b"not Parquet")
    outcome = keeper.run(RETENTION)
    table.file(1).write_bytes(fresh)
    assert [outcome[key] for key in ("rows_deleted", "files_removed", "files_added")] == [4, 3, 2]
    assert table.ids() == [0, 0, 1, 2, 29]
    commit = next(iter(table.open().history(1)))
    assert (commit["operation"], commit["operationMetrics"]["numDeletedRows"]) == ("DELETE", "4")


def test_a_table_with_nothing_due_is_not_read_or_written(keeper):
    table = keeper.table().append(1, 40, configuration=NO_RETENTION).append(2)
    keeper.outcomes(*ALL)
    (file,) = table.data_files()
    file.write_bytes(b"not Parquet")
    before = fingerprint(table.path)
    retention, optimize, vacuum = keeper.outcomes(*ALL)
    assert (retention["rows_deleted"], optimize["files_removed"], vacuum["files_deleted"]) == (
        0,
        0,
        0,
    )
    assert fingerprint(table.path) == before


@pytest.mark.parametrize("stats", [None, "{}", '{"numRecords": 2}', "damaged"])
def test_files_without_statistics_are_read(keeper, stats):
    table = keeper.table().append(1, 40).append(50, 60).append(2, 3)
    for version in range(3):
        table.edit(version, "add", lambda add: add.update(stats=stats))
    assert "3 of its 6 rows" in keeper.refusal({**RETENTION, "max_delete_percent": 49}, "failed")
    assert keeper.run(RETENTION)["files_removed"] == 2
    keeper.run(OPTIMIZE)
    assert table.ids() == [1, 2, 3]


def test_rows_from_before_the_column_was_added_stay(keeper):
    table = keeper.table().write(pa.table({"id": [99]})).append(1, 40, schema_mode="merge")
    keeper.outcomes(RETENTION, {**OPTIMIZE, "zorder_by": ["at"]})
    assert table.ids() == [1, 99]
    assert keeper.evidence()[0]["survives_in"]["live_files"] == 0


@pytest.mark.parametrize("partition_by", [None, "at"])
def test_a_date_expires_when_all_of_its_day_has(keeper, partition_by):
    ages = [28, 30, 31, 400]
    rows = pa.table({"id": [*ages, 0], "AT": [*(ago(age).date() for age in ages), None]})
    table = keeper.table().write(rows, partition_by=partition_by and "AT")
    cutoff = datetime.fromisoformat(keeper.run(RETENTION)["cutoff"]).date()
    assert table.ids() == [0, *(age for age in ages if ago(age).date() >= cutoff)]
    assert keeper.run({**RETENTION, "days": 36_500})["rows_deleted"] == 0


def test_spark_s_timestamps_keep_the_year_9999(keeper):
    times = [datetime(year, 12, 31, tzinfo=UTC) for year in (1, 2001, 9999)]
    rows = pa.table({"at": times, "nested": [[{"at": it}] for it in times]})
    table = keeper.table().write(rows).write(rows)
    for version in 0, 1:
        rewrite_file(table, version, rows, use_deprecated_int96_timestamps=True, store_schema=False)
    keeper.run(OPTIMIZE)
    assert table.rows() == sorted(rows.to_pylist() * 2, key=repr)
    keeper.run(RETENTION)
    assert table.rows() == rows.to_pylist()[2:] * 2


def test_a_file_that_would_not_survive_a_rewrite_is_left(keeper):
    rows = pa.table({"day": [date(1, 1, 1)]})
    table = keeper.table().write(rows).write(rows)
    rewrite_file(table, 0, rows.rename_columns(["DAY"]))
    assert "spells the column day as DAY" in keeper.refusal(OPTIMIZE, "failed")
    rewrite_file(table, 0, rows.replace_schema_metadata({"org.apache.spark.legacyDateTime": ""}))
    assert "legacy calendar" in keeper.refusal(OPTIMIZE, "failed")


def test_a_failed_rewrite_leaves_no_file_behind(keeper):
    table = keeper.table().append(1, 2, partition_by="id").append(1, 2).append(3).append(3)
    table.file(3).write_bytes(b"not Parquet")
    assert table.file(3).name in keeper.refusal(OPTIMIZE, "failed")


def test_append_only_stops_retention_alone(keeper):
    table = keeper.table().append(40, configuration={"delta.appendOnly": "true"}).append(1)
    assert "append-only" in keeper.refusal(RETENTION, "skipped")
    assert keeper.run(OPTIMIZE)["files_removed"] == 2
    assert table.ids() == [1, 40]


def test_rows_behind_a_deletion_vector_stay_deleted_and_are_not_counted(keeper):
    table = keeper.table().append(1, 2, 40, 50, configuration=VECTORS).append(3, 4).append(60, 70)
    for version in range(3):
        table.hide(table.added(version), 0)
    assert keeper.run(RETENTION)["rows_deleted"] == 3
    keeper.run(OPTIMIZE)
    assert table.ids() == [2, 4]


def test_the_change_feed_shows_exactly_the_deleted_rows(keeper):
    table = keeper.table().append(90, 91, configuration=CHANGE_FEED | NO_RETENTION)
    table.append(1, 40).append(50).append(2)
    keeper.run({**RETENTION, "days": 80})
    assert (table.changes(4), table.actions(4, "cdc")) == ([("delete", 90), ("delete", 91)], [])
    keeper.outcomes(RETENTION, OPTIMIZE)
    assert (table.changes(5), table.changes(6)) == ([("delete", 40), ("delete", 50)], [])
    outcome = keeper.run(VACUUM_NOW)
    assert (outcome["change_feed_from"]["version"], outcome["time_travel_from"]["version"]) == (
        6,
        6,
    )
    assert table.data_files() == {table.file(6)}


def test_vacuum_says_how_far_back_the_table_can_be_read(keeper):
    table = keeper.table().append(1, configuration=CHANGE_FEED).append(2, mode="overwrite")
    table.age(8)
    table.append(3, mode="overwrite")
    size = table.file(0).stat().st_size
    outcome = keeper.run(VACUUM)
    assert (outcome["files_deleted"], outcome["bytes_freed"], outcome["window_hours"]) == (
        1,
        size,
        168,
    )
    assert (outcome["time_travel_from"]["version"], outcome["change_feed_from"]["version"]) == (
        1,
        2,
    )
    assert (table.ids(version=1), table.changes(2)) == ([2], [("delete", 2), ("insert", 3)])
    assert keeper.run(VACUUM)["files_deleted"] == 0


def test_optimize_packs_each_partition_up_to_the_target_size(keeper):
    table = keeper.table()
    for id in range(12):
        rows = {"id": [id, id], "part": ["a", None], "blob": [random.randbytes(10_000)] * 2}
        table.write(
            pa.table(rows), partition_by="part", configuration={"delta.targetFileSize": "50000"}
        )
    rows = table.rows()
    outcome = keeper.run(OPTIMIZE)
    assert (outcome["files_removed"], outcome["files_added"], table.rows()) == (24, 6, rows)
    assert keeper.run(OPTIMIZE)["files_removed"] == 0


def test_zorder_gives_each_file_a_corner_and_is_not_done_twice(keeper):
    points = [(x, f"{y:03}") for x in range(160) for y in range(160)]
    random.Random(1).shuffle(points)
    table = keeper.table()
    for part in points[::2], points[1::2]:
        rows = {"x": [x for x, _ in part], "y": [y for _, y in part], "p": [0] * len(part)}
        table.write(
            pa.table(rows), partition_by="p", configuration={"delta.targetFileSize": "1000"}
        )
    rows, rule = table.rows(), {**OPTIMIZE, "zorder_by": ["X", "y", "p", "missing"]}
    outcome = keeper.run(rule)
    assert (outcome["zorder_by"], len(outcome["notes"]), table.rows()) == (["x", "y"], 2, rows)
    stats = [json.loads(add["stats"]) for add in table.actions(2, "add")]
    for column, low in ("x", 40), ("y", "040"):
        assert sum(it["minValues"][column] < low for it in stats) < len(stats)
    table.open().create_checkpoint()
    assert keeper.run(rule)["files_removed"] == 0


@pytest.mark.parametrize("held", ["..", ".", "id=40"])
def test_a_legal_hold_stops_every_rule(keeper, held):
    table = keeper.table().append(40, configuration=NO_RETENTION, partition_by="id").append(40)
    keeper.run(OPTIMIZE)
    table.append(40)
    hold = keeper.hold((table.path / held).resolve())
    assert "Case 12" in keeper.refusal(RETENTION, "skipped")
    assert "Case 12" in keeper.refusal(OPTIMIZE, "skipped")
    assert "Case 12" in keeper.refusal(VACUUM_NOW, "skipped")
    hold.unlink()
    keeper.outcomes(*ALL)
    assert table.data_files() == set()


def test_a_restore_that_waits_stops_optimize_too(keeper):
    keeper.hold(keeper.table().append(1).append(2).path, "pending_restore")
    assert "waits for approval" in keeper.refusal(OPTIMIZE, "skipped")


@pytest.mark.parametrize("rule", [RETENTION, VACUUM_NOW])
def test_a_hold_that_is_placed_during_the_run_is_honoured(keeper, rule):
    table = keeper.table().append(2, configuration=NO_RETENTION).append(1, 40, mode="overwrite")
    files = table.data_files()
    with keeper.paused(table, rule) as cells:
        keeper.hold(table.path)
    assert (cells[0]["status"], table.data_files(), table.ids()) == ("skipped", files, [1, 40])


@pytest.mark.parametrize("properties", [{}, CHANGE_FEED])
def test_a_preview_changes_no_byte_and_foretells_each_rule(keeper, properties):
    table = keeper.table().append(1, 20, 40, configuration=NO_RETENTION | properties)
    table.append(50).append(2, 25).append(3)
    rules = [RETENTION, OPTIMIZE, {**RETENTION, "days": 10}, VACUUM_NOW]
    before = fingerprint(keeper.root)
    foretold = keeper.outcomes(*rules, flags=["--dry-run"])
    assert fingerprint(keeper.root) == before

    def counts(outcome):
        reach = outcome.get("time_travel_from", {}).get("version")
        return [
            reach,
            *map(outcome.get, ["rows_deleted", "files_removed", "files_added", "files_deleted"]),
        ]

    assert list(map(counts, foretold)) == list(map(counts, keeper.outcomes(*rules)))
    assert (foretold[0]["evidence"], foretold[2]["rows_deleted"], table.ids()) == (
        None,
        2,
        [1, 2, 3],
    )


def test_a_preview_carries_over_a_backup(keeper, tmp_path):
    keeper.table().append(40, configuration=NO_RETENTION)
    backup = {"type": "backup", "name": "Daily", "mode": "Full"}
    cells = keeper.cells(
        RETENTION, backup, VACUUM_NOW, flags=["--dry-run", "--backup-to", tmp_path / "backups"]
    )
    assert next(it for it in cells if it["rule"] == 2)["outcome"]["files_deleted"] == 1


def test_one_failing_table_stops_no_other(keeper):
    tables = {
        name: keeper.table(name).append(1, 40, configuration=NO_RETENTION).append(2).append(3)
        for name in "abcd"
    }
    tables["a"].commit_file(1).write_text("{damaged")
    tables["b"].commit_file(1).unlink()
    tables["c"].with_feature("rowTracking")
    (keeper.root / "circle").symlink_to(keeper.root)
    cells = keeper.cells(*ALL, exits=1)
    statuses = {(cell["location"][-1], cell["status"]) for cell in cells}
    assert statuses == {("a", "failed"), ("b", "failed"), ("c", "skipped"), ("d", "done")}
    assert (tables["d"].ids(), len(tables["d"].data_files())) == ([1, 2, 3], 1)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_was_stopped_loses_nothing_and_is_finished_by_the_next(keeper, how):
    tables = [keeper.table(f"t{number:02}") for number in range(24)]
    for table in tables:
        table.append(1, 40, configuration=NO_RETENTION | CHANGE_FEED).append(2).append(50)
    process = keeper.project.start(*keeper.arguments(*ALL))
    while not any(table.commit_file(3).exists() for table in tables):
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(how)
    process.communicate()
    assert all(table.ids() in ([1, 2], [1, 2, 40, 50]) for table in tables)
    keeper.cells(*ALL)
    assert all((table.ids(), table.open().version()) == ([1, 2], 4) for table in tables)
    assert [it["rows"] for it in keeper.evidence()] == [2] * len(tables)


def test_a_remedy_is_shown_asked_about_and_never_shortens(keeper):
    table = keeper.table().append(1)
    arguments = ["remedy", table.path, "--hours", 200]
    shown = keeper.project.run(*arguments, answer="n\n", exits=1).stdout
    assert f"{FILE_RETENTION}: not set (7 days) -> interval 200 hours" in shown
    assert table.open().version() == 0
    keeper.project.run(*arguments, answer="y\n")
    assert "already" in keeper.project.run("remedy", table.path, "--hours", 1, "-y").stdout
    assert table.open().metadata().configuration == {FILE_RETENTION: "interval 200 hours"}


@pytest.mark.parametrize("pattern", ["t/**", "t/*", "{root}/t/**"])
def test_excluding_what_is_in_a_table_excludes_the_table(keeper, pattern):
    table = keeper.table().append(40)
    job = {"name": "a", "paths": [str(keeper.root)], "rules": [RETENTION]}
    job["exclude"] = [pattern.format(root=keeper.root)]
    file = keeper.project.write("jobs.yml", json.dumps({"jobs": [job]}))
    keeper.project.run("maintain", file, "-t", "dev")
    assert table.ids() == [40]


def test_a_nan_is_not_hidden_by_the_bounds_of_its_new_file(keeper):
    table = keeper.table().write(pa.table({"v": [1.0]})).write(pa.table({"v": [float("nan")]}))
    keeper.run(OPTIMIZE)
    assert json.loads(table.added(2)["stats"]) == {"numRecords": 2, "nullCount": {"v": 0}}


def test_odd_files_stop_nothing_and_are_copied_or_named(keeper, tmp_path):
    table = keeper.table().append(1, 40)
    for name in ["Icon\r", "report#1", "exports/customers.parquet", "nl/part-0.parquet"]:
        keeper.project.write(table.path / name, "mine")
    (table.path / "up").symlink_to("..")
    table.age(90)
    backup = {"type": "backup", "name": "All", "mode": "Full"}
    cells = keeper.cells(backup, RETENTION, VACUUM, flags=["--backup-to", tmp_path / "backups"])
    assert table.path.joinpath("nl/part-0.parquet").exists()
    copied = {file.name for file in tmp_path.glob("backups/**/*.parquet")}
    assert copied >= {"customers.parquet", "part-0.parquet"}
    (note,) = next(it["outcome"]["notes"] for it in cells if it["outcome"]["type"] == "backup")
    assert "Icon" in note and "t/report#1" in note
    assert [it["outcome"]["rows_deleted"] for it in cells if it["rule"] == 1] == [1]


def test_a_path_inside_a_backup_is_not_maintained(keeper, tmp_path):
    keeper.table().append(40)
    backup = {"type": "backup", "name": "All", "mode": "Full"}
    keeper.cells(backup, flags=["--backup-to", tmp_path / "backups"])
    (copy,) = tmp_path.glob("backups/**/latest/t")
    (cell,) = keeper.cells(RETENTION, paths=[copy], exits=1)
    assert "inside the backup" in cell["cause"]

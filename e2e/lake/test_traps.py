"""The ways in which maintenance is known to lose data, each built on a real table."""

import json
import shutil
import uuid
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest

from keeper import (
    FILE_RETENTION,
    NO_RETENTION,
    OPTIMIZE,
    RETENTION,
    VACUUM,
    VACUUM_NOW,
    VECTORS,
    ago,
    backdate,
    fingerprint,
    removal,
)


def stray(table, days, folder="."):
    """A data file that no commit names."""
    file = table.path / folder / f"part-00000-{uuid.uuid4()}-c000.snappy.parquet"
    file.parent.mkdir(exist_ok=True)
    shutil.copy(table.file(0), file)
    backdate(days, file)
    return file


def test_trap_1_a_table_inside_a_table(keeper):
    outer = keeper.table().append(1).append(2, mode="overwrite")
    inner = keeper.table("t/inner").append(3)
    unknown = stray(outer, 90)
    outer.age(90)
    before = fingerprint(inner.path)
    outcome = keeper.run(VACUUM)
    assert (outcome["files_deleted"], outcome["files_kept_in_doubt"]) == (1, 1)
    assert not outer.file(0).exists() and unknown.exists()
    assert (fingerprint(inner.path), inner.ids(), outer.ids()) == (before, [3], [2])


def test_trap_1_a_table_made_in_another_s_partition_folder(keeper):
    outer = keeper.table().append(1, partition_by="id")
    keeper.table("t/id=1").append(2)
    outer.age(90)
    outcome = keeper.run(VACUUM, name="t/id=1", paths=[outer.path / "id=1"])
    assert (outcome["files_deleted"], outcome["files_kept_in_doubt"]) == (0, 1)
    assert outer.rows()[0]["id"] == 1


def test_trap_1_files_that_are_not_delta_s(keeper, tmp_path):
    table = keeper.table().append(1)
    names = [
        "README.md",
        "lookup.parquet",
        "a.bin",
        "_checkpoints/part-0.parquet",
        "_polder.x=1/part-0.parquet",
    ]
    others = [keeper.project.write(table.path / name, "Mine") for name in names]
    (tmp_path / "elsewhere").mkdir()
    (table.path / "id=9").symlink_to(tmp_path / "elsewhere")
    others += [stray(table, 90, "exports"), stray(table, 90, "id=9")]
    own = stray(table, 90)
    table.age(90)
    assert keeper.run(VACUUM)["files_deleted"] == 1
    assert all(file.exists() for file in others) and not own.exists()


@pytest.mark.parametrize(
    "spelling",
    [
        "file://{table}/{name}",
        "file:{table}/{name}",
        "{table}/{name}",
        "./{name}",
        "file://{link}/{name}",
        "dbfs:/mnt/t/{name}",
    ],
)
def test_trap_2_a_live_file_named_by_another_path(keeper, tmp_path, spelling):
    table = keeper.table().append(1)
    file = table.file(0)
    (tmp_path / "link").symlink_to(table.path)
    path = spelling.format(table=table.path, link=tmp_path / "link", name=file.name)
    table.edit(0, "add", lambda add: add.update(path=path))
    table.age(90)
    assert keeper.run(VACUUM)["files_deleted"] == 0
    assert file.exists()


def test_trap_2_paths_with_spaces_and_escapes(keeper):
    parts = ["a b", "50%", "a%20b", "x/y", "é#?:", None]
    table = keeper.table("odd name")
    for age in 1, 90:
        rows = {"id": [age] * 6, "part": parts, "at": [ago(age)] * 6}
        table.write(pa.table(rows), partition_by="part").write(pa.table(rows))
    young = [row for row in table.rows() if row["id"] == 1]
    keeper.outcomes(RETENTION, OPTIMIZE, name="odd name")
    table.age(90)
    assert keeper.run(VACUUM, name="odd name")["files_deleted"] == 24
    assert (table.rows(), len(table.data_files())) == (young, 6)


def test_trap_2_a_live_file_that_the_listing_lacks_stops_the_vacuum(keeper):
    table = keeper.table().append(1)
    table.file(0).rename(table.path / "part-00000-renamed.parquet")
    table.age(90)
    assert "is not in its folder" in keeper.refusal(VACUUM, "failed")


def test_trap_3_an_old_tombstone_on_a_path_removed_again_today(keeper):
    table = keeper.table().append(1, 2, 3, configuration=VECTORS)
    hidden, _ = table.hide(table.added(0), 0)
    table.age(90)
    table.commit(removal(hidden))
    assert keeper.run(VACUUM)["files_deleted"] == 0
    assert (table.ids(), table.ids(version=1)) == ([], [2, 3])


def test_trap_4_deletion_vectors_of_recent_versions(keeper):
    table = keeper.table().append(1, 2, 3, 4, configuration=VECTORS)
    first, expired = table.hide(table.added(0), 0)
    second, recent = table.hide(first, 0, 1)
    table.age(90)
    _, live = table.hide(second, 0, 1, 2)
    backdate(90, live)
    outcome = keeper.run(VACUUM)
    assert [file.exists() for file in (expired, recent, live)] == [False, True, True]
    assert outcome["time_travel_from"]["version"] == 2
    assert (table.ids(), table.ids(version=2)) == ([4], [3, 4])


@pytest.mark.parametrize(
    ("value", "hours"),
    [
        ("interval 30 days", 720),
        ("30 days", 720),
        ("INTERVAL 30 DAYS", 720),
        ("interval 1 day 240 hours", 264),
        ("  2 Weeks\t- 1 day ", 312),
        ("interval 1000000.5 seconds", 278),
    ],
)
def test_trap_5_retention_in_any_spelling(keeper, value, hours):
    table = keeper.table().append(1).append(2, mode="overwrite")
    table.edit(0, "metaData", lambda it: it["configuration"].update({FILE_RETENTION: value}))
    table.age(10)
    outcome = keeper.run({"type": "vacuum", "hours": 1})
    assert (outcome["window_hours"], outcome["window_set_by"]) == (hours, "table")
    assert (outcome["remedy"] is None) == (value == "interval 30 days")
    assert table.ids(version=0) == [1]
    table.age(31)
    assert keeper.run(VACUUM)["files_deleted"] == 1


@pytest.mark.parametrize("value", ["a month", "interval 1 month", "-1 days", "30", ""])
def test_trap_5_a_retention_that_cannot_be_read_skips_the_table(keeper, value):
    table = keeper.table().append(1).append(2, mode="overwrite")
    table.edit(0, "metaData", lambda it: it["configuration"].update({FILE_RETENTION: value}))
    table.age(90)
    assert FILE_RETENTION in keeper.refusal(VACUUM, "skipped")


def test_trap_6_asking_for_more_retention_than_the_table_keeps(keeper):
    month = {"type": "vacuum", "hours": 720}
    table = keeper.table().append(1, configuration=NO_RETENTION)
    file = table.file(0)
    table.age(90)
    table.append(2, mode="overwrite").append(3).open().create_checkpoint()
    assert keeper.run(month)["files_deleted"] == 0
    table.forget_log_before(2)
    assert file.name in table.open().vacuum(720, dry_run=True, full=True)

    outcome = keeper.run(month)
    assert (outcome["files_deleted"], outcome["files_kept_in_doubt"]) == (0, 1)
    assert (outcome["window_hours"], outcome["window_set_by"]) == (720, "rule")
    assert (outcome["remedy"]["key"], outcome["remedy"]["to"]) == (
        FILE_RETENTION,
        "interval 30 days",
    )

    # The property does not bring a lost tombstone back.
    keeper.project.run("remedy", table.path, "--hours", 720, "-y")
    outcome = keeper.run(month)
    assert (outcome["files_kept_in_doubt"], outcome["remedy"], file.exists()) == (1, None, True)

    (table.path / "_polder.vacuum/sightings.json").write_text(
        json.dumps({file.name: ago(31).isoformat()})
    )
    assert keeper.run(month)["files_deleted"] == 1
    assert table.ids() == [2, 3]


def test_trap_7_short_retention_beside_a_writer(keeper):
    table = keeper.table().append(1, configuration=NO_RETENTION)
    uncommitted, abandoned = stray(table, 23 / 24), stray(table, 25 / 24)
    table.append(2, mode="overwrite")
    assert keeper.run(VACUUM_NOW)["files_deleted"] == 2
    assert [file.exists() for file in (uncommitted, abandoned, table.file(0))] == [
        True,
        False,
        False,
    ]


def test_trap_7_a_file_that_comes_back_after_the_log_was_read(keeper):
    table = keeper.table().append(1, configuration=NO_RETENTION).append(2, mode="overwrite")
    with keeper.paused(table, VACUUM_NOW) as cells:
        table.open().restore(0)
    assert cells[-1]["status"] == "done"
    assert table.ids() == [1]


def test_trap_8_shallow_clones(keeper):
    source = keeper.table().append(1, 40)
    clone = keeper.table("clone")
    shape = [{kind: source.actions(0, kind)[0]} for kind in ("protocol", "metaData")]
    clone.commit(*shape, {"add": {**source.added(0), "path": source.file(0).as_uri()}})
    source.append(2, mode="overwrite").age(90)
    outcome = keeper.run(VACUUM)
    assert (outcome["files_deleted"], outcome["files_kept_in_doubt"]) == (0, 1)
    assert any("clone outside" in note for note in outcome["notes"])
    assert clone.ids() == [1, 40]

    clone.commit_file(1).write_text("{damaged")
    keeper.cells(VACUUM, exits=1)
    clone.commit_file(1).unlink()

    evidence = keeper.run(RETENTION, name="clone")["evidence"]
    assert (evidence["survives_in"]["old_files"], clone.ids()) == (1, [1])
    clone.age(90)
    assert keeper.run(VACUUM)["files_deleted"] == 1
    assert clone.ids() == [1]


@pytest.mark.parametrize("clone_is", ["in another job", "held", "oddly named"])
def test_trap_8_a_clone_is_protected_however_it_is_found(keeper, clone_is):
    source = keeper.table("a/t").append(1, configuration=NO_RETENTION)
    clone = keeper.table("b/c%20d" if clone_is == "oddly named" else "b/c")
    shape = [{kind: source.actions(0, kind)[0]} for kind in ("protocol", "metaData")]
    borrowed = {**source.added(0), "path": source.file(0).as_uri()}
    clone.commit(*shape, {"add": borrowed})
    if clone_is == "held":
        clone.commit(removal(borrowed, days_ago=1))
        keeper.hold(clone.path)
    source.append(2, mode="overwrite")
    jobs = [{"name": it, "paths": [str(keeper.root / it)], "rules": [VACUUM_NOW]} for it in "ab"]
    file = keeper.project.write("jobs.yml", json.dumps({"jobs": jobs}))
    keeper.project.run("maintain", file, "-t", "dev", "--job", "a")
    assert source.file(0).exists()


@pytest.mark.parametrize("value", ["01-01-2030", "2001-01-01", 20010101])
def test_trap_9_retention_on_the_wrong_type(keeper, value):
    keeper.table().write(pa.table({"at": [value]}))
    assert "needs a date or a timestamp" in keeper.refusal(RETENTION, "failed")


def test_trap_9_a_missing_column_skips_and_the_cap_fails(keeper):
    table = keeper.table().append(1, 2, 3, 40)
    assert "no column __sdp_ingest_timestamp" in keeper.refusal(
        {"type": "retention", "days": 1}, "skipped"
    )
    assert "1 of its 4 rows" in keeper.refusal({**RETENTION, "max_delete_percent": 24}, "failed")
    keeper.run({**RETENTION, "max_delete_percent": 25})
    assert table.ids() == [1, 2, 3]


@pytest.mark.parametrize("stored_as", ["partition", "timestamp_ntz"])
def test_trap_10_timestamps_with_no_zone(keeper, stored_as):
    zone = "America/Los_Angeles"
    hours_past_cutoff = [-4, 4, 30]
    moments = [ago(30) - timedelta(hours=hours) for hours in hours_past_cutoff]
    local: list[datetime] = [it.astimezone(ZoneInfo(zone)).replace(tzinfo=None) for it in moments]
    table = keeper.table()
    if stored_as == "partition":
        times = pa.array(local, pa.timestamp("us", "UTC"))
        table.write(pa.table({"id": hours_past_cutoff, "at": times}), partition_by="at")
        table.edit(
            0,
            "add",
            lambda add: add["partitionValues"].update(
                at=add["partitionValues"]["at"].replace("T", " ").rstrip("Z")
            ),
        )
    else:
        table.write(pa.table({"id": hours_past_cutoff, "at": local}))
    assert "a day longer" in keeper.run(RETENTION)["notes"][0]
    assert table.ids() == [-4, 4]
    keeper.run({**RETENTION, "zone": zone})
    assert table.ids() == [-4]


@pytest.mark.parametrize("rule", [RETENTION, OPTIMIZE])
def test_trap_11_an_append_between_check_and_commit_is_kept(keeper, rule):
    table = keeper.table().append(1, 40).append(2)
    with keeper.paused(table, rule) as cells:
        table.append(3)
    assert cells[0]["after"]["version"] == 3
    assert table.ids() == ([1, 2, 3] if rule == RETENTION else [1, 2, 3, 40])


@pytest.mark.parametrize("rule", [RETENTION, OPTIMIZE])
def test_trap_11_a_delete_between_check_and_commit_is_not_undone(keeper, rule):
    table = keeper.table().append(1, 2, 40).append(3)
    with keeper.paused(table, rule):
        table.open().delete("id = 1")
    assert table.ids() == ([2, 3] if rule == RETENTION else [2, 3, 40])
    assert table.data_files() == {table.file(version) for version in range(4)}


def test_trap_11_a_new_property_between_check_and_commit_is_honoured(keeper):
    table = keeper.table().append(1, 40)
    with keeper.paused(table, RETENTION) as cells:
        table.open().alter.set_table_properties({"delta.appendOnly": "true"})
    assert "append-only" in cells[0]["cause"]
    assert (table.ids(), table.data_files()) == ([1, 40], {table.file(0)})


def test_trap_12_the_log_is_never_cleaned_nor_half_a_checkpoint_trusted(keeper):
    keep_no_log = {
        "delta.enableExpiredLogCleanup": "true",
        "delta.logRetentionDuration": "interval 1 days",
    }
    table = keeper.table().append(1, 40, configuration=keep_no_log | NO_RETENTION).append(2)
    table.open().create_checkpoint()
    table.append(3)
    (checkpoint,) = table.log.glob("*.checkpoint.parquet")
    shutil.copy(checkpoint, table.log / f"{2:020}.checkpoint.{1:010}.{2:010}.parquet")
    table.age(400)
    before = fingerprint(table.log)
    keeper.outcomes(RETENTION, OPTIMIZE, VACUUM_NOW)
    assert before.items() <= fingerprint(table.log).items()
    assert table.ids() == [1, 2, 3]


@pytest.mark.parametrize("rule", [RETENTION, OPTIMIZE, VACUUM])
def test_trap_12_checkpoint_protection(keeper, rule):
    keeper.table().append(1, 40).append(2).with_feature("checkpointProtection")
    assert "checkpointProtection" in keeper.refusal(rule, "skipped")


def test_trap_13_a_new_clustering_key_replaces_no_table(project, keeper):
    rows = [{"id": id, "n": -id} for id in (2, 3, 1)]
    project.having(["id: bigint", "n: bigint"], rows, "cluster_by: [id]")
    identity = project.table().metadata().id
    project.spec(["id: bigint", "n: bigint"], "cluster_by: [n]")
    project.apply()
    assert keeper.run(OPTIMIZE, name="dev/s/t")["zorder_by"] == ["n"]
    table = keeper.table("dev/s/t")
    assert [row["id"] for row in table.query("select id from t")] == [3, 2, 1]
    assert (table.open().metadata().id, table.ids(version=1)) == (identity, [1, 2, 3])

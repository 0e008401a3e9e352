"""Restoring from a backup, to a new place and over the original."""

import json
import shutil

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from shelf import append, contents, edit_log, ids, rows


@pytest.fixture
def table(shelf):
    """Backed up with the ids 1 and 2, beside another table and a loose file."""
    table = shelf.source / "t"
    append(table, 1)
    append(table, 2)
    append(shelf.source / "other", 9)
    (shelf.source / "notes.txt").write_text("before")
    shelf.back_up()
    return table


def test_a_new_place_gets_everything_or_one_table(shelf, table):
    assert contents(shelf.restored()) == contents(shelf.source)
    assert contents(shelf.restored("--table", "./t/")) == contents(table)
    assert "no table at" in shelf.restore("--table", "x", "--to", "new", "-y", exits=1).stderr


def test_a_place_that_holds_something_is_refused(shelf, table):
    shelf.project.write("taken/deep/file", "mine")
    before = contents(shelf.root)
    for place in "taken", shelf.source:
        assert "not empty" in shelf.restore("--to", place, "-y", exits=1).stderr
    assert "inside the backup" in shelf.restore("--to", shelf.latest / "x", "-y", exits=1).stderr
    assert "no finished backup" in shelf.restore("--to", "x", folder="taken", exits=1).stderr
    assert contents(shelf.root) == before


def test_the_review_names_what_is_lost_and_nothing_happens_without_consent(shelf, table):
    DeltaTable(table).delete("id = 1")
    append(table, 3)
    (shelf.source / "notes.txt").write_text("after!")
    before = contents(shelf.root)
    review = shelf.restore("--over-original", "--dry-run").stdout
    lost = [line.strip() for line in review.splitlines() if line.startswith("    ")]
    assert [line.split(" at ")[0] for line in lost] == [
        "loses version 3: WRITE",
        "loses version 2: DELETE",
        "replaces notes.txt",
    ]
    shelf.restore("--over-original", "-y", exits=4)
    shelf.restore("--over-original", "--allow-destructive", answer="n\n", exits=1)
    shelf.restore("-y", exits=2)
    assert contents(shelf.root) == before


def test_over_the_original_is_a_commit_that_can_be_undone_and_deletes_nothing(shelf, table):
    wider = pa.table({"id": [3], "more": ["x"]})
    write_deltalake(table, wider, mode="overwrite", schema_mode="overwrite", partition_by="more")
    append(shelf.source / "newer", 5)
    (shelf.source / "notes.txt").write_text("after!")
    (shelf.source / "newer.txt").write_text("stays")
    before = contents(shelf.source)

    shelf.restore("--over-original", "--allow-destructive", answer="y\n")
    assert rows(table) == [{"id": 1}, {"id": 2}]
    assert next(iter(DeltaTable(table).history(1)))["operation"] == "RESTORE"
    commit = f"t/_delta_log/{3:020}.json"
    after = contents(shelf.source)
    assert after == {**before, "notes.txt": b"before", commit: after[commit]}
    shelf.restore("--over-original", "-y")
    assert contents(shelf.source) == after

    DeltaTable(table).restore(2)
    assert rows(table) == wider.to_pylist()


def test_vacuumed_files_come_back(shelf, table):
    DeltaTable(table).delete()
    DeltaTable(table).vacuum(0, dry_run=False, enforce_retention_duration=False)
    assert not list(table.glob("*.parquet"))
    (shelf.source / "notes.txt").write_text("after!")
    shelf.restore_original("--table", "t")
    assert ids(table) == [1, 2]
    assert (shelf.source / "notes.txt").read_text() == "after!"


def test_lost_and_damaged_files_are_mended_without_a_commit(shelf, table):
    before = contents(shelf.source)
    lost, damaged = table.glob("*.parquet")
    lost.unlink()
    damaged.write_bytes(bytes(damaged.stat().st_size))
    shelf.restore("--over-original", "-y")
    assert contents(shelf.source) == before


def test_a_folder_that_is_gone_comes_back_even_after_half_a_try(shelf, table):
    before = contents(shelf.source)
    shutil.rmtree(shelf.source)
    shelf.restore("--over-original", "-y")
    assert contents(shelf.source) == before
    # The oldest commit is written last.
    (table / "_delta_log" / f"{0:020}.json").unlink()
    shelf.restore("--over-original", "-y")
    assert contents(shelf.source) == before


def test_a_table_that_was_replaced_gets_the_features_that_the_old_rows_need(shelf):
    table = shelf.source / "t"
    append(table, 1, configuration={"delta.columnMapping.mode": "name"})
    shelf.back_up()
    shutil.rmtree(table)
    write_deltalake(table, pa.table({"name": ["new"]}))
    assert "the table was replaced" in shelf.restore("--over-original", "-y", exits=4).stdout
    shelf.restore_original()
    assert rows(table) == [{"id": 1}]
    assert DeltaTable(table).protocol().min_reader_version == 2
    assert rows(table, version=0) == [{"name": "new"}]


@pytest.mark.parametrize("change", ["table", "backup", "loose file"])
def test_a_change_after_the_review_stops_the_restore(shelf, table, change):
    append(table, 3)
    command = ["backups", "restore", shelf.latest, "--over-original", "--allow-destructive"]
    process = shelf.project.start(*command)
    assert process.stderr.read(len("Restore?")) == "Restore?"
    match change:
        case "table":
            append(table, 4)
        case "backup":
            shelf.back_up()
        case "loose file":
            (shelf.source / "notes.txt").write_text("after!")
    before = contents(shelf.source)
    assert "plan again" in process.communicate("y\n")[1]
    assert (process.returncode, contents(shelf.source)) == (3, before)


def test_a_legal_hold_stops_a_restore_and_a_pending_restore_does_not(shelf, table):
    append(table, 3)
    shelf.hold(table)
    assert "an audit" in shelf.restore_original(exits=3).stderr
    assert ids(table) == [1, 2, 3]
    assert ids(shelf.restored() / "t") == [1, 2]
    shelf.hold(table, "pending_restore")
    shelf.restore_original()
    assert ids(table) == [1, 2]


def test_a_legal_hold_keeps_loose_files_too(shelf):
    file = shelf.project.write(shelf.source / "raw/file", "before")
    shelf.back_up()
    file.write_text("after!")
    shelf.hold(file.parent)
    assert "an audit" in shelf.restore_original(exits=3).stderr
    assert file.read_text() == "after!"


def test_a_table_that_cannot_take_the_commit_is_blocked_with_the_cause(shelf, table):
    append(table, 3)
    DeltaTable(table).alter.set_table_properties({"delta.appendOnly": "true"})
    assert "append-only" in shelf.restore_original(exits=3).stderr
    edit_log(table, 3, lambda _: "{torn")
    assert "move its _delta_log away" in shelf.restore_original(exits=3).stderr
    (table / "_delta_log").rename(shelf.root / "torn")
    shelf.restore_original()
    assert ids(table) == [1, 2]


def test_a_damaged_backup_is_not_restored(shelf, table):
    DeltaTable(table).delete()
    DeltaTable(table).vacuum(0, dry_run=False, enforce_retention_duration=False)
    version = DeltaTable(table).version()
    file = next((shelf.latest / "t").glob("*.parquet"))
    file.write_bytes(bytes(file.stat().st_size))
    assert "is damaged" in shelf.restore_original(exits=1).stderr
    assert not (table / file.name).exists()
    file.unlink()
    assert "the backup is damaged" in shelf.restore_original(exits=3).stderr
    assert DeltaTable(table).version() == version


def test_a_restore_writes_nothing_outside_its_place(shelf, table):
    outside = shelf.project.write("outside.txt", "mine")
    (shelf.source / "notes.txt").unlink()
    (shelf.source / "notes.txt").symlink_to(outside)
    assert "symbolic link" in shelf.restore_original(exits=1).stderr

    file = shelf.latest / "_polder.files.json"
    inventory = json.loads(file.read_text())
    inventory["loose"][0]["path"] = "../outside.txt"
    file.write_text(json.dumps(inventory))
    assert ".." in shelf.restore("--to", "new", "-y", exits=1).stderr
    assert outside.read_text() == "mine"

"""Taking backups. Python's deltalake opens each copy where it lies."""

import json
import os
import random
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from shelf import append, contents, edit_log, ids, rows

MIRRORS = ["Full", "Sync"]
RETENTION = "{type: retention, column: at, days: 30}"


def old_rows(table):
    write_deltalake(table, pa.table({"id": [1], "at": [datetime(2020, 1, 1, tzinfo=UTC)]}))


def age(archive, days):
    file = archive / "_polder.backup.json"
    then = (datetime.now(UTC) - timedelta(days=days)).isoformat()
    file.write_text(json.dumps({**json.loads(file.read_text()), "taken_at": then}))


@pytest.mark.parametrize("mode", [*MIRRORS, "Archive"])
def test_a_backup_covers_the_whole_path(shelf, mode):
    append(shelf.source / "Areas.json", 1, 2)
    append(shelf.source / "Areas.json" / "inner", 3)
    odd = pa.table({"id": [4, 5, 6], "part": ["a b", "50%/é", None]})
    write_deltalake(shelf.source / "deep" / "odd one", odd, partition_by="part")
    loose = {
        "raw/a #1 100%.csv": b"a,b\n",
        "raw/empty": b"",
        "raw/large.parquet": random.randbytes(20_000_000),
        "Areas.json/README.md": b"About",
        "Areas.json/_checkpoints/state.parquet": b"of a stream",
        "deep/_polder.catalog/t.table.json": b"{}",
    }
    for path, content in loose.items():
        shelf.project.write(shelf.source / path, "").write_bytes(content)
    shelf.project.write(shelf.source / "_polder.state/locks/dev/1.json", "{}")

    outcome = shelf.back_up(mode)
    assert (outcome["tables"], outcome["missed"]) == (3, [])
    folder = Path(outcome["stored_at"])
    assert folder == (shelf.archives()[0] if mode == "Archive" else shelf.latest)
    assert list(folder.parent.iterdir()) == [folder]
    for place in folder, shelf.restored(folder=folder):
        for table in "Areas.json", "Areas.json/inner", "deep/odd one":
            assert rows(place / table) == rows(shelf.source / table)
        assert loose.items() <= contents(place).items()
        assert not (place / "_polder.state").exists()
    (listed,) = shelf.listed()
    assert (listed["loose_files"], listed["bytes"]) == (6, outcome["bytes_copied"])


def test_a_source_that_is_a_table_is_the_backup_s_folder(shelf):
    append(shelf.source, 1)
    shelf.back_up()
    assert ids(shelf.latest) == ids(shelf.restored()) == ids(shelf.restored("--table", ".")) == [1]


def test_sources_never_share_a_folder_or_nest(shelf):
    paths = [shelf.source / path for path in ["a/b", "a-b", "a", "a/latest", "é" * 100]]
    for number, path in enumerate(paths):
        append(path / "t", number)
    shelf.cells(paths=paths)
    folders = {Path(backup["source"]): Path(backup["folder"]) for backup in shelf.listed()}
    assert len({folder.parent for folder in folders.values()}) == len(paths)
    assert {folder.parents[1] for folder in folders.values()} == {shelf.destination / "dev/nightly"}
    assert "lake-a-b-" in folders[paths[0]].parent.name
    assert [ids(folders[path] / "t") for path in paths] == [[0], [1], [2], [3], [4]]


def test_sync_copies_only_what_changed_and_full_copies_everything(shelf):
    table = shelf.source / "t"
    append(table, 1)
    for name in "same", "edited", "deleted":
        (shelf.source / name).write_text("before")
    assert shelf.back_up("Sync")["files_copied"] == 5
    inode = (shelf.latest / "same").stat().st_ino
    assert shelf.back_up("Sync")["files_copied"] == 0

    append(table, 2)
    (shelf.source / "edited").write_text("after!")
    (shelf.source / "deleted").unlink()
    outcome = shelf.back_up("Sync")
    assert (outcome["files_copied"], outcome["files_unchanged"]) == (3, 3)
    assert (shelf.latest / "same").stat().st_ino == inode
    assert (shelf.latest / "edited").read_text() == "after!"
    assert not (shelf.latest / "deleted").exists()
    assert ids(shelf.latest / "t") == [1, 2]

    outcome = shelf.back_up("Full")
    assert (outcome["files_copied"], outcome["files_unchanged"]) == (6, 0)


def test_sync_mends_a_copy_that_was_tampered_with(shelf):
    append(shelf.source / "t", 1)
    shelf.back_up("Sync")
    next((shelf.latest / "t").glob("*.parquet")).unlink()
    append(shelf.latest / "t", 99)
    assert shelf.back_up("Sync")["files_copied"] == 1
    assert ids(shelf.latest / "t") == [1]


@pytest.mark.parametrize("mode", MIRRORS)
def test_a_table_that_was_replaced_is_copied_afresh(shelf, mode):
    table = shelf.source / "t"
    for number in range(3):
        append(table, number)
    shelf.back_up(mode)
    shutil.rmtree(table)
    append(table, 7)
    assert "is a new table" in shelf.back_up(mode)["notes"][0]
    assert contents(shelf.latest / "t") == contents(table)


def test_a_file_may_become_a_folder_and_back(shelf):
    (shelf.source / "x").write_text("a file")
    shelf.back_up("Sync")
    (shelf.source / "x").unlink()
    append(shelf.source / "x", 1)
    assert shelf.back_up("Sync")["notes"] == []
    assert ids(shelf.latest / "x") == [1]
    shutil.rmtree(shelf.source / "x")
    (shelf.source / "x").write_text("a file again")
    assert "no longer a table" in shelf.back_up("Sync")["notes"][0]
    assert (shelf.latest / "x").read_text() == "a file again"


def test_trap_14_a_backup_is_one_version_that_needs_nothing_of_the_original(shelf):
    table = shelf.source / "t"
    append(table, 1, 2, configuration={"delta.enableChangeDataFeed": "true"})
    shelf.back_up("Sync")
    DeltaTable(table).delete("id = 1")
    DeltaTable(table).create_checkpoint()
    append(table, 3)
    (table / "part-uncommitted.parquet").write_text("a writer is at work")
    shelf.back_up("Sync")
    live = sorted(Path(file).name for file in DeltaTable(table).file_uris())
    shutil.rmtree(table)

    copy = shelf.latest / "t"
    assert (DeltaTable(copy).version(), ids(copy)) == (2, [2, 3])
    assert sorted(file.name for file in copy.rglob("part-*.parquet")) == live
    (listed,) = shelf.listed()[0]["tables"]
    assert (listed["path"], listed["version"], listed["rows"]) == ("t", 2, 2)
    assert listed["id"] == DeltaTable(copy).metadata().id


@pytest.mark.parametrize("prefix", ["file://{origin}/", "{origin}/", "../origin/"])
def test_trap_14_a_table_with_files_outside_its_folder_is_refused(shelf, prefix):
    origin, clone = shelf.source / "origin", shelf.source / "clone"
    append(origin, 1)
    shutil.copytree(origin / "_delta_log", clone / "_delta_log")
    prefix = prefix.format(origin=origin)
    edit_log(clone, 0, lambda log: log.replace('"path":"', f'"path":"{prefix}'))
    (missed,) = shelf.back_up(exits=1)["missed"]
    assert missed["table"] == str(clone)
    assert f"its log names {prefix}part-" in missed["cause"]
    assert ids(shelf.latest / "origin") == [1]
    assert not (shelf.latest / "clone").exists()


DAMAGE = {
    "there is no table": lambda table, _: shutil.rmtree(table / "_delta_log"),
    "cannot be read": lambda table, _: edit_log(table, 1, lambda _: "{torn"),
    "is gone": lambda _, file: file.unlink(),
    "the table's log says": lambda _, file: file.write_bytes(file.read_bytes()[:-9]),
    "is damaged": lambda _, file: file.write_bytes(bytes(file.stat().st_size)),
}


@pytest.mark.parametrize("mode", MIRRORS)
@pytest.mark.parametrize("cause", DAMAGE)
def test_trap_15_a_damaged_table_keeps_its_previous_copy_and_stops_no_other(shelf, mode, cause):
    bad, good = shelf.source / "bad", shelf.source / "good"
    append(bad, 1)
    append(good, 1)
    (file,) = bad.glob("*.parquet")
    shelf.back_up(mode)
    before = contents(shelf.latest / "bad")
    append(bad, 2)
    append(good, 2)
    DAMAGE[cause](bad, file)

    (missed,) = shelf.back_up(mode, exits=1)["missed"]
    assert missed["table"] == str(bad)
    assert cause in missed["cause"]
    assert contents(shelf.latest / "bad") == before
    place = shelf.restored()
    assert (ids(place / "bad"), ids(place / "good")) == ([1], [1, 2])
    listed = shelf.project.run("backups", "list", shelf.destination).stdout
    assert "missed bad; its copy is from" in listed


@pytest.mark.parametrize("mode", MIRRORS)
def test_trap_15_an_empty_or_unreadable_source_deletes_nothing(shelf, mode):
    append(shelf.source / "t", 1)
    shelf.back_up(mode)
    before = contents(shelf.destination)
    edit_log(shelf.source / "t", 0, lambda _: "{torn")
    assert "nothing could be copied" in shelf.back_up(mode, exits=1)["cause"]
    shutil.rmtree(shelf.source / "t")
    assert "is empty" in shelf.back_up(mode, exits=1)["cause"]
    shelf.source.rmdir()
    assert "no folder" in shelf.back_up(mode, exits=1)["cause"]
    assert contents(shelf.destination) == before


def test_trap_15_a_destination_in_a_job_s_path_is_refused(shelf):
    append(shelf.source / "t", 1)
    before = contents(shelf.source)
    (shelf.root / "link").symlink_to(shelf.source)
    for destination in shelf.source / "backups", shelf.root / "link/backups", shelf.root:
        assert "overlap" in shelf.project.run(*shelf.command(to=destination), exits=1).stderr
    assert contents(shelf.source) == before


def test_trap_15_a_failed_backup_stops_the_job_s_later_deletions(shelf):
    old_rows(shelf.source / "t")
    shelf.destination.write_text("a file is in the way")
    cells = shelf.cells(then=[RETENTION], exits=1)
    assert [cell["status"] for cell in cells] == ["failed", "skipped"]
    assert ids(shelf.source / "t") == [1]


def test_trap_15_only_a_table_that_was_missed_keeps_its_expired_rows(shelf):
    missed, copied = shelf.source / "missed", shelf.source / "copied"
    old_rows(missed)
    old_rows(copied)
    edit_log(missed, 0, lambda log: log.replace('"path":"', f'"path":"file://{missed}/'))
    shelf.cells(then=[RETENTION], exits=1)
    assert DeltaTable(missed).version() == 0
    assert (ids(copied), ids(shelf.latest / "copied")) == ([], [1])


def test_evidence_names_a_backup_until_it_is_replaced(shelf):
    old_rows(shelf.source / "t")
    cells = shelf.cells("Sync", then=[RETENTION])
    assert cells[1]["outcome"]["evidence"]["survives_in"]["backups"] == [str(shelf.latest)]
    evidence = ["evidence", shelf.source / "t"]
    assert str(shelf.latest) in shelf.project.run(*evidence).stdout
    shelf.back_up("Sync")
    assert str(shelf.latest) not in shelf.project.run(*evidence).stdout
    assert not list(shelf.destination.rglob("*.parquet"))


def test_files_that_are_no_backup_are_not_replaced(shelf):
    append(shelf.source / "t", 1)
    shelf.back_up()
    (shelf.latest / "_polder.backup.json").unlink()
    before = contents(shelf.destination)
    assert "move it out of the way" in shelf.back_up(exits=1)["cause"]
    assert contents(shelf.destination) == before


def test_links_and_pipes_are_left_out_and_named(shelf):
    append(shelf.root / "outside", 1)
    append(shelf.source / "t", 2)
    (shelf.source / "folder").symlink_to(shelf.root / "outside")
    (shelf.source / "file").symlink_to(shelf.project.write("secret", "outside"))
    os.mkfifo(shelf.source / "pipe")
    (shelf.source / "invoice#12").touch()
    (note,) = shelf.back_up()["notes"]
    assert set(note.split(": ")[1].split(", ")) == {"folder", "file", "pipe", "invoice#12"}
    assert [path.name for path in shelf.latest.glob("[!_]*")] == ["t"]

    (file,) = (shelf.source / "t").glob("*.parquet")
    file.symlink_to(file.rename(shelf.root / "moved"))
    assert "symbolic link" in shelf.back_up(exits=1)["cause"]


def test_archives_stay_apart_and_the_old_ones_go(shelf):
    for number in range(3):
        append(shelf.source / "t", number)
        shelf.back_up("Archive", "keep_days: 7")
    newest, middle, oldest = (Path(backup["folder"]) for backup in shelf.listed())
    assert [ids(it / "t") for it in (oldest, middle, newest)] == [[0], [0, 1], [0, 1, 2]]
    age(oldest, 8)
    age(middle, 6)
    shelf.back_up("Archive")
    assert oldest.exists()
    assert oldest.name in shelf.back_up("Archive", "keep_days: 7")["notes"][0]
    assert (oldest.exists(), middle.exists(), len(shelf.archives())) == (False, True, 4)


def test_an_archive_that_missed_a_table_deletes_no_older_one(shelf):
    append(shelf.source / "bad", 1)
    append(shelf.source / "good", 1)
    old = Path(shelf.back_up("Archive")["stored_at"])
    age(old, 8)
    edit_log(shelf.source / "bad", 0, lambda _: "{torn")
    assert "are kept" in shelf.back_up("Archive", "keep_days: 7", exits=1)["notes"][0]
    assert ids(old / "bad") == [1]


def test_an_unfinished_archive_goes_once_nothing_writes_to_it(shelf):
    append(shelf.source / "t", 1)
    beside = Path(shelf.back_up("Archive")["stored_at"]).parent
    dead = shelf.project.write(beside / "2020-01-01T000000Z-00000000/file", "x")
    busy = shelf.project.write(beside / "2020-01-01T000000Z-11111111/file", "x")
    os.utime(dead, (0, 0))
    shelf.back_up("Archive")
    assert (dead.parent.exists(), busy.exists(), len(shelf.listed())) == (False, True, 2)


@pytest.mark.parametrize("held", ["lake", "lake/source", "lake/source/deep/t"])
def test_a_hold_stops_replacing_and_pruning_but_not_a_new_backup(shelf, held):
    shelf.source /= "source"
    table = shelf.source / "deep/t"
    append(table, 1)
    shelf.project.run("hold", "add", shelf.root / held, "--reason", "an audit")
    shelf.back_up()
    old = Path(shelf.back_up("Archive")["stored_at"])
    age(old, 8)
    append(table, 2)
    for mode in MIRRORS:
        cell = shelf.back_up(mode)
        assert cell["status"] == "skipped"
        assert "an audit" in cell["cause"]
    outcome = shelf.back_up("Archive", "keep_days: 7")
    assert "an audit" in outcome["notes"][0]
    assert ids(shelf.latest / "deep/t") == ids(old / "deep/t") == [1]
    assert ids(Path(outcome["stored_at"]) / "deep/t") == [1, 2]
    assert not list(shelf.destination.rglob("_polder.holds"))


def test_a_hold_on_a_backup_itself_keeps_it(shelf):
    append(shelf.source / "t", 1)
    shelf.back_up()
    old = Path(shelf.back_up("Archive")["stored_at"])
    age(old, 8)
    shelf.hold(old)
    shelf.hold(shelf.latest / "t")
    assert shelf.back_up()["status"] == "skipped"
    shelf.back_up("Archive", "keep_days: 7")
    assert ids(old / "t") == [1]


@pytest.mark.parametrize("mode", [*MIRRORS, "Archive"])
def test_a_preview_writes_nothing_and_counts_as_the_run_does(shelf, mode):
    more = "keep_days: 7" if mode == "Archive" else ""
    append(shelf.source / "t", 1)
    shelf.back_up(mode, more, flags=["--dry-run"])
    assert not shelf.destination.exists()
    age(Path(shelf.back_up(mode, more)["stored_at"]), 8)
    append(shelf.source / "t", 2)
    before = contents(shelf.destination)
    preview = shelf.back_up(mode, more, flags=["--dry-run"])
    assert contents(shelf.destination) == before
    outcome = shelf.back_up(mode, more)
    for count in "tables", "files_copied", "bytes_copied", "files_unchanged":
        assert preview[count] == outcome[count]


def test_the_list_has_ages_and_can_keep_to_one_environment(shelf):
    assert "No backups" in shelf.project.run("backups", "list", shelf.destination).stderr
    append(shelf.source / "t", 1)
    age(Path(shelf.back_up("Archive")["stored_at"]), 3)
    shelf.back_up("Sync")
    assert [backup["mode"] for backup in shelf.listed("-t", "dev")] == ["sync", "archive"]
    assert shelf.listed("-t", "prd") == []
    text = shelf.project.run("backups", "list", shelf.destination).stdout
    assert "3 days ago" in text
    assert str(shelf.latest) in text


def test_a_backup_of_format_1_is_listed_and_restored(shelf):
    shutil.copytree(
        Path(__file__).parent / "backup-format-1", shelf.destination / "dev/nightly/s/latest"
    )
    (listed,) = shelf.listed()
    assert (listed["source"], listed["tables"][0]["version"]) == ("/data/lake", 1)
    place = shelf.restored()
    assert (ids(place / "t"), (place / "notes.txt").read_text()) == ([1, 2], "loose\n")

    manifest = shelf.latest / "_polder.backup.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 2}))
    assert "a newer Polder" in shelf.restore("--to", "elsewhere", "-y", exits=1).stderr

"""Backups and restores that are killed, cancelled, overtaken, or run beside a writer."""

import json
import shutil
import signal
import threading

import pytest
from deltalake import DeltaTable

from shelf import append, contents, ids

FILES = 400


def fill(shelf, word):
    """Enough loose files for a process to be caught among them."""
    for number in range(FILES):
        shelf.project.write(shelf.source / "raw" / str(number), word)


def stopped_at(shelf, command, folder, pattern):
    """Starts a command, and freezes it once it has written a file that matches."""
    process = shelf.project.start(*command)
    while True:
        try:
            if any(folder.glob(pattern)):
                break
        except FileNotFoundError:
            continue
        assert process.poll() is None, process.communicate()
    process.send_signal(signal.SIGSTOP)
    return process


def copying(shelf, mode):
    return stopped_at(shelf, shelf.command(mode), shelf.latest.parent, "_polder.stage/*/raw/0")


def resume(process):
    process.send_signal(signal.SIGCONT)
    return json.loads(process.communicate()[0])["cells"][0]


def kill(process):
    process.kill()
    process.communicate()
    assert process.returncode == -signal.SIGKILL


def assert_mirrors_the_source(shelf):
    copied = {path: it for path, it in contents(shelf.latest).items() if "_polder." not in path}
    assert copied == contents(shelf.restored()) == contents(shelf.source)
    assert list(shelf.latest.parent.iterdir()) == [shelf.latest]


@pytest.fixture
def previous(shelf):
    """What was backed up. Every file has changed since, and the table was replaced."""
    append(shelf.source / "t", 1)
    append(shelf.source / "t", 2)
    fill(shelf, "old")
    shelf.back_up()
    previous = contents(shelf.source)
    shutil.rmtree(shelf.source / "t")
    append(shelf.source / "t", 3)
    fill(shelf, "new")
    return previous


@pytest.mark.parametrize("mode", ["Full", "Sync"])
def test_trap_15_a_backup_that_is_killed_leaves_the_previous_one_whole(shelf, previous, mode):
    before = contents(shelf.latest)
    kill(copying(shelf, mode))
    assert contents(shelf.latest) == before
    assert contents(shelf.restored()) == previous
    shelf.back_up(mode)
    assert_mirrors_the_source(shelf)


def test_a_backup_that_is_killed_on_its_way_into_place_is_whole(shelf, previous):
    kill(stopped_at(shelf, shelf.command(), shelf.latest, "_polder.turns/2.json"))
    assert any(shelf.latest.parent.glob("_polder.stage/*/_polder.backup.json"))
    assert shelf.listed()[0]["tables"][0]["version"] == 0
    assert contents(shelf.restored()) == contents(shelf.source)
    assert shelf.back_up("Sync")["files_copied"] == 0
    assert_mirrors_the_source(shelf)


def test_a_backup_that_is_cancelled_leaves_nothing_behind(shelf, previous):
    before = contents(shelf.destination)
    process = copying(shelf, "Full")
    process.send_signal(signal.SIGINT)
    resume(process)
    assert (process.returncode, contents(shelf.destination)) == (130, before)


def test_a_hold_that_is_placed_during_a_backup_counts(shelf, previous):
    before = contents(shelf.destination)
    process = copying(shelf, "Full")
    shelf.hold(shelf.source / "t")
    assert resume(process)["status"] == "skipped"
    assert contents(shelf.destination) == before


def test_a_run_that_was_overtaken_changes_nothing(shelf, previous):
    slow = copying(shelf, "Full")
    for word in "newer", "newest":
        fill(shelf, word)
        shelf.back_up("Sync")
    assert "another run replaced" in resume(slow)["cause"]
    assert_mirrors_the_source(shelf)


def test_a_run_that_was_overtaken_on_its_way_into_place_changes_nothing(shelf, previous):
    slow = stopped_at(shelf, shelf.command(), shelf.latest, "_polder.turns/2.json")
    append(shelf.source / "t", 4)
    fill(shelf, "newer")
    shelf.back_up("Sync")
    resume(slow)
    assert_mirrors_the_source(shelf)


def test_runs_side_by_side_leave_a_whole_backup(shelf, previous):
    commands = [shelf.command(mode) for mode in ("Full", "Sync")] * 2
    processes = [shelf.project.start(*command) for command in commands]
    assert "done" in [resume(process)["status"] for process in processes]
    assert_mirrors_the_source(shelf)


def test_an_archive_that_is_killed_is_no_backup(shelf):
    fill(shelf, "x")
    kill(stopped_at(shelf, shelf.command("Archive"), shelf.destination, "*/*/*/*/raw/0"))
    assert shelf.listed() == []
    shelf.restore("--to", "new", "-y", folder=shelf.archives()[0], exits=1)


@pytest.mark.parametrize("is_original", [False, True])
def test_a_restore_that_is_killed_can_be_run_again(shelf, previous, is_original):
    shutil.rmtree(shelf.source / "raw")
    place = shelf.source if is_original else shelf.root / "new"
    where = ["--over-original"] if is_original else ["--to", place]
    command = ["backups", "restore", shelf.latest, *where, "-y", "--allow-destructive"]
    kill(stopped_at(shelf, command, place, "raw/0"))
    shelf.project.run(*command)
    # The kill may leave half a file, under a name with a # in it.
    whole = {path: it for path, it in contents(place / "raw").items() if "#" not in path}
    assert whole == contents(shelf.latest / "raw")
    assert (ids(place / "t"), DeltaTable(place / "t").version()) == ([1, 2], 1)


def test_trap_14_a_backup_beside_a_writer_is_one_whole_version(shelf):
    table, done = shelf.source / "t", threading.Event()
    append(table, 0, configuration={"delta.checkpointInterval": "5"})

    def write():
        for number in range(1, 1000):
            append(table, number)
            if done.wait(0.02):
                return

    writer = threading.Thread(target=write)
    writer.start()
    versions = set()
    try:
        while len(versions) < 6:
            shelf.back_up(["Full", "Sync"][len(versions) % 2])
            version = shelf.listed()[0]["tables"][0]["version"]
            assert ids(shelf.latest / "t") == list(range(version + 1))
            versions.add(version)
            assert writer.is_alive()
    finally:
        done.set()
        writer.join()

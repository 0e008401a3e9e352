"""A backup holds a bounded part of its files in memory."""

import filecmp
import os

FILES = 6
MEGABYTES = 500


def test_3_gb_are_copied_and_restored_in_less_memory_than_one_file_takes(shelf):
    names = [str(number) for number in range(FILES)]
    for name in names:
        with (shelf.source / name).open("wb") as file:
            file.writelines(os.urandom(1_000_000) for _ in range(MEGABYTES))
    assert shelf.project.peak_megabytes(*shelf.command()) < MEGABYTES
    place = shelf.root / "new"
    restore = ["backups", "restore", shelf.latest, "--to", place, "-y"]
    assert shelf.project.peak_megabytes(*restore) < MEGABYTES
    assert filecmp.cmpfiles(shelf.source, place, names, shallow=False)[0] == names

"""A backup holds a bounded part of its files in memory."""

import filecmp
import os

FILES = 6
MEGABYTES = 500


def peak_megabytes(process):
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(f"peak memory: {usage.ru_maxrss * 1024 / 1e6:.0f} MB")
    return usage.ru_maxrss * 1024 / 1e6


def test_3_gb_are_copied_and_restored_in_less_memory_than_one_file_takes(shelf):
    names = [str(number) for number in range(FILES)]
    for name in names:
        with (shelf.source / name).open("wb") as file:
            file.writelines(os.urandom(1_000_000) for _ in range(MEGABYTES))
    assert peak_megabytes(shelf.project.start(*shelf.command())) < MEGABYTES
    place = shelf.root / "new"
    restore = ["backups", "restore", shelf.latest, "--to", place, "-y"]
    assert peak_megabytes(shelf.project.start(*restore)) < MEGABYTES
    assert filecmp.cmpfiles(shelf.source, place, names, shallow=False)[0] == names

"""A small file system that can be filled without harm to the machine."""

import errno
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NO_MOUNT = """\
The fault campaign mounts a tmpfs, which failed: {cause}
Run it as root, or under `unshare --map-current-user --keep-caps --mount`."""


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", str(folder)]
    mount = subprocess.run(command, check=False, capture_output=True, text=True)
    assert mount.returncode == 0, NO_MOUNT.format(cause=mount.stderr.strip())
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk: Path, spare_pages: int) -> Iterator[None]:
    """With a few pages to spare, a write begins and then runs out of room."""
    filler = disk / "filler"
    try:
        with filler.open("wb", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            file.truncate(file.tell() - spare_pages * os.sysconf("SC_PAGE_SIZE"))
        yield
    finally:
        filler.unlink()

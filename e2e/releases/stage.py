"""The one place where a release is recorded, and where it is put back.

Paths are in the hashes of audit events and in the names of backups, so a recording cannot be moved
without changing what is tested. Runs on one machine therefore take turns.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from processes import Postgres, Process, polder

RELEASES = Path(__file__).parent
MIGRATIONS = RELEASES.parents[1] / "migrations/src"

STAGE = Path("/tmp/polder-release")
SPECS, LAKE, BACKUPS = STAGE / "specs", STAGE / "lake", STAGE / "backups"
KEY = "a key that is only for these tests"


@contextmanager
def taken() -> Iterator[None]:
    # A folder, because any user can open that to lock it.
    (lock := STAGE.with_suffix(".lock")).mkdir(exist_ok=True)
    descriptor = os.open(lock, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        shutil.rmtree(STAGE, ignore_errors=True)
        STAGE.mkdir(mode=0o700)
        yield
    finally:
        shutil.rmtree(STAGE, ignore_errors=True)
        os.close(descriptor)


def variables(postgres: Postgres) -> dict[str, str]:
    return {**postgres.access, "POLDER_SECRET_KEY": KEY}


def serve(postgres: Postgres) -> Process:
    return polder(STAGE, variables(postgres), "serve", "--listen", "127.0.0.1:0")

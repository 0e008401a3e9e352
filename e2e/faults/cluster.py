"""Two servers and three workers on one Postgres, and a client that outlasts their faults."""

import secrets
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from itertools import cycle
from pathlib import Path
from typing import Any

from api import Api, Refused
from faults.script import PROCESSES
from processes import Postgres, Process, Word, free_port, polder

LEASE_SECONDS = 4
# Only what is stuck takes this long, however slow the machine is.
PATIENCE_SECONDS = 300
READY = "(The worker|Polder) is running"


class Client(Api):
    """Asks the other server when one is gone, and asks again while the database or store is."""

    def __init__(self, origins: list[str]) -> None:
        super().__init__(origins[0])
        self.origins = cycle(origins)

    def __call__(self, route: str, body: object = None, method: str | None = None) -> Any:
        for _ in patiently(f"an answer from {route}"):
            self.origin = next(self.origins)
            try:
                return super().__call__(route, body, method)
            except Refused as refusal:
                # A server that wakes may blame its client for the delay, with a 408.
                if refusal.status not in (408, 503) and '"not_read"' not in str(refusal):
                    raise
            except (OSError, HTTPException):
                pass

    def ended(self, task: Any) -> Any:
        for _ in patiently(f"the end of {task}"):
            if (task := self(f"/tasks/{task['id']}"))["finished_at"]:
                return task


@dataclass
class Cluster:
    postgres: Postgres
    processes: dict[str, Process]
    origins: list[str]

    def client(self) -> Client:
        client = Client(self.origins)
        client.sign_in()
        return client


@contextmanager
def running(folder: Path, disk: Path) -> Iterator[Cluster]:
    """The data folders, with their mirrors of git, are on `disk`. Postgres and the logs are not."""
    with ExitStack() as stack:
        cluster = Cluster(stack.enter_context(Postgres(folder / "database")), {}, [])
        variables = {**cluster.postgres.access, "POLDER_SECRET_KEY": secrets.token_hex(32)}
        for name in PROCESSES:
            (disk / name).mkdir()
            (folder / name).mkdir()
            (folder / name / "data").symlink_to(disk / name)
            arguments: list[Word] = ["worker"]
            if name.startswith("server"):
                address = f"127.0.0.1:{free_port()}"
                cluster.origins.append(f"http://{address}")
                arguments = ["serve", "--listen", address, "--rate-limit", 0]
            arguments += ["--workers", 2, "--lease-seconds", LEASE_SECONDS]
            process = stack.enter_context(polder(folder / name, variables, *arguments))
            cluster.processes[name] = process
            process.awaits(READY)
        Api.set_up(cluster.processes[PROCESSES[0]].setup_link())
        yield cluster


def restart(process: Process, how: signal.Signals) -> None:
    """Tries again as a service manager does, since nothing starts while its database is away."""
    assert process.child.poll() is None, f"it ended by itself:\n{process.output()}"
    process.stop(how)
    for _ in patiently(f"a start, in {process.log}"):
        try:
            process.start()
            if not isinstance(process, Postgres):
                process.awaits(READY)
            return
        except AssertionError:
            pass


def patiently(awaited: str) -> Iterator[None]:
    """Paces a loop, and fails one that does not end."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(0.4)
    raise TimeoutError(f"waited in vain for {awaited}")

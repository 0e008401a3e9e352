"""Polder, Postgres and git as plain processes, the way that an operator runs them."""

import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

Word = str | int | Path

# Linux counts the memory of whoever starts a program as that program's, so a small process does.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Process:
    """Its output is added to `log`. It can be started again after any end."""

    def __init__(self, command: Sequence[Word], log: Path, variables: Mapping[str, str]) -> None:
        self.command = [str(word) for word in command]
        self.log = log
        # Nothing else is passed on, so no real database or cloud credential can be.
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(log.parent), **variables}
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.since = log.tell()
            self.child = subprocess.Popen(
                self.command,
                env=self.variables,
                cwd=self.log.parent,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def awaits(self, pattern: str) -> str:
        """The first match in what it has written since its start."""
        while not (found := re.search(pattern, self.output())):
            assert self.child.poll() is None, self.output()
            time.sleep(0.05)
        return found[0]

    def output(self) -> str:
        return self.log.read_bytes()[self.since :].decode()

    def setup_link(self) -> str:
        return self.awaits(r"http\S+/setup#\S+(?=\n)")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.child.send_signal(how)
        self.child.send_signal(signal.SIGCONT)
        self.child.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Postgres(Process):
    """A new cluster on loopback, whose user has a password and a database of the same name."""

    def __init__(
        self, folder: Path, *settings: str, user: str = "polder", password: str = "pass word"
    ) -> None:
        data, secret = folder / "postgres", folder / "password"
        data.mkdir(parents=True)
        secret.write_text(password)
        if os.getuid() == 0:
            shutil.chown(data, "nobody")
        options: list[Word] = ["-U", user, "--pwfile", secret, "--auth", "scram-sha-256"]
        initdb = _unprivileged("initdb", data, "--no-sync", "--encoding", "UTF8", *options)
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, cwd=folder)
        self.port = free_port()
        address = f"postgres://{user}@127.0.0.1:{self.port}"
        self.access = {"DATABASE_URL": f"{address}/{user}", "PGPASSWORD": password}
        flags = [f"--{it}" for it in (*settings, "unix_socket_directories=")]
        command = _unprivileged("postgres", "-D", data, "-h", "127.0.0.1", "-p", self.port, *flags)
        super().__init__(command, folder / "postgres.log", {})
        self.client("psql", f"{address}/postgres", "-c", f"CREATE DATABASE {user}")

    def start(self) -> None:
        super().start()
        self.awaits("ready to accept connections")

    def sql(self, statements: str) -> list[list[str]]:
        flags = "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"
        rows = self.client("psql", self.access["DATABASE_URL"], *flags, text=statements)
        return [row.split("|") for row in rows.splitlines()]

    def client(self, program: str, *arguments: Word, text: str = "") -> str:
        command = [postgres_program(program), *map(str, arguments)]
        return subprocess.check_output(command, env=os.environ | self.access, input=text, text=True)

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGINT)


def polder(folder: Path, variables: Mapping[str, str], *arguments: Word) -> Process:
    """A server or a worker whose log and data are in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [os.environ["POLDER_BIN"], *arguments, "--data-dir", folder / "data"]
    return Process(command, folder / "log", {"POLDER_ALLOW_NETWORKS": "127.0.0.1", **variables})


def git(repository: Path, *arguments: Word) -> str:
    author = ["-c", "user.name=Author", "-c", "user.email=author@example.com"]
    command = ["git", *author, *map(str, arguments)]
    return subprocess.check_output(command, cwd=repository, text=True).strip()


def commit(repository: Path) -> str:
    """Commits everything to `main`, in a repository that need not be one yet."""
    if not (repository / ".git").exists():
        git(repository, "init", "-qb", "main")
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "Change")
    return git(repository, "rev-parse", "HEAD")


def peak_megabytes(command: Sequence[Word], folder: Path | None = None) -> float:
    measured = [sys.executable, "-c", MEASURE, *map(str, command)]
    return int(subprocess.check_output(measured, cwd=folder)) * 1024 / 1e6


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def postgres_program(name: str) -> str:
    """Debian keeps the server's programs off PATH."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return str(Path(initdb).resolve().with_name(name))


def _unprivileged(program: str, *arguments: Word) -> list[str]:
    """Postgres refuses to run as root, and another user may not get into root's folders."""
    command = [postgres_program(program), *map(str, arguments)]
    if os.getuid() != 0:
        return command
    nobody = pwd.getpwnam("nobody")
    identity = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
    rights = [f"--{kind}-caps=+dac_override" for kind in ("inh", "ambient")]
    return ["setpriv", *identity, *rights, "--securebits=+no_setuid_fixup", *command]

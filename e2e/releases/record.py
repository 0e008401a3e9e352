"""Records what POLDER_BIN stores and answers, in the folder named for its version.

Run it just before a release, as `make record-release`. Never record a published version again.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import webhook
from api import Api
from processes import Postgres, git
from releases import answers, stage, story

# Only the newest Postgres knows these lines.
NOT_PORTABLE = re.compile(
    r"^(\\(un)?restrict |SET transaction_timeout|-- Dumped ).*\n", re.MULTILINE
)
HEADINGS = re.compile(r"^--\n-- (Data for )?Name: .*\n--\n\n", re.MULTILINE)


def main() -> None:
    version = subprocess.check_output([os.environ["POLDER_BIN"], "--version"], text=True).split()[1]
    with tempfile.TemporaryDirectory() as scratch, stage.taken():
        (draft := Path(scratch, "release")).mkdir()
        with Postgres(Path(scratch), "fsync=off", "timezone=UTC") as postgres:
            record_server(postgres, draft)
            record_database(postgres, draft)
        record_files(draft)
        check_neutral(draft, scratch)
        shutil.rmtree(folder := stage.RELEASES / version, ignore_errors=True)
        shutil.copytree(draft, folder)
    print(f"Recorded {folder}")


def record_server(postgres: Postgres, folder: Path) -> None:
    with stage.serve(postgres) as server, webhook.receiving() as receiver:
        api = Api.set_up(server.setup_link())
        facts = story.play(api, receiver)
        story.settle(api)
        (folder / "facts.json").write_text(json.dumps(facts, indent=2, default=str) + "\n")
        (folder / "audit.jsonl").write_text(api.text("/api/v1/audit.jsonl"))
        description = api("/openapi.json")
        (folder / "openapi.json").write_text(json.dumps(description) + "\n")
        write_lines(folder / "answers.jsonl", answers.collect(api, description))


def record_database(postgres: Postgres, folder: Path) -> None:
    dump = postgres.client("pg_dump", "--no-owner", "--no-acl", postgres.access["DATABASE_URL"])
    (folder / "database.sql").write_text(HEADINGS.sub("", NOT_PORTABLE.sub("", dump)))
    files = sorted(stage.MIGRATIONS.glob("*.sql"))
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (folder / "migrations.sha256").write_text("".join(sums))


def record_files(folder: Path) -> None:
    """In archives, because git keeps neither the times of files nor empty folders."""

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    git(stage.SPECS, "bundle", "create", "--quiet", folder / "specs.bundle", "--all")
    for name, parts in {"lakes": ["lake", "found"], "backups": ["backups"]}.items():
        with tarfile.open(folder / f"{name}.tar.gz", "w:gz") as archive:
            for part in parts:
                archive.add(stage.STAGE / part, part, filter=anonymous)


def check_neutral(folder: Path, scratch: str) -> None:
    private = [f"{place}/".encode() for place in (Path.home(), stage.RELEASES.parents[1], scratch)]
    for top in folder, stage.LAKE, stage.BACKUPS:
        for file in filter(Path.is_file, top.rglob("*")):
            assert not any(it in file.read_bytes() for it in private), f"{file} has a local path"


def write_lines(file: Path, answered: dict[str, Any]) -> None:
    file.write_text("".join(f"{json.dumps(pair)}\n" for pair in answered.items()))


if __name__ == "__main__":
    main()

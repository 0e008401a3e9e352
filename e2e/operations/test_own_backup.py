"""Backing up Polder itself and restoring it elsewhere, with the commands of docs/running.md."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

import demo_loop
import webhook
from api import Api
from processes import Postgres, polder, postgres_program

PACK = 'tar -C "$POLDER_DATA_DIR" -czf polder.tar.gz .'
UNPACK = 'mkdir -p "$POLDER_DATA_DIR" && tar -C "$POLDER_DATA_DIR" -xpzf polder.tar.gz'
DUMP = 'pg_dump --format=custom --file=polder.dump "$DATABASE_URL"'
LOAD = 'pg_restore --no-owner --no-acl --single-transaction --dbname="$DATABASE_URL" polder.dump'
MISSING_KEY = "lacks the key to 1 stored secret: give it the POLDER_SECRET_KEY or the secret.key"


def shell(line, folder, **variables):
    path = f"{Path(postgres_program('pg_dump')).parent}:{os.environ['PATH']}"
    variables = {"PATH": path, **{name: str(value) for name, value in variables.items()}}
    subprocess.run(line, shell=True, check=True, cwd=folder, env=variables)


@contextmanager
def serving(folder, variables):
    with polder(folder, variables, "serve", "--listen", "127.0.0.1:0") as server:
        yield server


def fill(server, folder, receiver):
    api = Api.set_up(server.setup_link())
    dev = demo_loop.in_folder(api, folder)
    project = f"/projects/{api(dev)['project_id']}"
    channel = api(f"{project}/channels", webhook.channel(receiver))
    return SimpleNamespace(
        project=project,
        dev=dev,
        test_notice=f"/channels/{channel['id']}/test",
        events=list(api.every("/audit")),
    )


def sign_in(server):
    return Api(server.awaits(r"(?<=running at )\S+(?=\n)")).sign_in()


def check_whole(server, before):
    api = sign_in(server)
    assert api(before.test_notice, {})["state"] == "delivered"
    assert "lacks the key" not in server.output()
    api.sync(before.project)
    assert api(api.plan(before.dev))["status"] == "empty"
    assert list(api.every("/audit"))[-len(before.events) :] == before.events

    head = "{sequence}:{hash}".format(**before.events[0])
    verify = [os.environ["POLDER_BIN"], "audit", "verify", "--head", head, *server.command[-2:]]
    assert "is intact" in subprocess.check_output(verify, env=server.variables, text=True)


@pytest.fixture(scope="module")
def receiver():
    with webhook.receiving() as url:
        yield url


def test_a_copy_of_the_stopped_data_folder_holds_everything(tmp_path, receiver):
    with serving(tmp_path / "old", {}) as server:
        before = fill(server, tmp_path, receiver)
    shell(PACK, tmp_path, POLDER_DATA_DIR=tmp_path / "old/data")
    shutil.rmtree(tmp_path / "old")

    shell(UNPACK, tmp_path, POLDER_DATA_DIR=tmp_path / "new/data")
    with serving(tmp_path / "new", {}) as server:
        check_whole(server, before)


def test_a_dump_of_the_running_database_needs_its_key(tmp_path, receiver):
    with Postgres(tmp_path / "old") as old, serving(tmp_path / "old", old.access) as server:
        before = fill(server, tmp_path, receiver)
        shell(DUMP, tmp_path, **old.access)
        key = (tmp_path / "old/data/secret.key").read_text().strip()
    shutil.rmtree(tmp_path / "old")

    with Postgres(tmp_path / "new", user="another") as new:
        shell(LOAD, tmp_path, **new.access)
        with serving(tmp_path / "new", new.access) as server:
            failed = sign_in(server)(before.test_notice, {})
            assert "URL again: it was stored under another key" in failed["error"]
            assert MISSING_KEY in server.output()
        # The start without it has spoilt nothing.
        with serving(tmp_path / "new", {**new.access, "POLDER_SECRET_KEY": key}) as server:
            check_whole(server, before)

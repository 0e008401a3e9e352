"""The server on a lake in each store, with a worker that is killed."""

import os
import signal
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest

from api import Api
from processes import Process, commit

JOBS = """
    jobs:
      - name: nightly
        paths: [raw]
        rules:
          - {type: backup, name: Nightly, mode: Archive}
          - {type: retention, column: at, days: 30}
"""
TABLES = [f"lake/raw/t{number}" for number in range(10)]


def running(folder, name, *arguments):
    """It gets none of the store's variables, and must get by on the credential that it is given."""
    shared = {"POLDER_LEASE_SECONDS": "5", "POLDER_ALLOW_NETWORKS": "127.0.0.1"}
    command = [os.environ["POLDER_BIN"], name, "--data-dir", folder / "data", *arguments]
    return Process(command, folder / f"{name}.log", shared)


@pytest.fixture
def api(tmp_path):
    with running(tmp_path, "serve", "--listen", "127.0.0.1:0", "--workers", 0) as server:
        yield Api.set_up(server.setup_link())


def root(store, path):
    keys = store.variables
    credential = {"kind": "account_key", "key": keys.get("AZURE_STORAGE_ACCOUNT_KEY")}
    if store.top.startswith("s3"):
        key, secret = keys["AWS_ACCESS_KEY_ID"], keys["AWS_SECRET_ACCESS_KEY"]
        credential = {"kind": "access_key", "id": key, "secret": secret}
    return {"location": store.url(path), "endpoint": store.endpoint, "credential": credential}


def connect(api, project, store):
    """Returns the route of an environment whose lake and backups are in the store."""
    project.write("polder.yml", "targets:\n  dev: {vars: {catalog: dev}}\nmaintenance: [j.yml]\n")
    project.write("j.yml", JOBS)
    project.spec(["id: int"])
    commit(project.root)
    roots, backups = [root(store, "lake")], {"kind": "folder", "root": root(store, "backups")}
    route = api.add_project("Pumps", project.root)
    return api.add_environment(route, store.url("lake"), roots=roots, backups=backups)


def test_the_schemas_of_a_lake_are_found(api, store):
    store.append("lake/main/sales/orders", pa.table({"id": [1]}))
    connection = {"kind": "lake", "path": store.url("lake")}
    found = api("/discoveries", {"connection": connection, "roots": [root(store, "lake")]})
    assert found["schemas"] == [{"name": "main.sales", "tables": 1}]


def test_a_lake_is_applied_to_maintained_and_restored(api, project, store, tmp_path):
    now = datetime.now(UTC)
    rows = [{"id": 1, "at": now - timedelta(days=90)}, {"id": 2, "at": now}]
    for table in TABLES:
        store.append(table, pa.Table.from_pylist(rows))

    with running(tmp_path, "worker") as worker:
        dev = connect(api, project, store)
        api.apply(dev)
        assert store.rows("lake/dev/s/t") == []
        api(f"{dev}/holds", {"on": {"path": "raw/t0"}, "reason": "An inquiry"})
        held, *others = TABLES
        run = api(f"{dev}/runs", {"mode": "run"})
        task = f"/tasks/{run['task']['id']}"
        api.until(task, lambda it: it["finished_at"] or (it["progress"] or {}).get("done", 0) > 2)
        worker.stop(signal.SIGKILL)

    with running(tmp_path, "worker"):
        api.finish(run["task"])
        run = api(f"/runs/{run['id']}")
        assert (run["status"], run["totals"]["rows_deleted"]) == ("succeeded", len(others))
        assert len(api(f"{dev}/evidence")["items"]) == len(others)
        assert store.rows(held) == rows
        for table in others:
            assert (store.table(table).version(), store.rows(table)) == (1, rows[1:])

        (backup,) = api(f"{dev}/backups")["items"]
        order = {"kind": "restore_backup", "backup": backup["folder"], "table": "t1"}
        api.intervene(dev, order)
        assert store.rows(TABLES[1]) == rows

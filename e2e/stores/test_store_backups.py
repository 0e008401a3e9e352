"""Backups in, into and out of each store."""

import json
import random
from pathlib import Path

import pyarrow as pa
import pytest

from shelf import append, contents, ids

ROWS = pa.table({"id": [1, 2], "place": ["a b", "c/d=é%"]})
# Three parts of an upload.
LARGE = random.randbytes(17 << 20)


def path_in(store, outcome):
    return outcome["stored_at"].removeprefix(store.url())


@pytest.mark.parametrize("mode", ["Full", "Sync"])
def test_a_round_trip_within_a_store(shelf, store, mode):
    def back_up():
        return shelf.back_up(mode, paths=[store.url("lake")], to=store.url("backups"))

    store.append("lake/odd one", ROWS, partition_by="place")
    store.write("lake/raw/a #1 100%.csv", b"before")
    store.write("lake/raw/deleted", b"")
    back_up()
    store.append("lake/odd one", ROWS)
    store.disk.delete_file(f"{store.bucket}/lake/raw/deleted")
    outcome = back_up()
    counts = (outcome["files_copied"], outcome["files_unchanged"], outcome["notes"])
    assert counts == {"Full": (7, 0, []), "Sync": (3, 4, [])}[mode]
    latest, rows = path_in(store, outcome), store.rows("lake/odd one")
    assert store.rows(f"{latest}/odd one") == rows
    own = ["_polder.backup.json", "_polder.files.json", "_polder.turns/2.json"]
    assert store.files(latest.removesuffix("/latest")) == [
        f"latest/{file}" for file in own + store.files("lake")
    ]
    listed = shelf.project.run("backups", "list", store.url("backups"), "--json").stdout
    assert [backup["folder"] for backup in json.loads(listed)] == [store.url(latest)]

    shelf.restore("--to", store.url("new"), "-y", folder=store.url(latest))
    assert (store.rows("new/odd one"), store.files("new")) == (rows, store.files("lake"))

    store.table("lake/odd one").delete()
    for file in store.files("lake"):
        if file.endswith(".parquet"):
            store.disk.delete_file(f"{store.bucket}/lake/{file}")
    store.write("lake/raw/a #1 100%.csv", b"after!")
    shelf.restore_original(folder=store.url(latest))
    assert (store.rows("lake/odd one"), store.read("lake/raw/a #1 100%.csv")) == (rows, b"before")


def test_a_round_trip_from_a_disk(shelf, store):
    append(shelf.source / "t", 1)
    (shelf.source / "large").write_bytes(LARGE)
    outcome = shelf.back_up(to=store.url("backups"))
    assert store.rows(f"{path_in(store, outcome)}/t") == [{"id": 1}]
    assert contents(shelf.restored(folder=outcome["stored_at"])) == contents(shelf.source)


def test_a_round_trip_to_a_disk(shelf, store):
    store.append("lake/t", ROWS)
    store.write("lake/large", LARGE)
    files = store.files("lake")
    archive = Path(shelf.back_up("Archive", paths=[store.url("lake")])["stored_at"])
    assert ids(archive / "t") == [1, 2]
    for file in files:
        store.disk.delete_file(f"{store.bucket}/lake/{file}")
    shelf.restore_original(folder=archive)
    assert (store.files("lake"), store.rows("lake/t")) == (files, ROWS.to_pylist())
    assert store.read("lake/large") == LARGE


def test_an_old_archive_is_deleted(shelf, store):
    append(shelf.source / "t", 1)
    old = path_in(store, shelf.back_up("Archive", to=store.url("backups")))
    manifest = json.loads(store.read(f"{old}/_polder.backup.json"))
    manifest["taken_at"] = "2020-01-01T00:00:00Z"
    store.write(f"{old}/_polder.backup.json", json.dumps(manifest).encode())
    new = path_in(store, shelf.back_up("Archive", "keep_days: 7", to=store.url("backups")))
    assert (store.files(old), store.rows(f"{new}/t")) == ([], [{"id": 1}])

"""Retention, optimize and vacuum in a bucket and in a container."""

import json
import random

import pyarrow as pa

from keeper import CHANGE_FEED, NO_RETENTION, OPTIMIZE, RETENTION, VACUUM_NOW, ago


def test_large_and_small_files_from_deletion_to_final(keeper, store):
    # A large file is read by ranges and written in parts.
    for ages, size in ([1, 2, 40], 4_000_000), ([3, 50], 10), ([60], 10):
        rows = [
            {"id": age, "blob": random.randbytes(size), "at": ago(age), "p": "a b%"} for age in ages
        ]
        store.append(
            "lake/t",
            pa.Table.from_pylist(rows),
            partition_by="p",
            configuration=NO_RETENTION | CHANGE_FEED,
        )
    store.table("lake/t").create_checkpoint()
    kept = [row for row in store.rows("lake/t") if row["id"] < 30]

    cells = keeper.cells(RETENTION, OPTIMIZE, VACUUM_NOW, paths=[store.url("lake")])
    assert (cells[0]["outcome"]["rows_deleted"], cells[2]["outcome"]["files_deleted"]) == (3, 8)
    assert store.rows("lake/t") == kept
    assert sum(file.startswith(("p=", "_change")) for file in store.files("lake/t")) == 1
    (evidence,) = json.loads(keeper.project.run("evidence", store.url("lake"), "-f", "json").stdout)
    assert evidence["is_final"]

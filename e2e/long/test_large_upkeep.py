"""Maintenance of more rows than it sorts at once, and beside a writer that never stops."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow as pa
from deltalake.exceptions import CommitFailedError

from keeper import NO_RETENTION, OPTIMIZE, RETENTION, VACUUM_NOW


def test_a_zorder_that_spills_orders_across_all_its_files(keeper):
    table, ids = keeper.table(), random.Random(1).sample(range(40_000), 40_000)
    for part in range(4):
        blobs = [random.randbytes(10_000) for _ in ids[part::4]]
        rows = pa.table({"id": ids[part::4], "blob": blobs})
        table.write(rows, configuration={"delta.targetFileSize": "40000000"})
    digests = "select id, md5(blob) from t order by id"
    before = table.query(digests)
    keeper.run({**OPTIMIZE, "zorder_by": ["id"]})
    assert table.query(digests) == before
    stats = [json.loads(add["stats"]) for add in table.actions(4, "add")]
    spans = [it["maxValues"]["id"] - it["minValues"]["id"] for it in stats]
    assert len(spans) >= 8 and sum(spans) < 41_000


def test_no_append_is_lost_beside_runs_that_keep_nothing(keeper):
    table, appends = keeper.table().append(1, 40, configuration=NO_RETENTION), 150

    def write():
        done = 0
        while done < appends:
            # delta-rs gives up an append when any delete commits first.
            with suppress(CommitFailedError):
                table.append(1, 40)
                done += 1

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        while not writer.done():
            keeper.outcomes(RETENTION, OPTIMIZE, VACUUM_NOW)
        writer.result()
    keeper.run(RETENTION)
    assert table.ids() == [1] * (appends + 1)
    assert sum(evidence["rows"] for evidence in keeper.evidence()) == appends + 1

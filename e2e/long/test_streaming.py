"""A rewrite holds a bounded part of the table in memory."""

import os

import pyarrow as pa
import pytest
from deltalake import write_deltalake

ROWS_PER_FILE = 50_000
ROW_BYTES = 1_000
FILES = 60


@pytest.mark.parametrize("layout", ["", "partitioned_by: [part]"])
def test_a_rewrite_of_3_gb_needs_under_a_third_of_that(project, layout):
    project.spec(["id: int", "part: int", "payload: binary"])
    project.apply()
    for file in range(FILES):
        ids = range(file * ROWS_PER_FILE, (file + 1) * ROWS_PER_FILE)
        rows = {
            "id": pa.array(ids, pa.int32()),
            "part": pa.array((id % 20 for id in ids), pa.int32()),
            # Random, so that compression cannot hide what is held.
            "payload": [os.urandom(ROW_BYTES) for _ in ids],
        }
        write_deltalake(project.path(), pa.table(rows), mode="append")

    project.spec(["id: bigint", "part: int", "payload: binary"], layout)
    assert project.peak_megabytes("apply", "-y") < FILES * ROWS_PER_FILE * ROW_BYTES / 3e6
    count = FILES * ROWS_PER_FILE
    total = project.query("select count(*) as n, sum(id) as s from t")
    assert total == [{"n": count, "s": count * (count - 1) // 2}]

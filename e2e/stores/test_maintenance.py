"""Retention, optimize and vacuum in each store."""

import json
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest

TABLE = "bronze/Areas.json"
JOB = """
    jobs:
    - name: upkeep
      paths: [{}]
      rules:
      - {{type: retention, column: at, days: 30}}
      - {{type: optimize}}
      - {{type: vacuum, hours: 0}}
"""


@pytest.fixture
def maintain(project, store):
    """Fills a table whose ids are the ages of its rows, and gives what runs the job on it."""
    for ages in ([100, 1], [2], [3], [200]):
        times = [datetime.now(UTC) - timedelta(days=age) for age in ages]
        rows = {"id": ages, "at": pa.array(times, pa.timestamp("us", "UTC"))}
        store.append(
            TABLE,
            pa.table({**rows, "place": ["a b/é"] * len(ages)}),
            partition_by=["place"],
            configuration={"delta.deletedFileRetentionDuration": "interval 0 hours"},
        )
    store.table(TABLE).create_checkpoint()
    store.write(f"{TABLE}/notes.txt", b"keep")
    (project.root / "polder.yml").unlink()
    project.write("m.yml", JOB.format(store.url("bronze/")))

    def run(*flags):
        ran = project.run("maintain", "m.yml", "-t", "prd", "-f", "json", *flags)
        return json.loads(ran.stdout)["cells"]

    return run


def test_a_preview_changes_nothing_and_the_run_frees_the_old_files(store, maintain):
    before, kept = store.files(), [row for row in store.rows(TABLE) if row["id"] < 30]
    assert maintain("--dry-run")[0]["outcome"]["rows_deleted"] == 2
    assert store.files() == before

    retention, optimize, vacuum = (cell["outcome"] for cell in maintain())
    assert (retention["rows_deleted"], optimize["files_added"]) == (2, 1)
    assert vacuum["bytes_freed"] > 0
    assert store.rows(TABLE) == kept
    assert len([file for file in store.files(TABLE) if file.startswith("place=")]) == 1
    assert store.read(f"{TABLE}/notes.txt") == b"keep"

    after = store.table(TABLE).version()
    maintain()
    assert store.table(TABLE).version() == after


def test_a_hold_on_the_folder_stops_deletions(project, store, maintain):
    project.run("hold", "add", store.url("bronze"), "--reason", "Case 12")
    before = store.rows(TABLE)
    retention, _, vacuum = maintain()
    assert "Case 12" in retention["cause"]
    assert "Case 12" in vacuum["cause"]
    assert store.rows(TABLE) == before
    assert len(store.rows(TABLE, version=0)) == 2

"""`polder maintain`: which files it reads, which tables it finds, and how it ends."""

import json
import os
import signal
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from deltalake import DeltaTable, QueryBuilder, write_deltalake

RETENTION = "rules: [{type: retention, column: at, days: 30}]"
PUBLISHED = """
    variables:
    - name: days
      values: {dev: 30, tst: '500', acc: 500, prd: 500}
    jobs:
    - name: 'Keep ${{ variables.days }} days'
      paths:
      - data/
      rules:
      - type: backup
        name: Before
        type: Full
      - type: retention
        days: ${{ variables.days }}
      - type: optimize
      - type: vacuum
"""


def fill(path, column="at"):
    """A table with one row that is due, and one that is not."""
    for age in (100, 1):
        at = pa.array([datetime.now(UTC) - timedelta(days=age)], pa.timestamp("us", "UTC"))
        write_deltalake(path, pa.table({"id": [age], column: at}), mode="append")
    return path


def ids(path):
    query = QueryBuilder().register("t", DeltaTable(path))
    return pa.table(query.execute("select id from t order by id"))["id"].to_pylist()


def cells(project, *arguments, **options):
    return json.loads(project.run("maintain", *arguments, "-f", "json", **options).stdout)["cells"]


@pytest.fixture
def alone(project):
    """A folder without a project file."""
    (project.root / "polder.yml").unlink()
    return project


def test_a_published_file_runs_from_its_own_folder(alone, tmp_path):
    table = fill(alone.root / "jobs/data/Areas.json", "__sdp_ingest_timestamp")
    file = alone.write("jobs/m.yml", PUBLISHED)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert alone.run("validate", "jobs").stdout == "No errors in 1 job.\n"
    command = ["maintain", "jobs/m.yml", "--backup-to", tmp_path / "backups"]

    alone.run(*command, "-t", "tst")
    preview = alone.run(*command, "-t", "DEV", "--dry-run").stdout
    assert "would delete 1 row" in preview
    assert "window of 168 hours" in preview
    assert ids(table) == [1, 100]

    report = json.loads(alone.run(*command, "-t", "dev", "-f", "json").stdout)
    assert (report["environment"], report["preview"]) == ("dev", False)
    ran = [(cell["job"], cell["outcome"]["type"]) for cell in report["cells"]]
    assert ran == [("Keep 30 days", it) for it in ("backup", "retention", "optimize", "vacuum")]
    assert ids(table) == [1]


def test_without_a_destination_a_backup_fails_and_nothing_is_deleted(alone):
    table = fill(alone.root / "data/t", "__sdp_ingest_timestamp")
    ran = alone.run("maintain", alone.write("m.yml", PUBLISHED), "-t", "dev", exits=1)
    assert "--backup-to" in ran.stderr
    assert ids(table) == [1, 100]


def test_bad_arguments_and_files_change_nothing(alone):
    table = fill(alone.root / "data/t", "__sdp_ingest_timestamp")
    alone.write("m.yml", PUBLISHED)
    alone.write("lacking.yml", PUBLISHED.replace(", prd: 500", ""))
    alone.write("late.yml", PUBLISHED.replace("prd: 500", "prd: soon"))
    for arguments, says in [
        ("maintain m.yml", "say with -t"),
        ("maintain -t dev", "name a maintenance file"),
        ("maintain m.yml -t prod", "no value for `prod`"),
        ("maintain m.yml -t dev --job other", "the jobs are `Keep 30 days`"),
        ("maintain m.yml -t dev --backup-to data/backups", "overlap"),
        ("maintain lacking.yml -t dev", "lacking.yml:3:3"),
        ("maintain none.yml -t dev", "none.yml cannot be read"),
        ("validate late.yml", "`soon`"),
    ]:
        assert says in alone.run(*arguments.split(), exits=1).stderr
    assert ids(table) == [1, 100]


def test_a_missing_path_or_a_broken_table_stops_no_other(alone):
    good, broken = fill(alone.root / "data/good"), fill(alone.root / "data/broken")
    (broken / "_delta_log" / f"{1:020}.json").write_text("{")
    alone.write("m.yml", f"jobs: [{{name: j, paths: [gone, data], {RETENTION}}}]")
    found = cells(alone, "m.yml", "-t", "dev", exits=1)
    statuses = {cell["location"].rsplit("/")[-1]: cell["status"] for cell in found}
    assert statuses == {"gone": "failed", "broken": "failed", "good": "done"}
    assert ids(good) == [1]


def test_an_exclusion_may_be_spelt_through_a_link(alone):
    tables = [fill(alone.root / "data" / name) for name in ("due", "Kept", "old/t")]
    (link := alone.root / "link").symlink_to("data")
    exclude = json.dumps([f"{link}/kept", "old/"])
    alone.write("m.yml", f"jobs: [{{name: j, paths: [{link}], exclude: {exclude}, {RETENTION}}}]")
    alone.run("maintain", "m.yml", "-t", "dev")
    assert [ids(table) for table in tables] == [[1], [1, 100], [1, 100]]


def test_a_project_runs_its_own_jobs_on_its_lake(project):
    for name in ("a", "b", "c"):
        project.spec(["id: bigint", "at: timestamp"], name=name)
        fill(project.path(name))
    project.write(
        "maintenance/m.yml",
        f"""
        jobs:
        - {{name: Named, tables: ['s.*'], exclude: [dev.s.b, c], {RETENTION}}}
        - {{name: Placed, paths: [dev/s/c], {RETENTION}}}
        """,
    )
    assert project.run("validate").stdout == "No errors in 3 specs and 2 jobs.\n"
    assert [cell["name"] for cell in cells(project, "--job", "named")] == ["dev.s.a"]
    assert [ids(project.path(name)) for name in "abc"] == [[1], [1, 100], [1, 100]]

    project.spec(["id: bigint"], name="a")
    for command in (["plan"], ["maintain"], ["validate", "maintenance/m.yml"]):
        assert "dev.s.a has no column `at`" in project.run(*command, exits=1).stderr
    assert ids(project.path("c")) == [1, 100]


def test_a_project_may_hold_jobs_and_no_specs(project):
    table = fill(project.path())
    project.write("m.yml", f"jobs: [{{name: j, paths: [.], {RETENTION}}}]")
    project.run("maintain", "m.yml")
    assert ids(table) == [1]


def test_an_interrupt_ends_the_run_and_reports_what_is_left(alone):
    first, second = fill(alone.root / "data/a"), fill(alone.root / "data/b")
    alone.write("m.yml", f"jobs: [{{name: j, paths: [data], {RETENTION}}}]")
    # As a pipe, the commit holds the run on the first table until the signal has been taken.
    commit = first / "_delta_log" / f"{0:020}.json"
    real = commit.rename(alone.root / "commit")
    os.mkfifo(commit)
    process = alone.start("maintain", "m.yml", "-t", "dev", "--parallel", "1", "-f", "json")
    with commit.open("wb") as pipe:
        real.replace(commit)
        process.send_signal(signal.SIGINT)
        assert "Stopping" in process.stderr.readline()
        pipe.write(commit.read_bytes())
    out, _ = process.communicate()
    assert process.returncode == 130
    assert json.loads(out)["cells"][-1]["status"] == "waiting"
    assert ids(second) == [1, 100]

"""The loop without a server, and the exit codes that scripts rely on."""

import json
import shutil
import signal
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

EXAMPLE = Path(__file__).parents[2] / "examples" / "sensors"
ID = "id: bigint"


def add_column(project, name="extra"):
    rows = pa.table({"id": [99], name: ["x"]})
    write_deltalake(project.path(), rows, mode="append", schema_mode="merge")


def test_a_notebooks_column_is_seen_kept_and_adopted(project):
    shutil.copytree(EXAMPLE / "tables", project.root / "tables")
    spec = project.root / "tables" / "readings.yml"
    written = spec.read_text()
    table = project.lake / "dev" / "iot" / "readings"
    key = pa.field("reading_id", pa.int64(), nullable=False)
    project.run("validate")
    project.run("drift", exits=2)
    project.apply()

    write_deltalake(table, pa.table([[1, 2]], pa.schema([key])), mode="append", schema_mode="merge")
    project.run("drift")

    wider = pa.table([[3], ["a"]], pa.schema([key, ("sensor", pa.string())]))
    write_deltalake(table, wider, mode="append", schema_mode="merge")
    (step,) = json.loads(project.run("drift", "-f", "json", exits=2).stdout)["steps"]
    assert (step["object"], step["risk"], step["blocked"]) == (
        "dev.iot.readings",
        "destructive",
        None,
    )
    assert step["sql"] == "ALTER TABLE `dev`.`iot`.`readings` DROP COLUMN `sensor`"
    assert "--allow-destructive" in project.run("apply", "-y", exits=4).stderr

    assert "+  - {name: sensor, type: string}" in project.run("adopt", "--dry-run", "--diff").stdout
    assert spec.read_text() == written
    project.run("adopt")
    last = "  - {name: value, type: double}\n"
    assert spec.read_text() == written.replace(last, last + "  - {name: sensor, type: string}\n")
    project.run("drift")
    assert DeltaTable(table).count() == 3


@pytest.mark.parametrize(("answer", "exits"), [("", 1), ("n\n", 1), ("Yes\r\n", 0)])
def test_apply_asks_first(project, answer, exits):
    project.spec([ID])
    project.run("apply", answer=answer, exits=exits)
    assert project.path().exists() == (exits == 0)


def test_an_interrupt_at_the_question_exits_with_130(project):
    project.spec([ID])
    process = project.start("apply")
    assert process.stderr.read(5) == "Apply"
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert not project.path().exists()


def test_a_saved_plan_outlives_rows_but_not_a_new_shape(project):
    project.having([ID], [{"id": 1}])
    project.spec([ID], "comment: First")
    project.run("plan", "-o", "first.json")
    project.append([{"id": 2}])
    project.run("apply", "first.json")

    project.spec([ID], "comment: Second")
    project.run("plan", "-o", "second.json")
    add_column(project)
    assert "dev.s.t changed" in project.run("apply", "second.json", exits=3).stderr
    assert project.table().metadata().description == "First"


@pytest.mark.parametrize("text", [None, "", "{}", "[1", '{"format": 99}'])
def test_a_file_that_is_no_plan_exits_with_3(project, text):
    if text is not None:
        project.write("plan.json", text)
    for command in ["show", "apply"]:
        assert "plan.json is not a plan" in project.run(command, "plan.json", exits=3).stderr


def test_a_failed_run_says_what_is_left_and_resumes(project):
    project.having([ID, "n: int"], [{"id": 1, "n": None}, {"id": 2, "n": 5}])
    project.spec([ID, "n: int; nullable: false"], "comment: Counted\nowner: wardens")
    failed = project.run("apply", "-y", exits=1).stderr
    assert [line.split()[0] for line in failed.splitlines()[:3]] == ["done", "failed", "not"]
    assert "rows where n is NULL" in failed

    project.table().delete("n is null")
    version = project.table().version()
    saved = failed.split("saved at ")[1].splitlines()[0]
    assert "Resuming" in project.run("apply", saved).stderr
    assert project.table().version() == version + 1
    project.run("drift")


def test_a_held_lock_stops_a_run_until_it_is_forced(project):
    project.spec([ID])
    holder = {
        "user": "ci",
        "acquired_at": "2020-01-01T00:00:00Z",
        "expires_at": "2999-01-01T00:00:00Z",
    }
    project.write("lake/_polder.state/locks/dev/7.json", json.dumps(holder))
    assert "ci has held the lock of dev" in project.run("apply", "-y", exits=1).stderr
    assert "Released" in project.run("force-unlock").stdout
    assert "Nobody" in project.run("force-unlock").stdout
    project.apply()


def test_a_bad_spec_names_its_place_from_where_one_stands(project):
    project.write("tables/t.yml", "table: a.b.c\ncolums: []\n")
    assert "tables/t.yml:2:1" in project.run("validate", exits=1).stderr
    assert "../tables/t.yml:2:1" in project.run("plan", exits=1, cwd=project.lake).stderr


def test_validate_takes_paths_without_a_project(project, tmp_path):
    spec = project.write("loose.yml", "table: a.b.c\ncolumns: [{name: a, type: int}]\n")
    assert "1 spec" in project.run("validate", spec, cwd=tmp_path).stdout
    assert "no polder.yml" in project.run("validate", exits=1, cwd=tmp_path).stderr


def test_a_missing_lake_is_an_error_and_is_not_created(project):
    project.spec([ID])
    assert project.run("apply", "-y", "--lake", "gone", exits=1).stderr == (
        f"error: the lake {project.root}/gone does not exist\n"
    )
    assert not (project.root / "gone").exists()


def test_a_table_that_cannot_be_read_is_not_in_sync_and_stops_nothing(project):
    project.spec([ID], name="broken")
    project.having([ID], [{"id": 1}])
    (project.path("broken") / "_delta_log" / f"{1:020}.json").write_text("{")
    assert "dev.s.broken" in project.run("drift", exits=1).stdout
    add_column(project)
    drift = json.loads(project.run("drift", "-f", "json", exits=2).stdout)
    assert [step["object"] for step in drift["steps"]] == ["dev.s.t"]
    listed = json.loads(project.run("list", "--json").stdout)
    assert [entry["exists"] for entry in listed] == [None, True]


def test_a_governed_table_that_is_not_there_yet_exits_with_5(project):
    project.write("polder.yml", "owned_elsewhere: {dev.s.*: loaders}\ntargets: {dev: {lake: lake}}")
    project.write("tables/t.yml", "table: dev.s.t\ntags: {tier: gold}\n")
    project.run("plan", exits=5)
    write_deltalake(project.path(), pa.table({"id": [1]}))
    project.apply()
    assert project.table().version() == 0
    project.write("tables/t.yml", "table: dev.s.t\nrow_filter: {function: a.b.c, columns: [zz]}\n")
    assert "no column zz" in project.run("plan", exits=1).stderr


def test_against_plans_without_a_lake(project):
    project.write("polder.yml", "targets: {dev: {vars: {catalog: dev}}}")
    shutil.copytree(project.root, project.root.parent / "empty")
    project.spec([ID, "n: int"])
    assert len(project.plan("--against", "../empty")["steps"]) == 2
    shutil.copytree(project.root, project.root.parent / "base")
    project.spec([ID, "n: bigint"])
    assert [step["risk"] for step in project.plan("--against", "../base")["steps"]] == [
        "feature",
        "meta",
    ]
    assert "has no lake" in project.run("plan", exits=1).stderr
    project.run("adopt", "--against", "../base")
    project.run("drift", "--against", "../base")


@pytest.mark.parametrize("form", ["rich", "md", "html", "json"])
def test_a_saved_plan_shows_as_it_was_planned(project, form):
    project.spec([ID])
    project.run("plan", "-o", "out/plan.json")
    shown = project.run("show", "out/plan.json", "-f", form).stdout
    assert "CREATE TABLE" in shown
    assert shown == project.run("plan", "-f", form).stdout


def test_a_first_import_starts_a_project_whose_plan_only_claims(project):
    (project.root / "polder.yml").unlink()
    write_deltalake(project.lake / "Dev" / "s" / "Areas.v2", pa.table({"id": [1]}))
    project.run("import", "dev.s", "--lake", "lake")
    steps = project.plan()["steps"]
    assert [(step["object"], step["action"]["type"]) for step in steps] == [
        ("dev.s.areas_v2", "claim")
    ]
    project.apply()
    assert "does not exist" in project.run("import", "dev.nothing", exits=1).stderr


def test_not_null_inside_an_array_is_no_drift_and_outlives_a_commit(project):
    items = pa.list_(pa.struct([pa.field("x", pa.int32(), nullable=False)]))
    write_deltalake(project.path(), pa.table({"items": pa.array([[{"x": 1}]], items)}))
    schema = project.table().schema()
    project.run("import", "dev.s")
    project.apply()
    assert project.table().schema() == schema


def test_a_bundle_is_resolved_by_the_databricks_cli_but_not_in_validate(project, monkeypatch):
    """The Databricks CLI needs a workspace, so a script stands in for it."""
    project.write("polder.yml", "bundle: databricks.yml\n")
    bundle = "bundle: {name: b}\nvariables: {catalog: {default: plain}}\ntargets: {dev: {}}\n"
    project.write("databricks.yml", bundle)
    project.spec([ID])
    resolved = {
        "bundle": {"name": "b", "target": "dev"},
        "variables": {"catalog": {"value": "mine"}},
    }
    cli = project.write("cli", f"#!/bin/sh\necho \"$@\" > called\necho '{json.dumps(resolved)}'\n")
    cli.chmod(0o755)
    monkeypatch.setenv("DATABRICKS_CLI_PATH", str(cli))
    project.run("validate")
    assert not (project.root / "called").exists()
    assert project.plan("--lake", "lake")["steps"][-1]["object"] == "mine.s.t"
    assert (project.root / "called").read_text() == "bundle validate -o json -t dev\n"

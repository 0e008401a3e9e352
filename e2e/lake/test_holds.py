"""Legal holds against plans."""

import json

import pytest

COLUMNS = ["id: int", "note: string"]
ROWS = [{"id": 1, "note": None}]
MAPPED = "properties: {delta.columnMapping.mode: name}"


@pytest.fixture
def filled(project):
    project.write("polder.yml", "targets: {dev: {vars: {catalog: dev}, lake: lake, mode: strict}}")
    project.spec(COLUMNS, name="other")
    return project.having(COLUMNS, ROWS)


def hold(project, place):
    project.run("hold", "add", place, "--reason", "Case 12")


def drop(project):
    (project.root / "tables/t.yml").unlink()


def rename(project):
    drop(project)
    project.spec(COLUMNS, "renamed_from: t", name="u")


CHANGES = {
    "drop": drop,
    "rename": rename,
    "drop a column": lambda it: it.spec(COLUMNS[:1]),
    "drop a mapped column": lambda it: it.spec(COLUMNS[:1], MAPPED),
    "rewrite": lambda it: it.spec(["id: bigint", COLUMNS[1]]),
    "backfill": lambda it: it.spec([*COLUMNS, "twice: int; using: id * 2"]),
    "seed": lambda it: it.spec(COLUMNS, "seed: [{id: 2, note: a}]"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_hold_blocks_a_plan_and_also_one_that_was_made_before_it(filled, change):
    CHANGES[change](filled)
    filled.run("plan", "-o", "plan.json")
    hold(filled, "dev.s.t")
    assert "Case 12" in filled.blocked()
    assert "Case 12" in filled.run("apply", "plan.json", "--allow-destructive", exits=1).stderr
    assert filled.query("select id, note from t") == ROWS
    filled.run("hold", "lift", "dev.s.t")
    filled.apply()


def test_under_a_held_folder_tables_may_be_made_seeded_and_renamed(filled):
    hold(filled, "lake/dev/s")
    rename(filled)
    filled.spec(COLUMNS, "seed: [{id: 2, note: a}]", name="new")
    filled.apply()
    filled.spec(COLUMNS[:1], name="u")
    assert "Case 12" in filled.blocked()


@pytest.mark.parametrize("kind", ["legal", "pending_restore"])
def test_only_a_legal_hold_blocks_a_restore(filled, kind):
    hold(filled, "lake")
    (file,) = (filled.lake / "_polder.holds").iterdir()
    file.write_text(json.dumps({**json.loads(file.read_text()), "kind": kind}))
    (step,) = json.loads(filled.run("restore", "dev.s.t", "--to", 0, "-f", "json").stdout)["steps"]
    assert bool(step["blocked"]) == (kind == "legal")
    drop(filled)
    assert "Case 12" in filled.blocked()


def test_holds_are_listed_and_lifted_where_they_were_placed(filled):
    for place in ("lake/dev", "dev.s.t", "lake/dev/s/t"):
        hold(filled, place)
    above, first, second = json.loads(filled.run("hold", "list", "-f", "json").stdout)
    assert (above["location"], first["location"]) == (str(filled.lake / "dev"), str(filled.path()))
    assert filled.plan()["steps"] == []
    assert above["id"] in filled.run("hold", "lift", "dev.s.other", exits=1).stderr
    assert "--id" in filled.run("hold", "lift", "dev.s.t", exits=1).stderr
    left = filled.run("hold", "lift", "dev.s.t", "--id", first["id"]).stdout
    assert above["id"] in left
    assert second["id"] in left


def test_a_hold_needs_a_reason_and_a_place_that_exists(filled):
    assert "no folder" in filled.run("hold", "add", "dev.s.typo", "--reason", "x", exits=1).stderr
    assert "reason" in filled.run("hold", "add", "dev.s.t", "--reason", " ", exits=1).stderr
    assert "No holds" in filled.run("hold", "list").stdout

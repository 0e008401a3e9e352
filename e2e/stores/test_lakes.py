"""Plans and applies on a lake in each store."""

import json

import pyarrow as pa
import pytest

TABLE = "lake/dev/s/t"
COLUMNS = ["id: int", "place: string"]
ROWS = [{"id": 1, "place": "a b"}, {"id": 2, "place": "c/d=é%"}]


@pytest.fixture
def remote(project, store):
    """A project whose lake is in the store, with one table that someone else filled."""
    target = {"vars": {"catalog": "dev"}, "lake": store.url("lake")}
    project.write("polder.yml", json.dumps({"targets": {"dev": {**target, "mode": "strict"}}}))
    project.spec(COLUMNS, "tags: {tier: gold}")
    project.apply()
    store.append(TABLE, ROWS)
    return project


def test_a_table_is_altered_rewritten_and_restored(remote, store):
    remote.spec([*COLUMNS, "note: string"], "comment: Pumps\ntags: {tier: gold}")
    remote.apply()
    assert store.table(TABLE).metadata().description == "Pumps"
    before = store.table(TABLE).version()

    remote.spec(["id: string; using: 'cast(id as string)'", COLUMNS[1]], "partitioned_by: [place]")
    remote.apply()
    assert store.rows(TABLE) == [{**row, "id": str(row["id"])} for row in ROWS]

    remote.run("restore", "dev.s.t", "--to", before, "-o", "back.json")
    remote.run("apply", "back.json", "--allow-destructive")
    assert store.rows(TABLE) == [{**row, "note": None} for row in ROWS]
    assert any(file.endswith("run.json") for file in store.files("lake/_polder.state/runs"))


def test_drift_is_seen_across_a_checkpoint(remote, store):
    store.table(TABLE).create_checkpoint()
    store.append(TABLE, ROWS)
    remote.run("drift")
    store.append(TABLE, pa.table({"id": pa.array([3], "int32"), "depth": [1]}), schema_mode="merge")
    assert "depth" in remote.run("drift", exits=2).stdout


def test_a_schema_is_imported_through_the_lake_flag(project, store):
    store.append("a lake/dev/s/Areas.json", pa.table({"id": [1]}))
    lake = ["--lake", store.url("a lake")]
    project.run("import", "dev.s", *lake)
    project.run("apply", "-y", *lake)
    assert project.plan(*lake)["steps"] == []
    assert store.rows("a lake/dev/s/Areas.json") == [{"id": 1}]


def test_a_lock_stops_a_second_run_until_it_is_released(remote, store):
    holder = {"user": "etl", "acquired_at": "2020-01-01T00:00:00Z"}
    lock = json.dumps({**holder, "expires_at": "2999-01-01T00:00:00Z"})
    store.write("lake/_polder.state/locks/dev/7.json", lock.encode())
    remote.spec([*COLUMNS, "note: string"])
    assert "etl has held the lock" in remote.run("apply", "-y", exits=1).stderr
    remote.run("force-unlock")
    remote.apply()


def test_a_failed_rewrite_leaves_the_table_and_says_where_its_plan_is(remote, store):
    before = store.files(TABLE)
    remote.spec(["id: int", "place: int; using: 'cast(place as int)'"])
    error = remote.run("apply", "-y", "--allow-destructive", exits=1).stderr
    assert store.url("lake/_polder.state/runs") in error
    assert store.files(TABLE) == before


def test_renames_and_drops_are_blocked_with_the_cause(remote, store):
    (remote.root / "tables/t.yml").unlink()
    remote.spec(COLUMNS, "renamed_from: t", name="u")
    assert "cannot move a table's folder" in remote.blocked()
    remote.spec(COLUMNS, name="u")
    assert "cannot move a table's folder" in remote.blocked()
    assert store.rows(TABLE) == ROWS


def test_a_hold_above_the_lake_blocks_a_rewrite_until_it_is_lifted(remote, store):
    remote.run("hold", "add", store.url(), "--reason", "Case 12")
    remote.spec(["id: int"])
    assert "Case 12" in remote.blocked()
    remote.run("hold", "lift", store.url())
    remote.apply()
    assert store.rows(TABLE) == [{"id": 1}, {"id": 2}]

"""Each verdict notices the damage that it is there for."""

import json

import pyarrow as pa
import pytest
from deltalake import CommitProperties, write_deltalake

from faults import cluster, verdicts
from faults.tables import Table, rows_of


@pytest.fixture
def table(project):
    table = Table("orders", str(project.lake / "dev" / "s"), {})
    project.write("tables/orders.yml", json.dumps(table.spec()))
    project.apply()
    table.append()
    assert len(verdicts.no_row_is_lost(table.open(), table.ledger)) == table.ledger.sent
    return table


def test_a_lost_row(table):
    table.open().delete("id = 1")
    with pytest.raises(AssertionError, match=r"lost the rows \[1\]"):
        verdicts.no_row_is_lost(table.open(), table.ledger)


def test_a_doubled_row(table):
    write_deltalake(table.open(), pa.Table.from_pylist(rows_of(table.open())[:1]), mode="append")
    with pytest.raises(AssertionError, match="rows twice"):
        verdicts.no_row_is_lost(table.open(), table.ledger)


def test_a_conversion_too_many(table):
    table.open().update({"amount": "amount + 1"})
    with pytest.raises(AssertionError, match="wrong values"):
        verdicts.no_row_is_lost(table.open(), table.ledger)


def test_a_lost_step(table):
    table.change("fill")
    with pytest.raises(AssertionError, match="lacks a step"):
        verdicts.no_step_is_lost(table)


def test_a_signature_that_comes_twice(table):
    first = list(table.open().history())[-1]
    signature = {key: first[key] for key in ("polderRun", "polderStep")}
    table.open().delete("id = 0", commit_properties=CommitProperties(custom_metadata=signature))
    with pytest.raises(AssertionError, match="ran twice"):
        verdicts.no_step_ran_twice(table.open())


def test_a_damaged_backup(table, project, keeper, tmp_path):
    rule = {"type": "backup", "name": "Whole", "mode": "Full"}
    keeper.cells(rule, flags=["--backup-to", tmp_path / "backups"])
    (backup,) = json.loads(project.run("backups", "list", tmp_path / "backups", "--json").stdout)
    ledgers = {"orders": table.ledger}
    verdicts.backup_restores(backup, ledgers, tmp_path / "restored", {})
    next((tmp_path / "backups").rglob("*.parquet")).write_bytes(b"rot")
    with pytest.raises(AssertionError, match="does not restore"):
        verdicts.backup_restores(backup, ledgers, tmp_path / "restored", {})


def test_a_stuck_task_and_a_broken_chain(tmp_path, monkeypatch):
    (tmp_path / "disk").mkdir()
    with cluster.running(tmp_path, tmp_path / "disk") as running:
        api, sql = running.client(), running.postgres.sql
        project = {"name": "Pumps", "git_url": str(tmp_path), "branch": "main"}
        api.ended(api("/projects", project)["last_sync"])
        sql("""UPDATE tasks SET state = 'running', finished_at = NULL,
            lease_expires_at = now() + interval '1 day'""")
        with monkeypatch.context() as patch, pytest.raises(TimeoutError, match="the end of"):
            patch.setattr(cluster, "PATIENCE_SECONDS", 1)
            verdicts.no_task_is_stuck(api)

        heads = ["{verified}:{head}".format(**api("/audit/verification"))]
        verdicts.audit_chain_holds(api, heads)
        sql("""ALTER TABLE audit_events DISABLE TRIGGER append_only;
            DELETE FROM audit_events WHERE sequence > 1""")
        with pytest.raises(AssertionError):
            verdicts.audit_chain_holds(api, heads)

"""What must hold, whatever went wrong. Tables are read with Python's deltalake."""

import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deltalake import DeltaTable

from api import Api
from faults.cluster import Client
from faults.tables import Ledger, Table, is_expired, rows_of, values


def no_row_is_lost(table: DeltaTable, ledger: Ledger) -> list[int]:
    """Nor doubled, made up or changed. Returns the ids."""
    rows, where = rows_of(table), f"{table.table_uri} at version {table.version()}"
    ids = [row["id"] for row in rows]
    promised = {id for id, since in ledger.acknowledged.copy().items() if since <= table.version()}
    lost = sorted(id for id in promised - set(ids) if not is_expired(id))
    assert not lost, f"{where} lost the rows {lost}"
    assert len(ids) == len(set(ids)), f"{where} has rows twice"
    assert all(id < ledger.sent for id in ids), f"{where} has rows that were never sent"
    wrong = [it for it in rows if it != {"at": it["at"], **values(it["id"], list(it))}]
    assert not wrong, f"{where} has wrong values, such as {wrong[0]}"
    return ids


def no_step_is_lost(table: Table) -> None:
    live, spec = table.open(), table.spec()
    columns = {field.name for field in live.schema().fields}
    wanted = {column["name"] for column in spec["columns"]}
    found = columns, live.metadata().description
    assert found == (wanted, spec["comment"]), f"{live.table_uri} lacks a step: {found}"


def no_step_ran_twice(table: DeltaTable) -> Counter[str]:
    """Returns how often Polder committed each operation."""
    commits = list(table.history())
    assert len(commits) == table.version() + 1, f"the log of {table.table_uri} has gaps"
    signed = [commit for commit in commits if "polderRun" in commit]
    signatures = Counter((commit["polderRun"], commit["polderStep"]) for commit in signed)
    twice = [signature for signature, count in signatures.items() if count > 1]
    assert not twice, f"steps ran twice on {table.table_uri}: {twice}"
    return Counter(commit["operation"] for commit in signed)


def backup_restores(
    backup: Any, ledgers: Mapping[str, Ledger], to: Path, credentials: Mapping[str, str]
) -> None:
    """`ledgers` are by the stem of a table's name."""
    command = [os.environ["POLDER_BIN"], "backups", "restore", backup["folder"], "--to", to, "-y"]
    ran = subprocess.run(
        command, check=False, env=credentials, cwd=to.parent, capture_output=True, text=True
    )
    assert ran.returncode == 0, f"{backup} does not restore: {ran.stderr}"
    stems = {Path(entry["path"]).name.split("_")[0]: entry for entry in backup["tables"]}
    assert backup["missed"] or stems.keys() == ledgers.keys(), f"{backup} leaves a table out"
    for stem, entry in stems.items():
        copy = DeltaTable(to / entry["path"])
        found = copy.version(), len(no_row_is_lost(copy, ledgers[stem]))
        assert found == (entry["version"], entry["rows"]), f"{backup} restores as {found}"
    shutil.rmtree(to)


def no_task_is_stuck(api: Client) -> None:
    for task in api.every("/tasks"):
        if not task["finished_at"]:
            api.ended(task)


def audit_chain_holds(api: Api, earlier_heads: list[str]) -> None:
    for query in "", *(f"?head={head}" for head in earlier_heads):
        verification = api(f"/audit/verification{query}")
        assert verification["verified"] and not verification["fault"], verification


def each_end_is_audited_once(api: Api) -> None:
    tasks = list(api.every("/tasks?state=succeeded"))
    applied = [event["plan_id"] for event in api.every("/audit?action=applied&brief=true")]
    assert sorted(applied) == sorted(it["plan_id"] for it in tasks if it["kind"] == "apply")
    finished = [event["details"]["run"] for event in api.every("/audit?action=run_finished")]
    assert sorted(finished) == sorted(it["run_id"] for it in tasks if it["kind"] == "maintain")

"""One environment, whose operations are seen through one by one, as its operator would."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from api import Refused
from faults import verdicts
from faults.cluster import Client, patiently
from faults.script import TABLES, Operation
from faults.tables import RETENTION_DAYS, Table, is_expired
from processes import commit

PROJECT = {"targets": {"dev": {"vars": {"catalog": "dev"}}}, "maintenance": ["jobs.yml"]}
RULES: dict[str, list[dict[str, Any]]] = {
    "backup": [{"type": "backup", "name": "Whole", "mode": "Full"}],
    "upkeep": [
        {"type": "backup", "name": "Mirror", "mode": "Sync"},
        {"type": "retention", "column": "at", "days": RETENTION_DAYS},
        {"type": "optimize"},
        {"type": "vacuum", "hours": 0},
    ],
}


@dataclass
class Place:
    # As the server is given it, and with variables that reach it past the proxy.
    root: dict[str, Any]
    credentials: Mapping[str, str]


class Lane:
    def __init__(self, api: Client, folder: Path, lake: Place, backups: Place) -> None:
        self.api, self.folder, self.backups = api, folder, backups
        self.is_on_disk = not lake.credentials
        options = {} if self.is_on_disk else {**lake.credentials, "allow_http": "true"}
        url = lake.root["location"]
        self.tables = {stem: Table(stem, f"{url}/dev/s", options) for stem in TABLES}
        # Why tasks and cells failed, and how much was done.
        self.setbacks: list[str] = []
        self.tally = Counter[str]()

        self.repository = folder / "repository"
        (self.repository / "tables").mkdir(parents=True)
        jobs = [{"name": name, "paths": ["dev"], "rules": rules} for name, rules in RULES.items()]
        (self.repository / "polder.yml").write_text(json.dumps(PROJECT))
        (self.repository / "jobs.yml").write_text(json.dumps({"jobs": jobs}))
        self._commit_specs()
        self.project = api.add_project(folder.name, self.repository)
        storage = {"roots": [lake.root], "backups": {"kind": "folder", "root": backups.root}}
        self.environment = api.add_environment(self.project, url, "dev", **storage)
        self._apply(lambda: None, ExitStack())
        for table in self.tables.values():
            table.append()

    def carry_out(self, operation: Operation, strike: Callable[[Operation], None]) -> None:
        pending = [operation]

        def on_start() -> None:
            if pending:
                strike(pending.pop())

        if operation.kind == "apply":
            self._change(operation, on_start)
        else:
            self._maintain(operation.kind, on_start)
        self.tally[operation.kind] += 1

    def check_backups(self, name: str | None = None) -> None:
        ledgers = {stem: table.ledger for stem, table in self.tables.items()}
        for backup in self.api.every(f"{self.environment}/backups"):
            if name in (None, backup["name"]):
                to = self.folder / "restored"
                verdicts.backup_restores(backup, ledgers, to, self.backups.credentials)
                self.tally["backups restored"] += 1

    def _change(self, operation: Operation, on_start: Callable[[], None]) -> None:
        with ExitStack() as quiet:
            # A folder in a bucket cannot move, and nobody may write to one on a disk meanwhile.
            changes = {
                (stem, "describe" if how == "move" and not self.is_on_disk else how)
                for stem, how in operation.changes
            }
            for stem, how in changes:
                if how == "move":
                    quiet.enter_context(self.tables[stem].quiet)
                self.tables[stem].change(how)
            self._commit_specs()
            for _ in patiently("a sync"):
                if self._succeeds(self.api(f"{self.project}/syncs", {})):
                    break
            self._apply(on_start, quiet)
        for table in self.tables.values():
            verdicts.no_step_is_lost(table)

    def _apply(self, on_start: Callable[[], None], quiet: ExitStack) -> None:
        """A plan that has begun is only ever resumed, since a new one would hide what it did."""
        route = None
        for _ in patiently(f"an apply in {self.folder.name}"):
            route = route or f"/plans/{self.api(f'{self.environment}/plans', {})['id']}"
            plan = self.api(route)
            status = plan["status"]
            if status == "applied":
                return
            if status == "planning":
                self._succeeds(plan["plan_task"])
            elif status == "applying":
                on_start()
                self._succeeds(plan["apply_task"])
            elif status in ("planning_failed", "stale", "discarded") or plan["not_read"]:
                self.setbacks.append(str(plan["status_reason"] or plan["not_read"]))
                route = None
            elif status == "apply_failed":
                # A rewrite that lost to a writer is to be resumed when its table is quiet.
                for table in self.tables.values():
                    if re.search(f"{table.stem}.*someone else wrote", plan["status_reason"]):
                        quiet.enter_context(table.quiet)
                self.api(f"{route}/resume", {})
                self.tally["applies resumed"] += 1
            else:
                assert status != "empty" and not plan["step_counts"]["blocked"], plan
                self._start(route, plan, on_start)

    def _start(self, route: str, plan: Any, on_start: Callable[[], None]) -> None:
        try:
            for action, path in ("approve", "approval"), ("confirm_loss", "loss-confirmation"):
                if plan["actions"][action]["state"] == "available":
                    self.api(f"{route}/{path}", {"hash": plan["hash"]})
            self.api(f"{route}/apply", {})
            on_start()
        except Refused as refusal:
            # The plan has gone stale, or a request whose answer was lost did arrive.
            if refusal.status != 409:
                raise

    def _maintain(self, job: str, on_start: Callable[[], None]) -> None:
        before = {stem: set(it.ledger.acknowledged.copy()) for stem, it in self.tables.items()}
        run: Any = None
        for _ in patiently(f"a run of {job} in {self.folder.name}"):
            if run and run["status"] == "failed":
                run = self.api(f"/runs/{run['id']}/resume", {})
            else:
                run = self.api(f"{self.environment}/runs", {"mode": "run", "job": job})
            on_start()
            self._succeeds(run["task"])
            run = self.api(f"/runs/{run['id']}")
            self.tally["files vacuumed"] += run["totals"]["files_deleted"]
            # Also after a failure, and before the next run can mend it.
            self.check_backups(RULES[job][0]["name"])
            if run["status"] == "succeeded":
                break
            for row in self.api.every(f"/runs/{run['id']}/grid?status=failed"):
                self.setbacks += [json.dumps(it) for it in row["cells"] if it["status"] == "failed"]
        for stem, table in self.tables.items() if job == "upkeep" else ():
            ids = verdicts.no_row_is_lost(table.open(), table.ledger)
            kept = [id for id in ids if is_expired(id) and id in before[stem]]
            assert not kept, f"{run} left expired rows in {table.name}: {kept}"

    def _succeeds(self, task: Any) -> bool:
        task = self.api.ended(task)
        self.setbacks += [task["error"]] if task["error"] else []
        return bool(task["state"] == "succeeded")

    def _commit_specs(self) -> None:
        for stem, table in self.tables.items():
            (self.repository / "tables" / f"{stem}.yml").write_text(json.dumps(table.spec()))
        commit(self.repository)

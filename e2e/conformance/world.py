"""A server with one of everything, in whatever state an operation needs."""

import itertools
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from api import ADMIN, Api, backup_folder
from processes import Postgres, commit, git

TABLE = "dev.iot.readings"
PROJECT = "maintenance: [upkeep.yml]\ntargets: {dev: {vars: {catalog: dev}}}\n"
JOBS = """jobs:
- name: nightly
  paths: [dev/iot]
  rules:
  - {type: backup, name: Nightly, mode: Full}
  - {type: retention, column: taken_at, days: 1}
  - {type: optimize}
"""
PULL_REQUEST = """INSERT INTO pull_requests (id, project_id, number, url, title, author, state,
    base_branch, head_branch, head_commit, from_fork)
SELECT gen_random_uuid(), id, 1, '', '', '', 'closed', '', '', '', false FROM projects"""


class World:
    """`world["plans"]` is the id of a plan, and `world.renew("plans")` makes another."""

    def __init__(self, admin: Api, postgres: Postgres, folder: Path, neighbour: str) -> None:
        self.admin, self.postgres, self.neighbour = admin, postgres, neighbour
        self.numbers = itertools.count()
        demo = admin("/demo")
        self.lake, self.backups = Path(demo["lake_path"]), folder / "backups"
        self.backups.mkdir()
        self.repository, self.checkout = Path(demo["git_url"]), folder / "checkout"
        git(folder, "clone", "-q", self.repository, self.checkout)
        self._push({"polder.yml": PROJECT, "upkeep.yml": JOBS})
        self.project = admin.add_project("Sensors", self.repository)
        self.dev = admin.add_environment(
            self.project, self.lake, backups=backup_folder(self.backups)
        )
        self.things = {
            "projects": self.project.split("/")[-1],
            "environments": self.dev.split("/")[-1],
            "next_environment": admin.add_environment(self.project, self.lake, "test").split("/")[
                -1
            ],
            "webhooks": self.project.split("/")[-1],
            "admin": admin.user,
            "password": ADMIN["password"],
            "table": TABLE,
        }
        self._live_a_little()
        self.makers = self._makers()

    def __getitem__(self, name: str) -> Any:
        if name == "unique":
            return f"n{next(self.numbers)}"
        return self.things[name] if name in self.things else self.renew(name)

    def renew(self, name: str) -> Any:
        if name in self.makers:
            self.things[name] = self.makers[name]()
        return self.things[name]

    def guest(self) -> Api:
        """Someone new, whose session and password may be lost."""
        self.postgres.sql("DELETE FROM password_attempts")
        guest = Api(self.admin.origin)
        welcome = {"token": self.makers["link"](), "password": ADMIN["password"]}
        session = guest("/auth/welcome", welcome)
        guest.headers["x-csrf-token"] = session["csrf_token"]
        self.things["email"] = session["user"]["email"]
        return guest

    def settle(self) -> None:
        for state in ("queued", "running"):
            self.admin.until(f"/tasks?state={state}", lambda page: not page["items"])

    def _live_a_little(self) -> None:
        admin = self.admin
        admin.apply(self.dev)
        admin("/demo/notebook", {"action": "append_rows"})
        admin.finish(admin(f"{self.dev}/runs", {"mode": "run"})["task"])
        admin("/demo/notebook", {"action": "append_rows_with_new_column"})
        for name in ("environments", "next_environment"):
            admin.finish(admin(f"/environments/{self[name]}/scans", {})["task"])
        current = admin(f"{self.dev}/policy")
        current["policy"]["quorums"]["lifting_holds"] = {"approvals": 1}
        current["policy"]["overriders"] = "administrators"
        admin(f"{self.dev}/policy", {key: current[key] for key in ("policy", "version")}, "PUT")
        self.postgres.sql(PULL_REQUEST)

    def _makers(self) -> dict[str, Callable[[], Any]]:
        admin, project, dev = self.admin, self.project, self.dev

        def first(route: str, key: str = "id") -> Callable[[], Any]:
            return lambda: admin(route)["items"][0][key]

        def made(route: str, **body: object) -> str:
            answer = admin(route, body)
            self.settle()
            return str(answer["id"])

        def approved(kind: str) -> str:
            admin.approve(f"/{kind}/{self.renew(kind)}")
            return str(self[kind])

        def invited() -> Any:
            return admin("/people", {"name": "Guest", "email": f"{self['unique']}@example.com"})

        def plan() -> str:
            return made(f"{dev}/plans")

        def restore() -> str:
            order = {"kind": "restore_backup", "backup": self["backup"], "to": self["unique"]}
            return made(f"{dev}/interventions", **order)

        def confirmed() -> str:
            route = f"/plans/{plan()}"
            return made(f"{route}/loss-confirmation", hash=admin(route)["hash"])

        def kept_project() -> str:
            where = {"connection": {"kind": "lake", "path": str(self.lake)}}
            order = {"name": "Kept", "target": "dev", "schemas": ["dev.iot"], "whereabouts": where}
            return str(admin(f"/proposals/{made('/first-imports', **order)}")["project_id"])

        def lift() -> str:
            hold = admin(f"/holds/{self.renew('holds')}/lift", {"reason": "It is settled"})
            return str(hold["lift_request_id"])

        def token() -> str:
            admin.add_token(self["unique"], "viewer")
            return str(first(f"/people/{admin.user}/tokens")())

        def branch() -> str:
            git(
                self.checkout, "push", "-q", "origin", f"HEAD:refs/heads/{(name := self['unique'])}"
            )
            return str(name)

        return {
            "revisions": first(f"{project}/revisions"),
            "pull-requests": first(f"{project}/pull-requests"),
            "tasks": first("/tasks?kind=apply"),
            "scans": first(f"{dev}/scans"),
            "runs": first(f"{dev}/runs?mode=run"),
            "findings": first(f"{dev}/findings"),
            "backup": first(f"{dev}/backups", "folder"),
            "inbox": first("/inbox"),
            "plans": plan,
            "applied_plan": first("/tasks?kind=apply", "plan_id"),
            "confirmed_plan": confirmed,
            "kept_project": kept_project,
            "overwrite": lambda: made(
                f"{dev}/interventions", kind="restore_backup", backup=self["backup"]
            ),
            "approved_plan": lambda: approved("plans"),
            "interventions": restore,
            "approved_intervention": lambda: approved("interventions"),
            "proposals": lambda: made(f"{dev}/adoptions", findings=[self["findings"]]),
            "holds": lambda: made(
                f"{dev}/holds", on={"path": self._spare_table()}, reason="A lawsuit"
            ),
            "requests": lift,
            "channels": lambda: made(
                f"{project}/channels", name=self["unique"], kind="slack", url=self.neighbour
            ),
            "people": lambda: invited()["person"]["id"],
            "link": lambda: invited()["token"],
            "groups": lambda: made("/groups", name=self["unique"]),
            "grants": lambda: made(
                f"{project}/grants", to={"person": self.renew("people")}, role="viewer"
            ),
            "tokens": token,
            "branch": branch,
        }

    def _spare_table(self) -> str:
        """A hold on the real one would stand in the way of other operations."""
        return str(shutil.copytree(self.lake / "dev/iot/readings", self.lake / self["unique"]))

    def _push(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.checkout / name).write_text(text)
        commit(self.checkout)
        git(self.checkout, "push", "-q")

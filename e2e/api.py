"""A server's REST API, as its administrator's browser calls it."""

import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any

ADMIN = {"email": "admin@example.com", "password": "long enough to pass"}
PATIENCE_SECONDS = 1200


class Refused(Exception):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"{status}: {body}")
        self.status = status


class Api:
    def __init__(self, origin: str, *handlers: urllib.request.BaseHandler) -> None:
        self.origin = origin
        self.cookies = CookieJar()
        self.headers = {"content-type": "application/json"}
        self.user = ""
        self.browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPCookieProcessor(self.cookies),
            *handlers,
        )

    @classmethod
    def set_up(cls, link: str, *handlers: urllib.request.BaseHandler) -> "Api":
        """Makes the first administrator through the link that a new server prints."""
        origin, token = link.split("/setup#")
        api = cls(origin, *handlers)
        api._enter(api("/setup", {**ADMIN, "name": "Admin", "token": token}))
        return api

    def sign_in(self, person: object = ADMIN) -> "Api":
        self._enter(self("/auth/sign-in", person))
        return self

    def __call__(self, route: str, body: object = None, method: str | None = None) -> Any:
        """A GET, or with a body a POST."""
        data = None if body is None else json.dumps(body).encode()
        url = f"{self.origin}/api/v1{route}"
        try:
            request = urllib.request.Request(url, data, self.headers, method=method)
            with self.browser.open(request, timeout=60) as answer:
                return json.loads(answer.read() or "null")
        except urllib.error.HTTPError as refusal:
            raise Refused(refusal.code, refusal.read().decode()) from None

    def text(self, path: str) -> str:
        try:
            with self.browser.open(self.origin + path) as answer:
                return str(answer.read().decode())
        except urllib.error.HTTPError as refusal:
            raise Refused(refusal.code, refusal.read().decode()) from None

    def every(self, route: str) -> Iterator[Any]:
        """The items of all pages."""
        first = f"{route}{'&' if '?' in route else '?'}limit=500"
        page = self(first)
        yield from page["items"]
        while cursor := page["next_cursor"]:
            page = self(f"{first}&cursor={cursor}")
            yield from page["items"]

    def until(self, route: str, holds: Callable[[Any], object]) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds(found := self(route)):
            assert time.monotonic() < deadline, f"{route} stays at {found}"
            time.sleep(0.05)
        return found

    def finish(self, task: Any) -> Any:
        """Waits for a task, which must succeed."""
        task = self.until(f"/tasks/{task['id']}", lambda it: it["finished_at"])
        assert task["state"] == "succeeded", task
        return task

    def approve(self, route: str) -> None:
        """A plan or an intervention, with whatever it loses."""
        reviewed = {"hash": self(route)["hash"]}
        if self(f"{route}/approval", reviewed)["actions"]["confirm_loss"]["state"] == "available":
            self(f"{route}/loss-confirmation", reviewed)

    def plan(self, environment: str) -> str:
        """Returns the plan's route."""
        plan = self(f"{environment}/plans", {})
        self.finish(plan["plan_task"])
        return f"/plans/{plan['id']}"

    def apply(self, environment: str) -> None:
        self.approve(plan := self.plan(environment))
        self.finish(self(f"{plan}/apply", {})["apply_task"])

    def intervene(self, environment: str, order: object) -> None:
        intervention = self(f"{environment}/interventions", order)
        self.finish(intervention["task"])
        self.approve(route := f"/interventions/{intervention['id']}")
        self.finish(self(f"{route}/apply", {})["task"])

    def sync(self, project: str) -> None:
        self.finish(self(f"{project}/syncs", {}))

    def add_project(self, name: str, repository: Path | str) -> str:
        """Returns its route, once it is synced."""
        created = self("/projects", {"name": name, "git_url": str(repository), "branch": "main"})
        self.finish(created["last_sync"])
        return f"/projects/{created['id']}"

    def add_environment(
        self, project: str, lake: Path | str, name: str = "dev", **storage: object
    ) -> str:
        """Returns its route."""
        connection = {"kind": "lake", "path": str(lake)}
        settings = {"name": name, "target": "dev", "connection": connection}
        created = self(f"{project}/environments", {**settings, "storage": {"roots": [], **storage}})
        return f"/environments/{created['id']}"

    def add_token(self, name: str, *roles: str, **scope: object) -> str:
        token = {"name": name, "scope": {"roles": roles, **scope}, "expires_in_days": 1}
        return str(self(f"/people/{self.user}/tokens", token)["secret"])

    def _enter(self, session: Any) -> None:
        self.headers["x-csrf-token"], self.user = session["csrf_token"], session["user"]["id"]


def backup_folder(location: Path | str, **root: object) -> dict[str, object]:
    return {"kind": "folder", "root": {"location": str(location), **root}}

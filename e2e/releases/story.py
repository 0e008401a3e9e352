"""What is done on a server before it is recorded. Give each new kind of stored thing a line."""

from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
from deltalake import write_deltalake

import demo_loop
import notebook
import webhook
from api import Api, backup_folder
from processes import commit
from releases.stage import BACKUPS, LAKE, SPECS, STAGE

TABLE = "dev.iot.readings"
JOBS = """\
jobs:
  - name: nightly
    paths: [raw]
    rules:
      - {type: backup, name: Nightly, mode: Archive}
      - {type: retention, column: at, days: 30}
      - {type: optimize}
      - {type: vacuum}
"""
APPROVER = {"email": "approver@example.com", "password": "also long enough to pass"}
EVENTS = [
    {"id": 1, "at": datetime(2020, 1, 1, tzinfo=UTC)},
    {"id": 2, "at": datetime(2200, 1, 1, tzinfo=UTC)},
]


def play(api: Api, receiver: str) -> dict[str, Any]:
    """Returns what the tests need to know."""
    dev = demo_loop.in_folder(api, STAGE)
    project = f"/projects/{api(dev)['project_id']}"
    channel = api(f"{project}/channels", webhook.channel(receiver))
    api(f"/channels/{channel['id']}/test", {})
    add_secrets(api, project, dev, receiver)
    add_people(api, project)
    maintain(api, project, dev)
    return {
        "kept_project": start_from_tables(api),
        "waiting_plan": leave_a_plan_waiting(api, project, dev),
        "waiting_request": loosen_the_policy(api, dev),
        "project": project,
        "environment": dev,
        "channel": f"/channels/{channel['id']}",
        "approver": APPROVER,
        "backed_up_rows": EVENTS,
    }


def add_secrets(api: Api, project: str, dev: str, endpoint: str) -> None:
    """No job names the bucket, so it is never called."""
    BACKUPS.mkdir()
    credential = {"kind": "access_key", "id": "an id", "secret": "a secret"}
    bucket = {"location": "s3://archive", "endpoint": endpoint, "credential": credential}
    storage = {"roots": [bucket], "backups": backup_folder(BACKUPS)}
    connection = {"kind": "lake", "path": str(LAKE)}
    api(dev, {"name": "dev", "target": "dev", "connection": connection, "storage": storage}, "PUT")
    api(f"{project}/automation", {"webhook_secret": "a secret for a forge's webhook"}, "PUT")
    api("/network", {"allowed": ["127.0.0.1"]}, "PUT")
    api("/settings/sign-in", {"passwords": True}, "PUT")


def add_people(api: Api, project: str) -> None:
    api("/people", {"name": "Invited", "email": "invited@example.com"})
    link = api("/people", {"name": "Approver", "email": APPROVER["email"]})
    Api(api.origin)("/auth/welcome", {"token": link["token"], "password": APPROVER["password"]})
    robot = api("/service-accounts", {"name": "Pipeline"})
    group = api("/groups", {"name": "Platform", "members": [link["person"]["id"]]})
    api(f"{project}/grants", {"to": {"group": group["id"]}, "role": "approver"})
    api(f"{project}/grants", {"to": {"person": robot["id"]}, "role": "operator"})
    api.add_token("Reports", "viewer")


def maintain(api: Api, project: str, dev: str) -> None:
    for table in "events", "held":
        write_deltalake(LAKE / "raw" / table, pa.Table.from_pylist(EVENTS))
    (SPECS / "maintenance").mkdir()
    (SPECS / "maintenance/jobs.yml").write_text(JOBS)
    commit(SPECS)
    api.sync(project)
    api(f"{dev}/holds", {"on": {"path": "raw/held"}, "reason": "An inquiry"})
    for mode in "preview", "run":
        api.finish(api(f"{dev}/runs", {"mode": mode})["task"])
    (backup,) = api.every(f"{dev}/backups")
    order = {"kind": "restore_backup", "backup": backup["folder"], "table": "events"}
    api.intervene(dev, {**order, "to": "restored/events"})


def start_from_tables(api: Api) -> str:
    """Polder keeps this project's repository. It is left with drift."""
    table = str(STAGE / "found/main/iot/levels")
    notebook.append(table, [], 0)
    whereabouts = {"connection": {"kind": "lake", "path": str(STAGE / "found")}}
    order = {"name": "Found", "target": "dev", "whereabouts": whereabouts, "schemas": ["main.iot"]}
    proposal = api("/first-imports", order)
    api.finish(proposal["task"])
    api.finish(api(f"/proposals/{proposal['id']}/export", {})["task"])
    settle(api)
    notebook.append(table, ["station"], 0)
    environment = f"/environments/{proposal['environment_id']}"
    api.finish(api(f"{environment}/scans", {})["task"])
    (finding,) = api.every(f"{environment}/findings")
    api(f"{environment}/assignments", {"findings": [finding["id"]], "to": api.user})
    return f"/projects/{api(environment)['project_id']}"


def leave_a_plan_waiting(api: Api, project: str, dev: str) -> str:
    with (SPECS / "tables/readings.yml").open("a") as spec:
        spec.write("properties: {owner.team: platform}\n")
    (SPECS / "tables/sites.yml").write_text(
        "table: ${catalog}.iot.sites\ncolumns:\n  - {name: id, type: int}\n"
    )
    commit(SPECS)
    api.sync(project)
    settle(api)
    plan = api.plan(dev)
    api(f"{plan}/comments", {"text": "To be applied by a later release."})
    api.approve(plan)
    return plan


def loosen_the_policy(api: Api, dev: str) -> str:
    for approvals in 1, 0:
        now = api(f"{dev}/policy")
        now["policy"]["quorums"]["loosening"] = {"approvals": approvals}
        api(f"{dev}/policy", {"policy": now["policy"], "version": now["version"]}, "PUT")
    (request,) = api.every(f"{dev}/requests")
    return f"/requests/{request['id']}"


def settle(api: Api) -> None:
    api.until("/tasks?limit=500", lambda page: all(it["finished_at"] for it in page["items"]))

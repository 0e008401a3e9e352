"""Today's Polder on what each release stored."""

import hashlib
import json
import os
import subprocess

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder

import webhook
from api import Api
from processes import git
from releases import answers, stage


def run(postgres, *arguments, exits=0, **more):
    variables = {**stage.variables(postgres), "HOME": str(stage.STAGE), **more}
    command = [os.environ["POLDER_BIN"], *arguments]
    done = subprocess.run(
        command, check=False, env=variables, text=True, capture_output=True, timeout=120
    )
    assert done.returncode == exits, done.stderr
    return done.stdout + done.stderr


def rows(table):
    query = QueryBuilder().register("t", DeltaTable(stage.LAKE / table))
    found = pa.table(query.execute("select * from t order by 1")).to_pylist()
    return json.loads(json.dumps(found, default=str))


def test_no_released_migration_has_changed(release):
    for line in (release / "migrations.sha256").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((stage.MIGRATIONS / name).read_bytes()).hexdigest() == digest, name


def test_every_answer_still_holds_what_it_did(release, api):
    recorded = dict(map(json.loads, (release / "answers.jsonl").read_text().splitlines()))
    assert len(recorded) > 100
    today = {route: answers.ask(api, route) for route in recorded}
    lost = list(answers.losses(recorded, today))
    assert not lost, "\n".join(lost)


def test_the_audit_chain_holds_and_goes_on(release, api, restored):
    export = release / "audit.jsonl"
    assert "is intact" in run(restored, "audit", "verify", "--against", export)
    assert "is intact" in run(restored, "audit", "verify", export)


def test_a_stored_secret_signs_a_notice(api, facts):
    with webhook.receiving() as url:
        api(facts.channel, {"name": "Hook", "kind": "webhook", "url": url}, "PUT")
        assert api(f"{facts.channel}/test", {})["state"] == "delivered"


def test_every_secret_can_be_sealed_under_a_new_key(restored):
    with stage.serve(restored) as migrating:
        migrating.awaits("running at")
    keys = {"POLDER_SECRET_KEY": stage.KEY.upper(), "POLDER_OTHER_SECRET_KEYS": stage.KEY}
    assert "Sealed 3 secrets anew" in run(restored, "rotate-key", **keys)


def test_the_waiting_plan_applies_and_leaves_all_in_sync(api, facts):
    before = rows("dev/iot/readings")
    api.finish(api(f"{facts.waiting_plan}/apply", {})["apply_task"])
    api.sync(facts.project)
    api.finish(api(f"{facts.environment}/scans", {})["task"])
    counts = api(facts.environment)["counts"]
    assert {state: count for state, count in counts.items() if count} == {"in_sync": 2}
    assert (rows("dev/iot/readings"), rows("dev/iot/sites")) == (before, [])


def test_the_waiting_request_can_be_approved(api, facts):
    before = api(f"{facts.environment}/policy")["version"]
    approver = Api(api.origin).sign_in(facts.approver)
    approver(f"{facts.waiting_request}/approval", {"hash": api(facts.waiting_request)["hash"]})
    assert api(f"{facts.environment}/policy")["version"] == before + 1


def test_the_backup_restores_and_the_hold_binds(api, facts):
    (backup,) = api.every(f"{facts.environment}/backups")
    assert rows("raw/events") != facts.backed_up_rows
    order = {"kind": "restore_backup", "backup": backup["folder"], "table": "events"}
    api.intervene(facts.environment, order)
    assert rows("raw/events") == facts.backed_up_rows

    api.finish(api(f"{facts.environment}/runs", {"mode": "run"})["task"])
    assert (rows("raw/events"), rows("raw/held")) == (
        facts.backed_up_rows[1:],
        facts.backed_up_rows,
    )


def test_the_kept_repository_takes_a_commit(api, facts, tmp_path):
    (found,) = api.every(f"{facts.kept_project}/environments")
    route = f"/environments/{found['id']}"
    (finding,) = api.every(f"{route}/findings")
    proposal = api(f"{route}/adoptions", {"findings": [finding["id"]]})
    api.finish(api(f"/proposals/{proposal['id']}/export", {})["task"])
    with api.browser.open(f"{api.origin}/api/v1{facts.kept_project}/bundle") as answer:
        (tmp_path / "bundle").write_bytes(answer.read())
    git(tmp_path, "clone", "-qb", "main", "bundle", "clone")
    assert "station" in git(tmp_path / "clone", "show")
    assert "reading_id" in git(tmp_path / "clone", "show", "HEAD~")


def test_a_newer_database_is_refused_and_left_alone(restored):
    restored.sql("INSERT INTO seaql_migrations VALUES ('9999_future', 0)")
    before = restored.sql("TABLE seaql_migrations")
    for command in ["serve", "--listen", "127.0.0.1:0"], ["worker"]:
        assert "a newer Polder has migrated it to 9999_future" in run(restored, *command, exits=1)
    assert restored.sql("TABLE seaql_migrations") == before

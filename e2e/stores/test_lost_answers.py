"""An apply whose commit lands, while the store's answer never arrives."""

import pytest

from faults.proxy import Proxy

TABLE = "lake/dev/s/t"


@pytest.fixture
def proxy(project, s3, monkeypatch):
    """In front of a table, with a saved plan that adds a column and then fills it."""
    project.write(
        "polder.yml", f"targets: {{dev: {{vars: {{catalog: dev}}, lake: {s3.url('lake')}}}}}"
    )
    project.spec(["id: int"])
    project.run("apply", "-y")
    s3.append(TABLE, [{"id": 1}])
    project.spec(["id: int", "twice: int; using: id * 2"])
    project.write("plan.json", project.run("plan", "-f", "json").stdout)
    with Proxy(s3.endpoint) as proxy:
        monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.endpoint)
        yield proxy


def fail_and_resume(project, s3, proxy, fate):
    sound, proxy.fate = proxy.fate, fate
    project.run("apply", "plan.json", "-y", exits=1)
    proxy.fate = sound
    project.run("apply", "plan.json", "-y")
    assert s3.rows(TABLE) == [{"id": 1, "twice": 2}]
    assert [it["operation"] for it in s3.table(TABLE).history(2)] == ["UPDATE", "ADD COLUMNS"]


def test_a_first_step_that_landed_does_not_make_its_own_plan_stale(project, s3, proxy):
    def fate(method, path):
        return "lose" if method == "PUT" and "_delta_log" in path else None

    fail_and_resume(project, s3, proxy, fate)


def test_a_step_whose_starting_version_could_not_be_read_runs_once(project, s3, proxy):
    records = []

    def fate(method, path):
        if method == "PUT" and "/step-" in path:
            records.append(path)
        # A step is recorded as it starts and as it ends, so two records is between the steps.
        if "_delta_log" in path and len(records) == 2:
            return "refuse"
        return "lose" if "_delta_log" in path and method == "PUT" and len(records) > 2 else None

    fail_and_resume(project, s3, proxy, fate)

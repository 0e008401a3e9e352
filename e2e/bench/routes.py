"""Times a large server's routes under load, and the start of a task. See docs/benchmarks.md."""

import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from api import Api
from bench.drift import duration, scan
from bench.lakes import heading, machine, names, row, write_estate
from bench.load import latencies, p95
from processes import Postgres, commit, polder

TABLES = 10_000
CHANGED_TABLES = 100
SECONDS = 20
# The chain of these does not hold, which no list notices.
AUDIT_EVENTS = """
    ALTER TABLE audit_events DISABLE TRIGGER append_only;
    UPDATE audit_events SET at = at - interval '1 year';
    INSERT INTO audit_events (sequence, at, actor_id, actor_name, action, summary, project_id,
        environment_id, details, tables, hash)
    SELECT newest.sequence + number, now() - (1e6 - number) * interval '30 seconds', actor_id,
        actor_name, action, summary, project_id, environment_id, details,
        ARRAY['dev.s000.t' || to_char(number % 10000, 'FM00000')], md5(number::text)
    FROM generate_series(1, 1000000) AS number, (
        SELECT * FROM audit_events WHERE action = 'scanned' ORDER BY sequence DESC LIMIT 1
    ) AS model, (SELECT max(sequence) AS sequence FROM audit_events) AS newest;
    VACUUM ANALYZE;
    CHECKPOINT;
    CREATE EXTENSION pg_stat_statements
"""


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        serve = "serve", "--listen", "127.0.0.1:0", "--rate-limit", 0
        with (
            Postgres(folder, "shared_preload_libraries=pg_stat_statements") as postgres,
            polder(folder / "server", postgres.access, *serve) as server,
        ):
            api = Api.set_up(server.setup_link())
            project, environment = fill(api, folder)
            postgres.sql(AUDIT_EVENTS)
            chosen = routes(api, project, environment)
            report(api, chosen, environment, postgres)
            starts(api, folder)


def fill(api: Api, folder: Path) -> tuple[str, str]:
    """An environment that was scanned and maintained, and whose plan waits for approval."""
    specs, lake = write_estate(folder, TABLES)
    with (specs / "stevin.yml").open("a") as file:
        file.write("maintenance: [jobs.yml]\n")
    (specs / "jobs.yml").write_text("jobs: [{name: All, paths: [dev], rules: [{type: vacuum}]}]")
    for _, table in names(CHANGED_TABLES):
        with (specs / "tables" / f"{table}.yml").open("a") as file:
            file.write("  - {name: added, type: int}\n")
    commit(specs)
    project = api.add_project("Estate", specs)
    environment = api.add_environment(project, lake)
    scan(api, environment)
    api.finish(api(f"{environment}/runs", {"mode": "run"})["task"])
    api.plan(environment)
    return project, environment


def routes(api: Api, project: str, environment: str) -> dict[str, str]:
    def newest(kind: str) -> str:
        return f"/{kind}/{api(f'{environment}/{kind}')['items'][0]['id']}"

    table = "table=dev.s000.t00042"
    last_month = f"{datetime.now(UTC) - timedelta(days=30):%FT%TZ}"
    task = f"/tasks/{api('/tasks')['items'][0]['id']}"
    return {
        "Overview": "/overview",
        "Inbox": "/inbox",
        "Search": "/search?text=t0421",
        "Projects": "/projects",
        "Project": project,
        "Files": f"/revisions/{api(project)['latest_revision']['id']}/files",
        "Estate": f"{project}/estate",
        "Estate, searched": f"{project}/estate?search=t099",
        "Estate's facets": f"{project}/estate/facets",
        "Environment": environment,
        "Objects": f"{environment}/objects",
        "Objects, by state": f"{environment}/objects?state=drifted",
        "Table": f"{environment}/table?{table}",
        "Findings": "/findings",
        "Scans": f"{environment}/scans",
        "Plans": f"{environment}/plans",
        "Plan": newest("plans"),
        "Jobs": f"{environment}/jobs",
        "Runs": f"{environment}/runs",
        "Run": newest("runs"),
        "Run's grid": f"{newest('runs')}/grid",
        "Trend": f"{environment}/trend",
        "Tasks": "/tasks",
        "Task's log": f"{task}/log",
        "Audit log": "/audit",
        "Audit log, by table": f"/audit?{table}",
        "Audit log, until a time": f"/audit?until={last_month}",
        "Audit log, since a time": f"/audit?since={last_month}",
        "Audit log's people": "/audit/actors",
    }


def report(api: Api, chosen: Mapping[str, str], environment: str, postgres: Postgres) -> None:
    counts = {name: queries(api, route, postgres) for name, route in chosen.items()}
    loads = [latencies(api, chosen, 0.5, SECONDS)]
    with scanning(api, environment):
        loads.append(latencies(api, chosen, 0.5, SECONDS))
    loads.append(latencies(api, chosen, 0, SECONDS))
    heading("95% of", "Queries", "With pauses", "With pauses, worker busy", "Without a pause")
    for name in chosen:
        row(name, counts[name], *(p95(load[name]) for load in loads))
    whole = [[it for times in load.values() for it in times] for load in loads]
    row("**All**", "", *map(p95, whole))
    row("Requests a second", "", *(len(times) // SECONDS for times in whole))


def queries(api: Api, route: str, postgres: Postgres) -> int:
    """Fails if a page of one item takes fewer than a page of many."""

    def count(address: str) -> int:
        # Asked often enough, the server's own rounds do not show in the quotient.
        postgres.sql("SELECT pg_stat_statements_reset()")
        for _ in range(30):
            api(address)
        return int(postgres.sql("SELECT sum(calls / 30) FROM pg_stat_statements")[0][0])

    many = count(route)
    if "next_cursor" in api(route):
        assert count(f"{route}{'&' if '?' in route else '?'}limit=1") == many, route
    return many


@contextmanager
def scanning(api: Api, environment: str) -> Iterator[None]:
    is_over = threading.Event()

    def keep_busy() -> None:
        while not is_over.is_set():
            scan(api, environment)

    (thread := threading.Thread(target=keep_busy)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def starts(api: Api, folder: Path) -> None:
    specs, lake = write_estate(folder / "small", 1)
    environment = api.add_environment(api.add_project("Small", specs), lake)
    tasks = (api.finish(api(f"{environment}/scans", {})["task"]) for _ in range(200))
    waits = [duration(task, until="started_at") for task in tasks]
    print(f"\n95% of {len(waits)} tasks started within {p95(waits)} of being queued.")


if __name__ == "__main__":
    main()

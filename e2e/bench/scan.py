"""Times a drift scan by Polder and by stevin on a catalog of many tables. See docs/benchmarks.md."""

import argparse
import json
import os
import re
import resource
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.lakes import machine
from warehouse import delta_log
from warehouse.api.control import ADMIN, Account
from warehouse.api.server import Server
from warehouse.catalog import Schema, Securable, Table
from warehouse.client import Workspace
from warehouse.errors import SqlError
from warehouse.results import Json, Result
from warehouse.sql.properties import DEFAULT_PROPERTIES
from warehouse.sql.session import Session
from warehouse.storage import MANAGED

COLUMNS = {"id": "long", "name": "string", "amount": "decimal(12,2)", "seen_at": "timestamp"}
SPEC = """\
table: ${{catalog}}.{schema}.{table}
tags: {{tier: gold}}
grants:
  - {{principal: analysts, privileges: [SELECT]}}
columns:
  - {{name: id, type: bigint}}
  - {{name: name, type: string}}
  - {{name: amount, type: "decimal(12,2)"}}
  - {{name: seen_at, type: timestamp}}
"""


@dataclass(frozen=True)
class Scan:
    requests: int
    seconds: float
    processor_seconds: float


@dataclass(frozen=True)
class Site:
    """A catalog, and a project whose specs match it."""

    workspace: Workspace
    project: Path

    def scan(self, program: str, exits: int = 0) -> Scan:
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.project),
            **self.workspace.variables(),
        }
        requests, used = len(self.workspace.requests()), _processor_seconds()
        started = time.perf_counter()
        command = [program, "drift", "-t", "dev"]
        done = subprocess.run(
            command, cwd=self.project, env=variables, capture_output=True, check=False
        )
        seconds = time.perf_counter() - started
        if done.returncode != exits:
            raise SystemExit(f"{program} exited with {done.returncode}:\n{done.stdout[-2000:]!r}")
        return Scan(len(self.workspace.requests()) - requests, seconds, _processor_seconds() - used)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polder", default=os.environ.get("POLDER_BIN", "polder"))
    parser.add_argument("--stevin", default=os.environ.get("POLDER_STEVIN", "stevin"))
    parser.add_argument("--schemas", type=int, default=10)
    parser.add_argument("--tables", type=int, default=100, help="in each schema")
    parser.add_argument("--latency", type=float, default=0.1, help="seconds a request")
    options = parser.parse_args()
    print(f"{machine()}\n")
    print("| Tables | Scan | Requests | Time | Processor time | Times as fast |")
    print("|---|---|---|---|---|---|")
    for table_type in "MANAGED", "EXTERNAL":
        with site(table_type, options.schemas, options.tables) as it:
            it.workspace.configure(latency=options.latency)
            peer = it.scan(options.stevin)
            first, again = it.scan(options.polder), it.scan(options.polder)
        for name, scan in ("stevin", peer), ("Polder, first", first), ("Polder, again", again):
            times = f"{scan.seconds:.2f} s | {scan.processor_seconds:.2f} s"
            figures = f"{scan.requests} | {times} | {peer.seconds / scan.seconds:.1f}"
            print(f"| {table_type.title()} | {name} | {figures} |", flush=True)


@contextmanager
def site(table_type: str, schemas: int, tables: int) -> Iterator[Site]:
    """Serves the test warehouse's APIs without Spark, on tables that have a log and no rows."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / "project"
        (project / "tables").mkdir(parents=True)
        (project / "stevin.yml").write_text(
            "specs: [tables]\ntargets: {dev: {vars: {catalog: dev}}}\n"
        )
        with Server(Account(_NoSpark(), Path(folder)), port=0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            client = Workspace(server.origin)
            workspace = server.account.workspaces[client.warehouse_id]
            session = Session(workspace, workspace.logins[ADMIN].principal, {})
            for number in range(schemas):
                schema = Schema(
                    name=f"s{number}", parent=workspace.find("CATALOG", ("dev",)), owner=ADMIN
                )
                session.add(schema)
                for name in (f"t{it:03}" for it in range(tables)):
                    _add_table(session, schema, name, table_type)
                    spec = SPEC.format(schema=schema.name, table=name)
                    (project / "tables" / f"{schema.name}_{name}.yml").write_text(spec)
            try:
                yield Site(client, project)
            finally:
                server.shutdown()


class _NoSpark:
    """Of a scan, only DESCRIBE DETAIL would reach Spark."""

    def run(self, sql: str, user: str) -> Result:
        match = re.fullmatch("DESCRIBE DETAIL `delta`.`(.*)`", sql)
        log = match and delta_log.read(Path(match[1]))
        if not (match and log):
            raise SqlError(f"The benchmark has no Spark to run: {sql}")
        return Result.of(
            "format, id, name, description, location, partitionColumns:ARRAY<STRING>, "
            "clusteringColumns:ARRAY<STRING>, numFiles:BIGINT, sizeInBytes:BIGINT, "
            "properties:MAP<STRING,STRING>, minReaderVersion:INT, minWriterVersion:INT, "
            "tableFeatures:ARRAY<STRING>",
            [
                (
                    "delta",
                    log.metadata["id"],
                    None,
                    None,
                    match[1],
                    [],
                    [],
                    0,
                    0,
                    log.properties,
                    3,
                    7,
                    log.features,
                )
            ],
        )

    def fields(self, query: str) -> list[Json]:
        raise SqlError(f"The benchmark has no Spark to run: {query}")

    def knows(self, delta_property: str) -> bool:
        return False


def _add_table(session: Session, schema: Securable, name: str, table_type: str) -> None:
    root = MANAGED if table_type == "MANAGED" else "s3://lake"
    table = Table(
        name=name,
        parent=schema,
        owner=ADMIN,
        table_type=table_type,
        url=f"{root}/{schema.name}/{name}",
        tags={"tier": "gold"},
        grants=frozenset({("analysts", "SELECT")}),
    )
    fields = [{"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in COLUMNS.items()]
    metadata = {
        "id": str(uuid.uuid4()),
        "schemaString": json.dumps({"type": "struct", "fields": fields}),
        "partitionColumns": [],
        "configuration": {**DEFAULT_PROPERTIES, "deltaplan.managed": "true"},
    }
    features = ["deletionVectors", "domainMetadata", "rowTracking", "v2Checkpoint"]
    protocol = {"minReaderVersion": 3, "minWriterVersion": 7, "writerFeatures": features}
    actions: list[Json] = [{"protocol": protocol}, {"metaData": metadata}]
    delta_log.commit(session.folder(table.url), "CREATE TABLE", {}, actions)
    session.sync(table)
    session.add(table)


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()

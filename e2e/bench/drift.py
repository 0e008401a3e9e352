"""Times drift scans of a lake beside a loop over Python's deltalake. See docs/benchmarks.md."""

import os
import statistics
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from deltalake import DeltaTable

from api import Api
from bench.lakes import heading, machine, row, run, seconds, write_estate
from processes import peak_megabytes, polder


@dataclass(frozen=True)
class Scan:
    seconds: float
    megabytes: float


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_estate(Path(folder, str(it)), it) for it in (1000, 10_000))
        peer = seconds(lambda: read_schemas(few[1]), runs=3)
        small, large = scans(*few, 1000), scans(*many, 10_000)
    heading("Scan", "1,000 tables", "Times as fast", "10,000 tables", "Times as long", "Memory")
    row("Python's loop", f"{peer:.2f} s", "", "", "", "")
    for name, it in small.items():
        first = f"{it.seconds:.2f} s", f"{peer / it.seconds:.1f}"
        second = f"{large[name].seconds:.2f} s", f"{large[name].seconds / it.seconds:.1f}"
        row(name, *first, *second, f"{large[name].megabytes:.0f} MB")


def read_schemas(lake: Path) -> None:
    for table in lake.glob("dev/*/t*"):
        DeltaTable(table).schema()


def scans(project: Path, lake: Path, tables: int) -> dict[str, Scan]:
    program = os.environ["POLDER_BIN"]
    took = seconds(lambda: run(program, project, "drift", "--lake", lake), runs=3)
    terminal = Scan(took, peak_megabytes([program, "drift", "--lake", lake], project))
    with polder(project.with_name("server"), {}, "serve", "--listen", "127.0.0.1:0") as server:
        api = Api.set_up(server.setup_link())
        environment = api.add_environment(api.add_project("Estate", project), lake)
        first = Scan(scan(api, environment), server.peak_megabytes())
        again = [scan(api, environment) for _ in range(5)]
        assert api(environment)["counts"]["in_sync"] == tables
        unchanged = Scan(statistics.median(again), server.peak_megabytes())
    return {"`polder drift`": terminal, "Server, first": first, "Server, unchanged": unchanged}


def scan(api: Api, environment: str) -> float:
    return duration(api.finish(api(f"{environment}/scans", {})["task"]))


def duration(task: Any, since: str = "created_at", until: str = "finished_at") -> float:
    start, end = (datetime.fromisoformat(task[key]) for key in (since, until))
    return (end - start).total_seconds()


if __name__ == "__main__":
    main()

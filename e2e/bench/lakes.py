"""Projects of many tables, and what the benchmarks on them share."""

import os
import platform
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
from deltalake import write_deltalake

from processes import commit

TABLES_IN_A_SCHEMA = 100
COMMITS = 10
TYPES = {
    "bigint": pa.int64(),
    "string": pa.string(),
    "double": pa.float64(),
    "timestamp": pa.timestamp("us", tz="UTC"),
    "date": pa.date32(),
}


def columns(count: int) -> dict[str, str]:
    return {f"column_{number}": list(TYPES)[number % len(TYPES)] for number in range(count)}


def names(tables: int) -> Iterator[tuple[str, str]]:
    return ((f"s{it // TABLES_IN_A_SCHEMA:03}", f"t{it:05}") for it in range(tables))


def write_specs(project: Path, tables: int, width: int) -> Path:
    """A project that stevin reads too."""
    (project / "tables").mkdir(parents=True)
    (project / "stevin.yml").write_text("specs: [tables]\ntargets: {dev: {vars: {catalog: dev}}}\n")
    body = "".join(f"  - {{name: {it}, type: {kind}}}\n" for it, kind in columns(width).items())
    for schema, table in names(tables):
        spec = f"table: ${{catalog}}.{schema}.{table}\ncolumns:\n{body}"
        (project / "tables" / f"{table}.yml").write_text(spec)
    return project


def write_estate(folder: Path, tables: int, width: int = 12) -> tuple[Path, Path]:
    """A repository and a lake that agree. Polder made one table, and Python filled it."""
    model = write_specs(folder / "model", 1, width)
    (model / "lake").mkdir()
    run(os.environ["POLDER_BIN"], model, "apply", "-y", "--lake", "lake")
    table = model.joinpath("lake", "dev", *next(names(1)))
    rows = {it: pa.nulls(3, TYPES[kind]) for it, kind in columns(width).items()}
    for _ in range(COMMITS - 1):
        write_deltalake(table, pa.table(rows), mode="append")
    for name in names(tables):
        copy = folder.joinpath("lake", "dev", *name)
        # Only the logs are ever read, so the data files are links.
        shutil.copytree(table, copy, copy_function=_copy_log)
    commit(write_specs(folder / "project", tables, width))
    os.sync()
    return folder / "project", folder / "lake"


def run(program: str, project: Path, *arguments: str | Path) -> None:
    done = subprocess.run([program, *arguments], cwd=project, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout[-2000:], done.stderr[-2000:])


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The median."""

    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def machine() -> str:
    model = Path("/proc/cpuinfo").read_text().partition("model name")[2].splitlines()[:1]
    processor = "".join(model).strip(":\t ") or platform.machine()
    return f"{os.cpu_count()} cores of {processor}, at a load of {os.getloadavg()[0]:.1f}"


def heading(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _copy_log(source: str, copy: str) -> None:
    (os.link if source.endswith(".parquet") else shutil.copyfile)(source, copy)

"""Times `polder maintain` beside a loop over Python's deltalake. See docs/benchmarks.md."""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

import deltalake
import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from bench.lakes import machine
from processes import peak_megabytes

Rule = Mapping[str, object]

NOW = datetime.now(UTC)
KEEP_NOTHING = {"delta.deletedFileRetentionDuration": "interval 0 hours"}
OPTIMIZE = {"type": "optimize"}
VACUUM = {"type": "vacuum", "hours": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polder", default=os.environ.get("POLDER_BIN", "polder"))
    parser.add_argument("--tables", type=int, default=200, help="0 leaves the timings out")
    parser.add_argument("--files", type=int, default=50, help="in each table, one a commit")
    parser.add_argument("--rows", type=int, default=1000, help="in each file")
    parser.add_argument("--gigabytes", type=float, default=4, help="0 leaves the memory out")
    parser.add_argument("--folder", help="where to make the tables, if not the temporary folder")
    options = parser.parse_args()
    print(f"{machine()}, deltalake {deltalake.__version__}")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        if options.tables:
            speed(options, Path(folder))
        if options.gigabytes:
            memory(options, Path(folder) / "large")


def speed(options: argparse.Namespace, folder: Path) -> None:
    """One file a day, of which the oldest fifth expires. The cutoff falls inside a file."""
    days = options.files * 4 // 5
    for day in range(options.files):
        rows = readings(options.files - day, options.rows)
        write_deltalake(folder / "model", rows, mode="append", configuration=KEEP_NOTHING)
    names = [f"t{number:04}" for number in range(options.tables)]
    for side in "python", "polder":
        for name in names:
            shutil.copytree(folder / "model", folder / side / name)
    os.sync()

    job = command(options, folder / "polder", retention(days), OPTIMIZE, VACUUM)
    print(f"\n{options.tables} tables of {options.files} files of {options.rows} rows\n")
    print("| Work | Python | Polder | Times as fast |\n|---|---|---|---|")
    for work in "Retention, optimize and vacuum", "The same again, with nothing to do":
        python = timed(lambda: loop([folder / "python" / name for name in names], days))
        polder = timed(lambda: subprocess.run(job, check=True, stdout=subprocess.DEVNULL))
        print(f"| {work} | {python:.2f} s | {polder:.2f} s | {python / polder:.1f} |", flush=True)

    for name in names:
        ours, theirs = (
            query(folder / side / name, "select * from t order by id")
            for side in ("polder", "python")
        )
        assert ours == theirs, f"{name} has other rows"
        assert ours.num_rows == days * options.rows + options.rows // 2
        assert len(list((folder / "polder" / name).glob("*.parquet"))) == 1
    print("\nBoth left the same rows in every table.")


def readings(age: int, count: int) -> pa.Table:
    """Half are six hours newer than `age` days, and half six hours older."""
    first = age * count
    hours = [-6 if row < count // 2 else 6 for row in range(count)]
    return pa.table(
        {
            "id": range(first, first + count),
            "at": [
                NOW - timedelta(days=age - 1, hours=hour, milliseconds=row)
                for row, hour in enumerate(hours)
            ],
            "station": [f"station-{random.randrange(100)}" for _ in hours],
            "value": [random.random() for _ in hours],
        }
    )


def loop(paths: list[Path], days: int) -> None:
    for path in paths:
        table = DeltaTable(path)
        table.delete(f"at < '{(datetime.now(UTC) - timedelta(days=days)).isoformat()}'")
        table.optimize.compact()
        table.vacuum(retention_hours=0, dry_run=False)


def memory(options: argparse.Namespace, path: Path) -> None:
    """Every file straddles the cutoff, so each rule rewrites the whole table."""
    count, width = 40_000, 1000
    files = max(2, round(options.gigabytes * 1e9 / (count * width)))
    for file in range(files):
        noise = pa.py_buffer(random.randbytes(count * width))
        rows = {
            "id": range(file * count, (file + 1) * count),
            "at": [NOW - timedelta(days=1 if row % 100 else 60) for row in range(count)],
            "value": [random.random() for _ in range(count)],
            "payload": pa.Array.from_buffers(pa.binary(width), count, [None, noise]).cast(
                pa.binary()
            ),
        }
        write_deltalake(path, pa.table(rows), mode="append", configuration=KEEP_NOTHING)
    size = sum(file.stat().st_size for file in path.glob("*.parquet"))
    summary = "select count(*), sum(id), sum(ascii(md5(payload))) from t"
    expected = query(path, f"{summary} where at > '{(NOW - timedelta(days=30)).isoformat()}'")

    print(f"\nOne table of {size / 1e9:.1f} GB in {files} files\n")
    print("| Work, and then a vacuum | Time | Peak memory |\n|---|---|---|")
    zorder = {**OPTIMIZE, "zorder_by": ["id", "value"]}
    for work, rule in ("Retention", retention(30)), ("Optimize", OPTIMIZE), ("Z-order", zorder):
        started = time.perf_counter()
        job = command(options, path, rule, VACUUM)
        megabytes = peak_megabytes(job)
        seconds = time.perf_counter() - started
        print(f"| {work} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)
    assert query(path, summary) == expected, "the large table has other rows"
    print("\nIt kept the rows that had not expired.")


def retention(days: int) -> Rule:
    return {"type": "retention", "column": "at", "days": days}


def command(options: argparse.Namespace, path: Path, *rules: Rule) -> list[str]:
    file = path.with_suffix(".yml")
    file.write_text(json.dumps({"jobs": [{"name": "bench", "paths": [str(path)], "rules": rules}]}))
    return [options.polder, "maintain", str(file), "-t", "dev"]


def query(path: Path, sql: str) -> pa.Table:
    return pa.table(QueryBuilder().register("t", DeltaTable(path)).execute(sql))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    main()

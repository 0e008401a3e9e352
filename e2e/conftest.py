"""A project on a lake, worked on with the real binary and read back with Python's deltalake."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from keeper import Keeper
from processes import peak_megabytes
from shelf import Shelf


class Project:
    def __init__(self, root):
        self.root = root
        self.lake = root / "lake"
        self.lake.mkdir(parents=True)
        self.write("polder.yml", "targets:\n  dev: {vars: {catalog: dev}, lake: lake}\n")

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(textwrap.dedent(text).lstrip("\n").encode())
        return file

    def spec(self, columns, rest="", name="t"):
        """A table's spec, with `columns` as `name: type` or `name: type; more: keys`."""
        lines = [f"table: ${{catalog}}.s.{name}", "columns:"]
        for column in columns:
            head, _, more = column.partition("; ")
            column_name, data_type = head.split(": ", 1)
            more = f", {more}" if more else ""
            lines.append(f"  - {{name: {column_name}, type: {json.dumps(data_type)}{more}}}")
        return self.write(f"tables/{name}.yml", "\n".join([*lines, textwrap.dedent(rest), ""]))

    def start(self, *arguments, **options):
        command = [os.environ["POLDER_BIN"], *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, text=True, **{"cwd": self.root, **pipes, **options})

    def run(self, *arguments, exits=0, answer="", **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(answer)
        assert process.returncode == exits, out + err
        return subprocess.CompletedProcess(arguments, exits, out, err)

    def peak_megabytes(self, *arguments):
        peak = peak_megabytes([os.environ["POLDER_BIN"], *arguments], self.root)
        print(f"peak memory: {peak:.0f} MB")
        return peak

    def plan(self, *arguments):
        return json.loads(self.run("plan", "-f", "json", *arguments).stdout)

    def risks(self):
        return [step["risk"] for step in self.plan()["steps"]]

    def blocked(self):
        """The cause of the one step that cannot run."""
        (cause,) = [step["blocked"] for step in self.plan()["steps"] if step["blocked"]]
        self.run("apply", "-y", "--allow-destructive", exits=3)
        return cause

    def counts(self):
        checks = self.plan("--count-rows").get("row_checks", [])
        return {check["subject"]: check["count"] for check in checks}

    def apply(self):
        """Applies, and sees that nothing is left to do."""
        self.run("apply", "-y", "--allow-destructive")
        assert self.plan()["steps"] == []

    def apply_fails(self, name="t"):
        """Applies, and sees that the failure left the table and its folder as they were."""
        before = self.files(name)
        error = self.run("apply", "-y", "--allow-destructive", exits=1).stderr
        assert self.files(name) == before
        return error

    def path(self, name="t"):
        return self.lake / "dev" / "s" / name

    def files(self, name="t"):
        return sorted(file for file in self.path(name).rglob("*") if file.is_file())

    def table(self, name="t"):
        return DeltaTable(self.path(name))

    def append(self, rows, name="t"):
        schema = pa.schema(self.table(name).schema().to_arrow())
        write_deltalake(self.path(name), pa.Table.from_pylist(rows, schema), mode="append")

    def query(self, sql, name="t"):
        return pa.table(QueryBuilder().register("t", self.table(name)).execute(sql)).to_pylist()

    def rows(self, name="t"):
        return sorted(self.query("select * from t", name), key=repr)

    def having(self, columns, rows, rest=""):
        """Starts from a table that Polder made and someone else filled."""
        self.spec(columns, rest)
        self.run("apply", "-y")
        self.append(rows)
        return self


@pytest.fixture
def project(tmp_path: Path):
    return Project(tmp_path / "project")


@pytest.fixture
def shelf(project):
    return Shelf(project)


@pytest.fixture
def keeper(project):
    return Keeper(project)

"""A folder of tables, and a place for its backups, with no project around them."""

import json
import os
import shutil

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake


def rows(table, **options):
    found = QueryBuilder().register("t", DeltaTable(table, **options)).execute("select * from t")
    return sorted(pa.table(found).to_pylist(), key=repr)


def ids(table, **options):
    return sorted(row["id"] for row in rows(table, **options))


def append(table, *numbers, **options):
    write_deltalake(table, pa.table({"id": list(numbers)}), **{"mode": "append", **options})


def contents(folder):
    """Every file under a folder, by its path from there."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def edit_log(table, version, change):
    commit = table / "_delta_log" / f"{version:020}.json"
    commit.write_text(change(commit.read_text()))


class Shelf:
    def __init__(self, project):
        (project.root / "polder.yml").unlink()
        self.project = project
        self.root = project.root
        self.source = project.lake
        self.destination = project.root / "backups"
        self.restores = 0

    def command(self, mode="Full", more="", then=(), paths=None, to=None):
        rules = [f"{{type: backup, name: nightly, mode: {mode}, {more}}}", *then]
        paths = json.dumps([str(path) for path in paths or [self.source]])
        job = f"jobs: [{{name: job, paths: {paths}, rules: [{', '.join(rules)}]}}]"
        file = self.project.write(f"{mode}.yml", job)
        return ["maintain", file, "-t", "dev", "--backup-to", to or self.destination, "-f", "json"]

    def cells(self, *arguments, exits=0, flags=(), env=None, **keys):
        command = [*self.command(*arguments, **keys), *flags]
        ended = self.project.run(*command, exits=exits, env={**os.environ, **(env or {})})
        return json.loads(ended.stdout)["cells"]

    def back_up(self, *arguments, **keys):
        """The backup's outcome, or its cell if it has none."""
        (cell,) = self.cells(*arguments, **keys)
        return cell.get("outcome", cell)

    def listed(self, *flags):
        found = self.project.run("backups", "list", self.destination, "--json", *flags)
        return json.loads(found.stdout)

    @property
    def latest(self):
        (folder,) = self.destination.glob("dev/nightly/*/latest")
        return folder

    def archives(self):
        return sorted(self.destination.glob("dev/nightly/*/2*"))

    def restore(self, *arguments, folder=None, **keys):
        return self.project.run("backups", "restore", folder or self.latest, *arguments, **keys)

    def restored(self, *arguments, folder=None):
        """A new place, into which the backup was restored."""
        self.restores += 1
        place = self.root / f"restored{self.restores}"
        self.restore("--to", place, "-y", *arguments, folder=folder)
        return place

    def restore_original(self, *arguments, **keys):
        return self.restore("--over-original", "-y", "--allow-destructive", *arguments, **keys)

    def hold(self, folder, kind="legal"):
        """Writes a hold as it is stored, since only a server places one for a pending restore."""
        hold = {"id": "h", "location": str(folder), "kind": kind, "reason": "an audit"}
        hold |= {"placed_by": "Admin", "placed_at": "2026-01-01T00:00:00Z"}
        self.project.write(folder / "_polder.holds" / "h.json", json.dumps(hold))

    def lift(self, folder):
        shutil.rmtree(folder / "_polder.holds")

"""Tables in a folder, the rules that run on them, and commits that deltalake cannot write."""

import hashlib
import json
import os
import struct
import uuid
import zlib
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake

RETENTION = {"type": "retention", "column": "at", "days": 30}
OPTIMIZE = {"type": "optimize"}
VACUUM = {"type": "vacuum"}
VACUUM_NOW = {"type": "vacuum", "hours": 0}

FILE_RETENTION = "delta.deletedFileRetentionDuration"
NO_RETENTION = {FILE_RETENTION: "interval 0 hours"}
CHANGE_FEED = {"delta.enableChangeDataFeed": "true"}
VECTORS = {"delta.enableDeletionVectors": "true"}


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def milliseconds(moment):
    return int(moment.timestamp() * 1000)


def backdate(days, *files):
    for file in files:
        os.utime(file, (ago(days).timestamp(),) * 2)


def fingerprint(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {
        file: (file.stat().st_mtime_ns, hashlib.sha256(file.read_bytes()).digest())
        for file in files
    }


class Keeper:
    def __init__(self, project):
        self.project = project
        self.root = project.lake

    def table(self, name="t"):
        return Table(self.root / name)

    def arguments(self, *rules, paths=None):
        job = {"name": "upkeep", "paths": [str(it) for it in paths or [self.root]], "rules": rules}
        file = self.project.write("upkeep.yml", json.dumps({"jobs": [job]}))
        return ["maintain", file, "-t", "dev", "-f", "json"]

    def cells(self, *rules, flags=(), paths=None, exits=0):
        ran = self.project.run(*self.arguments(*rules, paths=paths), *flags, exits=exits)
        return json.loads(ran.stdout)["cells"]

    def outcomes(self, *rules, name="t", **options):
        """What each rule did to one table."""
        own = [
            it for it in self.cells(*rules, **options) if it["location"] == str(self.root / name)
        ]
        assert [cell["status"] for cell in own] == ["done"] * len(rules), own
        return [cell["outcome"] for cell in own]

    def run(self, rule, **options):
        return self.outcomes(rule, **options)[0]

    def refusal(self, rule, status):
        """The cause for which the one table was skipped or failed, and was left as it was."""
        before = fingerprint(self.root)
        (cell,) = self.cells(rule, exits=int(status == "failed"))
        assert (cell["status"], fingerprint(self.root)) == (status, before)
        return cell["cause"]

    @contextmanager
    def paused(self, table, *rules):
        """Runs the rules on the table as it is now, but only once the block has changed it.

        The first commit is a pipe for a moment, so Polder has listed the log and waits to read it.
        """
        first, cells = table.commit_file(0), []
        real = first.rename(table.path / "_first")
        os.mkfifo(first)
        process = self.project.start(*self.arguments(*rules))
        with first.open("wb") as pipe:
            content = real.read_bytes()
            real.replace(first)
            yield cells
            pipe.write(content)
        out, err = process.communicate()
        assert process.returncode == 0, out + err
        cells += json.loads(out)["cells"]

    def evidence(self, *flags):
        return json.loads(self.project.run("evidence", self.root, "-f", "json", *flags).stdout)

    def hold(self, folder, kind="legal"):
        hold = {"id": "1", "location": str(folder), "kind": kind, "reason": "Case 12"}
        hold |= {"placed_by": "Admin", "placed_at": ago(0).isoformat()}
        return self.project.write(folder / "_polder.holds" / "1.json", json.dumps(hold))


class Table:
    """A row's `id` is its age in days, so a list of ids says which rows are left."""

    def __init__(self, path):
        self.path = path
        self.log = path / "_delta_log"

    def append(self, *ages, **options):
        times = pa.array([age and ago(age) for age in ages], pa.timestamp("us", "UTC"))
        return self.write(pa.table({"id": [age or 0 for age in ages], "at": times}), **options)

    def write(self, rows, mode="append", **options):
        write_deltalake(self.path, rows, mode=mode, **options)
        return self

    def open(self, version=None):
        return DeltaTable(self.path, version=version)

    def query(self, sql, version=None):
        return pa.table(QueryBuilder().register("t", self.open(version)).execute(sql)).to_pylist()

    def rows(self, version=None):
        return sorted(self.query("select * from t", version), key=repr)

    def ids(self, version=None):
        return [row["id"] for row in self.query("select id from t order by id", version)]

    def changes(self, version):
        feed = pa.table(self.open().load_cdf(starting_version=version, ending_version=version))
        return sorted((row["_change_type"], row["id"]) for row in feed.to_pylist())

    def data_files(self):
        return {file for file in self.path.rglob("*.parquet") if self.log not in file.parents}

    def commit_file(self, version):
        return self.log / f"{version:020}.json"

    def actions(self, version, kind):
        lines = map(json.loads, self.commit_file(version).read_text().splitlines())
        return [line[kind] for line in lines if kind in line]

    def added(self, version):
        (add,) = self.actions(version, "add")
        return add

    def file(self, version):
        """The one file that this version added."""
        return self.path / unquote(self.added(version)["path"])

    def commit(self, *actions):
        self.log.mkdir(parents=True, exist_ok=True)
        version = max((int(file.stem) for file in self.log.glob("*.json")), default=-1) + 1
        self.commit_file(version).write_text("".join(json.dumps(it) + "\n" for it in actions))

    def edit(self, version, kind, change):
        file = self.commit_file(version)
        lines = [json.loads(line) for line in file.read_text().splitlines()]
        for line in lines:
            if kind in line:
                change(line[kind])
        file.write_text("".join(json.dumps(line) + "\n" for line in lines))

    def age(self, days):
        """Makes all that has happened so far this many days old."""
        then = milliseconds(ago(days))
        for version in (int(file.stem) for file in self.log.glob("*.json")):
            self.edit(version, "commitInfo", lambda info: info.update(timestamp=then))
            self.edit(version, "remove", lambda remove: remove.update(deletionTimestamp=then))
        backdate(days, *self.path.rglob("*"))

    def with_feature(self, feature):
        features = ["appendOnly", "invariants", feature]
        self.commit(
            {"protocol": {"minReaderVersion": 1, "minWriterVersion": 7, "writerFeatures": features}}
        )

    def forget_log_before(self, version):
        """Does what log cleanup does, behind a checkpoint."""
        self.open(version).create_checkpoint()
        for older in range(version):
            self.commit_file(older).unlink()

    def hide(self, add, *rows, days_ago=0):
        """Commits a deletion vector that hides these rows, and returns the new `add` and its file."""
        bitmap = struct.pack(
            f"<IQIIIHHI{len(rows)}H", 1681511377, 1, 0, 12346, 1, 0, len(rows) - 1, 16, *rows
        )
        name = uuid.uuid4()
        file = self.path / f"deletion_vector_{name}.bin"
        file.write_bytes(
            struct.pack(">BI", 1, len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
        )
        vector = {"storageType": "u", "pathOrInlineDv": z85(name.bytes), "offset": 1}
        vector |= {"sizeInBytes": len(bitmap), "cardinality": len(rows)}
        stats = json.dumps({**json.loads(add["stats"]), "tightBounds": False})
        hidden = {**add, "deletionVector": vector, "stats": stats}
        self.commit(removal(add, days_ago), {"add": hidden})
        return hidden, file


def removal(add, days_ago=0):
    kept = {
        key: add[key]
        for key in ("path", "size", "partitionValues", "deletionVector")
        if add.get(key) is not None
    }
    return {
        "remove": {**kept, "deletionTimestamp": milliseconds(ago(days_ago)), "dataChange": True}
    }


def z85(data):
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
    words = struct.unpack(f">{len(data) // 4}I", data)
    return "".join(digits[word // 85**power % 85] for word in words for power in range(4, -1, -1))

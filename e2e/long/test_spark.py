"""Spark with Delta reads and writes the tables whose commits Polder builds by hand."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from keeper import FILE_RETENTION, OPTIMIZE, RETENTION, VACUUM_NOW

ID = "id: bigint"
MAPPED = "properties: {delta.columnMapping.mode: name}"


class SparkError(Exception):
    pass


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    python = os.environ["POLDER_SPARK_PYTHON"]
    with subprocess.Popen(
        [python, Path(__file__).parents[1] / "spark" / "session.py"],
        cwd=tmp_path_factory.mktemp("spark"),
        env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": python, "TZ": "UTC"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process


@pytest.fixture
def spark(session, project):
    """Runs a statement in which `$t` is the table, and returns its rows as lists."""

    def run(sql):
        statement = sql.replace("$t", f"delta.`{project.path()}`")
        print(json.dumps(statement), file=session.stdin, flush=True)
        line = next(line for line in session.stdout if line.startswith("ANSWER"))
        answer = json.loads(line.removeprefix("ANSWER"))
        if "error" in answer:
            raise SparkError(answer["error"])
        return [list(row.values()) for row in answer["rows"]]

    return run


def change(project, columns, rest=""):
    project.spec(columns, rest)
    project.apply()


def test_spark_honours_all_that_a_new_table_promises(project, spark):
    columns = [
        f"{ID}; nullable: false, comment: The key",
        "code: varchar(3)",
        "at: timestamp_ntz",
        "twice: bigint; generated: id * 2",
    ]
    rest = """
        comment: Pumps
        properties: {delta.enableChangeDataFeed: 'true', delta.enableDeletionVectors: 'true'}
        constraints: [{check: {name: Known, expression: Id > 0}}]
    """
    change(project, columns, rest)
    spark("INSERT INTO $t (id, code, at) VALUES (1, 'abc', TIMESTAMP_NTZ '2024-02-29 12:00:00')")
    assert spark("SELECT * FROM $t") == [[1, "abc", "2024-02-29 12:00:00", 2]]
    assert spark("DESCRIBE TABLE $t")[0] == ["id", "bigint", "The key"]
    for values, error in [
        ("0, 'a'", "known"),
        ("NULL, 'a'", "NOT NULL|known"),
        ("2, 'abcd'", "(?i)length"),
    ]:
        with pytest.raises(SparkError, match=error):
            spark(f"INSERT INTO $t (id, code) VALUES ({values})")
    project.run("drift")


def test_spark_follows_column_mapping_that_polder_turned_on(project, spark):
    project.having(
        [ID, "a: string", "b: int", "s: struct<x: int>"],
        [{"id": 1, "a": "x", "b": 2, "s": {"x": 3}}],
    )
    change(
        project, [ID, "water level: string; renamed_from: a", "s: struct<x: int, y: int>"], MAPPED
    )
    change(project, [ID, "water level: string", "s: struct<x: int, y: int>", "b: int"], MAPPED)
    spark("INSERT INTO $t VALUES (2, 'y', named_struct('x', 4, 'y', 5), 6)")
    spark("ALTER TABLE $t ADD COLUMNS (c int)")
    assert spark("SELECT * FROM $t ORDER BY id") == [
        [1, "x", {"x": 3, "y": None}, None, None],
        [2, "y", {"x": 4, "y": 5}, 6, None],
    ]


@pytest.mark.parametrize("mode", ["none", "name", "id"])
def test_spark_reads_a_rewrite_of_its_own_table_and_the_undo(project, spark, mode):
    spark(f"""
        CREATE TABLE $t (id BIGINT, p STRING, n STRING, s ARRAY<STRUCT<x: INT>>, m MAP<STRING, INT>)
        USING DELTA PARTITIONED BY (p)
        TBLPROPERTIES ('delta.columnMapping.mode' = '{mode}', 'delta.enableDeletionVectors' = 'true')
    """)
    row = "'a b/é:%', '-1.5', array(named_struct('x', 1)), map('k', 2)"
    spark(f"INSERT INTO $t SELECT /*+ COALESCE(1) */ id, {row} FROM range(3)")
    spark("DELETE FROM $t WHERE id = 1")
    before = spark("SELECT * FROM $t ORDER BY id")
    columns = [
        "id: int",
        "p: string",
        "n: decimal(4,2)",
        "s: array<struct<x: bigint>>",
        "m: map<string,int>",
    ]
    change(project, columns, "partitioned_by: [n, p]")
    assert spark("SELECT * FROM $t WHERE n < 0 AND id < 9 ORDER BY id") == [
        [id, "a b/é:%", "-1.50", [{"x": 1}], {"k": 2}] for id in (0, 2)
    ]

    project.run("restore", "dev.s.t", "--to", 2, "-o", "undo.json")
    project.run("apply", "undo.json", "--allow-destructive")
    assert spark("SELECT * FROM $t ORDER BY id") == before
    assert spark("DESCRIBE HISTORY $t")[0][4] == "RESTORE"


def test_spark_goes_on_with_a_table_that_polder_can_only_alter(project, spark):
    spark("""
        CREATE TABLE $t (id BIGINT, n INT, state STRING DEFAULT 'open') USING DELTA CLUSTER BY (id)
        TBLPROPERTIES (
            'delta.feature.allowColumnDefaults' = 'supported', 'delta.enableRowTracking' = 'true',
            'delta.enableInCommitTimestamps' = 'true'
        )
    """)
    spark("INSERT INTO $t (id, n) VALUES (1, 2)")
    columns = [
        f"{ID}; nullable: false",
        "n: int; comment: Counted",
        "state: string; default: \"'new'\"",
        "at: timestamp_ntz",
    ]
    change(
        project,
        columns,
        "cluster_by: [id]\nconstraints: [{check: {name: known, expression: id > 0}}]",
    )
    spark("INSERT INTO $t (id) VALUES (2)")
    spark("OPTIMIZE $t")
    assert spark("SELECT * FROM $t ORDER BY id") == [[1, 2, "open", None], [2, None, "new", None]]
    project.run("drift")


def test_spark_reads_a_seed_and_a_backfill_as_changes(project, spark):
    rest = "seed: [{id: 1}]\nproperties: {delta.enableChangeDataFeed: 'true'}"
    change(project, [ID], rest)
    change(project, [ID, "n: int; using: id + 1"], rest)
    version = project.table().version()
    changes = spark(f"SELECT _change_type, id, n FROM table_changes('$t', {version}) ORDER BY 1")
    assert changes == [["delete", 1, None], ["insert", 1, 2]]


@pytest.mark.parametrize("mode", ["none", "name", "id"])
def test_spark_reads_what_maintenance_left_and_its_change_feed(keeper, spark, mode):
    spark(f"""
        CREATE TABLE $t (id BIGINT, p STRING, at TIMESTAMP, s ARRAY<STRUCT<t: TIMESTAMP>>)
        USING DELTA PARTITIONED BY (p)
        TBLPROPERTIES (
            'delta.columnMapping.mode' = '{mode}', 'delta.enableDeletionVectors' = 'true',
            'delta.enableChangeDataFeed' = 'true'
        )
    """)
    row = (
        "'a b/é:%', now() - make_dt_interval(id), array(named_struct('t', TIMESTAMP '9999-12-31'))"
    )
    for ages in "1, 2, 40, 41", "50, 51", "3":
        spark(
            f"INSERT INTO $t SELECT /*+ COALESCE(1) */ id, {row} FROM (SELECT explode(array({ages})) id)"
        )
    spark("DELETE FROM $t WHERE id IN (2, 41)")
    kept = spark("SELECT * FROM $t WHERE id < 30 ORDER BY id")

    keeper.outcomes(RETENTION, {**OPTIMIZE, "zorder_by": ["id"]}, name="dev/s/t")
    assert spark("SELECT * FROM $t WHERE id < 99 ORDER BY id") == kept
    changes = spark(
        "SELECT _commit_version, _change_type, id, p FROM table_changes('$t', 5) ORDER BY id"
    )
    assert changes == [[5, "delete", id, "a b/é:%"] for id in (40, 50, 51)]
    assert [commit[4] for commit in spark("DESCRIBE HISTORY $t")][:2] == ["OPTIMIZE", "DELETE"]

    spark(f"ALTER TABLE $t SET TBLPROPERTIES ('{FILE_RETENTION}' = '0 HOURS')")
    vacuum = keeper.run(VACUUM_NOW, name="dev/s/t")
    # Spark itself refuses to look further back than the property.
    spark(f"ALTER TABLE $t UNSET TBLPROPERTIES ('{FILE_RETENTION}')")
    assert (
        spark(f"SELECT * FROM $t VERSION AS OF {vacuum['time_travel_from']['version']} ORDER BY id")
        == kept
    )
    assert [evidence["is_final"] for evidence in keeper.evidence()] == [True]
    spark(f"INSERT INTO $t SELECT id, {row} FROM range(60, 61)")
    keeper.run(RETENTION, name="dev/s/t")
    feed = f"table_changes('$t', {vacuum['change_feed_from']['version']})"
    assert spark(f"SELECT _change_type, id FROM {feed} ORDER BY 1") == [
        ["delete", 60],
        ["insert", 60],
    ]
    spark("OPTIMIZE $t")
    assert spark("SELECT * FROM $t ORDER BY id") == kept

"""Changes that write rows, and going back from them."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

ID = "id: bigint"
NOON = datetime(2024, 2, 29, 12, 0, 0, 500000, UTC)


def retype(project, old, new, values):
    project.having([ID, f"v: {old}"], [{"id": n, "v": value} for n, value in enumerate(values)])
    project.spec([ID, f"v: {new}"])


def values(project):
    return [row["v"] for row in project.rows()]


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("int", "bigint", [1, None, -(2**31)], [1, None, -(2**31)]),
        ("bigint", "double", [2**60], [2.0**60]),
        ("float", "double", [0.5, float("inf")], [0.5, float("inf")]),
        ("double", "decimal(5,2)", [0.1, -3.0], [Decimal("0.10"), Decimal(-3)]),
        ("string", "decimal(5,2)", ["1.50", "007", "-0"], [Decimal("1.5"), 7, 0]),
        (
            "double",
            "string",
            [1e20, -1e-5, 0.25, float("inf")],
            ["1.0E20", "-1.0E-5", "0.25", "Infinity"],
        ),
        ("string", "date", ["2024-02-29"], [date(2024, 2, 29)]),
        ("string", "timestamp", ["2024-02-29 13:00:00.5+01:00"], [NOON]),
        ("timestamp", "string", [NOON], ["2024-02-29 12:00:00.500"]),
        ("date", "timestamp_ntz", [date(2024, 2, 29)], [datetime(2024, 2, 29)]),
        ("array<int>", "array<string>", [[1, None], [], None], [["1", None], [], None]),
        ("map<int,int>", "map<bigint,bigint>", [[(1, 2)], None], [[(1, 2)], None]),
        (
            "struct<a: string>",
            "struct<a: int, b: int>",
            [{"a": "1"}, None],
            [{"a": 1, "b": None}, None],
        ),
    ],
)
def test_a_type_change_keeps_every_value(project, old, new, before, after):
    retype(project, old, new, before)
    assert project.risks() == ["rewrite"]
    project.apply()
    assert values(project) == after
    assert project.table().version() == 2


@pytest.mark.parametrize(
    ("old", "new", "fits", "does_not"),
    [
        ("string", "int", "1", "one"),
        ("bigint", "int", 1, 2**31),
        ("bigint", "double", 1, 2**53 + 1),
        ("double", "int", 1.0, 1.5),
        ("double", "float", 0.1, 0.123456789012),
        ("double", "float", 1.0, 1e300),
        ("decimal(6,3)", "decimal(6,2)", Decimal("1.250"), Decimal("1.255")),
        ("string", "decimal(6,2)", "1.25", "1.255"),
        ("string", "double", "0.1", "0.12345678901234567890"),
        ("int", "boolean", 1, 2),
        ("timestamp", "date", datetime(2024, 1, 1, tzinfo=UTC), NOON),
        ("string", "date", "2024-01-01", "2024-01-01 10:00:00"),
        ("string", "timestamp", "2024-01-01", "2024-01-01 10:00:00.1234567"),
        ("string", "timestamp_ntz", "2024-01-01T10:00:00Z", "2024-01-01T10:00:00+02:00"),
        ("string", "varchar(3)", "één", "vier"),
        ("array<string>", "array<int>", ["1"], ["1", "x"]),
        ("struct<a: double>", "struct<a: int>", {"a": 1.0}, {"a": 1.5}),
    ],
)
def test_a_cast_that_would_damage_a_value_stops_the_rewrite(project, old, new, fits, does_not):
    retype(project, old, new, [fits, does_not, None])
    assert list(project.counts().values()) == [{"Ok": 1}]
    assert "left as it is" in project.apply_fails()


def test_a_cast_that_means_something_else_on_databricks_needs_using(project):
    retype(project, "bigint", "timestamp", [1709208000])
    assert "using" in project.blocked()
    project.spec([ID, "v: timestamp; using: timestamp_seconds(v)"])
    project.apply()
    assert values(project) == [NOON.replace(microsecond=0)]


@pytest.mark.parametrize(
    ("data_type", "using", "expected"),
    [
        ("double", "N / 2", [3.5, None]),
        ("decimal(9,8)", "cast(n / 3.0 AS decimal(9,8))", [Decimal("2.33333333"), None]),
        ("double", "ln(id - 1)", [None, 0.0]),
        ("int", "round(n * 1.5)", [11, None]),
        ("string", "concat(s, '-', \"x\")", ["it's-x", None]),
        ("string", r"if(s = 'it\'s', upper(`s`), 'other')", ["IT'S", "other"]),
        ("int", "coalesce(p.A, 0)", [3, 0]),
        ("boolean", "s RLIKE '^it' AND n BETWEEN 1 AND 9", [True, None]),
        ("date", "CASE WHEN n IN (7) THEN DATE '2024-02-29' END", [date(2024, 2, 29), None]),
        ("array<int>", "array(n, 1)", [[7, 1], [None, 1]]),
        (
            "struct<x: int, y: string>",
            "named_struct('y', s, 'x', id)",
            [{"x": 1, "y": "it's"}, {"x": 2, "y": None}],
        ),
        ("boolean", "current_timestamp() > TIMESTAMP '2020-01-01' + INTERVAL 1 DAY", [True, True]),
    ],
)
def test_using_fills_a_new_column_as_databricks_would(project, data_type, using, expected):
    columns = [ID, "n: int", "s: string", "p: struct<a: int>"]
    project.having(columns, [{"id": 1, "n": 7, "s": "it's", "p": {"a": 3}}, {"id": 2}])
    quoted = using.replace("'", "''")
    project.spec([*columns, f"v: {data_type}; using: '{quoted}'"])
    project.apply()
    assert values(project) == expected


@pytest.mark.parametrize("using", ["log(id)", "array(1)[0]", "cast(now() AS bigint)"])
def test_an_expression_that_might_mean_something_else_is_blocked(project, using):
    project.having([ID], [{"id": 1}])
    project.spec([ID, f"v: bigint; using: '{using}'"])
    assert "on Databricks" in project.blocked()


@pytest.mark.parametrize("using", ["id * id", "1 / (id - id)"])
def test_overflow_and_division_by_zero_fail(project, using):
    project.having([ID, "v: string"], [{"id": 2**40}])
    project.spec([ID, f"v: double; using: {using}"])
    assert using in project.apply_fails()


def test_counts_see_what_earlier_steps_will_have_done(project):
    project.having([ID, "n: int"], [{"id": 1, "n": 1}, {"id": 2}])
    project.spec([ID, "n: int", "v: int; nullable: false, using: n + 1"])
    assert project.counts()["rows where v is NULL"] == {"Ok": 1}


@pytest.mark.parametrize("properties", ["{team: north}", "{delta.columnMapping.mode: name}"])
def test_one_rewrite_makes_every_column_change_and_keeps_the_rest(project, properties):
    rest = f"""
        comment: Pumps
        properties: {properties}
        constraints: [{{primary_key: [id]}}, {{check: {{name: known, expression: id > 0}}}}]
    """
    columns = [
        f"{ID}; nullable: false",
        "a: string; tags: {unit: cm}",
        "b: int",
        "s: struct<x: int, y: int>",
    ]
    project.having(columns, [{"id": 1, "a": "5", "b": 6, "s": {"x": 7, "y": 8}}], rest)
    identity = project.table().metadata().id
    project.spec(
        [
            columns[0],
            "depth: int; renamed_from: a, tags: {unit: cm}, comment: Deep",
            "s: struct<y: bigint>",
        ],
        rest,
    )
    assert project.risks() == ["destructive"]
    counts = project.counts()
    assert (counts["values in b"], counts["values in s.x"]) == ({"Ok": 1}, {"Ok": 1})
    project.apply()
    assert project.rows() == [{"id": 1, "depth": 5, "s": {"y": 8}}]
    assert project.table().metadata().id == identity


def test_a_rewrite_that_stops_leaves_a_check_in_force(project):
    check = "constraints: [{check: {name: known, expression: v IS NOT NULL}}]"
    project.having([ID, "v: string"], [{"id": 1, "v": "one"}], check)
    project.spec([ID, "w: int; renamed_from: v"])
    project.apply_fails()
    project.table().update({"v": "'1'"})
    project.apply()
    assert "w" in project.table().metadata().configuration["delta.constraints.known"]


def test_a_dropped_column_does_not_come_back_with_its_name(project):
    project.having([ID, "v: int"], [{"id": 1, "v": 2}])
    for columns in [[ID], [ID, "v: int"]]:
        project.spec(columns)
        project.apply()
    assert values(project) == [None]


@pytest.mark.parametrize(
    ("data_type", "partitions"),
    [
        ("string", ["a b/c%20=é:", "x", None]),
        ("decimal(5,2)", [Decimal("-1.50"), Decimal("-0.05"), Decimal(12)]),
        ("date", [date(2024, 2, 29), date(1, 1, 1)]),
        ("double", [0.1, -1e20]),
        ("boolean", [True, False]),
        ("timestamp_ntz", [NOON.replace(tzinfo=None)]),
    ],
)
def test_partitioning_comes_and_goes(project, data_type, partitions):
    retype(project, data_type, data_type, partitions)
    for keys in [["v"], []]:
        project.spec([ID, f"v: {data_type}"], f"partitioned_by: {keys}")
        project.apply()
        assert project.table().metadata().partition_columns == keys
        assert values(project) == partitions


@pytest.mark.parametrize("text", ["", "__HIVE_DEFAULT_PARTITION__"])
def test_a_string_that_reads_as_null_cannot_become_a_partition(project, text):
    project.having([ID, "v: string"], [{"id": 1, "v": text}])
    project.spec([ID, "v: string"], "partitioned_by: [v]")
    assert "turn into NULL" in project.apply_fails()


def test_an_append_only_table_is_not_rewritten(project):
    project.having([ID, "v: int"], [{"id": 1}], "properties: {delta.appendOnly: 'true'}")
    project.spec([ID])
    assert "append-only" in project.blocked()


def test_a_seed_is_the_tables_whole_content(project):
    columns = ["code: string", "n: decimal(4,2)", "wet: boolean", "on: date", "left_out: int"]
    project.having(columns, [{"code": "old"}])
    project.write("tables/t.csv", "\ufeffcode,n,wet,on\r\nNO,1.10,Yes,2024-02-29\r\n\r\né,,0,\r\n")
    project.spec(columns, "seed: t.csv")
    assert project.counts()["rows in the table"] == {"Ok": 1}
    project.apply()
    assert [list(row.values()) for row in project.rows()] == [
        ["NO", Decimal("1.10"), True, date(2024, 2, 29), None],
        ["é", None, False, None, None],
    ]


def test_a_seed_takes_literals_as_people_write_them(project):
    project.spec(
        ["f: float", "n: int", "at: timestamp"],
        "seed: [{f: 3.14159265, n: 1.0, at: 2024-02-29 12:00}]",
    )
    project.apply()
    assert project.rows() == [
        {"f": pytest.approx(3.14159265), "n": 1, "at": NOON.replace(microsecond=0)}
    ]


def restore(project, to):
    project.run("restore", "dev.s.t", "--to", to, "-o", "restore.json")
    return project.run("show", "restore.json").stdout


def test_a_restore_undoes_a_drop_and_names_the_writes_that_it_loses(project):
    project.having([ID, "v: int"], [{"id": 1, "v": 2}])
    project.spec([ID])
    project.apply()
    project.append([{"id": 3}])
    assert "version 3: WRITE" in restore(project, 1)
    project.run("apply", "restore.json", exits=4)
    project.run("apply", "restore.json", "--allow-destructive")
    assert project.rows() == [{"id": 1, "v": 2}]


def test_a_restore_goes_by_time_too(project):
    project.having([ID], [{"id": 1}])
    then = datetime.now(UTC).isoformat()
    project.spec([ID], "comment: Later")
    project.apply()
    assert "VERSION AS OF 1" in restore(project, then)
    error = project.run("restore", "dev.s.t", "--to", "2001-01-01T00:00:00Z", exits=1).stderr
    assert "does not go back" in error


def test_a_restore_loses_no_write_that_came_after_its_review(project):
    project.having([ID], [{"id": 1}])
    restore(project, 0)
    project.append([{"id": 2}])
    project.run("apply", "restore.json", "--allow-destructive", exits=3)
    assert len(project.rows()) == 2


def test_a_restore_is_blocked_once_the_old_files_are_gone(project):
    project.having([ID], [{"id": 1}])
    project.table().delete()
    project.table().vacuum(0, dry_run=False, enforce_retention_duration=False)
    assert "are gone" in restore(project, 1)
    project.run("apply", "restore.json", "--allow-destructive", exits=3)

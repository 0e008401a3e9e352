"""Changes that touch no data file."""

import pytest
from deltalake.exceptions import DeltaError

ID = "id: bigint"
MAPPED = "properties: {delta.columnMapping.mode: name}"
TYPES = [
    *["boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal(9,3)"],
    *["string", "char(2)", "varchar(9)", "binary", "date", "timestamp", "timestamp_ntz"],
    *[
        "array<varchar(3)>",
        "map<string,array<int>>",
        "struct<a: int not null comment 'A', b: char(1)>",
    ],
]


def test_a_table_of_every_type_takes_rows(project):
    project.having([f"c{n}: {data_type}" for n, data_type in enumerate(TYPES)], [{"c3": 1}])
    project.run("drift")
    assert project.query("select c3 from t") == [{"c3": 1}]


def test_comments_and_properties_come_and_go(project):
    text = r"It's a \"test\" \\ of é\nline"
    project.having([ID, "s: struct<a: int>"], [{"id": 1, "s": {"a": 2}}])
    columns = [f'{ID}; comment: "{text}"', "s: struct<a: int comment 'Inner'>"]
    project.spec(columns, f'comment: "{text}"\nproperties: {{team: north}}')
    project.apply()
    table = project.table()
    assert table.metadata().description == 'It\'s a "test" \\ of é\nline'
    assert table.schema().fields[0].metadata == {"comment": table.metadata().description}
    assert table.metadata().configuration["team"] == "north"

    project.spec([ID, "s: struct<a: int>"], "properties: {team: null}")
    project.apply()
    table = project.table()
    assert table.metadata().description is None
    assert table.metadata().configuration == {"deltaplan.managed": "true"}
    assert project.rows() == [{"id": 1, "s": {"a": 2}}]


def test_added_columns_and_fields_read_as_null(project):
    project.having([ID, "s: array<struct<a: int>>"], [{"id": 1, "s": [{"a": 2}]}])
    project.spec([ID, "s: array<struct<a: int, b: string>>", "at: timestamp_ntz"])
    assert "rewrite" not in project.risks()
    project.apply()
    assert project.rows() == [{"id": 1, "s": [{"a": 2, "b": None}], "at": None}]
    assert project.table().protocol().reader_features == ["timestampNtz"]
    assert "invariants" in project.table().protocol().writer_features


def test_what_is_only_recorded_makes_no_commit_and_says_so(project):
    project.having([f"{ID}; nullable: false"], [{"id": 1}])
    rest = """
        owner: wardens
        tags: {tier: gold}
        cluster_by: [id]
        constraints: [{primary_key: [id]}]
        grants: [{principal: analysts, privileges: [SELECT]}]
    """
    project.spec([f"{ID}; nullable: false, tags: {{unit: none}}"], rest)
    steps = project.plan()["steps"]
    assert [step["recorded_only"] for step in steps] == [True] * 6
    assert all("Recorded, not enforced" in step["cost"] for step in steps)
    project.apply()
    assert project.table().version() == 1


def test_views_schemas_and_volumes_are_recorded(project):
    project.write("tables/s.yml", "schema: dev.s\ncomment: Water\n")
    project.write("tables/files.yml", "volume: dev.s.files\ntags: {tier: raw}\n")
    for query in ["SELECT 1", "SELECT 2"]:
        project.write("tables/v.yml", f"view: dev.s.v\nquery: {query}\nowner: wardens\n")
        project.run("drift", exits=2)
        project.apply()


def test_a_check_is_verified_stored_as_written_and_binds_other_writers(project):
    project.having(["Amt: int", "s: string"], [{"Amt": 1, "s": "a"}, {"Amt": 0}, {"Amt": None}])
    project.spec(
        ["Amt: int", "s: string"], "constraints: [{check: {name: Pos, expression: Amt > 0}}]"
    )
    assert project.counts() == {"rows that break the check Pos": {"Ok": 2}}
    assert "break the check Pos" in project.apply_fails()

    project.table().delete("s is null")
    project.apply()
    assert project.table().metadata().configuration["delta.constraints.pos"] == "Amt > 0"
    with pytest.raises(DeltaError):
        project.append([{"Amt": -1}])


@pytest.mark.parametrize("check", ['STATUS in ("a", "b")', "`status` <> ''"])
def test_a_check_is_stored_so_that_delta_rs_can_still_write(project, check):
    project.having(["Status: string"], [{"Status": "a"}])
    project.spec(
        ["Status: string"],
        f"constraints:\n- check:\n    name: c\n    expression: >-\n      {check}",
    )
    assert "deltalake" not in project.plan()["steps"][0]["cost"]
    project.apply()
    project.append([{"Status": "b"}])
    with pytest.raises(DeltaError):
        project.append([{"Status": ""}])


def test_a_check_that_shuts_out_delta_rs_says_so(project):
    project.spec(["s: string"], "constraints: [{check: {name: c, expression: s RLIKE 'a'}}]")
    assert "deltalake will refuse" in project.plan()["steps"][-1]["cost"]


def test_a_check_that_delta_rs_wrote_is_understood_and_kept(project):
    project.having([ID, "Status: string"], [{"id": 1, "Status": "a"}])
    project.table().alter.add_constraint({"c": "Status <> ''"})
    stored = project.table().metadata().configuration["delta.constraints.c"]
    project.spec([ID, "Status: string"], "seed: [{id: 1, Status: ''}]")
    assert "break the check c" in project.blocked()

    project.spec(["id: double", "Status: string"])
    project.apply()
    assert project.table().metadata().configuration["delta.constraints.c"] == stored
    project.spec(["id: double"])
    project.apply()
    project.append([{"id": 2}])


def test_not_null_on_a_field_ignores_rows_without_the_struct(project):
    project.having([ID, "s: struct<a: int>"], [{"id": 1, "s": None}, {"id": 2, "s": {"a": None}}])
    project.spec([ID, "s: struct<a: int not null>"])
    assert project.counts() == {"rows where s.a is NULL": {"Ok": 1}}
    project.apply_fails()
    project.table().delete("id = 2")
    project.apply()


def test_with_column_mapping_a_rename_and_a_drop_touch_no_file(project):
    project.having([ID, "a: string", "b: int"], [{"id": 1, "a": "x", "b": 2}])
    data = list(project.path().glob("*.parquet"))
    project.spec([ID, "water level: string; renamed_from: a"], MAPPED)
    assert project.risks() == ["feature", "meta", "destructive"]
    assert project.counts() == {"values in b": {"Ok": 1}}
    project.apply()
    project.spec([ID, "water level: string", "b: int"], MAPPED)
    project.apply()
    assert project.rows() == [{"id": 1, "water level": "x", "b": None}]
    assert list(project.path().glob("*.parquet")) == data


def test_a_name_with_a_space_brings_column_mapping(project):
    project.having([ID], [{"id": 1}])
    project.spec([ID, "water level: int"])
    project.spec(["water level: int"], name="new")
    assert "feature" in project.risks()
    project.apply()
    assert project.rows() == [{"id": 1, "water level": None}]
    assert project.table("new").metadata().configuration["delta.columnMapping.mode"] == "name"


def test_columns_are_reordered_on_request(project):
    project.having([ID, "a: string"], [{"id": 1, "a": "x"}])
    project.spec(["a: string", ID])
    project.run("plan", "--check-order", "-o", "plan.json")
    project.run("apply", "plan.json")
    assert [list(row.items()) for row in project.rows()] == [[("a", "x"), ("id", 1)]]


def test_a_renamed_table_keeps_its_rows_and_grants(project):
    grants = "grants: [{principal: analysts, privileges: [SELECT]}]"
    project.having([ID], [{"id": 1}], grants).spec([ID]).unlink()
    project.spec([ID], f"renamed_from: t\n{grants}", name="u")
    assert project.risks() == ["meta"]
    project.apply()
    assert project.rows("u") == [{"id": 1}]
    assert not project.path().exists()


def test_a_strict_schema_sets_a_table_aside_and_deletes_nothing(project):
    project.spec([ID], name="stays")
    project.having([ID], [{"id": 1}]).spec([ID]).unlink()
    assert project.risks() == []
    project.write("polder.yml", "targets: {dev: {vars: {catalog: dev}, lake: lake, mode: strict}}")
    assert project.counts() == {"rows in the table": {"Ok": 1}}
    project.apply()
    assert not project.path().exists()
    assert len(list(project.lake.glob("_polder.state/dropped/*/dev.s.t/*.parquet"))) == 1


@pytest.mark.parametrize("name", ["50%", "a b", "a#b?c", "zoë"])
def test_an_odd_table_name_is_its_folder(project, name):
    project.write(
        "tables/t.yml",
        f"table: 'dev.s.{name}'\ncolumns: [{{name: id, type: int}}]\nseed: [{{id: 1}}]",
    )
    project.apply()
    project.write("tables/t.yml", f"table: 'dev.s.{name}'\ncolumns: [{{name: id, type: bigint}}]")
    project.apply()
    project.path(name).rename(project.path())
    assert project.rows() == [{"id": 1}]


@pytest.mark.parametrize(
    ("columns", "rest", "cause"),
    [
        ([f"{ID}; mask: dev.s.hide"], "", "look like protection"),
        ([f"{ID}; default: '1'"], "", "column default"),
        ([ID], "properties: {delta.enableRowTracking: 'true'}", "delta.enableRowTracking"),
        ([ID], "properties: {delta.enableTypeWidening: 'true'}", "typeWidening"),
        ([ID], "properties: {delta.logRetentionDuration: 365 days}", "interval 30 days"),
        ([ID], "properties: {delta.appendOnly: maybe}", "true or false"),
        ([ID], "partitioned_by: [id]", "at least one column"),
        ([ID, "b: binary"], "partitioned_by: [b]", "cannot partition"),
        ([ID, "g: geometry"], "", "cannot store"),
    ],
)
@pytest.mark.parametrize("exists", [False, True])
def test_what_is_unsound_is_blocked_with_its_cause(project, exists, columns, rest, cause):
    if exists:
        project.having([ID], [{"id": 1}])
    project.spec(columns, rest)
    assert cause in project.blocked()


@pytest.mark.parametrize(("name", "cause"), [("a/b", "slash"), ("%2e%2e", "two hex digits")])
def test_a_name_cannot_leave_its_folder(project, name, cause):
    project.write("tables/t.yml", f"table: dev.s.{name}\ncolumns: [{{name: id, type: int}}]\n")
    assert cause in project.blocked()
    assert list(project.lake.iterdir()) == []

//! Specs written as SQL.

use polder_spec::SpecFormat;

use crate::support::*;

/// Asserts that an SQL spec says what a YAML one does. A table beside them uses `c.s.f`.
#[track_caller]
fn assert_says(sql: &str, yaml: &str) {
    let user = format!("{PUMPS}row_filter: {{function: c.s.f, columns: []}}");
    let read = |path, text| specs(&[(path, text), ("tables/z.yml", &user)]).specs.remove(0);
    let sql = read("tables/t.sql", sql);
    assert_eq!(sql.format, SpecFormat::Sql);
    assert_same(&sql, &read("tables/t.yml", yaml));
}

#[test]
fn a_table() {
    let yaml = r#"
table: lowland.water.sluices
comment: Gates
partitioned_by: [opened]
properties: {a.b: c, delta.appendOnly: true, ratio: 1.10}
tags: {tier: gold}
columns:
- {name: id, type: bigint, nullable: no, identity: {generated: by_default, start: -1, increment: 2}}
- {name: gate width, type: "decimal(5,2)", default: "round(1.25, 1)", comment: In métres; it's rounded}
- {name: state, type: string, default: "NULL"}
- {name: opened, type: date, generated: CAST(stamp AS DATE)}
- {name: stamp, type: timestamp}
- {name: frame, type: "struct<height:int not null,parts:map<string,array<bigint>>>"}
- {name: dike_id, type: bigint}
constraints:
- primary_key: [id]
- foreign_key: {columns: [dike_id], references: lowland.water.dikes, referenced_columns: [id]}
- check: {name: wide, expression: "`gate width` > (0)"}
- foreign_key: {name: twin, columns: [id, state], references: c.s.t, referenced_columns: [a, b]}
grants: [{principal: surveyors, privileges: [SELECT, MODIFY, APPLY TAG]}]
"#;
    assert_says(include_str!("fixtures/table.sql"), yaml);
    let clustered = "table: c.s.t\ncolumns: [{name: a, type: int}]\ncluster_by:";
    assert_says("CREATE TABLE c.s.t (a INT) CLUSTER BY AUTO", &format!("{clustered} auto"));
    assert_says("CREATE TABLE c.s.t (a INT) CLUSTER BY (a);;", &format!("{clustered} [a]"));
}

#[test]
fn queries_and_bodies_are_kept_as_written() {
    assert_says(
        "CREATE VIEW c.s.v COMMENT 'V' TBLPROPERTIES (a = 'b') AS\n-- first\nselect  ';'  x\n;\n\
         ALTER VIEW c.s.v SET TAGS ('t' = ''); GRANT SELECT ON TABLE c.s.v TO `a@example.com`",
        "view: c.s.v\ncomment: V\nproperties: {a: b}\ntags: {t: ''}\nquery: \"-- first\\nselect  ';'  x\"\n\
         grants: [{principal: a@example.com, privileges: [SELECT]}]",
    );
    assert_says(
        "CREATE FUNCTION c.s.f(raw STRING) RETURNS BOOLEAN LANGUAGE SQL COMMENT 'F' RETURN raw  <> '';\n\
         GRANT EXECUTE ON FUNCTION c.s.f TO p",
        "function: c.s.f\nparameters: [{name: raw, type: string}]\nreturns: boolean\ncomment: F\n\
         body: raw  <> ''\ngrants: [{principal: p, privileges: [EXECUTE]}]",
    );
}

#[test]
fn a_schema() {
    assert_says(
        "CREATE SCHEMA IF NOT EXISTS c.s COMMENT 'S'; GRANT USE SCHEMA, CREATE TABLE ON SCHEMA c.s TO p",
        "schema: c.s\ncomment: S\ngrants: [{principal: p, privileges: [USE SCHEMA, CREATE TABLE]}]",
    );
}

#[test]
fn what_sql_cannot_state_is_refused_in_its_place() {
    check_each(
        "tables/t.sql",
        "",
        &[
            ("▸-- soon", "nothing in this file"),
            ("▸DROP TABLE c.s.t", "expected `CREATE`"),
            ("CREATE ▸TEMPORARY VIEW v AS SELECT 1", "`TABLE`, `VIEW`"),
            ("▸CREATE VOLUME c.s.v", "only a YAML spec"),
            ("CREATE SCHEMA my▸-catalog.s", "needs backticks"),
            ("CREATE TABLE c.s.t ▸AS SELECT 1", "from a query"),
            ("CREATE VIEW c.s.v ▸(a) AS SELECT 1", "column list"),
            (
                "CREATE FUNCTION c.s.f() RETURNS INT ▸LANGUAGE PYTHON AS $$ 1 $$",
                "only SQL functions",
            ),
            ("CREATE FUNCTION c.s.f() RETURNS ▸TABLE (a INT) RETURN SELECT 1", "returns a table"),
            ("CREATE SCHEMA c.s; ALTER SCHEMA c.s ▸SET TAGS ('a' = 'b')", "only a YAML spec"),
        ],
    );
    check_each(
        "tables/t.sql",
        "CREATE TABLE c.s.t (a INT",
        &[
            (") ▸USING PARQUET", "only Delta"),
            (") ▸LOCATION '/x'", "found `LOCATION`"),
            (") ▸WITH ROW FILTER c.s.f ON (a)", "only a YAML spec"),
            (") COMMENT 'a' COMMENT ▸'b'", "appears twice"),
            (") COMMENT ▸'open", "never closed"),
            (" ▸MASK c.s.f)", "only a YAML spec"),
            (", ▸CHECK (a > 0))", "needs a name"),
            (", FOREIGN KEY (a) REFERENCES ▸c.s.u)", "the columns that it refers to"),
            ("); ▸CREATE TABLE c.s.u (a INT)", "one CREATE"),
            ("); GRANT SELECT ON ▸TABLE c.s.u TO p", "and nothing else"),
            ("); GRANT ▸EXECUTE ON TABLE c.s.t TO p", "no privilege on a table"),
            ("); ALTER TABLE c.s.t ▸OWNER TO p", "use YAML"),
            ("); ALTER TABLE c.s.t ▸ALTER COLUMN a SET TAGS ('a' = 'b')", "only a YAML spec"),
        ],
    );
}

#[test]
fn problems_point_into_the_text_as_written_and_come_in_one_pass() {
    let sql =
        "CREATE TABLE ${catalog}.s.t (a INT COMMENT '${catalog}', ▸A ▹innt, PRIMARY KEY (▸b))";
    check(&[("tables/t.sql", sql)], &["already a column", "did you mean `int`?", "no column `b`"]);
    check(&[("tables/t.sql", "CREATE SCHEMA ▸${a}.▸${b}")], &["variable `a`", "variable `b`"]);
    let project = ("stevin.yml", "manage: {grants: false}");
    check(
        &[project, ("tables/t.sql", "CREATE SCHEMA c.s; GRANT MANAGE ON SCHEMA c.s TO ▸p")],
        &["manage.grants"],
    );
}

//! Rebuilding a table on Databricks.

use polder_planner::{Action, Databricks, plan};

use crate::support::{
    self,
    check::{Scene, check, table},
};

const STAGE: &str = "rewrite CREATE OR REPLACE TABLE t__deltaplan_rewrite AS SELECT";
const REPLACE: &str = "CREATE OR REPLACE TABLE t TBLPROPERTIES ('deltaplan.managed' = 'true')";
const FROM_COPY: &str = "AS SELECT * FROM t__deltaplan_rewrite";
const DROP_COPY: &str = "meta DROP TABLE IF EXISTS t__deltaplan_rewrite";

#[test]
fn using_counts_only_for_a_column_that_is_new_or_changes_type() {
    check(
        &table(&["a int", "b string"], ""),
        &table(&["a int | using: '0'", "b int | using: length(b)", "n int | using: a"], ""),
        &format!(
            "{STAGE} a AS a, length(b) AS b, a AS n FROM t
             rewrite {REPLACE} {FROM_COPY}
             {DROP_COPY}"
        ),
    );
}

#[test]
fn what_a_replace_loses_is_put_back() {
    let nested = "s struct<x:int not null comment 'X'>";
    let constraints = "constraints:
  - primary_key: {name: given, columns: [id]}
  - check: {name: on_gone, expression: gone > 0}
  - check: {name: on_id, expression: id > 0}
  - foreign_key: {columns: [id], references: c.s.p, referenced_columns: [id]}";
    let id = "id int | nullable: false, comment: Kept, default: '1'";
    check(
        &table(&[id, nested, "gone int", "a string"], constraints),
        &table(&[id, nested, "a int"], "constraints: [primary_key: [id]]"),
        &format!(
            "{STAGE} id AS id, s AS s, CAST(a AS INT) AS a FROM t
             destructive {REPLACE} {FROM_COPY}
             meta … ALTER COLUMN id SET NOT NULL
             meta … ALTER COLUMN id SET DEFAULT 1
             meta … ALTER COLUMN s.x SET NOT NULL
             meta … ALTER COLUMN s.x COMMENT 'X'
             meta … ADD CONSTRAINT given PRIMARY KEY (id)
             meta … ADD CONSTRAINT on_id CHECK (id > 0)
             {DROP_COPY}
             meta … ADD CONSTRAINT t_id_fk FOREIGN KEY (id) REFERENCES p (id)"
        ),
    );
}

#[test]
fn comments_that_are_handed_over_survive() {
    check(
        &table(&["a string | comment: Theirs"], "comment: Theirs too"),
        &(table(&["a int"], "") + "project: {manage: {comments: false}}"),
        &format!(
            "{STAGE} CAST(a AS INT) AS a FROM t
             rewrite CREATE OR REPLACE TABLE t COMMENT 'Theirs too' TBLPROPERTIES ('deltaplan.managed' = 'true') {FROM_COPY}
             meta … ALTER COLUMN a COMMENT 'Theirs'
             {DROP_COPY}"
        ),
    );
}

#[test]
fn a_seed_is_loaded_again() {
    let [before, after] = ["a string", "a int"].map(|column| table(&[column], "seed: [{a: 1}]"));
    let plan = support::plan(&support::specs(&after), &support::live(&before), &Databricks);
    assert!(matches!(plan.steps[2].action, Action::LoadSeed { .. }), "{:#?}", plan.steps);
}

#[test]
fn clustering_ends_before_partitioning_begins() {
    check(
        &table(&["a int", "b int"], "cluster_by: [a]"),
        &table(&["a int", "b int"], "partitioned_by: [B]"),
        "meta … CLUSTER BY NONE
         rewrite CREATE OR REPLACE TABLE t PARTITIONED BY (b) TBLPROPERTIES ('deltaplan.managed' = 'true') AS SELECT a AS a, b AS b FROM t",
    );
}

#[test]
fn dropping_a_partition_column_takes_a_rewrite() {
    check(
        &table(&["a int", "b int"], "partitioned_by: [b]"),
        &table(&["a int"], ""),
        &format!("destructive {REPLACE} AS SELECT a AS a FROM t"),
    );
}

#[test]
fn a_query_cannot_rebuild_every_table() {
    let filter = "row_filter: {function: c.s.f, columns: [a]}";
    check(
        &table(&["a string"], filter),
        &table(&["a int"], ""),
        "rewrite ! the table has a row filter, so the statement would see only what the applying principal sees",
    );
    check(
        &table(&["m map<string,string>"], ""),
        &table(&["m map<string,int>"], ""),
        "rewrite ! nothing says how to turn m from map<string,string> into map<string,int>; give it a `using`",
    );
    let mut scene = Scene::new(&table(&["a string"], ""));
    let limits = &mut support::object_mut(&mut scene.live, "c.s.t").limits;
    limits.no_rewrites = Some("a has a collation".to_owned());
    scene.check(&table(&["a int"], ""), "rewrite ! a has a collation");
}

#[test]
fn only_an_existing_table_is_backed_up_and_only_once() {
    let mut scene = Scene::new(&table(&["a string", "b int"], ""));
    scene.options.clone = true;
    let new = "table: c.s.new\ncolumns: [{name: a, type: int}]\nseed: [{a: 1}]";
    let specs = support::specs(&(table(&["a int"], "") + new));
    let steps = plan(&specs, &scene.live, &Databricks, &scene.options).unwrap().steps;
    let is_backup = steps.iter().map(|step| matches!(step.action, Action::Clone { .. }));
    assert_eq!(is_backup.collect::<Vec<_>>(), [true, false, false, false, false, false, false]);

    support::object_mut(&mut scene.live, "c.s.t").policies.push("regions".to_owned());
    let steps = plan(&specs, &scene.live, &Databricks, &scene.options).unwrap().steps;
    assert!(matches!(steps[0].action, Action::Clone { .. }) && steps[0].sql.is_none());
}

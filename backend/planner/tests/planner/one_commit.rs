//! Plans for an engine that reshapes a table by rewriting it in one commit.

use polder_planner::{Action, Plan};
use polder_spec::Table;

use crate::support::{
    self, Embedded,
    check::{Scene, table},
};

const MAPPED: &str = "properties: {delta.columnMapping.mode: name}";
const SET_MAPPED: &str = "feature … SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";

fn scene(before: &str) -> Scene {
    Scene { platform: &Embedded, ..Scene::new(before) }
}

fn outcome(mut scene: Scene, plan: &Plan) -> Table {
    support::apply(&plan.steps, &mut scene.live);
    support::table_mut(&mut scene.live, "c.s.t").clone()
}

#[test]
fn a_lone_drop_rename_or_widening_is_a_rewrite_that_reads_as_itself() {
    let scene = scene(&table(&["a int", "b int"], ""));
    for (columns, expected, summary) in [
        (&["a int"][..], "destructive … DROP COLUMN b", "Drop column b"),
        (
            &["a int", "n int | renamed_from: b"],
            "rewrite … RENAME COLUMN b TO n",
            "Rename column b to n",
        ),
        (
            &["a int", "b bigint"],
            "rewrite … ALTER COLUMN b TYPE BIGINT",
            "Widen column b to bigint",
        ),
    ] {
        let step = scene.check(&table(columns, ""), expected).steps.remove(0);
        assert!(matches!(step.action, Action::Rewrite { .. }));
        assert_eq!(step.summary, summary);
        assert!(step.cost.contains("rewritten in one commit"), "{}", step.cost);
    }
}

#[test]
fn all_column_changes_fold_into_one_rewrite_that_keeps_the_rest() {
    let before = table(
        &["id int | nullable: false, tags: {k: v}", "gone int", "a string"],
        "cluster_by: [id]\nconstraints: [primary_key: [id], check: {name: ok, expression: id > 0}]",
    );
    let columns = [
        "n timestamp_ntz | using: 'NULL'",
        "a int | comment: A",
        "key int | nullable: false, renamed_from: id",
    ];
    let scene = scene(&before);
    let plan = scene.check(
        &table(&columns, "comment: New\ncluster_by: [key]"),
        "meta COMMENT ON TABLE t IS 'New'
         destructive CREATE OR REPLACE TABLE t AS SELECT id AS key, CAST(a AS INT) AS a, NULL AS n FROM t",
    );
    let rewrite = &plan.steps[1];
    assert_eq!(
        rewrite.summary,
        "Rewrite table to add n, convert a, rename id to key and drop gone"
    );
    assert!(rewrite.cost.starts_with("Loses every value in gone."));
    assert!(rewrite.cost.contains("must meet the check ok: "), "{}", rewrite.cost);
    let table = outcome(scene, &plan);
    assert_eq!(table.columns[0].tags["k"], "v");
    assert_eq!(table.constraints.len(), 2);
    assert!(table.properties.contains_key("delta.feature.timestampNtz"));
}

#[test]
fn a_rewrite_keeps_comments_that_are_handed_over_and_can_order_columns() {
    let mut scene = scene(&table(&["a int | comment: A", "s struct<x:int comment 'X',y:int>"], ""));
    scene.options.check_order = true;
    let plan = scene.check(
        &(table(&["s struct<y:int,x:int>", "a bigint"], "")
            + "project: {manage: {comments: false}}"),
        "rewrite CREATE OR REPLACE TABLE t AS SELECT s AS s, CAST(a AS BIGINT) AS a FROM t",
    );
    let columns = outcome(scene, &plan).columns;
    assert_eq!(columns[0].field.data_type, "struct<x:int comment 'X',y:int>".parse().unwrap());
    assert_eq!(columns[1].field.comment.as_deref(), Some("A"));
}

#[test]
fn a_map_takes_without_using_what_databricks_would_change_in_place() {
    let scene = scene(&table(&["m map<int,struct<x:int>>"], ""));
    scene.check(
        &table(&["m map<bigint,struct<x:int,y:int>>"], ""),
        "rewrite CREATE OR REPLACE TABLE t AS SELECT transform_values(transform_keys(m, (dp_key, dp_value) -> CAST(dp_key AS BIGINT)), (dp_key, dp_value) -> CASE WHEN dp_value IS NULL THEN NULL ELSE named_struct('x', dp_value.x, 'y', CAST(NULL AS INT)) END) AS m FROM t",
    );
    scene.check(
        &table(&["m map<smallint,struct<x:int>>"], ""),
        "rewrite ! nothing says how to turn m from map<int,struct<x:int>> into map<smallint,struct<x:int>>; give it a `using`",
    );
}

#[test]
fn with_column_mapping_renames_and_drops_stay_in_place() {
    let in_place = "meta … RENAME COLUMN a TO n\ndestructive … DROP COLUMN b";
    let after = table(&["n int | renamed_from: a"], MAPPED);
    let plan = scene(&table(&["a int", "b int"], MAPPED)).check(&after, in_place);
    assert!(matches!(plan.steps[1].action, Action::DropField { .. }));
    scene(&table(&["a int", "b int"], "")).check(&after, &format!("{SET_MAPPED}\n{in_place}"));
}

#[test]
fn column_mapping_waits_for_a_rewrite() {
    scene(&table(&["a int"], "")).check(
        &table(&["a bigint"], MAPPED),
        &format!("rewrite … ALTER COLUMN a TYPE BIGINT\n{SET_MAPPED}"),
    );
}

#[test]
fn no_feature_is_turned_on_unasked_but_for_what_a_new_column_needs() {
    scene(&table(&["a int"], "")).check(
        &table(&["a int | default: '1'", "b=c timestamp_ntz"], ""),
        "meta … ALTER COLUMN a SET DEFAULT 1
         feature … SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported')
         feature … SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.minReaderVersion' = '2', 'delta.minWriterVersion' = '5')
         meta … ADD COLUMNS (b=c TIMESTAMP_NTZ)",
    );
}

#[test]
fn partitions_go_before_clustering_comes_and_the_reverse() {
    let [clustered, partitioned] =
        ["cluster_by: [a]", "partitioned_by: [a]"].map(|layout| table(&["a int", "b int"], layout));
    scene(&partitioned).check(
        &clustered,
        "rewrite CREATE OR REPLACE TABLE t AS SELECT a AS a, b AS b FROM t\nmeta … CLUSTER BY (a)",
    );
    scene(&clustered).check(
        &partitioned,
        "meta … CLUSTER BY NONE
         rewrite CREATE OR REPLACE TABLE t PARTITIONED BY (a) AS SELECT a AS a, b AS b FROM t",
    );
}

#[test]
fn a_step_that_the_engine_blocks_keeps_its_sql() {
    let mut scene = scene(&table(&["a int", "b int"], ""));
    let limits = &mut support::object_mut(&mut scene.live, "c.s.t").limits;
    limits.no_rewrites = Some("it has row tracking".to_owned());
    scene.check(
        &table(&["a int | mask: c.s.f"], "comment: New"),
        "meta COMMENT ON TABLE t IS 'New'
         destructive … DROP COLUMN b ! it has row tracking
         meta … ALTER COLUMN a SET MASK f ! nothing would enforce it",
    );
}

#[test]
fn what_is_only_recorded_says_so() {
    let keys = "cluster_by: [a]\nconstraints: [primary_key: [a]]\ngrants: [{principal: p, privileges: [SELECT]}]";
    let plan = scene("schema: c.s").check(
        &table(&["a int | nullable: false", "b=c int"], keys),
        "meta CREATE TABLE IF NOT EXISTS t (a INT NOT NULL, b=c INT, CONSTRAINT t_pk PRIMARY KEY (a)) USING DELTA CLUSTER BY (a) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'deltaplan.managed' = 'true')
         meta GRANT SELECT ON TABLE t TO p",
    );
    let [create, grant] = plan.steps.as_slice() else { unreachable!() };
    assert!(create.cost.ends_with("Recorded, not enforced: the primary key and the clustering."));
    assert!(grant.cost.starts_with("Recorded, not enforced"));
    assert_eq!((create.recorded_only, grant.recorded_only), (false, true));
}

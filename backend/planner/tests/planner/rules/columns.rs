//! Changes that are made in place, and their order.

use polder_planner::{Action, Databricks, Risk};

use super::MAPPING;
use crate::support::{
    self,
    check::{Scene, check, table},
};

const MAPPED: &str = "properties: {delta.columnMapping.mode: name}\n";

#[test]
fn a_new_column_is_filled_before_it_is_constrained_and_masked() {
    let new = "b int | nullable: false, using: a, default: '0', tags: {k: v}, mask: c.s.f";
    let plan = check(
        &table(&["a int"], ""),
        &table(&["a int", new], ""),
        "meta … ADD COLUMNS (b INT)
         rewrite UPDATE t SET b = a WHERE b IS NULL
         meta … ALTER COLUMN b SET NOT NULL
         feature … SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')
         meta … ALTER COLUMN b SET DEFAULT 0
         meta … ALTER COLUMN b SET TAGS ('k' = 'v')
         meta … ALTER COLUMN b SET MASK f",
    );
    assert_eq!(plan.differences.len(), 1, "its parts are not reported again");
}

#[test]
fn a_backfill_cannot_run_where_rows_or_values_are_hidden() {
    let hidden = "so the statement would see only what the applying principal sees";
    check(
        &table(&["a int"], ""),
        &table(&["a int | mask: c.s.f", "b int | using: a"], ""),
        &format!(
            "meta … ALTER COLUMN a SET MASK f
             meta … ADD COLUMNS (b INT)
             rewrite ! the table has a mask on a, {hidden}"
        ),
    );
    let mut scene = Scene::new(&table(&["a int"], ""));
    support::object_mut(&mut scene.live, "c.s.t").policies.push("regions".to_owned());
    scene.check(
        &table(&["a int", "b int | using: a"], ""),
        &format!(
            "meta … ADD COLUMNS (b INT)\nrewrite ! the table has the policy regions, {hidden}"
        ),
    );
}

#[test]
fn a_backfill_and_an_undeclared_check_follow_a_rename() {
    let live_check = "constraints: [check: {name: ok, expression: \"day != 0 and day(DATE '2001-02-03') > s.day\"}]";
    check(
        &table(&["day int", "s struct<day:int>"], &format!("{MAPPED}{live_check}")),
        &table(&["n int | renamed_from: day", "s struct<day:int>", "b int | using: day + 1"], ""),
        "meta … DROP CONSTRAINT ok
         meta … RENAME COLUMN day TO n
         meta … ADD COLUMNS (b INT)
         rewrite UPDATE t SET b = n + 1 WHERE b IS NULL
         meta … ADD CONSTRAINT ok CHECK (n != 0 and day(DATE '2001-02-03') > s.day)",
    );
}

#[test]
fn a_rename_leaves_keywords_that_are_spelt_like_the_column() {
    // `@` marks the column.
    let cases = [
        ("end", "CASE WHEN @ > 0 THEN @ ELSE -@ END > 0 AND CASE @ WHEN 1 THEN true END"),
        ("when", "CASE WHEN `when` > 0 THEN true END"),
        ("null", "`null` IS NOT NULL AND `null` <> NULL"),
        ("like", "@ NOT LIKE 'a' AND 'b' LIKE @"),
        ("day", "extract(DAY FROM now()) > @ AND substring(@ FROM 2) > 'a'"),
        ("interval", "@ IS NULL OR now() + INTERVAL 1 DAY > @"),
        ("leading", "trim(LEADING @ FROM 'a') = ''"),
    ];
    for (column, expression) in cases {
        let with = |name| expression.replace(&format!("`{column}`"), "@").replace('@', name);
        let old = expression.replace('@', column);
        check(
            &table(
                &[&format!("'{column}' string")],
                &format!("{MAPPED}constraints: [check: {{name: ok, expression: {old:?}}}]"),
            ),
            &table(&[&format!("n string | renamed_from: '{column}'")], ""),
            &format!(
                "meta … DROP CONSTRAINT ok
                 meta … RENAME COLUMN {column} TO n
                 meta … ADD CONSTRAINT ok CHECK ({})",
                with("n")
            ),
        );
    }
}

#[test]
fn a_check_goes_with_its_field_and_returns_if_only_a_sibling_goes() {
    let checks = "constraints: [check: {name: on_x, expression: s.x > 0}, check: {name: on_y, expression: s.y > 0}]";
    let plan = check(
        &table(&["s struct<x:int,y:int>"], checks),
        &table(&["s struct<y:int>"], ""),
        &format!(
            "meta … DROP CONSTRAINT on_x
             meta … DROP CONSTRAINT on_y
             {MAPPING}
             destructive … DROP COLUMN s.x
             meta … ADD CONSTRAINT on_y CHECK (s.y > 0)"
        ),
    );
    assert_eq!(plan.notes[0].text, "The live check on_x goes with its column.");
}

#[test]
fn a_changed_check_in_the_way_is_dropped_once() {
    let check_on =
        |name| format!("{MAPPED}constraints: [check: {{name: ok, expression: {name} > 0}}]");
    check(
        &table(&["a int"], &check_on("a")),
        &table(&["b int | renamed_from: a"], &check_on("b")),
        "meta … DROP CONSTRAINT ok
         meta … RENAME COLUMN a TO b
         meta … ADD CONSTRAINT ok CHECK (b > 0)",
    );
}

#[test]
fn a_generated_column_blocks_changes_to_its_source() {
    let with = |source| table(&[source, "g bigint | generated: a + 1"], "");
    check(&with("a int"), &with("a bigint"), "rewrite ! the generated column g is computed from a");
}

#[test]
fn exactly_the_listed_type_changes_are_widenings() {
    let widens = |from: &str, to: &str| {
        let [from, to] = [from, to].map(|it| table(&[&format!("a array<{it}>")], ""));
        let plan = support::plan(&support::specs(&to), &support::live(&from), &Databricks);
        plan.steps.iter().any(|step| matches!(step.action, Action::Widen { .. }))
    };
    for (from, wider, other) in [
        ("tinyint", "decimal(10,0)", "decimal(9,0)"),
        ("smallint", "int", "tinyint"),
        ("int", "double", "float"),
        ("int", "decimal(12,2)", "decimal(11,2)"),
        ("bigint", "decimal(22,2)", "decimal(21,2)"),
        ("float", "double", "decimal(38,10)"),
        ("decimal(6,2)", "decimal(7,3)", "decimal(9,1)"),
        ("date", "timestamp_ntz", "timestamp"),
    ] {
        assert!(widens(from, wider), "{from} to {wider}");
        assert!(!widens(from, other), "{from} to {other}");
    }
    assert!(!widens("varchar(3)", "string"));
}

#[test]
fn a_prerequisite_is_left_out_when_the_table_has_it() {
    check(
        &table(&["a date", "b date"], ""),
        &table(&["a timestamp_ntz", "b timestamp_ntz"], ""),
        "feature … SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')
         feature … SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported')
         meta … ALTER COLUMN a TYPE TIMESTAMP_NTZ
         meta … ALTER COLUMN b TYPE TIMESTAMP_NTZ",
    );
    check(
        &table(&["a timestamp_ntz"], ""),
        &table(&["a timestamp_ntz", "b array<timestamp_ntz>"], ""),
        "meta … ADD COLUMNS (b ARRAY<TIMESTAMP_NTZ>)",
    );
}

#[test]
fn a_prerequisite_that_the_spec_turns_off_cannot_run() {
    let off = "properties: {delta.enableTypeWidening: 'false'}";
    check(
        &table(&["a int"], off),
        &table(&["a bigint"], off),
        "feature ! the next step needs type widening, which the spec's delta.enableTypeWidening turns off
         meta … ALTER COLUMN a TYPE BIGINT",
    );
}

#[test]
fn a_property_that_turns_on_a_feature_says_so() {
    let plan = check(
        &table(&["a int"], ""),
        &table(&["a int"], "properties: {delta.enableChangeDataFeed: 'true'}"),
        "meta … SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')",
    );
    assert!(plan.steps[0].cost.starts_with("Turns on the change data feed"));
}

#[test]
fn order_counts_only_on_request_and_only_at_the_top_level() {
    let mut scene = Scene::new(&table(&["a int", "s struct<x:int,y:int>"], ""));
    let swapped = table(&["s struct<y:int,x:int>", "a int"], "");
    scene.check(&swapped, "");
    scene.options.check_order = true;
    scene.check(
        &table(&["a int", "s struct<y:int,x:int>", "n int"], ""),
        "meta … ADD COLUMNS (n INT)",
    );
    scene.check(&swapped, "meta … ALTER COLUMN s FIRST\nmeta … ALTER COLUMN a AFTER s");
    scene.check(
        &table(&["a int", "n int", "s struct<x:int,y:int>"], ""),
        "meta … ADD COLUMNS (n INT)
         meta … ALTER COLUMN a FIRST
         meta … ALTER COLUMN n AFTER a
         meta … ALTER COLUMN s AFTER n",
    );
}

#[test]
fn clustering_moves_to_a_new_column_before_its_old_key_is_dropped() {
    check(
        &table(&["id int", "old int"], &format!("{MAPPED}cluster_by: [old]")),
        &table(&["id int", "new int"], "cluster_by: [new]"),
        "meta … ADD COLUMNS (new INT)
         meta … CLUSTER BY (new)
         destructive … DROP COLUMN old",
    );
}

#[test]
fn a_seed_fills_a_new_column_before_it_is_required() {
    let after = table(&["a int", "b int | nullable: false"], "seed: [{a: 1, b: 2}]");
    let plan = support::plan(
        &support::specs(&after),
        &support::live(&table(&["a int"], "seed: [{a: 1}]")),
        &Databricks,
    );
    let summaries: Vec<_> = plan.steps.iter().map(|step| step.summary.as_str()).collect();
    let expected =
        ["Add column b", "Load 1 seed row", "Record the seed's digest", "Make column b NOT NULL"];
    assert_eq!(summaries, expected);
    assert_eq!(plan.risk(), Some(Risk::Destructive));
}

#[test]
fn a_seed_is_loaded_between_its_old_check_and_its_new_one() {
    let [before, after] = [1, 2].map(|only| {
        let check = format!("constraints: [check: {{name: ok, expression: a = {only}}}]");
        table(&["a int"], &format!("seed: [{{a: {only}}}]\n{check}"))
    });
    check(
        &before,
        &after,
        "meta … DROP CONSTRAINT ok
         destructive INSERT OVERWRITE t (a) VALUES (2)
         meta … SET TBLPROPERTIES ('deltaplan.seed' = '29c58cb14a610e5f')
         meta … ADD CONSTRAINT ok CHECK (a = 2)",
    );
}

#[test]
fn partitions_and_foreign_keys_follow_a_rename() {
    let keys = |name| {
        let link = format!("{{columns: [{name}], references: c.s.p, referenced_columns: [id]}}");
        format!("{MAPPED}partitioned_by: [{name}]\nconstraints: [foreign_key: {link}]")
    };
    check(
        &table(&["id int", "a int"], &keys("a")),
        &table(&["id int", "b int | renamed_from: a"], &keys("b")),
        "meta … RENAME COLUMN a TO b",
    );
}

#[test]
fn a_spent_hint_earns_a_note() {
    let plan = check(
        &table(&["b int"], ""),
        &table(&["b int | renamed_from: a"], "renamed_from: old"),
        "",
    );
    let notes: Vec<_> = plan.notes.iter().map(|note| note.text.as_str()).collect();
    assert_eq!(
        notes,
        [
            "`renamed_from: c.s.old` is spent, and can be removed.",
            "`renamed_from: a` on b is spent, because b exists. It can be removed."
        ]
    );
}

//! Which objects are planned, in what order, and what is left alone.

use polder_planner::{Databricks, Live, Options, PlanError, Remark, plan, scope, select};
use polder_spec::property;

use crate::support::{
    self,
    check::{Scene, check, table},
    name,
};

const STRICT: &str = "project: {schemas: {c.s: strict}}\n---\n";
const THEIRS: &str = "project: {owned_elsewhere: {c.s.t: the telemetry team}}\n---\n";

fn named(name: &str, other_keys: &str) -> String {
    table(&["id int | nullable: false"], other_keys).replacen("c.s.t", name, 1)
}

fn texts(remarks: &[Remark]) -> Vec<String> {
    remarks.iter().map(|Remark { object, text }| format!("{object}: {text}")).collect()
}

fn refusal(scene: &Scene, after: &str) -> PlanError {
    plan(&support::specs(after), &scene.live, &Databricks, &scene.options).unwrap_err()
}

#[test]
fn objects_come_in_rounds_and_foreign_keys_last() {
    let link =
        "constraints: [foreign_key: {columns: [id], references: c.s.z, referenced_columns: [id]}]";
    let specs = [
        "view: c.s.top\nquery: SELECT * FROM `C`.`S`.`Mid`\n---\n",
        "view: c.s.mid\nquery: SELECT z.id FROM c.s.z\n---\n",
        "view: c.s.free\nquery: SELECT 1\n---\n",
        &named("c.s.a", link),
        &named("c.s.z", "constraints: [primary_key: [id]]"),
        "volume: c.other.files\n",
    ];
    let plan = support::plan(&support::specs(&specs.concat()), &support::live(""), &Databricks);
    let objects: Vec<_> = plan.steps.iter().map(|step| step.object.to_string()).collect();
    let expected = "c.other c.other.files c.s c.s.a c.s.z c.s.free c.s.mid c.s.top c.s.a";
    assert_eq!(objects.join(" "), expected);
    assert_eq!(plan.differences.len(), 8, "each of them differs, the schemas included");
}

#[test]
fn strict_mode_keeps_what_is_not_polders_to_drop() {
    let others = ["c.s.gone", "c.s.hand_made", "c.s.old", "c.s.theirs", "c.empty.t"];
    let before = named("c.s.t", "") + &others.map(|name| named(name, "")).concat();
    let mut scene = Scene::new(&before);
    support::unmark(&mut scene.live, "c.s.hand_made");
    let after = named("c.s.t", "renamed_from: old");
    let project =
        "project: {schemas: {c.s: strict, c.empty: strict}, owned_elsewhere: {c.s.theirs: sales}}";
    let plan = scene.check(&(after.clone() + project), "destructive DROP TABLE gone");
    let kept = ["c.s.hand_made: table without a spec", "c.s.theirs: table owned by sales"];
    assert_eq!(texts(&plan.unmanaged), kept);

    let plan = scene.check(&after, "");
    assert_eq!(texts(&plan.unmanaged)[0], "c.s.gone: orphaned table, whose spec is gone");
}

#[test]
fn what_a_spec_leaves_out_is_listed_unless_it_is_bookkeeping() {
    let all = "owner: wardens
tags: {tier: gold}
properties: {team: north, delta.enableDeletionVectors: 'true', delta.checkpointPolicy: classic, x.internal: y}
partitioned_by: [b]
grants: [{principal: readers, privileges: [SELECT]}]
constraints: [check: {name: ok, expression: a > 0}]
row_filter: {function: c.s.f, columns: [a]}";
    let scene = Scene::new(&table(&["a int | tags: {unit: cm}, mask: c.s.g", "b int"], all));
    let listed = |project: &str| {
        let plan = scene.check(&(table(&["a int", "b int"], "") + project), "");
        plan.unmanaged.into_iter().map(|remark| remark.text).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        listed(""),
        "owner, tag tier, property delta.checkpointPolicy, property team, grant to readers, \
         tag unit on a, mask on a, partitioning, check ok, row filter"
    );
    assert_eq!(
        listed("project: {manage: {owner: no, tags: no, properties: no, grants: no, masks: no}}"),
        "partitioning, check ok, row filter"
    );
}

#[test]
fn an_object_that_was_not_read_stops_nothing_else() {
    let mut scene = Scene::new(&(named("c.s.t", "") + &named("c.s.orphan", "")));
    for unread in ["c.s.broken", "c.s.orphan", "c.closed"] {
        scene.live.objects.insert(name(unread), Live::NotRead { cause: "no access".to_owned() });
    }
    let after = [
        STRICT,
        &named("c.s.broken", ""),
        &named("c.closed.t", ""),
        &named("c.s.heir", "renamed_from: orphan"),
        &named("c.s.t", "comment: New"),
    ];
    let plan = scene.check(&after.concat(), "meta COMMENT ON TABLE t IS 'New'");
    let unread = ["c.s.broken: no access", "c.closed.t: no access", "c.s.heir: no access"];
    assert_eq!(texts(&plan.not_read), unread);
    assert_eq!(plan.differences.len(), 1);
    assert_eq!(plan.fingerprint.changed(&scene.live), []);
}

#[test]
fn a_claim_ignores_the_markers_case_and_can_be_skipped() {
    let spec = named("c.s.t", "");
    let mut scene = Scene::new(&spec);
    let properties = &mut support::table_mut(&mut scene.live, "c.s.t").properties;
    properties.insert(property::MARKER.to_owned(), "TRUE".to_owned());
    scene.check(&spec, "");
    support::unmark(&mut scene.live, "c.s.t");
    scene.check(&spec, "meta … SET TBLPROPERTIES ('deltaplan.managed' = 'true')");
    scene.options.skip_claims = true;
    assert_eq!(scene.check(&spec, "").differences, []);
}

#[test]
fn a_governed_table_is_neither_claimed_nor_reshaped() {
    let mut scene = Scene::new(&table(
        &["a int | comment: Theirs", "b int"],
        "comment: Theirs\ncluster_by: [a]",
    ));
    support::unmark(&mut scene.live, "c.s.t");
    let spec =
        "table: c.s.t\ncolumns: [{name: A, tags: {k: v}}, {name: b, comment: Ours, mask: c.s.f}]";
    scene.check(
        &format!("{THEIRS}{spec}"),
        "meta … ALTER COLUMN a SET TAGS ('k' = 'v')
         meta … ALTER COLUMN b COMMENT 'Ours'
         meta … ALTER COLUMN b SET MASK f",
    );
    let lacking = refusal(&scene, &format!("{THEIRS}table: c.s.t\ncolumns: [{{name: z}}]"));
    assert_eq!(lacking, PlanError::Refused("tables/00000.yml: c.s.t has no column z".to_owned()));
    assert!(
        matches!(refusal(&scene, spec), PlanError::Refused(it) if it.contains("no other owner"))
    );
}

#[test]
fn every_refusal_is_reported_at_once() {
    let dlt = ["c.dlt._dlt_loads", "c.dlt._dlt_version", "c.s.t", "c.s.u"];
    let mut scene = Scene::new(&dlt.map(|name| named(name, "")).concat());
    let kind = "streaming table".to_owned();
    scene.live.objects.insert(name("c.s.stream"), Live::OutOfScope { kind });
    let after = [&named("c.dlt.mine", ""), "volume: c.s.u\n---\n", &named("c.s.stream", "")];
    assert_eq!(
        refusal(&scene, &after.concat()).to_string().lines().collect::<Vec<_>>(),
        [
            "tables/00001.yml: c.s.u exists as a table, and Polder will not turn it into a volume",
            "tables/00000.yml: c.dlt.mine is owned by dlt, so only a table spec without column types may name it",
            "tables/00002.yml: c.s.stream exists as a streaming table, and Polder will not turn it into a table",
        ]
    );
}

#[test]
fn a_bundles_schema_is_waited_for() {
    let mut specs = support::specs(&named("c.s.t", ""));
    specs.bundle_schemas.insert("c.s".parse().unwrap());
    let waiting = plan(&specs, &support::live(""), &Databricks, &Options::default());
    assert!(matches!(waiting, Err(PlanError::NotYet(_))), "{waiting:?}");
    let deployed = polder_planner::simulate(&specs).unwrap();
    assert_eq!(support::plan(&specs, &deployed, &Databricks).steps, []);
}

#[test]
fn a_view_is_replaced_for_its_comment_and_not_for_its_spacing() {
    let before = "view: c.s.v\nproperties: {old: x}\nquery: SELECT 'a  b'";
    check(before, "view: c.s.v\nquery: \"SELECT\\n  'a  b';\"", "");
    check(
        before,
        "view: c.s.v\ncomment: New\nproperties: {old: null}\nquery: SELECT 'a  b';",
        "meta CREATE OR REPLACE VIEW v COMMENT 'New' TBLPROPERTIES ('deltaplan.managed' = 'true') AS SELECT 'a b'",
    );
}

#[test]
fn a_pattern_matches_the_last_parts_of_a_name_in_any_case() {
    let specs = support::specs(&(named("c.s.pumps", "renamed_from: old") + "schema: c.s"));
    let selected = |pattern: &str| {
        let selected = select(&specs, &[pattern.to_owned()]).map_err(|error| error.to_string())?;
        Ok(selected.iter().map(|spec| spec.name().to_string()).collect::<Vec<_>>().join(" "))
    };
    for pattern in ["PUMPS", "s.p*", "c.s.pump?", "[o-q]umps"] {
        assert_eq!(selected(pattern), Ok("c.s.pumps".to_owned()));
    }
    assert_eq!(selected("s*"), Ok("c.s.pumps c.s".to_owned()));
    assert_eq!(selected("umps"), Err("no spec matches `umps`".to_owned()));

    let options = Options { select: vec!["pumps".to_owned()], ..Options::default() };
    let scope = scope(&specs, &options).unwrap();
    assert!(scope.schemas.is_empty());
    let expected = ["c.s._dlt_loads", "c.s._dlt_version", "c.s.old", "c.s.pumps"];
    assert_eq!(scope.objects, expected.map(name).into());
}

//! Drift against pending.

use polder_planner::{Baselines, Databricks, Live, LiveState, Origin};

use crate::support::{self, check::table, name};

/// An environment that is read again and again, and stores its baselines in between.
#[derive(Default)]
struct Environment {
    live: LiveState,
    baselines: Baselines,
}

impl Environment {
    fn in_sync(specs: &str) -> Self {
        let mut environment = Self { live: support::live(specs), ..Self::default() };
        environment.check(specs, "");
        environment
    }

    /// Expects each difference as `subject: origin`.
    #[track_caller]
    fn check(&mut self, specs: &str, expected: &str) {
        let specs = support::specs(specs);
        self.baselines.advance(&specs, &self.live);
        for baseline in self.baselines.0.values_mut() {
            *baseline = serde_json::from_value(serde_json::json!(baseline)).unwrap();
        }
        let differences = support::plan(&specs, &self.live, &Databricks).differences;
        let found = differences.iter().map(|difference| {
            let origin = self.baselines.origin(difference);
            format!("{}: {origin:?}", difference.subject)
        });
        assert_eq!(found.collect::<Vec<_>>().join(", "), expected);
    }

    /// Runs the first steps of the plan.
    fn apply(&mut self, specs: &str, steps: usize) {
        let plan = support::plan(&support::specs(specs), &self.live, &Databricks);
        support::apply(&plan.steps[..steps], &mut self.live);
    }
}

#[test]
fn a_notebooks_column_is_drift_while_the_specs_is_pending() {
    let mut environment = Environment::in_sync(&table(&["id int"], ""));
    environment.live = support::live(&table(&["id int", "theirs struct<x:int not null>"], ""));
    let spec = table(&["id int", "ours int | comment: New, nullable: false"], "");
    for _ in 0..2 {
        environment.check(&spec, "column ours: Pending, column theirs: Drift");
    }
    environment.check(&table(&["id int", "theirs string"], ""), "column theirs: Both");
}

#[test]
fn adopting_moves_the_baseline_and_removing_it_again_is_pending() {
    let [narrow, wide] = [&["id int"][..], &["id int", "a int"]].map(|columns| table(columns, ""));
    let mut environment = Environment::in_sync(&narrow);
    environment.live = support::live(&wide);
    environment.check(&narrow, "column a: Drift");
    environment.check(&wide, "");
    environment.check(&narrow, "column a: Pending");
}

#[test]
fn a_missing_object_is_pending_until_it_has_been_seen() {
    let spec = table(&["id int"], "");
    let mut environment = Environment::in_sync("schema: c.s");
    environment.check(&spec, "object: Pending");
    environment.live = support::live(&spec);
    environment.check(&spec, "");
    environment.live.objects.remove(&name("c.s.t"));
    for _ in 0..2 {
        environment.check(&spec, "object: Drift");
    }
}

#[test]
fn on_first_sight_differences_are_drift_but_for_a_claim_and_a_seed() {
    let live = support::live(&table(&["id int", "a int"], "comment: Theirs"));
    let mut environment = Environment { live, ..Environment::default() };
    support::unmark(&mut environment.live, "c.s.t");
    for _ in 0..2 {
        environment.check(
            &table(
                &["id int", "b int"],
                "seed: [{id: 1}]\nconstraints: [check: {name: ok, expression: id > 0}]",
            ),
            "ownership marker: Pending, comment: Drift, seed: Pending, column b: Drift, \
             column a: Drift, check ok: Drift",
        );
    }
}

#[test]
fn a_strict_drop_is_pending_and_takes_the_baseline_with_it() {
    let (spec, strict) =
        (table(&["id int"], ""), "project: {schemas: {c.s: strict}}\n---\nschema: c.s");
    let mut environment = Environment::in_sync(&spec);
    environment.check(strict, "object: Pending");
    environment.apply(strict, 1);
    environment.check(strict, "");
    environment.check(&spec, "object: Pending");
}

#[test]
fn an_unread_object_keeps_its_baseline() {
    let spec = table(&["id int"], "");
    let mut environment = Environment::in_sync(&spec);
    let before = environment.baselines.clone();
    environment.live.objects.insert(name("c.s.t"), Live::NotRead { cause: "down".to_owned() });
    environment.check(&spec, "");
    assert_eq!(environment.baselines, before);
}

#[test]
fn a_renamed_table_keeps_its_past() {
    let old = |columns| table(columns, "").replace("c.s.t", "c.s.old");
    let mut environment = Environment::in_sync(&old(&["id int"]));
    environment.live = support::live(&old(&["id int", "theirs int"]));
    let spec = table(&["id int", "ours int"], "renamed_from: old");
    environment.check(&spec, "object: Pending, column ours: Pending, column theirs: Drift");
    environment.apply(&spec, 1);
    environment.check(&spec, "column ours: Pending, column theirs: Drift");
}

#[test]
fn a_key_or_a_grant_changed_by_hand_is_drift() {
    let with = |key, privilege| {
        let grants = format!("grants: [{{principal: p, privileges: [{privilege}]}}]");
        let columns = ["a int | nullable: false", "b int | nullable: false"];
        table(&columns, &format!("constraints: [primary_key: [{key}]]\n{grants}"))
    };
    let mut environment = Environment::in_sync(&with("a", "SELECT"));
    environment.live = support::live(&with("b", "MODIFY"));
    environment.check(&with("a", "SELECT"), "primary key: Drift, grant to p: Drift");
    environment.check(&with("a, b", "MANAGE"), "primary key: Both, grant to p: Both");
}

#[test]
fn wherever_an_apply_stops_the_rest_is_pending() {
    let rest = |limit, privilege| {
        format!(
            "constraints: [check: {{name: changed, expression: id > {limit}}}, \
             check: {{name: in_the_way, expression: w > 0}}]\n\
             grants: [{{principal: p, privileges: [{privilege}]}}]"
        )
    };
    let before = table(&["id int", "w int", "a int | comment: Old"], &rest(0, "MODIFY"));
    let columns = [
        "id int",
        "w bigint",
        "b bigint | renamed_from: a, comment: New",
        "n int | nullable: false",
    ];
    let after = table(&columns, &rest(1, "SELECT"));
    let specs = support::specs(&after);
    for start in [before.as_str(), "schema: c.s"] {
        let Environment { mut live, mut baselines } = Environment::in_sync(start);
        baselines.advance(&specs, &live);
        for step in support::plan(&specs, &live, &Databricks).steps.chunks(1) {
            support::apply(step, &mut live);
            let mut baselines = baselines.clone();
            baselines.advance(&specs, &live);
            for difference in support::plan(&specs, &live, &Databricks).differences {
                let origin = baselines.origin(&difference);
                let (after, subject) = (&step[0].summary, &difference.subject);
                assert_eq!(origin, Origin::Pending, "{subject} after {after}");
            }
        }
    }
}

//! What is stored, and so must mean the same in every release.

use polder_planner::{Databricks, Live, LiveState, Plan, Subject};
use polder_spec::{FieldPath, PathSegment};

use crate::support::{self, check::table, name};

const BEFORE: &str = include_str!("cases/saved/before.yml");
const AFTER: &str = include_str!("cases/saved/after.yml");

/// Written by the first release. Neither this file nor the hash may ever change.
const SAVED_PLAN: &str = include_str!("cases/saved/plan.json");
const SAVED_HASH: &str = "8bee3c0ade043658d6289318826173eca6691436641d4da2b4cd9572085f6e69";

#[test]
fn a_saved_plan_keeps_its_hash_its_fingerprint_and_its_effect() {
    let plan: Plan = serde_json::from_str(SAVED_PLAN).unwrap();
    assert_eq!(plan.hash(), SAVED_HASH);
    assert_eq!(
        serde_json::json!(plan),
        serde_json::from_str::<serde_json::Value>(SAVED_PLAN).unwrap()
    );

    let mut live = support::live(BEFORE);
    assert_eq!(plan.fingerprint.changed(&live), []);
    support::apply(&plan.steps, &mut live);
    assert_eq!(support::plan(&support::specs(AFTER), &live, &Databricks).steps, []);
}

#[test]
fn only_the_shapes_that_a_plan_starts_from_make_it_stale() {
    let neighbour = table(&["id int"], "").replace("c.s.t", "c.s.neighbour");
    let keys =
        "constraints: [check: {name: a, expression: id > 0}, check: {name: b, expression: id > 1}]";
    let live = support::live(&(table(&["id int"], keys) + &neighbour));
    let specs = support::specs(&(table(&["id int"], keys) + "volume: c.s.new"));
    let plan = support::plan(&specs, &live, &Databricks);
    let changed = |change: fn(&mut LiveState)| {
        let mut live = live.clone();
        change(&mut live);
        let is_same_plan = support::plan(&specs, &live, &Databricks).hash() == plan.hash();
        let changed = plan.fingerprint.changed(&live);
        assert_eq!(is_same_plan, changed.is_empty());
        changed.iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(changed(|live| support::object_mut(live, "c.s.t").version = Some(9)), "");
    assert_eq!(
        changed(|live| support::object_mut(live, "c.s.t").limits.no_scans = Some("x".into())),
        ""
    );
    assert_eq!(changed(|live| support::table_mut(live, "c.s.t").constraints.reverse()), "");
    assert_eq!(changed(|live| support::table_mut(live, "c.s.neighbour").columns.clear()), "");

    assert_eq!(changed(|live| support::unmark(live, "c.s.t")), "c.s.t");
    assert_eq!(
        changed(|live| support::object_mut(live, "c.s.t").policies.push("p".into())),
        "c.s.t"
    );
    assert_eq!(
        changed(|live| live.objects.extend(support::live("volume: c.s.new").objects)),
        "c.s.new"
    );
    let unread = |live: &mut LiveState| {
        live.objects.insert(name("c.s.t"), Live::NotRead { cause: "down".to_owned() });
    };
    assert_eq!(changed(unread), "c.s.t");
}

#[test]
fn subjects_that_read_alike_have_keys_of_their_own() {
    let a = FieldPath::column("a");
    let keys = [
        Subject::Field(FieldPath::column("a.element")),
        Subject::Field(a.join(PathSegment::Field("element".to_owned()))),
        Subject::Field(a.join(PathSegment::Element)),
        Subject::ColumnTag("a:b".to_owned(), "c".to_owned()),
        Subject::ColumnTag("a".to_owned(), "b:c".to_owned()),
        Subject::ForeignKey(vec!["a".to_owned(), "b".to_owned()]),
        Subject::Existence,
    ];
    let expected = [
        r"field:a\.element",
        "field:a.element",
        "field:a.*element",
        r"column_tag:a\:b:c",
        r"column_tag:a:b\:c",
        "foreign_key:a.b",
        "existence",
    ];
    assert_eq!(keys.map(|subject| subject.key()), expected);
}

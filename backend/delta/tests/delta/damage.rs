//! Whatever another writer put in a log, reading it gives a shape that can be stored, or a cause.

use std::fs;

use chrono::Datelike;
use polder_engine::Engine;
use polder_planner::{Live, Scope};
use polder_spec::Object;
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use crate::support::*;

const FIRST_COMMIT: &str = "_delta_log/00000000000000000000.json";

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_value_of_a_commit_may_be_wrong(
        place in any::<Index>(),
        wrong in select(vec![json!(null), json!(-1), json!(i64::MAX), json!(""), json!("../é%\0"), json!([])]),
    ) {
        tokio::runtime::Runtime::new().unwrap().block_on(read_damaged(|actions| {
            let mut leaves = leaves(actions);
            let at = place.index(leaves.len());
            *leaves[at] = wrong;
        }));
    }
}

#[tokio::test]
async fn a_type_that_has_no_text_is_not_read() {
    let array = |element, _| json!({"type": "array", "elementType": element, "containsNull": true});
    let nameless = json!({"name": "", "type": "long", "nullable": true, "metadata": {}});
    let cases = [
        ((0..70).fold(json!("long"), array), "nested more than"),
        (json!({"type": "struct", "fields": [nameless]}), "expected a name"),
    ];
    for (data_type, says) in cases {
        let live = read_damaged(|actions| {
            action(actions, "metaData")["schemaString"]["fields"][2]["type"] = data_type;
        });
        let live = live.await;
        assert!(matches!(&live, Live::NotRead { cause } if cause.contains(says)), "{live:?}");
    }
}

#[tokio::test]
async fn a_commit_time_in_microseconds_is_passed_over() {
    let in_microseconds = json!(1_700_000_000_000_000_i64);
    let live = read_damaged(|actions| action(actions, "commitInfo")["timestamp"] = in_microseconds);
    assert!(matches!(live.await, Live::Read(_)));
}

/// `damage` gets the actions of a new table's commit, with the schema as JSON and not as text.
async fn read_damaged(damage: impl FnOnce(&mut Value)) -> Live {
    let test = TestLake::new();
    test.apply(&test.plan(READINGS).await, &Memory::default()).await.unwrap();
    let file = test.table_folder().join(FIRST_COMMIT);
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let mut actions: Value = fs::read_to_string(&file).unwrap().lines().map(parse).collect();
    let schema = &mut action(&mut actions, "metaData")["schemaString"];
    *schema = parse(schema.as_str().unwrap());
    damage(&mut actions);
    let schema = &mut action(&mut actions, "metaData")["schemaString"];
    *schema = schema.to_string().into();
    let lines = Vec::from_iter(actions.as_array().unwrap().iter().map(Value::to_string));
    fs::write(file, lines.join("\n")).unwrap();

    for commit in test.lake.history(&readings(), None, 10).await.unwrap_or_default() {
        assert!((1970..=9999).contains(&commit.at.year()), "{}", commit.at);
    }
    let scope = Scope { objects: [readings().into()].into(), ..Scope::default() };
    let live = test.lake.read(&scope).await.unwrap().objects.remove(&readings().into()).unwrap();
    if let Live::Read(table) = &live {
        assert_eq!(serde_json::from_value::<Object>(json!(table.shape)).unwrap(), table.shape);
    }
    live
}

fn action<'a>(actions: &'a mut Value, kind: &str) -> &'a mut Value {
    actions.as_array_mut().unwrap().iter_mut().find_map(|action| action.get_mut(kind)).unwrap()
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

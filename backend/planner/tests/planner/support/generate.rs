//! Valid specs, drawn from so few names that any two of them have much in common.

use proptest::{
    option,
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

const COLUMNS: [&str; 6] = ["id", "level", "Depth", "sea level", "crest", "posts"];
const FIELDS: [&str; 3] = ["x", "y", "z"];

/// The same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose others.
pub fn seeded() -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1953);
    }
    config
}

/// Specs for the table `c.s.t` and sometimes for objects beside it, separated by lines of `---`.
pub fn project() -> impl Strategy<Value = String> {
    let others = (option::weighted(0.3, view()), option::weighted(0.3, schema()));
    (table(), others).prop_map(|(table, (view, schema))| {
        let specs = [table].into_iter().chain(view).chain(schema);
        let texts = specs.map(|spec| serde_yaml::to_string(&spec).expect("JSON is YAML"));
        texts.collect::<Vec<_>>().join("---\n")
    })
}

fn table() -> impl Strategy<Value = Value> {
    let names = subsequence(&COLUMNS[1..], 2..COLUMNS.len()).prop_shuffle();
    let parts = names.prop_flat_map(|mut names| {
        names.insert(0, COLUMNS[0]);
        let columns: Vec<_> = names.iter().map(|name| column(name, &names)).collect();
        let scalars: Vec<_> = names.into_iter().filter(|it| COLUMNS[..4].contains(it)).collect();
        (columns, layout(scalars.clone()), constraints(scalars))
    });
    let seed = optional("seed", 0.15, vec![json!([{"id": 1}]), json!([{"id": 2}, {"id": 3}])]);
    (parts, governance("SELECT"), properties(), seed).prop_map(
        |((columns, layout, constraints), governance, properties, seed)| {
            let table = json!({"table": "c.s.t", "columns": columns});
            merged([table, layout, constraints, governance, properties, seed])
        },
    )
}

fn view() -> impl Strategy<Value = Value> {
    let query = select(vec!["SELECT 1", "SELECT id FROM c.s.t"]);
    (query, governance("SELECT"), properties()).prop_map(|(query, governance, properties)| {
        merged([json!({"view": "c.s.v", "query": query}), governance, properties])
    })
}

fn schema() -> impl Strategy<Value = Value> {
    governance("USE SCHEMA").prop_map(|governance| merged([json!({"schema": "c.s"}), governance]))
}

fn column(name: &'static str, siblings: &[&'static str]) -> BoxedStrategy<Value> {
    if name == "id" {
        let data_type = select(vec!["int", "bigint", "bigint"]);
        return data_type
            .prop_map(|data_type| json!({"name": "id", "type": data_type, "nullable": false}))
            .boxed();
    }
    let data_type = match name {
        "crest" => structure(true),
        "posts" => prop_oneof![
            structure(false).prop_map(|element| json!({"array": {"element": element}})),
            structure(false).prop_map(|value| json!({"map": {"key": "string", "value": value}})),
        ]
        .boxed(),
        _ => scalar().boxed(),
    };
    let extras = (
        optional("tags", 0.3, entries()),
        optional("using", 0.3, vec![json!("NULL")]),
        optional("default", 0.1, vec![json!("NULL")]),
    );
    (field(name, data_type, true, old_names(name, &COLUMNS, siblings)), extras)
        .prop_map(|(field, (tags, using, default))| merged([field, tags, using, default]))
        .boxed()
}

fn structure(may_require: bool) -> BoxedStrategy<Value> {
    let fields = subsequence(&FIELDS[..], 1..=3).prop_shuffle().prop_flat_map(move |names| {
        let field = |name: &&'static str| {
            field(name, scalar(), may_require, old_names(name, &FIELDS, &names))
        };
        names.iter().map(field).collect::<Vec<_>>()
    });
    fields.prop_map(|fields| json!({"struct": fields})).boxed()
}

fn field(
    name: &'static str,
    data_type: impl Strategy<Value = Value> + 'static,
    may_require: bool,
    old_names: Vec<Value>,
) -> BoxedStrategy<Value> {
    let nullable = optional("nullable", 0.2, vec![json!(!may_require)]);
    (data_type, nullable, comment(), optional("renamed_from", 0.4, old_names))
        .prop_map(move |(data_type, nullable, comment, hint)| {
            merged([json!({"name": name, "type": data_type}), nullable, comment, hint])
        })
        .boxed()
}

/// Mostly one type, so that many pairs of specs need no rewrite.
fn scalar() -> impl Strategy<Value = Value> {
    let other = select(vec!["bigint", "decimal(20,2)", "string", "timestamp_ntz"]);
    option::weighted(0.12, other).prop_map(|other| json!(other.unwrap_or("int")))
}

fn layout(columns: Vec<&'static str>) -> impl Strategy<Value = Value> {
    let key = move || select(columns.clone());
    prop_oneof![
        8 => Just(json!({})),
        3 => key().prop_map(|key| json!({"cluster_by": [key.to_uppercase()]})),
        1 => key().prop_map(|key| json!({"partitioned_by": [key]})),
        1 => Just(json!({"partitioned_by": []})),
    ]
}

fn constraints(columns: Vec<&'static str>) -> impl Strategy<Value = Value> {
    (select(columns.clone()), select(columns), 0..2).prop_flat_map(|(checked, foreign, limit)| {
        let link =
            json!({"columns": [foreign], "references": "c.s.t", "referenced_columns": ["id"]});
        let keys = vec![json!(["id"]), json!({"name": "key", "columns": ["ID"]})];
        let check = json!({"name": "sane", "expression": format!("`{checked}` > {limit}")});
        let all = vec![
            optional("primary_key", 0.4, keys),
            optional("check", 0.5, vec![check]),
            optional("foreign_key", 0.3, vec![link]),
        ];
        all.prop_map(|mut all| {
            all.retain(|constraint| *constraint != json!({}));
            if all.is_empty() { json!({}) } else { json!({"constraints": all}) }
        })
    })
}

fn governance(privilege: &'static str) -> impl Strategy<Value = Value> {
    let held = [vec![], vec![privilege], vec![privilege, "MANAGE"], vec!["MANAGE"]];
    let grants = held.map(|privileges| json!([{"principal": "readers", "privileges": privileges}]));
    let owner = optional("owner", 0.3, vec![json!("wardens"), json!("engineers")]);
    vec![comment(), owner, optional("tags", 0.4, entries()), optional("grants", 0.5, grants.into())]
        .prop_map(merged)
}

fn properties() -> BoxedStrategy<Value> {
    let mapped = json!({"delta.columnMapping.mode": "name"});
    optional("properties", 0.4, entries().into_iter().chain([mapped]).collect())
}

fn comment() -> BoxedStrategy<Value> {
    optional("comment", 0.3, vec![json!("Above datum"), json!("It's \\ é")])
}

fn entries() -> Vec<Value> {
    vec![json!({"tier": "gold"}), json!({"tier": "tin", "area": "north"}), json!({"tier": null})]
}

/// The name that `name` may once have had, which is no other field's.
fn old_names(name: &str, all: &[&str], present: &[&str]) -> Vec<Value> {
    let next = all.iter().skip_while(|other| **other != name).nth(1);
    next.filter(|next| !present.contains(next)).map(|next| json!(next)).into_iter().collect()
}

/// A mapping that holds `key` with this chance, and is empty otherwise.
fn optional(key: &'static str, chance: f64, values: Vec<Value>) -> BoxedStrategy<Value> {
    if values.is_empty() {
        return Just(json!({})).boxed();
    }
    let entry = move |value: Option<Value>| value.map_or(json!({}), |value| json!({key: value}));
    option::weighted(chance, select(values)).prop_map(entry).boxed()
}

fn merged(mappings: impl IntoIterator<Item = Value>) -> Value {
    let entries = mappings.into_iter().filter_map(|mapping| mapping.as_object().cloned());
    Value::Object(entries.flatten().collect())
}

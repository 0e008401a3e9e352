//! The JSON Schemas offer exactly the keys that the reader takes.

use std::collections::BTreeSet;

use polder_spec::json_schema;
use serde_json::Value;

use crate::support::*;

/// Adds the path of each key that `schema` offers. The definition of a type is followed once.
fn offered(schema: &Value, root: &Value, path: &str, paths: &mut BTreeSet<String>) {
    for (key, value) in schema["properties"].as_object().into_iter().flatten() {
        paths.insert(format!("{path}/{key}"));
        offered(value, root, &format!("{path}/{key}"), paths);
    }
    let choices = ["anyOf", "allOf"].iter().filter_map(|key| schema[key].as_array()).flatten();
    let inner = ["then", "else", "items"].into_iter().filter_map(|key| schema.get(key));
    choices.chain(inner).for_each(|schema| offered(schema, root, path, paths));
    if schema["additionalProperties"].is_object() {
        offered(&schema["additionalProperties"], root, &format!("{path}/*"), paths);
    }
    if schema.get("$ref").is_some() && paths.insert("/type".into()) {
        offered(&root["definitions"]["type"], root, "/type", paths);
    }
}

/// The paths that `schema` offers and whose last key none of `texts` uses.
fn unused_keys(schema: &Value, texts: &[&str]) -> Vec<String> {
    let mut paths = BTreeSet::new();
    offered(schema, schema, "", &mut paths);
    let is_used = |path: &String| {
        let key = format!("{}:", path.rsplit('/').next().unwrap());
        texts.iter().any(|text| text.split([' ', '\n', '{', '[']).any(|word| word == key))
    };
    assert!(paths.len() > 20);
    paths.into_iter().filter(|path| !is_used(path)).collect()
}

#[test]
fn every_key_of_the_spec_schema_is_read_without_error() {
    let files = [
        ("tables/a.yml", include_str!("fixtures/table.yml")),
        ("tables/b.yml", "view: c.s.v\nquery: SELECT 1"),
        ("tables/c.yml", "function: lowland.water.hide\nparameters: []\nreturns: int\nbody: '1'"),
        ("tables/d.yml", "schema: c.s"),
        ("tables/e.yml", "volume: c.s.files"),
        ("tables/f.yml", "table: c.s.t\nfrom_contract: ../c.yml\nport: dikes\npartitioned_by: []"),
    ];
    specs(&[&files[..], &[("c.yml", include_str!("fixtures/contract.yml"))]].concat());
    assert_eq!(unused_keys(&json_schema::spec(), &files.map(|(_, text)| text)), [""; 0]);
}

#[test]
fn every_key_of_the_project_schema_is_read_without_error() {
    let text = format!("{}bundle: databricks.yml", include_str!("fixtures/project.yml"));
    let bundle = ("databricks.yml", include_str!("fixtures/databricks.yml"));
    specs(&[
        ("stevin.yml", &text),
        bundle,
        ("upkeep/m.yml", "jobs: []"),
        ("manifest.json", r#"{"nodes": {}}"#),
    ]);
    assert_eq!(unused_keys(&json_schema::project(), &[&text]), [""; 0]);
}

#[test]
fn every_key_of_the_maintenance_schema_is_read_without_error() {
    let text = include_str!("fixtures/maintenance.yml");
    specs(&[("maintenance/m.yml", text), ("tables/t.yml", crate::maintenance::READINGS)]);
    assert_eq!(unused_keys(&json_schema::maintenance(), &[text]), [""; 0]);
}

#[test]
fn the_reader_lists_the_keys_that_the_schema_offers() {
    let mut branch = &json_schema::spec();
    let mut schemas = vec![("stevin.yml", "version".to_owned(), json_schema::project())];
    while let Some(kind) = branch["if"]["required"][0].as_str() {
        schemas.push(("tables/t.yml", kind.to_owned(), branch["then"].clone()));
        branch = &branch["else"];
    }
    assert_eq!(schemas.len(), 6);
    for (path, first_key, schema) in schemas {
        let found = load(&project(&[(path, &format!("{first_key}: c.s\nzzz: 1"))])).diagnostics;
        let help =
            found.iter().find(|it| it.message.contains("zzz")).unwrap().help.clone().unwrap();
        let listed: BTreeSet<&str> = help.split('`').skip(1).step_by(2).collect();
        let offered =
            schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(listed, offered);
        assert_eq!(schema["additionalProperties"], false);
    }
}

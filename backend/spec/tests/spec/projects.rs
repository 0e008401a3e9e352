//! The project file.

use polder_spec::{Aspect, MemoryFiles, Mode, Project, Surroundings, TargetError};

use crate::support::*;

fn read(text: &str) -> Project {
    Project::read(&project(&[("stevin.yml", text)]), "stevin.yml").unwrap()
}

#[test]
fn a_project_with_everything() {
    let manifest = r#"{"nodes": {}}"#;
    let set = specs(&[
        ("stevin.yml", include_str!("fixtures/project.yml")),
        ("manifest.json", manifest),
        ("upkeep/m.yml", "jobs: []"),
    ]);
    assert_eq!((&*set.target.name, set.target.lake.as_deref()), ("dev", Some("./lake")));
    assert_eq!(
        (set.target.profile.as_deref(), set.target.warehouse_id.as_deref()),
        (Some("board"), Some("0123"))
    );
    assert_eq!(set.history_schema, Some("lowland.ledger".parse().unwrap()));
    assert_eq!(set.mode(&"lowland.water".parse().unwrap()), Mode::Additive);
    assert_eq!(set.mode(&"lowland.other".parse().unwrap()), Mode::Strict);
    assert_eq!(Vec::from_iter(&set.unmanaged), [&Aspect::RowFilters, &Aspect::Policies]);
    let owner = |name: &str| set.other_owner(&name.parse().unwrap());
    assert_eq!(owner("lowland.landing.a"), Some("the telemetry team"));
    assert_eq!(owner("other.landing.a"), Some("dlt"));
    assert_eq!(owner("lowland.water.a"), None);
    assert_eq!(set.contract_roles.unwrap()["readers"], ["lowland_readers"]);
}

#[test]
fn choosing_a_target() {
    let name = |project: &Project, wanted| project.target(wanted).map(|it| it.name.clone());
    assert_eq!(name(&read("targets: {only: {}}"), None).unwrap(), "only");
    assert_eq!(name(&read("targets: {a: {}, b: {default: yes}}"), None).unwrap(), "b");
    assert_eq!(name(&read("version: 1"), None).unwrap(), "default");
    let undecided = read("targets: {a: {default: no}, b: {}}");
    let known = vec!["a".to_owned(), "b".to_owned()];
    assert_eq!(name(&undecided, Some("b")).unwrap(), "b");
    assert_eq!(name(&undecided, None), Err(TargetError::NoDefault { known: known.clone() }));
    assert_eq!(name(&undecided, Some("c")), Err(TargetError::Unknown { name: "c".into(), known }));
}

#[test]
fn faults_in_the_project_file() {
    check_each(
        "stevin.yml",
        "",
        &[
            ("▸spec: [tables]", "did you mean `specs`?"),
            ("specs: ▸tables", "write `[tables]`"),
            ("specs: [tables, ▸views]", "views: it does not exist"),
            ("specs: [▸/etc]", "must be relative"),
            ("targets: {dev: {mode: ▸Strict}}", "did you mean `strict`?"),
            ("targets: {dev: {vars: {a: ▸[b]}}}", "expected text"),
            ("targets: {a: {default: true}, b: {default: ▸true}}", "`a` is already the default"),
            ("history_schema: ▸ledger", "the form catalog.schema"),
            ("history_schema: ▸${nowhere}.ledger", "no variable `nowhere`"),
            ("schemas: {▸water: strict}", "the form catalog.schema"),
            ("schemas: {▸c.*: strict}", "cannot hold `*`"),
            ("schemas: {c.s: ▸exact}", "takes `additive`, `strict`"),
            ("owned_elsewhere: {▸c.s.raw_*: dlt}", "a whole part"),
            ("owned_elsewhere: {c.s.t: ▸''}", "cannot be blank"),
            ("manage: {▸grant: false}", "did you mean `grants`?"),
            ("manage: {grants: false}\n▸contract_roles: {}", "`manage.grants` is false"),
            ("dbt: ▸{}", "needs the key `manifest`"),
            ("dbt: {manifest: ▸target/manifest.json}", "does not exist"),
        ],
    );
}

#[test]
fn a_variable_in_a_key_must_give_one_plain_part() {
    for (value, says) in [("''", "is empty"), ("a.b", "holds a dot"), ("'*'", "holds a `*`")] {
        let text = format!(
            "targets: {{dev: {{vars: {{c: {value}}}}}}}\nowned_elsewhere:\n  ▸${{var.c}}.s.*: dlt"
        );
        check(&[("stevin.yml", &text)], &[says]);
    }
}

#[test]
fn specs_are_found_once_and_in_path_order() {
    let names = ["t/a/x.yaml", "t/a-b/x.sql", "t/a.yml", "t/z.YML", "u/odd.txt"];
    let spec = |(number, path): (usize, &str)| {
        let start = if path.ends_with("sql") { "CREATE SCHEMA" } else { "schema:" };
        (format!("app/{path}"), format!("{start} c.s{number}"))
    };
    let mut files: MemoryFiles = names.into_iter().enumerate().map(spec).collect();
    files.0.insert("app/t/notes.md".into(), Vec::new());
    files.0.insert("app/polder.yml".into(), "specs: [u/odd.txt, ./t/, ../app/t/a.yml, .]".into());
    let project = Project::read(&files, "app/polder.yml").unwrap();
    let set = valid(project.load(&files, &project.targets[0], &Surroundings::default()));
    assert_eq!(Vec::from_iter(set.specs.iter().map(|spec| &spec.path[4..])), names);
}

#[test]
fn without_a_project_file_given_paths_are_checked() {
    let files = MemoryFiles::from_iter([("a.yml", "schema: c.s")]);
    let load = |path: &str| {
        let project = Project::implicit(vec![path.into()]);
        project.load(&files, project.target(None).unwrap(), &Surroundings::default())
    };
    assert_eq!(valid(load("a.yml")).specs.len(), 1);
    assert_eq!(load("b.yml").diagnostics[0].message, "cannot read b.yml: it does not exist");
}

#[test]
fn maintenance_paths_default_to_the_folder_if_it_exists() {
    assert_eq!(read("version: 1").maintenance_paths, [""; 0]);
    assert_eq!(read("maintenance: [upkeep]").maintenance_paths, ["upkeep"]);
    let files = project(&[("maintenance/nightly.yml", "")]);
    assert_eq!(Project::read(&files, "stevin.yml").unwrap().maintenance_paths, ["maintenance"]);
}

#[test]
fn a_key_that_is_handed_over_is_refused() {
    for (aspect, text) in [
        ("comments", "▸comment: x"),
        ("comments", "- {name: a, type: int, ▸comment: x}"),
        ("comments", "- {name: a, type: {struct: [{name: b, type: int, ▸comment: x}]}}"),
        ("grants", "▸grants: []"),
        ("masks", "- {name: a, type: int, ▸mask: c.s.f}"),
        ("owner", "▸owner: me"),
        ("properties", "▸properties: {}"),
        ("row_filters", "▸row_filter: {}"),
        ("tags", "▸tags: {}"),
        ("tags", "- {name: a, type: int, ▸tags: {}}"),
    ] {
        let project = format!("manage: {{{aspect}: false}}");
        check(&[("stevin.yml", &project), ("tables/t.yml", &format!("{PUMPS}{text}"))], &[aspect]);
    }
}

#[test]
fn what_is_owned_elsewhere_cannot_be_shaped() {
    let project = ("stevin.yml", "owned_elsewhere: {c.s.*: dlt, c.marts.*: dbt}");
    check(&[project, ("tables/t.yml", &PUMPS.replace("c.s", "▸c.s"))], &["belongs to dlt"]);
    check(&[project, ("tables/t.yml", "view: ▸c.s.v\nquery: SELECT 1")], &["belongs to dlt"]);
    check(&[project, ("tables/t.yml", "table: ▸c.marts.t")], &["dbt builds"]);
    check(&[project, ("tables/t.yml", "table: c.s.t"), ("tables/v.yml", "volume: c.s.v")], &[]);
}

#[test]
fn dbt_owns_what_it_materializes() {
    let node = |kind: &str, name: &str, alias: Option<&str>, materialized: &str| {
        serde_json::json!({"resource_type": kind, "database": "C", "schema": "s", "name": name,
            "alias": alias, "config": {"materialized": materialized}})
    };
    let manifest = serde_json::json!({"nodes": {
        "a": node("model", "orders", Some("Aliased"), "table"),
        "b": node("seed", "codes", None, "seed"),
        "c": node("snapshot", "history", None, "snapshot"),
        "d": node("model", "inlined", None, "ephemeral"),
        "e": node("test", "unique", None, "test"),
    }});
    let project = "dbt: {manifest: m.json}";
    let set = specs(&[("stevin.yml", project), ("m.json", &manifest.to_string())]);
    let names = Vec::from_iter(set.dbt_relations.iter().map(ToString::to_string));
    assert_eq!(names, ["c.s.aliased", "c.s.codes", "c.s.history"]);
    for malformed in ["{", "{}", "[]"] {
        check(
            &[("stevin.yml", &project.replace("m.j", "▸m.j")), ("m.json", malformed)],
            &["no dbt manifest"],
        );
    }
}

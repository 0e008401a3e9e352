//! Projects whose targets come from a Databricks Asset Bundle.

use polder_spec::{Loaded, Mode, SpecSet, Surroundings};

use crate::support::*;

const BUNDLE: (&str, &str) = ("databricks.yml", include_str!("fixtures/databricks.yml"));
const RESOURCES: (&str, &str) = (
    "resources/data.yml",
    "resources:\n  schemas:\n    raw: {name: landing, catalog_name: '${var.catalog}'}\n  volumes:\n    \
     drop: {name: files, catalog_name: '${var.catalog}', schema_name: '${resources.schemas.raw.name}'}",
);
const BUNDLED: &str = "bundle: databricks.yml\n";
const IN_RESOURCE: &str = "volume: ${catalog}.${resources.schemas.raw.name}.mine";

fn bundled(
    project_file: &str,
    spec: &str,
    target: Option<&str>,
    surroundings: Surroundings,
) -> Loaded {
    let unrelated = [("resources/off.yml", "# later"), ("resources/deep/not.yml", "{")];
    let own = [("stevin.yml", project_file), ("tables/t.yml", spec), BUNDLE, RESOURCES];
    load_in(&project(&[&own[..], &unrelated].concat()), target, &surroundings)
}

fn first_name(set: &SpecSet) -> String {
    set.specs[0].name().to_string()
}

#[test]
fn the_bundles_files_give_targets_variables_and_resources() {
    let set = valid(bundled(BUNDLED, IN_RESOURCE, None, Surroundings::default()));
    assert_eq!((&*set.target.name, set.target.profile.as_deref()), ("prod", Some("board")));
    assert_eq!(set.target.variables["label"], "water-prod-highland");
    assert_eq!(set.target.warehouse_id.as_deref(), Some("abc"));
    assert_eq!(first_name(&set), "highland.landing.mine");
    assert_eq!(Vec::from_iter(set.bundle_schemas), ["highland.landing".parse().unwrap()]);
    assert_eq!(Vec::from_iter(set.bundle_volumes), ["highland.landing.files".parse().unwrap()]);
}

#[test]
fn the_environment_overrides_the_bundle_and_the_project_file_overrides_both() {
    let bundle_variables = [("catalog".to_owned(), "outside".to_owned())].into();
    let surroundings = Surroundings { bundle_variables, ..Surroundings::default() };
    let spec = "schema: ${var.catalog}.s";
    assert_eq!(
        first_name(&valid(bundled("bundle: .", spec, None, surroundings.clone()))),
        "outside.s"
    );
    let own = format!(
        "{BUNDLED}targets: {{dev: {{default: yes, mode: strict, warehouse_id: w, vars: {{catalog: own}}}}}}"
    );
    let set = valid(bundled(&own, spec, None, surroundings));
    assert_eq!(
        (&*first_name(&set), &*set.target.name, set.target.mode),
        ("own.s", "dev", Mode::Strict)
    );
    assert_eq!(
        (set.target.warehouse_id.as_deref(), set.target.profile.as_deref()),
        (Some("w"), Some("shared"))
    );
}

#[test]
fn a_name_that_development_mode_changes_needs_the_databricks_cli() {
    let load = |surroundings| bundled(BUNDLED, IN_RESOURCE, Some("dev"), surroundings);
    assert!(render(&load(Surroundings::default()).diagnostics).contains("this target renames it"));
    valid(load(Surroundings { only_validating: true, ..Surroundings::default() }));
    let printed = r#"{"bundle": {"name": "water"}, "presets": {"name_prefix": "[dev me] "},
        "variables": {"catalog": {"default": "x", "value": "lowland"}},
        "resources": {"schemas": {"raw": {"name": "dev_me_landing", "catalog_name": "lowland"}}}}"#;
    let resolved =
        |text: &str| Surroundings { resolved_bundle: Some(text.into()), ..Surroundings::default() };
    assert_eq!(first_name(&valid(load(resolved(printed)))), "lowland.dev_me_landing.mine");
    assert!(render(&load(resolved("{")).diagnostics).contains("printed cannot be read"));
}

#[test]
fn using_what_is_not_known_or_is_the_bundles_is_an_error() {
    for (spec, says) in [
        ("schema: ▸${cluster}.s", "it is a lookup"),
        ("schema: ▸${sizes}.s", "a complex value"),
        ("schema: ▸${secret}.s", "BUNDLE_VAR_secret"),
        ("schema: ▸${mine}.s", "depends on `workspace.current_user.short_name`"),
        ("schema: ▸${circle}.s", "depends on `circle`"),
        ("schema: ▸highland.landing", "the bundle declares"),
        ("volume: ▸highland.landing.files", "the bundle declares"),
    ] {
        check(&[("stevin.yml", BUNDLED), BUNDLE, RESOURCES, ("tables/t.yml", spec)], &[says]);
    }
}

#[test]
fn faults_around_the_bundle() {
    let unknown = format!("{BUNDLED}targets: {{▸prd: {{}}}}");
    check(&[("stevin.yml", &unknown), BUNDLE], &["did you mean `prod`?"]);
    check(&[("stevin.yml", "bundle: ▸databricks.yml")], &["does not exist"]);
    check(&[("stevin.yml", BUNDLED), BUNDLE, ("resources/a.yml", "a: ▸[")], &["not valid YAML"]);
}

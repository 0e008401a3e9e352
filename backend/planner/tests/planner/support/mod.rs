//! What the tests share: reading specs, a catalog in memory, and an engine's point of view.

pub mod check;
pub mod generate;

use std::collections::BTreeMap;

use polder_planner::{
    Action, Live, LiveObject, LiveState, Options, Plan, Platform, Reshaping, Step, Support,
};
use polder_spec::{
    Constraint, Kind, MemoryFiles, Name, Object, Project, SpecSet, Surroundings, Table, Variables,
    property,
};
use serde::de::DeserializeOwned;

/// Text by path.
pub type Texts = BTreeMap<String, String>;

const PROJECT_FILE: &str = "stevin.yml";

pub fn cases<Case: DeserializeOwned>(yaml: &str) -> Vec<Case> {
    serde_yaml::from_str(yaml).expect("the cases should be well formed")
}

/// The files of a case. Without a project file it gets one, whose only target has `variables`.
pub fn project_files(texts: &Texts, variables: &Variables) -> MemoryFiles {
    let specs: &[&str] = if texts.is_empty() { &[] } else { &["tables"] };
    let project = serde_json::json!({"specs": specs, "targets": {"dev": {"vars": variables}}});
    [(PROJECT_FILE.to_owned(), project.to_string())].into_iter().chain(texts.clone()).collect()
}

/// The specs of a valid project.
pub fn load(files: &MemoryFiles) -> SpecSet {
    let project = Project::read(files, PROJECT_FILE).expect("the project file should be valid");
    let target = project.target(None).expect("the project should have a default target");
    let loaded = project.load(files, target, &Surroundings::default());
    loaded.specs.unwrap_or_else(|| panic!("invalid specs: {:#?}", loaded.diagnostics))
}

/// Reads specs that are separated by lines of `---`, as files in that order.
///
/// One that starts with `project:` gives the project file's other keys, as a flow mapping.
pub fn specs(yaml: &str) -> SpecSet {
    let mut project = "targets: {dev: {}}".to_owned();
    let mut texts = Texts::new();
    for text in yaml.split("---\n").map(str::trim).filter(|text| !text.is_empty()) {
        match text.strip_prefix("project: {").and_then(|keys| keys.strip_suffix('}')) {
            Some(keys) => project = format!("{project}, {keys}"),
            None => drop(texts.insert(format!("tables/{:05}.yml", texts.len()), text.to_owned())),
        }
    }
    let paths = if texts.is_empty() { "" } else { "tables" };
    texts.insert(PROJECT_FILE.to_owned(), format!("{{specs: [{paths}], {project}}}"));
    load(&texts.into_iter().collect())
}

/// What the specs leave in an empty catalog.
pub fn live(yaml: &str) -> LiveState {
    polder_planner::simulate(&specs(yaml)).expect("the specs should apply to an empty catalog")
}

pub fn plan(specs: &SpecSet, live: &LiveState, platform: &dyn Platform) -> Plan {
    polder_planner::plan(specs, live, platform, &Options::default()).expect("it should be planned")
}

/// Runs steps the way an engine does.
pub fn apply(steps: &[Step], live: &mut LiveState) {
    for Step { object, action, .. } in steps {
        let source = match action {
            Action::RenameTable { from } => from.clone().into(),
            _ => object.clone(),
        };
        let before = live.get(&source).map(|live| live.shape.clone());
        live.objects.remove(&source);
        match action.apply_to(object, before) {
            Ok(after) => after.into_iter().for_each(|after| live.insert(after)),
            Err(mismatch) => panic!("{action:?} does not fit: {mismatch}"),
        }
    }
}

pub fn name(name: &str) -> Name {
    name.parse().expect("it should be a full name")
}

/// An object, for changing it behind Polder's back.
pub fn object_mut<'a>(live: &'a mut LiveState, object: &str) -> &'a mut LiveObject {
    match live.objects.get_mut(&name(object)) {
        Some(Live::Read(object)) => object,
        other => panic!("{object} is {other:?}"),
    }
}

pub fn table_mut<'a>(live: &'a mut LiveState, table: &str) -> &'a mut Table {
    match &mut object_mut(live, table).shape {
        Object::Table(table) => table,
        other => panic!("{table} is a {}", other.kind()),
    }
}

pub fn unmark(live: &mut LiveState, object: &str) {
    match &mut object_mut(live, object).shape {
        Object::Table(table) => table.properties.remove(property::MARKER),
        Object::View(view) => view.properties.remove(property::MARKER),
        other => panic!("a {} has no marker", other.kind()),
    };
}

/// An engine that writes Delta logs itself, and has no catalog to enforce anything.
pub struct Embedded;

impl Platform for Embedded {
    fn reshaping(&self) -> Reshaping {
        Reshaping::OneCommit
    }

    fn support(&self, _: Kind, action: &Action, object: Option<&LiveObject>) -> Support {
        match action {
            Action::SetMask { .. } => Support::Blocked("nothing would enforce it".to_owned()),
            Action::Rewrite { .. } => {
                let cause = object.and_then(|table| table.limits.no_rewrites.clone());
                cause.map_or(Support::Runs, Support::Blocked)
            }
            Action::Grant { .. }
            | Action::ClusterBy { .. }
            | Action::AddConstraint { constraint: Constraint::PrimaryKey(_) } => {
                Support::RecordedOnly
            }
            _ => Support::Runs,
        }
    }
}

//! A project of which one file is the input.

use polder_spec::{
    Diagnostic, MemoryFiles, Project, SpecSet, Surroundings,
    maintenance::{self, Setting},
};

use crate::plans;

const PROJECT: &str = "specs: [tables]
contract_roles: {readers: r, writers: [w]}
targets: {dev: {vars: {catalog: lowland, days: '7'}}}";

const SCHEMA: &str = "schema: ${catalog}.other";

const SEEDED: &str = "table: c.s.t
seed: ../rows.csv
columns:
- {name: id, type: int, nullable: false}
- {name: text, type: varchar(9)}
- {name: price, type: 'decimal(5,2)'}
- {name: ratio, type: double}
- {name: ok, type: boolean}
- {name: day, type: date}
- {name: at, type: timestamp}";

pub fn with(path: &str, text: &str) {
    check(&[(path, text)]);
}

pub fn bundle(text: &str) {
    check(&[("polder.yml", "bundle: databricks.yml"), ("databricks.yml", text)]);
}

pub fn contract(text: &str) {
    let spec = "table: c.s.pumps\nfrom_contract: ../contract.yml";
    check(&[("tables/spec.yml", spec), ("contract.yml", text)]);
}

pub fn seed(text: &str) {
    check(&[("tables/spec.yml", SEEDED), ("rows.csv", text)]);
}

pub fn maintenance(text: &str) {
    let files = MemoryFiles::from_iter([("jobs.yml", text)]);
    let read = maintenance::read(&files, &["jobs.yml".to_owned()], &Setting::alone("dev"));
    explained(read.jobs, &read.diagnostics);
}

/// `changed` replaces or adds to the files of a small valid project.
pub fn files(changed: &[(&str, &str)]) -> MemoryFiles {
    let usual = [("polder.yml", PROJECT), ("tables/other.yml", SCHEMA)];
    usual.iter().chain(changed).copied().collect()
}

pub fn load(files: &MemoryFiles) -> Option<SpecSet> {
    let project = match Project::read(files, "polder.yml") {
        Ok(project) => project,
        Err(diagnostics) => return explained(None, &diagnostics),
    };
    let target = project.target(None).unwrap_or(&project.targets[0]);
    let loaded = project.load(files, target, &Surroundings::default());
    explained(loaded.specs, &loaded.diagnostics)
}

fn check(changed: &[(&str, &str)]) {
    if let Some(specs) = load(&files(changed)) {
        plans::create(&specs);
    }
}

/// There is either a result or an error, and whatever is said can be shown.
fn explained<T>(result: Option<T>, diagnostics: &[Diagnostic]) -> Option<T> {
    assert_eq!(result.is_none(), diagnostics.iter().any(Diagnostic::is_error), "{diagnostics:#?}");
    // Drawing one takes far longer than finding it.
    for diagnostic in diagnostics.iter().take(2) {
        assert!(diagnostic.render_plain().contains("-->"));
    }
    result
}

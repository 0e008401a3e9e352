//! Maintenance files: jobs of rules that keep tables in trim.

mod coverage;
mod exclusions;
mod job;
pub(crate) mod keys;
mod model;
mod rule;
mod schedule;
mod variables;

use std::collections::{BTreeSet, HashMap};

pub use exclusions::Exclusions;
pub use model::*;
pub use schedule::{Schedule, ScheduleError};

use crate::{
    Diagnostic, Files, Project, SpecSet,
    decode::{Decoder, Item},
    source::{Source, has_extension, unreadable},
};

/// Where there is no project, each variable needs a value for these.
pub const STANDARD_ENVIRONMENTS: [&str; 4] = ["dev", "tst", "acc", "prd"];

/// What maintenance files are read for.
#[derive(Debug, Clone)]
pub struct Setting<'a> {
    pub(crate) environment: &'a str,
    /// Those that each variable needs a value for, `environment` among them.
    pub(crate) environments: Vec<&'a str>,
    pub(crate) specs: Option<&'a SpecSet>,
    /// False if a spec has errors, so that a table may only seem to have none.
    pub(crate) are_all_read: bool,
}

/// The outcome of reading maintenance files.
#[derive(Debug, Clone)]
pub struct LoadedJobs {
    /// `None` if any of the diagnostics is an error.
    pub jobs: Option<Vec<Job>>,
    /// By path, then by position.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads the files at `paths`, and the YAML files in folders among them. Reports all problems.
pub fn read(files: &dyn Files, paths: &[String], setting: &Setting) -> LoadedJobs {
    let (mut jobs, mut diagnostics) = (Vec::new(), Vec::new());
    let mut names = HashMap::new();
    for path in files_under(files, paths, &mut diagnostics) {
        match Source::open(files, &path) {
            Ok(source) => jobs.extend(read_file(&source, setting, &mut names, &mut diagnostics)),
            Err(diagnostic) => diagnostics.push(*diagnostic),
        }
    }
    Diagnostic::sort(&mut diagnostics);
    let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
    LoadedJobs { jobs: is_valid.then_some(jobs), diagnostics }
}

/// Whether the file at `path` is meant as a maintenance file, and not as a spec.
pub fn holds_jobs(files: &dyn Files, path: &str) -> bool {
    let Ok(source) = Source::open(files, path) else { return false };
    variables::parse(&source.text).is_ok_and(|tree| tree.get("jobs").is_some())
}

impl<'a> Setting<'a> {
    /// Without a project, and so without specs.
    pub fn alone(environment: &'a str) -> Self {
        let mut environments = STANDARD_ENVIRONMENTS.to_vec();
        if !environments.iter().any(|known| known.eq_ignore_ascii_case(environment)) {
            environments.push(environment);
        }
        Self { environment, environments, specs: None, are_all_read: true }
    }

    /// For the target of `specs`.
    pub fn in_project(project: &'a Project, specs: &'a SpecSet) -> Self {
        let environment = specs.target.name.as_str();
        let mut environments = Vec::from_iter(project.targets.iter().map(|it| it.name.as_str()));
        if !environments.contains(&environment) {
            environments.push(environment);
        }
        Self { environment, environments, specs: Some(specs), are_all_read: true }
    }
}

pub(crate) fn files_under(
    files: &dyn Files,
    entries: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for entry in entries {
        let is_meant = |path: &String| path == entry || has_extension(path, &["yml", "yaml"]);
        match files.walk(entry) {
            Ok(paths) => found.extend(paths.into_iter().filter(is_meant)),
            Err(error) => diagnostics.push(unreadable(entry, &error)),
        }
    }
    found
}

fn read_file(
    source: &Source,
    setting: &Setting,
    names: &mut job::Names,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Job> {
    let decoder = Decoder::new(setting.specs.map(SpecSet::scope), BTreeSet::new());
    let mut read = || {
        let tree = decoder.accept(variables::parse(&source.text))?;
        let fields = decoder.root(&tree).fields(&keys::FILE)?;
        let values = variables::values(fields.get("variables"), setting);
        let written = fields.get("jobs")?;
        let filled = values.fill(written)?;
        let jobs = Item { node: &filled, ..written };
        jobs.each(|item| job::read(item, &source.path, setting, names))
    };
    let jobs = read();
    diagnostics.extend(source.diagnostics(decoder.problems()));
    jobs.unwrap_or_default()
}

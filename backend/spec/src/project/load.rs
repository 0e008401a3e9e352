//! Finds and reads the specs of one target.

use std::collections::{BTreeSet, HashSet};

use super::{
    Loaded, Project, SpecSet, Surroundings, Target, dbt, file::ProjectFile, keys, lints, rules,
};
use crate::{
    Diagnostic, FileError, Files,
    decode::Decoder,
    limits,
    maintenance::{self, Setting},
    problem::{Problem, Span},
    read::{Reader, Reading},
    source::{Source, has_extension},
    variables::Scope,
};

pub(super) fn load(
    project: &Project,
    files: &dyn Files,
    target: &Target,
    surroundings: &Surroundings,
) -> Loaded {
    let mut set = SpecSet { target: target.clone(), ..SpecSet::default() };
    let mut diagnostics = Vec::new();
    if let Some(file) = &project.file {
        diagnostics = read_rules(file, files, surroundings, &mut set);
    }
    let paths = spec_files(project, &project.spec_paths, files, &mut diagnostics);
    let reader = Reader::new(files, &set);
    let mut readings: Vec<Reading> = paths.iter().map(|path| reader.read_file(path)).collect();

    diagnostics.extend(lints::repeated_names(&readings));
    diagnostics.extend(lints::circles(&readings));
    let others =
        || unchecked_specs(project, files, &paths).map(|it| reader.read_file(&it)).collect();
    diagnostics.extend(lints::unused_functions(&readings, others));
    diagnostics.extend(readings.iter_mut().flat_map(|reading| reading.diagnostics.drain(..)));

    let are_all_read = readings.iter().all(|reading| reading.spec.is_some());
    set.specs = readings.into_iter().filter_map(|reading| reading.spec).collect();
    if let Some(file) = &project.file {
        let paths = present(file, &project.maintenance_paths, files, &mut diagnostics);
        let setting = Setting { are_all_read, ..Setting::in_project(project, &set) };
        let read = maintenance::read(files, &paths, &setting);
        diagnostics.extend(read.diagnostics);
        set.jobs = read.jobs.unwrap_or_default();
    }
    Diagnostic::sort(&mut diagnostics);
    // Specs that share a contract each report its problems.
    let mut seen = HashSet::new();
    diagnostics.retain(|it| seen.insert((it.path.clone(), it.position, it.message.clone())));

    let is_valid = are_all_read && !diagnostics.iter().any(Diagnostic::is_error);
    Loaded { specs: is_valid.then_some(set), diagnostics }
}

/// Adds to `set` what the project file, the bundle and dbt say for its target.
fn read_rules(
    file: &ProjectFile,
    files: &dyn Files,
    surroundings: &Surroundings,
    set: &mut SpecSet,
) -> Vec<Diagnostic> {
    let literal = Decoder::default();
    let root = literal.root(&file.tree);
    if let (Some(bundle), Some(place)) = (&file.bundle, root.get("bundle")) {
        place.accept(bundle.apply(set, surroundings));
    }
    if let Some((path, place)) =
        root.get("dbt").and_then(|it| rules::manifest(it, &file.source.path))
    {
        set.dbt_relations = dbt::relations(files, &path, place).unwrap_or_default();
    }
    let (target, bundle_values) = (set.target.clone(), set.bundle_values.clone());
    let filling = Decoder::new(Some(Scope::new(&target, &bundle_values)), BTreeSet::new());
    if let Some(fields) = filling.root(&file.tree).fields(&keys::PROJECT) {
        rules::read(&fields, set);
    }
    file.source.diagnostics([literal.problems(), filling.problems()].concat())
}

/// The spec files under `entries`, in path order.
fn spec_files(
    project: &Project,
    entries: &[String],
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let mut found = BTreeSet::new();
    for entry in entries.iter().collect::<BTreeSet<_>>() {
        let is_spec = |path: &String| {
            path == entry || (has_extension(path, &["yml", "yaml", "sql"]) && *path != project.path)
        };
        match files.walk(entry) {
            Ok(paths) => found.extend(paths.into_iter().filter(is_spec)),
            Err(FileError::Missing) if is_only_for_maintenance(project) => {}
            Err(error) => {
                diagnostics.push(at_entry(project, entry, format!("cannot read {entry}: {error}")))
            }
        }
        if found.len() > limits::SPEC_FILES {
            let message = format!("a project holds at most {} spec files", limits::SPEC_FILES);
            diagnostics.push(at_entry(project, entry, message));
            return Vec::new();
        }
    }
    let upkeep = maintenance::files_under(files, &project.maintenance_paths, &mut Vec::new());
    found.retain(|path| !upkeep.contains(path) || !maintenance::holds_jobs(files, path));
    let mut paths = Vec::from_iter(found);
    // Folder by folder, so that `a/x.yml` comes before `a-b/x.yml` and `a.yml`.
    paths.sort_by_cached_key(|path| path.replace('/', "\0"));
    paths
}

/// An error where `specs` names `entry`, or on the path itself if a command was given it.
fn at_entry(project: &Project, entry: &str, message: String) -> Diagnostic {
    match project.file.as_ref().and_then(|file| Some((file, file.spec_entries.get(entry)?))) {
        Some((file, span)) => {
            let help = "`specs` lists where the specs are, and is `[tables]` if left out";
            file.source.diagnostic(Problem::error(*span, message).help(help))
        }
        None => Source::new(entry, "").diagnostic(Problem::error(Span::at(0), message)),
    }
}

/// The entries of `maintenance` that exist. The others are reported at that key.
fn present(
    file: &ProjectFile,
    entries: &[String],
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let (missing, present): (Vec<String>, _) =
        entries.iter().cloned().partition(|entry| files.walk(entry) == Err(FileError::Missing));
    let span = file.tree.get("maintenance").unwrap_or(&file.tree).span;
    let problem = |entry| Problem::error(span, format!("cannot read {entry}: it does not exist"));
    diagnostics.extend(file.source.diagnostics(missing.into_iter().map(problem).collect()));
    present
}

/// Such a project need not have the default folder of specs.
fn is_only_for_maintenance(project: &Project) -> bool {
    let names_no_specs = project.file.as_ref().is_some_and(|it| it.tree.get("specs").is_none());
    names_no_specs && !project.maintenance_paths.is_empty()
}

/// The project file's specs that are not among `checked`, when only some are being validated.
fn unchecked_specs(
    project: &Project,
    files: &dyn Files,
    checked: &[String],
) -> impl Iterator<Item = String> {
    let entries: Vec<String> =
        project.file.iter().flat_map(|it| it.spec_entries.keys().cloned()).collect();
    let checked: BTreeSet<&String> = checked.iter().collect();
    let all = spec_files(project, &entries, files, &mut Vec::new());
    all.into_iter().filter(move |path| !checked.contains(path))
}

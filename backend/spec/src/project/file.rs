//! Reads what the project file says for every target alike.

use std::collections::HashMap;

use super::{Mode, Project, SpecSet, Target, bundle::Bundle, keys, rules};
use crate::{
    Diagnostic, FileError, Files,
    decode::{Decoder, Fields, Item, listed},
    problem::{Problem, Span},
    source::{Source, beside},
    yaml::Node,
};

/// The project file, kept for the keys that depend on the target.
#[derive(Debug, Clone)]
pub(super) struct ProjectFile {
    pub source: Source,
    pub tree: Node,
    /// The entries of `specs`, and where each was written.
    pub spec_entries: HashMap<String, Span>,
    pub bundle: Option<Bundle>,
}

pub(super) fn read(files: &dyn Files, path: &str) -> Result<Project, Vec<Diagnostic>> {
    let source = Source::open(files, path).map_err(|diagnostic| vec![*diagnostic])?;
    let tree = source.yaml().map_err(|diagnostic| vec![*diagnostic])?;
    let decoder = Decoder::default();
    let Some(fields) = decoder.root(&tree).fields(&keys::PROJECT) else {
        return Err(source.diagnostics(decoder.problems()));
    };
    let spec_entries = paths(&fields, "specs", path)
        .unwrap_or_else(|| Vec::from_iter(beside(path, "tables").map(|it| (it, tree.span))));
    let maintenance_paths = match paths(&fields, "maintenance", path) {
        Some(entries) => entries.into_iter().map(|(path, _)| path).collect(),
        None => {
            let exists = |folder: &String| files.walk(folder) != Err(FileError::Missing);
            Vec::from_iter(beside(path, "maintenance").filter(exists))
        }
    };
    let mut in_bundle = Vec::new();
    let bundle = fields.read("bundle", |item| Bundle::read(item, path, files, &mut in_bundle));
    let targets = targets(&fields, bundle.as_ref());
    // Without variables, this checks all that is wrong for every target.
    rules::read(&fields, &mut SpecSet::default());
    fields.read("dbt", |dbt| rules::manifest(dbt, path));
    if decoder.has_failed() || !in_bundle.is_empty() {
        return Err([source.diagnostics(decoder.problems()), in_bundle].concat());
    }
    Ok(Project {
        path: path.to_owned(),
        spec_paths: spec_entries.iter().map(|(path, _)| path.clone()).collect(),
        maintenance_paths,
        targets,
        file: Some(ProjectFile {
            spec_entries: spec_entries.into_iter().collect(),
            tree: tree.clone(),
            source,
            bundle,
        }),
    })
}

pub(super) fn mode(item: Item) -> Option<Mode> {
    let word = item.word(keys::MODES, str::to_owned)?;
    Some(if word == "strict" { Mode::Strict } else { Mode::Additive })
}

fn paths(fields: &Fields, key: &str, file: &str) -> Option<Vec<(String, Span)>> {
    fields.read(key, |list| list.each(|item| Some((item.path_beside(file)?, item.span()))))
}

fn targets(fields: &Fields, bundle: Option<&Bundle>) -> Vec<Target> {
    let mut targets = bundle.map(Bundle::targets).unwrap_or_default();
    let mut chosen: Option<&str> = None;
    for item in fields.read("targets", Item::entries).unwrap_or_default() {
        if bundle.is_some() && !targets.contains_key(item.key) {
            let known = || targets.keys().map(String::as_str).take(20);
            let message = format!("the bundle has no target `{}`", item.key);
            let problem = Problem::error(item.key_span, message);
            let problem = problem.help(format!("it has {}", listed(known())));
            item.decoder.report_unknown(problem, item.key, known());
        }
        let Some(fields) = item.fields(&keys::TARGET) else { continue };
        let target = targets.entry(item.key.to_owned()).or_insert_with(|| Target::named(item.key));
        overlay(target, &fields);
        let Some(flag) = fields.get("default") else { continue };
        target.default = flag.boolean().unwrap_or(false);
        if target.default
            && let Some(first) = chosen.replace(item.key)
        {
            flag.error(format!("`{first}` is already the default target"));
        }
    }
    let is_alone = targets.len() == 1;
    for target in targets.values_mut() {
        target.default = is_alone || chosen.map_or(target.default, |name| name == target.name);
    }
    if targets.is_empty() { vec![Target::implicit()] } else { targets.into_values().collect() }
}

/// Puts what the project file says of a target over what a bundle said.
fn overlay(target: &mut Target, fields: &Fields) {
    let variables = fields.read("vars", Item::entries).unwrap_or_default();
    target.variables =
        variables.into_iter().filter_map(|it| Some((it.key.to_owned(), it.text()?))).collect();
    target.mode = fields.read("mode", mode).unwrap_or_default();
    target.lake = fields.read("lake", Item::non_blank);
    target.profile = fields.read("profile", Item::text).or(target.profile.take());
    target.warehouse_id = fields.read("warehouse_id", Item::text);
}

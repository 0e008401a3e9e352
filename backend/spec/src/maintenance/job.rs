//! Reads one job.

use std::collections::{BTreeSet, HashMap};

use super::{Exclusions, Job, Rule, Setting, coverage, keys, rule, schedule};
use crate::{Location, LocationError, decode::Item, problem::Problem};

/// The file of each job so far, by its name in lower case.
pub(super) type Names = HashMap<String, String>;

pub(super) fn read(item: Item, file: &str, setting: &Setting, names: &mut Names) -> Option<Job> {
    let fields = item.fields(&keys::JOB)?;
    if !fields.mentions("paths") && !fields.mentions("tables") {
        item.error("a job needs `paths` or `tables`");
    }
    let name = fields.read("name", |item| name(item, file, names));
    let list = |key| fields.read(key, Item::non_empty_list).unwrap_or_default().into_iter();
    let tables = list("tables").flat_map(|item| coverage::tables(item, setting)).flatten();
    let rules = Vec::from_iter(list("rules").filter_map(|item| Some((item, rule::read(item)?))));
    let job = Job {
        paths: list("paths").filter_map(path).collect(),
        tables: Vec::from_iter(BTreeSet::from_iter(tables)),
        exclude: fields.read("exclude", |it| it.each(exclusion)).unwrap_or_default(),
        schedule: fields.read("schedule", schedule::read),
        rules: rules.iter().map(|(_, rule)| rule.clone()).collect(),
        file: file.to_owned(),
        name: name?,
    };
    warn_of_late_backups(&rules);
    if let Some(specs) = setting.specs {
        coverage::check_columns(&job, &rules, specs);
    }
    Some(job)
}

fn name(item: Item, file: &str, names: &mut Names) -> Option<String> {
    let name = item.non_blank()?.trim().to_owned();
    if name.chars().count() > 200 || name.contains(char::is_control) {
        return item.reject("a job's name is one line of at most 200 characters");
    }
    match names.insert(name.to_lowercase(), file.to_owned()) {
        Some(other) => item.reject(format!("there is already a job `{name}`, in {other}")),
        None => Some(name),
    }
}

fn path(item: Item) -> Option<String> {
    let path = item.non_blank()?;
    match path.parse::<Location>() {
        Ok(_) | Err(LocationError::Relative(_)) => Some(path),
        Err(cause) => item.reject(cause.to_string()),
    }
}

fn exclusion(item: Item) -> Option<String> {
    let pattern = item.non_blank()?;
    item.accept(Exclusions::new(std::slice::from_ref(&pattern))).map(|_| pattern)
}

fn warn_of_late_backups(rules: &[(Item, Rule)]) {
    let first_backup = rules.iter().position(|(_, rule)| matches!(rule, Rule::Backup(_)));
    let before = &rules[..first_backup.unwrap_or(0)];
    for (item, rule) in before.iter().filter(|(_, rule)| rule.deletes()) {
        let message = format!("this {} runs before the job's backup", rule.name());
        let problem = Problem::warning(item.span(), message);
        item.decoder.report(problem.help("put the backup first if it should hold what is deleted"));
    }
}

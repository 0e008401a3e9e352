//! Plans that take tables back to earlier versions.

use std::collections::{BTreeSet, HashSet};

use polder_spec::{Kind, Name, Object, ObjectName, property};

use crate::{
    Action, Difference, LiveObject, Plan, Remark, Risk, Step, Subject, facts::Facts, sql,
    steps::summary,
};

/// The most later writes that a step's cost spells out.
const WRITES_NAMED: usize = 10;

/// What going back to an earlier version of a table would take.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Restoration {
    pub table: ObjectName,
    /// The table as it is. It has a version.
    pub now: LiveObject,
    pub version: u64,
    /// The shape at that version, or why the table cannot go back there.
    pub then: Result<Object, String>,
    /// The commits since then, oldest first, each in a few words.
    pub later_writes: Vec<String>,
}

/// A plan that takes tables back to earlier versions.
pub fn plan_restore(target: &str, restorations: &[Restoration]) -> Plan {
    let mut plan = Plan::empty(target);
    for restoration in restorations {
        let Restoration { table, now, version, then, .. } = restoration;
        let name = Name::from(table.clone());
        plan.fingerprint.insert(name.clone(), Some(now));
        if now.version == Some(*version) {
            plan.notes.push(Remark::new(&name, format!("It is already at version {version}.")));
            continue;
        }
        if let Ok(then) = then {
            plan.differences.extend(shape_differences(&name, then, &now.shape));
        }
        plan.steps.push(step(name, restoration));
    }
    plan
}

fn step(object: Name, restoration: &Restoration) -> Step {
    let Restoration { now, version, then, later_writes, .. } = restoration;
    let action = Action::Restore { version: *version, from_version: now.version.unwrap_or(0) };
    let unversioned = now.version.is_none().then(|| "its version could not be read".to_owned());
    Step {
        summary: summary(&action, Kind::Table),
        cost: cost(later_writes),
        sql: sql::statement(&object, Kind::Table, &action),
        blocked: then.as_ref().err().cloned().or(unversioned),
        object,
        kind: Kind::Table,
        action,
        risk: Risk::Destructive,
        recorded_only: false,
    }
}

fn cost(later_writes: &[String]) -> String {
    let (named, others) = later_writes.split_at(later_writes.len().min(WRITES_NAMED));
    let lost = match (named.join("; "), later_writes.len(), others.len()) {
        (_, 0, _) => "whatever was written since".to_owned(),
        (named, 1, _) => format!("1 later write: {named}"),
        (named, all, 0) => format!("{all} later writes: {named}"),
        (named, all, others) => format!("{all} later writes: {named}; and {others} more"),
    };
    format!("Loses {lost}. Streaming readers see the restored rows again.")
}

/// The old shape stands where a spec would.
fn shape_differences(object: &Name, then: &Object, now: &Object) -> Vec<Difference> {
    let (then, now) = (Facts::of(then), Facts::of(now));
    let subjects: BTreeSet<_> = then.subjects().chain(now.subjects()).collect();
    let is_one_sided =
        |subject: &Subject| then.canonical(subject).is_some() != now.canonical(subject).is_some();
    let one_sided: HashSet<_> = (subjects.iter().copied())
        .filter(|subject| matches!(subject, Subject::Field(_)) && is_one_sided(subject))
        .collect();
    // A column that comes or goes says all about its parts, and about the order.
    let goes_without_saying = |subject: &Subject| match subject {
        Subject::ColumnOrder => !one_sided.is_empty(),
        Subject::Property(key) => property::RESERVED.contains(&key.as_str()),
        _ => (subject.fields().map(Subject::Field))
            .any(|field| field != *subject && one_sided.contains(&field)),
    };
    (subjects.into_iter())
        .filter(|subject| then.canonical(subject) != now.canonical(subject))
        .filter(|subject| !goes_without_saying(subject))
        .map(|subject| Difference {
            object: object.clone(),
            kind: Kind::Table,
            subject: subject.clone(),
            declared: then.shown(subject),
            live: now.shown(subject),
        })
        .collect()
}

//! What an object has that its spec says nothing about, and that a plan therefore leaves alone.

use std::collections::{BTreeSet, HashSet};

use polder_spec::{Aspect, Declaration, Entries, Grants, Kind, Object, SpecSet, Table, property};

use crate::{
    Subject,
    diff::{self, Diff},
    fields::{fields_of, fold, stated},
};

/// Aspects that the project hands to another tool are not listed.
pub fn unmanaged(diff: &Diff, specs: &SpecSet) -> Vec<Subject> {
    let Some(live) = diff.live else { return Vec::new() };
    let mut found = governance(diff, &live.shape);
    if let (Some(wanted), Some(live)) = (diff.wanted.as_table(), live.shape.as_table()) {
        found.extend(columns(diff, wanted, live));
        found.extend(table(diff, wanted, live));
    }
    let changing: HashSet<_> = diff.changes.iter().map(|change| &change.subject).collect();
    let is_governed = matches!(diff.spec.declaration, Declaration::Governed(_));
    let is_ours = |subject: &Subject| match aspect(subject) {
        // A governed table's shape and properties are its owner's.
        None | Some(Aspect::Properties) if is_governed => false,
        aspect => aspect.is_none_or(|aspect| specs.manages(aspect)),
    };
    found.retain(|subject| is_ours(subject) && !changing.contains(subject));
    found
}

fn aspect(subject: &Subject) -> Option<Aspect> {
    match subject {
        Subject::Comment => Some(Aspect::Comments),
        Subject::Owner => Some(Aspect::Owner),
        Subject::Tag(_) | Subject::ColumnTag(..) => Some(Aspect::Tags),
        Subject::Property(_) => Some(Aspect::Properties),
        Subject::Grant(_) => Some(Aspect::Grants),
        Subject::RowFilter => Some(Aspect::RowFilters),
        Subject::Mask(_) => Some(Aspect::Masks),
        _ => None,
    }
}

fn governance(diff: &Diff, object: &Object) -> Vec<Subject> {
    let (wanted, live) = (diff.wanted.governance(), object.governance());
    let mut found = Vec::new();
    if let Declaration::Object(declared) = &diff.spec.declaration
        && matches!(declared.kind(), Kind::Schema | Kind::Volume)
        && declared.governance().comment.is_none()
    {
        found.extend(stated(&live.comment).map(|_| Subject::Comment));
    }
    found.extend((wanted.owner.is_none() && live.owner.is_some()).then_some(Subject::Owner));
    found.extend(undeclared(&wanted.tags, &live.tags).map(|(key, _)| Subject::Tag(key.clone())));
    if let (Some(wanted), Some(live)) = (diff.wanted.properties(), object.properties()) {
        let notable = undeclared(wanted, live).filter(|(key, value)| {
            !property::is_bookkeeping(key) && !property::is_platform_default(key, value)
        });
        found.extend(notable.map(|(key, _)| Subject::Property(key.clone())));
    }
    let [wanted, live] = [wanted, live].map(|side| {
        side.grants.0.keys().map(|name| Grants::principal_key(name)).collect::<BTreeSet<_>>()
    });
    found.extend(live.difference(&wanted).cloned().map(Subject::Grant));
    found
}

fn columns(diff: &Diff, wanted: &Table, live: &Table) -> Vec<Subject> {
    let (wanted, live) = (&wanted.columns, &live.columns);
    let pairing = diff::pair(fields_of(wanted), fields_of(live), None, &diff.spec.directives);
    let mut found = Vec::new();
    for (wanted, source) in wanted.iter().zip(pairing.sources) {
        let Some(live) = source.map(|at| &live[at]) else { continue };
        let name = || fold(&wanted.field.name);
        let tags = undeclared(&wanted.tags, &live.tags);
        found.extend(tags.map(|(key, _)| Subject::ColumnTag(name(), key.clone())));
        found.extend((wanted.mask.is_none() && live.mask.is_some()).then(|| Subject::Mask(name())));
    }
    found
}

fn table(diff: &Diff, wanted: &Table, live: &Table) -> Vec<Subject> {
    let mut found = Vec::new();
    let partitions = diff::wanted_partitions(wanted, diff.spec.directives.states_partitioning);
    if partitions.is_none() && !live.partitioned_by.is_empty() {
        found.push(Subject::Partitioning);
    }
    found.extend(diff.undeclared_constraints().iter().map(Subject::from));
    if wanted.row_filter.is_none() && live.row_filter.is_some() {
        found.push(Subject::RowFilter);
    }
    found
}

fn undeclared<'a>(
    wanted: &'a Entries,
    live: &'a Entries,
) -> impl Iterator<Item = (&'a String, &'a String)> {
    live.iter().filter(|(key, _)| !wanted.contains_key(*key))
}

//! Creating an object, and replacing a view or a function.

use std::collections::HashMap;

use polder_spec::{
    Clustering, Constraint, Entries, Field, Fill, Governance, Object, Table, property,
};

use super::Script;
use crate::{
    Action, Feature, Subject,
    apply::mark,
    diff::{Change, Diff, Need, actions, named},
    fields::{fields_of, fold, needs_column_mapping},
};

pub fn create(script: &mut Script, diff: &Diff) {
    let wanted = &*diff.wanted;
    let mut object = stated_by_create(wanted);
    if let Object::Table(table) = &mut object {
        turn_on_needed_features(table);
    }
    script.push(Action::Create { object: Box::new(object) });

    // Tags are set all at once here, and the rest is what any other plan would do.
    let remaining = script.remaining(wanted, &diff.spec.directives, diff.rules);
    let about = |is_meant: fn(&Subject) -> bool| {
        let changes = remaining.iter().filter(move |change| is_meant(&change.subject));
        changes.filter_map(Change::action).cloned()
    };
    script.extend(about(|subject| matches!(subject, Subject::Check(_) | Subject::ForeignKey(_))));
    script.extend(set_tags(None, &wanted.governance().tags));
    for column in wanted.as_table().into_iter().flat_map(|table| &table.columns) {
        script.extend(set_tags(Some(&column.field.name), &column.tags));
    }
    script.extend(about(|subject| matches!(subject, Subject::Grant(_))));
    script.extend(about(|subject| *subject == Subject::Seed));
    script.extend(about(|subject| *subject == Subject::Owner));
}

pub fn replace(script: &mut Script, diff: &Diff, live: &Object) {
    let before = diff.changes.iter().take_while(|change| !matches!(change.need, Need::Replacement));
    script.extend(before.filter_map(Change::action).cloned());

    let mut object = stated_by_create(&diff.wanted);
    if let (Object::View(view), Object::View(live)) = (&mut object, live) {
        view.properties = carried_properties(diff, &live.properties);
    }
    script.push(Action::Replace { object: Box::new(object) });

    let Governance { owner, tags, grants, .. } = live.governance().clone();
    script.extend(set_tags(None, &tags));
    let held = grants.0.into_iter().filter(|(_, privileges)| !privileges.is_empty());
    script.extend(held.map(|(principal, privileges)| Action::Grant { principal, privileges }));
    script.extend(owner.map(|owner| Action::SetOwner { owner }));
    let remaining = script.remaining(&diff.wanted, &diff.spec.directives, diff.rules);
    script.extend(actions(&remaining).cloned());
}

/// What a replace must state: the spec's properties, the marker, and the live ones that stay.
pub fn carried_properties(diff: &Diff, live: &Entries) -> Entries {
    let directives = &diff.spec.directives;
    let is_carried = |key: &str| match key {
        _ if directives.removed_properties.contains(key) => false,
        property::COLUMN_MAPPING_MODE | property::TYPE_WIDENING => true,
        // Without its digest, a declared seed is loaded again.
        property::SEED_DIGEST => directives.seed.is_none(),
        _ => !property::is_bookkeeping(key),
    };
    let mut properties = live.clone();
    properties.retain(|key, _| is_carried(key));
    properties.extend(diff.wanted.properties().cloned().unwrap_or_default());
    mark(&mut properties);
    properties
}

pub fn turn_on_needed_features(table: &mut Table) {
    if fields_of(&table.columns).any(needs_column_mapping) {
        Feature::ColumnMapping.turn_on(&mut table.properties);
    }
    if table.columns.iter().any(|column| matches!(column.fill, Some(Fill::Default(_)))) {
        Feature::ColumnDefaults.turn_on(&mut table.properties);
    }
}

/// The names as the columns spell them, which a table's log insists on.
pub fn respell<'a>(names: &[String], columns: impl Iterator<Item = &'a Field>) -> Vec<String> {
    let spellings: HashMap<_, _> = columns.map(|field| (fold(&field.name), &field.name)).collect();
    names.iter().map(|name| spellings.get(&fold(name)).copied().unwrap_or(name).clone()).collect()
}

fn stated_by_create(wanted: &Object) -> Object {
    let mut object = wanted.clone();
    let comment = wanted.governance().comment.clone();
    *object.governance_mut() = Governance { comment, ..Governance::default() };
    match &mut object {
        Object::Table(table) => {
            table.columns.iter_mut().for_each(|column| column.tags.clear());
            table.constraints = (table.constraints.iter())
                .filter(|constraint| matches!(constraint, Constraint::PrimaryKey(_)))
                .map(|key| named(key, key.name_on(&table.name)))
                .collect();
            table.partitioned_by = respell(&table.partitioned_by, fields_of(&table.columns));
            if let Clustering::Columns(keys) = &mut table.cluster_by {
                *keys = respell(keys, fields_of(&table.columns));
            }
            mark(&mut table.properties);
        }
        Object::View(view) => mark(&mut view.properties),
        Object::Function(_) | Object::Schema(_) | Object::Volume(_) => {}
    }
    object
}

fn set_tags(column: Option<&String>, tags: &Entries) -> Option<Action> {
    (!tags.is_empty()).then(|| Action::SetTags { column: column.cloned(), tags: tags.clone() })
}

//! Reshaping a table in one commit, which keeps everything but the columns as it is.

use std::collections::HashSet;

use itertools::Itertools;
use polder_spec::{Clustering, property};

use super::{
    Script, TableDiff, alter,
    dependents::{Generated, Room},
    projection::{Projection, project},
    script::turns_on_column_mapping,
    staged::with_losses,
    wording,
};
use crate::{
    Action, Feature, Reshaping, Rewrite, Step, Subject, Value,
    diff::{Change, Need},
    fields::needs_column_mapping,
};

/// Whether the table's renames, drops and widenings can do without a rewrite.
pub fn works_in_place(table: &TableDiff) -> bool {
    let is_mapped = property::has_column_mapping(&table.live.properties)
        || table.actions().any(turns_on_column_mapping);
    table.actions().all(|action| match action {
        Action::RenameField { .. } | Action::DropField { .. } => is_mapped,
        Action::Widen { .. } => false,
        _ => true,
    })
}

pub fn rewrite(script: &mut Script, table: &TableDiff) {
    let diff = table.diff;
    let room = Room::for_one_commit(script, table);
    script.extend(diff.changes.iter().filter_map(|change| prelude(change, table)).cloned());

    let Projection { mut rewrite, obstacle } = project(table, Reshaping::OneCommit);
    rewrite.checks = room.rewritten_checks(table);
    if table.actions().any(|action| matches!(action, Action::LoadSeed { .. })) {
        loosen_until_seeded(&mut rewrite);
    }
    if rewrite.fields().any(|new| needs_column_mapping(new) && !rewrite.from.contains(new)) {
        script.require(Feature::ColumnMapping);
    }
    let checks = rewrite.checks.iter().map(wording::rewritten_check).join("");
    let plain = plain_change(table, &rewrite).map(|action| script.step(action.clone()));
    let step = script.step(Action::Rewrite { rewrite });
    let step = match plain {
        Some(Step { summary, sql, .. }) => Step { summary, sql, ..step },
        None => Step { summary: wording::rewrite_summary(table), ..step },
    };
    let mut step = with_losses(step, table);
    step.cost.push_str(&checks);
    script.add(match generated_obstacle(table).or_else(|| script.protection()).or(obstacle) {
        Some(cause) => step.without_sql(cause),
        None => step,
    });

    let remaining = script.remaining(&diff.wanted, &diff.spec.directives, diff.rules);
    script.extend(alter::ordered(table.wanted, &remaining).into_iter().cloned());
    room.give_back(script, table);
}

/// The change's action, if it comes before the rewrite.
fn prelude<'a>(change: &'a Change, table: &TableDiff) -> Option<&'a Action> {
    let action = change.action()?;
    let comes_first = match change.subject {
        Subject::Marker | Subject::Comment | Subject::Tag(_) => true,
        // Turned on afterwards, it leaves the new files with names that any reader can match.
        Subject::Property(_) => !turns_on_column_mapping(action),
        // New keys may be new columns, and must wait for the partitions to go.
        Subject::Clustering => table.wanted.cluster_by == Clustering::None,
        _ => false,
    };
    comes_first.then_some(action)
}

/// The old rows need not meet a `NOT NULL` or a check that is meant for the seed's.
fn loosen_until_seeded(rewrite: &mut Rewrite) {
    rewrite.checks.iter_mut().for_each(|check| check.becomes = None);
    let required = rewrite.from.iter().filter(|field| !field.nullable).map(|field| &field.name);
    let required: HashSet<_> = required.collect();
    for new in &mut rewrite.columns {
        new.column.field.nullable |= !new.source.as_ref().is_some_and(|it| required.contains(it));
    }
}

/// The one drop, rename or widening that the rewrite amounts to, if it is no more than that.
fn plain_change<'a>(table: &TableDiff<'a>, rewrite: &Rewrite) -> Option<&'a Action> {
    let is_folded_in = |change: &&Change| match &change.need {
        Need::Action(action) => matches!(
            action,
            Action::AddField { .. }
                | Action::RenameField { .. }
                | Action::DropField { .. }
                | Action::Widen { .. }
                | Action::SetNullable { .. }
                | Action::SetFieldComment { .. }
                | Action::MoveColumn { .. }
        ),
        _ => true,
    };
    let computes = rewrite.columns.iter().any(|new| matches!(new.value, Value::Using(_)));
    let only = table.diff.changes.iter().filter(is_folded_in).exactly_one().ok()?;
    only.action().filter(|_| !computes)
}

/// A generated column is in the way unless it goes in the same commit.
fn generated_obstacle(table: &TableDiff) -> Option<String> {
    let mut generated = Generated::of(table.live);
    table.actions().for_each(|action| generated.follow(action));
    table.diff.reshaped_columns().iter().find_map(|it| generated.holding(it))
}

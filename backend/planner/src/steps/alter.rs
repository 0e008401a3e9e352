//! Changing a table in place, in an order that Delta accepts.

use std::collections::HashSet;

use polder_spec::{Clustering, Table};

use super::{
    Script, TableDiff,
    dependents::{Generated, Room},
};
use crate::{
    Action, Risk, Subject,
    diff::{Change, actions},
    fields::{fields_of, fold},
    moves::Moves,
};

pub fn in_place(script: &mut Script, table: &TableDiff) {
    let room = Room::make(script, table);
    let mut generated = Generated::of(table.live);
    let mut moves = Moves::default();
    for action in ordered(table.live, &table.diff.changes) {
        match action {
            Action::RenameTable { .. } => {}
            _ if room.settles(action) => {}
            // The expression is over the live row, whose columns may have new names by now.
            Action::Backfill { column, using } => script.push(Action::Backfill {
                column: column.clone(),
                using: moves.expression(using).unwrap_or_else(|| using.clone()),
            }),
            _ => match generated.obstacle(action) {
                Some(cause) => {
                    let widens = matches!(action, Action::Widen { .. });
                    let mut step = script.step(action.clone()).without_sql(cause);
                    step.risk = if widens { Risk::Rewrite } else { Risk::Meta };
                    script.add(step);
                }
                None => script.push(action.clone()),
            },
        }
        moves.record(action);
        generated.follow(action);
    }
    room.give_back(script, table);
}

/// The actions in the differ's order, but for a seed and a clustering that must wait for columns.
pub fn ordered<'a>(live: &Table, changes: &'a [Change]) -> Vec<&'a Action> {
    let actions = actions(changes);
    let changed = Changed::of(actions.clone());
    let clustering = actions.clone().find_map(|action| match action {
        Action::ClusterBy { clustering: Clustering::Columns(keys) } => Some(keys),
        _ => None,
    });
    let seeded = actions.clone().find_map(|action| match action {
        Action::LoadSeed { seed, .. } => Some(&seed.columns),
        _ => None,
    });
    let clustering_waits = clustering.is_some_and(|keys| holds_any(&changed.named, keys));
    let drops_a_key =
        matches!(&live.cluster_by, Clustering::Columns(keys) if holds_any(&changed.dropped, keys));
    let drops_a_required = fields_of(&live.columns)
        .any(|field| !field.nullable && changed.dropped.contains(&fold(&field.name)));
    let seed_waits = seeded.is_some_and(|columns| {
        holds_any(&changed.named, columns) || !changed.loosened.is_empty() || drops_a_required
    });

    let stage = |change: &Change, action: &Action| match (&change.subject, action) {
        // The old check could refuse the new rows, and the new one the old rows.
        (Subject::Check(_), Action::DropConstraint { .. }) if seeded.is_some() => Stage::Room,
        (Subject::Seed, _) if seed_waits => Stage::Waiting,
        (Subject::Clustering, _) if clustering_waits && drops_a_key => Stage::Reclustering,
        (Subject::Clustering, _) if clustering_waits => Stage::Waiting,
        // The old rows have no value in a new column, and the seed's rows do.
        (_, Action::SetNullable { nullable: false, .. }) if seed_waits => Stage::Required,
        (_, Action::DropField { path }) if path.is_top_level() => Stage::Drops,
        (Subject::ColumnOrder, _) => Stage::Drops,
        (Subject::PrimaryKey | Subject::Check(_) | Subject::ForeignKey(_), _) => Stage::Rest,
        (Subject::Grant(_) | Subject::RowFilter | Subject::Owner, _) => Stage::Rest,
        _ => Stage::First,
    };
    let mut staged: Vec<_> = (changes.iter())
        .filter_map(|change| change.action().map(|action| (stage(change, action), action)))
        .collect();
    staged.sort_by_key(|(stage, _)| *stage);
    staged.into_iter().map(|(_, action)| action).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Room,
    First,
    /// Delta will not drop a clustering key.
    Reclustering,
    Drops,
    Waiting,
    Required,
    Rest,
}

/// The folded names of columns, by what happens to them.
#[derive(Default)]
struct Changed {
    /// Added, or renamed to this.
    named: HashSet<String>,
    /// Widened or made nullable, and so able to hold what they could not before.
    loosened: HashSet<String>,
    dropped: HashSet<String>,
}

impl Changed {
    fn of<'a>(actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut changed = Self::default();
        for action in actions {
            let (set, name) = match action {
                Action::AddField { parent: None, field } => (&mut changed.named, &field.name),
                Action::RenameField { path, to } if path.is_top_level() => (&mut changed.named, to),
                Action::Widen { path, .. } | Action::SetNullable { path, nullable: true } => {
                    (&mut changed.loosened, &path.column)
                }
                Action::DropField { path } if path.is_top_level() => {
                    (&mut changed.dropped, &path.column)
                }
                _ => continue,
            };
            set.insert(fold(name));
        }
        changed
    }
}

fn holds_any(set: &HashSet<String>, names: &[String]) -> bool {
    names.iter().any(|name| set.contains(&fold(name)))
}

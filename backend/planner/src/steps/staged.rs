//! Rebuilding a table with `CREATE OR REPLACE`, and putting back what that loses.

use std::collections::HashMap;

use polder_spec::{Clustering, Column, Constraint, Field, Fill, Object, Table};

use super::{
    Script, TableDiff, alter,
    create::{carried_properties, turn_on_needed_features},
    projection::{Projection, project},
    script::sibling,
    wording,
};
use crate::{
    Action, Reshaping, Rewrite, RewrittenColumn, Risk, Step, Value,
    diff::{Rules, named, satisfies},
    fields::{edit_nested, fold},
};

pub fn rewrite(script: &mut Script, table: &TableDiff) {
    script.extend(table.diff.renamed_from().cloned().map(|from| Action::RenameTable { from }));
    let Projection { mut rewrite, obstacle } = project(table, Reshaping::Features);
    let summary = wording::rewrite_summary(table);
    if let Some(cause) = table_obstacle(script, table).or(obstacle) {
        let step = script.step(Action::Rewrite { rewrite }).without_sql(cause);
        return script.add(Step { summary, ..step });
    }
    let goal = Object::Table(goal(table, &rewrite));
    strip(&mut rewrite);

    let converts = |new: &RewrittenColumn| !matches!(new.value, Value::Keep | Value::Null);
    let is_staged = rewrite.columns.iter().any(converts);
    let copy = sibling(&table.wanted.name, "rewrite").filter(|_| is_staged);
    script.extend(copy.clone().map(|copy| Action::StageRewrite { copy, rewrite: rewrite.clone() }));
    if table.live.cluster_by != Clustering::None && !rewrite.partitioned_by.is_empty() {
        script.push(Action::ClusterBy { clustering: Clustering::None });
    }
    let replacement = Box::new(replacement(table, &rewrite));
    let step =
        script.step(Action::ReplaceTable { copy: copy.clone(), rewrite, table: replacement });
    script.add(with_losses(Step { summary, ..step }, table));

    let rules = Rules { field_comments: true, ..table.diff.rules };
    let remaining = script.remaining(&goal, &table.diff.spec.directives, rules);
    script.extend(alter::ordered(table.wanted, &remaining).into_iter().cloned());
    let mut undeclared = table.diff.undeclared_constraints();
    undeclared.sort_by_key(|constraint| !matches!(constraint, Constraint::Check(_)));
    script.extend(undeclared.into_iter().map(|constraint| Action::AddConstraint { constraint }));
    script.extend(copy.map(|copy| Action::DropCopy { copy }));
}

/// A rewrite is destructive if a column or a field goes with it.
pub fn with_losses(step: Step, table: &TableDiff) -> Step {
    match table.dropped().as_slice() {
        [] => step,
        dropped => {
            let cost = format!("{} {}", wording::loss(dropped), step.cost);
            Step { risk: Risk::Destructive, cost, ..step }
        }
    }
}

/// Why a query cannot rebuild the table.
fn table_obstacle(script: &Script, table: &TableDiff) -> Option<String> {
    let computed = table.live.columns.iter().find_map(|column| {
        let what = match column.fill.as_ref()? {
            Fill::Identity(_) => "identity",
            Fill::Generated(_) => "generation expression",
            Fill::Default(_) => return None,
        };
        Some(format!("rebuilding the table would lose the {what} of {}", column.field.name))
    });
    computed.or_else(|| script.protection()).or_else(|| table.diff.live?.limits.no_rewrites.clone())
}

/// The spec's table, with what a replace loses and the spec does not restate: comments that are
/// not managed, a renamed column's tags, and the names of keys.
fn goal(table: &TableDiff, rewrite: &Rewrite) -> Table {
    let mut goal = table.wanted.clone();
    let projected: HashMap<_, _> =
        rewrite.columns.iter().map(|new| (fold(&new.column.field.name), &new.column)).collect();
    for wanted in &mut goal.columns {
        let Some(Column { field, tags, .. }) = projected.get(&fold(&wanted.field.name)) else {
            continue;
        };
        let removed = table.diff.spec.directives.removed_column_tags.get(&wanted.field.name);
        for (key, value) in
            tags.iter().filter(|(key, _)| !removed.is_some_and(|it| it.contains(*key)))
        {
            wanted.tags.entry(key.clone()).or_insert_with(|| value.clone());
        }
        wanted.field = Field { name: wanted.field.name.clone(), ..field.clone() };
    }
    let live = table.diff.surviving_constraints();
    for key in goal.constraints.iter_mut().filter(|it| !matches!(it, Constraint::Check(_))) {
        if let Some(live) = live.iter().find(|live| satisfies(live, key)) {
            *key = named(key, live.name_on(&table.wanted.name));
        }
    }
    goal
}

/// Leaves of each column what `AS SELECT` carries over.
fn strip(rewrite: &mut Rewrite) {
    let live: HashMap<_, _> = rewrite.from.iter().map(|field| (&field.name, field)).collect();
    for RewrittenColumn { column, value, .. } in &mut rewrite.columns {
        let copied = live.get(&column.field.name).filter(|_| *value == Value::Keep);
        let mut field = Field::new(&column.field.name, column.field.data_type.clone());
        field.comment = copied.and_then(|live| live.comment.clone());
        edit_nested(&mut field.data_type, &|field| (field.nullable, field.comment) = (true, None));
        *column = field.into();
    }
}

fn replacement(table: &TableDiff, rewrite: &Rewrite) -> Table {
    let columns = rewrite.columns.iter().map(|new| new.column.clone()).collect();
    let mut replacement = Table {
        cluster_by: table.wanted.cluster_by.clone(),
        partitioned_by: rewrite.partitioned_by.clone(),
        properties: carried_properties(table.diff, &table.live.properties),
        ..Table::new(table.wanted.name.clone(), columns)
    };
    replacement.governance.comment.clone_from(&table.wanted.governance.comment);
    turn_on_needed_features(&mut replacement);
    replacement
}

//! The order in which objects are planned.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use polder_spec::{Kind, Object};

use crate::diff::Diff;

/// Schemas, then volumes, then functions, tables and views, each after what it depends on.
pub fn in_order(mut diffs: Vec<Diff>) -> Vec<Diff> {
    diffs.sort_by_key(|diff| match diff.spec.kind() {
        Kind::Schema => 0,
        Kind::Volume => 1,
        Kind::Function => 2,
        Kind::Table => 3,
        Kind::View => 4,
    });
    let rounds = rounds(&dependencies(&diffs));
    diffs.into_iter().zip(rounds).sorted_by_key(|(_, round)| *round).map(|(diff, _)| diff).collect()
}

/// For each object, the positions of those that it names.
fn dependencies(diffs: &[Diff]) -> Vec<BTreeSet<usize>> {
    let positions: HashMap<String, usize> = (diffs.iter().zip(0..))
        .filter(|(diff, _)| matches!(diff.spec.kind(), Kind::Function | Kind::Table | Kind::View))
        .map(|(diff, at)| (diff.spec.name().to_string(), at))
        .collect();
    let of = |(own, diff): (usize, &Diff)| {
        let named = names_in(&diff.wanted).into_iter();
        named.filter_map(|name| positions.get(&name).copied()).filter(|at| *at != own).collect()
    };
    diffs.iter().enumerate().map(of).collect()
}

/// Each round takes what depends only on earlier rounds. What lies on a circle comes last.
fn rounds(dependencies: &[BTreeSet<usize>]) -> Vec<usize> {
    let mut dependents = vec![Vec::new(); dependencies.len()];
    for (dependent, needed) in dependencies.iter().enumerate() {
        needed.iter().for_each(|at| dependents[*at].push(dependent));
    }
    let mut waiting_for: Vec<usize> = dependencies.iter().map(BTreeSet::len).collect();
    let mut rounds = vec![usize::MAX; dependencies.len()];
    let mut ready: Vec<usize> = waiting_for.iter().positions(|count| *count == 0).collect();
    let mut round = 0;
    while !ready.is_empty() {
        for at in std::mem::take(&mut ready) {
            rounds[at] = round;
            for dependent in &dependents[at] {
                waiting_for[*dependent] -= 1;
                ready.extend((waiting_for[*dependent] == 0).then_some(*dependent));
            }
        }
        round += 1;
    }
    rounds
}

fn names_in(object: &Object) -> Vec<String> {
    match object {
        Object::Table(table) => {
            let masks = table.columns.iter().flat_map(|column| &column.mask);
            masks.chain(&table.row_filter).map(|call| call.function.to_string()).collect()
        }
        Object::View(view) => three_part_names(&view.query.0),
        Object::Function(function) => three_part_names(&function.body.0),
        Object::Schema(_) | Object::Volume(_) => Vec::new(),
    }
}

/// Everything in `sql` that could be a full name. A string may hold one too, for `IDENTIFIER`.
fn three_part_names(sql: &str) -> Vec<String> {
    let sql = sql.replace('`', "").to_lowercase();
    // A hyphen is either a part of a name or a minus.
    let chains = ["._", "._-"].into_iter().flat_map(|within| {
        sql.split(move |it: char| !it.is_alphanumeric() && !within.contains(it))
    });
    let names = chains.flat_map(|chain| chain.split('.').tuple_windows());
    names.map(|(catalog, schema, name)| format!("{catalog}.{schema}.{name}")).collect()
}

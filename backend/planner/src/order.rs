//! The order in which objects are planned.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use polder_spec::{Kind, Name, Object, ObjectName};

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
    let positions: HashMap<Name, usize> = (diffs.iter().zip(0..))
        .filter(|(diff, _)| matches!(diff.spec.kind(), Kind::Function | Kind::Table | Kind::View))
        .map(|(diff, at)| (diff.spec.name(), at))
        .collect();
    let of = |(own, diff): (usize, &Diff)| {
        let named = names_in(&diff.wanted).into_iter();
        named
            .filter_map(|name| positions.get(&name.into()).copied())
            .filter(|at| *at != own)
            .collect()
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

fn names_in(object: &Object) -> BTreeSet<ObjectName> {
    match object {
        Object::Table(table) => {
            let masks = table.columns.iter().flat_map(|column| &column.mask);
            masks.chain(&table.row_filter).map(|call| call.function.clone()).collect()
        }
        Object::View(view) => view.query.names(),
        Object::Function(function) => function.body.names(),
        Object::Schema(_) | Object::Volume(_) => BTreeSet::new(),
    }
}

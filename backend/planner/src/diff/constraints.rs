//! Comparing keys and checks. A spec can add or replace one, and never remove it.

use std::collections::{HashMap, HashSet};

use polder_spec::{Constraint, ForeignKey, ObjectName, Table, same_name};

use super::{Diff, Differ, actions};
use crate::{
    Action, Subject,
    fields::{fold, same_names},
    moves::{Moves, rename_table},
    pieces::columns_read,
};

/// Whether the live constraint is all that the wanted one asks for.
pub fn satisfies(live: &Constraint, wanted: &Constraint) -> bool {
    let name_fits = |live: &Option<String>, wanted: &Option<String>| match (live, wanted) {
        (Some(live), Some(wanted)) => same_name(live, wanted),
        (_, wanted) => wanted.is_none(),
    };
    match (live, wanted) {
        (Constraint::PrimaryKey(live), Constraint::PrimaryKey(wanted)) => {
            same_names(&live.columns, &wanted.columns) && name_fits(&live.name, &wanted.name)
        }
        (Constraint::ForeignKey(live), Constraint::ForeignKey(wanted)) => {
            same_link(live, wanted) && name_fits(&live.name, &wanted.name)
        }
        (Constraint::Check(live), Constraint::Check(wanted)) => {
            same_name(&live.name, &wanted.name)
                && (live.expression == wanted.expression
                    || live.expression.canonical() == wanted.expression.canonical())
        }
        _ => false,
    }
}

impl Diff<'_> {
    /// The live checks that must go before their columns can be retyped, renamed or dropped.
    pub fn checks_in_the_way(&self) -> Vec<Constraint> {
        let reshaped = self.reshaped_columns();
        let live =
            self.live.and_then(|live| live.shape.as_table()).filter(|_| !reshaped.is_empty());
        (live.into_iter().flat_map(Table::checks))
            .filter(|check| columns_read(&check.expression).iter().any(|it| reshaped.contains(it)))
            .map(|check| Constraint::Check(check.clone()))
            .collect()
    }

    /// The live constraints that the spec says nothing about, as they will be once its columns are
    /// renamed and dropped.
    pub fn undeclared_constraints(&self) -> Vec<Constraint> {
        let Some(wanted) = self.wanted.as_table() else { return Vec::new() };
        let declared: HashSet<_> = wanted.constraints.iter().map(Subject::from).collect();
        let is_declared = |live: &Constraint| match live {
            Constraint::ForeignKey(_) => {
                wanted.constraints.iter().any(|key| replaces(key, live, &wanted.name))
            }
            _ => declared.contains(&Subject::from(live)),
        };
        self.surviving_constraints().into_iter().filter(|live| !is_declared(live)).collect()
    }

    /// The live constraints, as they will be once the spec's columns are renamed and dropped.
    pub fn surviving_constraints(&self) -> Vec<Constraint> {
        let Some(live) = self.live.and_then(|live| live.shape.as_table()) else {
            return Vec::new();
        };
        let mut table = Table::new(live.name.clone(), Vec::new());
        table.constraints.clone_from(&live.constraints);
        Moves::of(actions(&self.changes)).follow(&mut table);
        if let Some(name) = self.spec.name().as_object() {
            rename_table(&mut table, name);
        }
        table.constraints
    }
}

impl Differ<'_> {
    pub(super) fn primary_key(&mut self, wanted: &Table, live: &Table) {
        let is_primary = |key: &&Constraint| matches!(key, Constraint::PrimaryKey(_));
        if let Some(key) = wanted.constraints.iter().find(is_primary) {
            self.constraint(key, live.constraints.iter().find(is_primary), &wanted.name);
        }
    }

    pub(super) fn checks(&mut self, wanted: &Table, live: &Table) {
        let is_check = |check: &&Constraint| matches!(check, Constraint::Check(_));
        let name = |check: &Constraint| fold(&check.name_on(&wanted.name));
        let live: HashMap<_, _> =
            live.constraints.iter().filter(is_check).map(|check| (name(check), check)).collect();
        for check in wanted.constraints.iter().filter(is_check) {
            self.constraint(check, live.get(&name(check)).copied(), &wanted.name);
        }
    }

    pub(super) fn foreign_keys(&mut self, wanted: &Table, live: &Table) {
        let is_foreign = |key: &&Constraint| matches!(key, Constraint::ForeignKey(_));
        let mut spare: Vec<_> = live.constraints.iter().filter(is_foreign).collect();
        let mut unmet = Vec::new();
        for key in wanted.constraints.iter().filter(is_foreign) {
            match spare.iter().position(|live| satisfies(live, key)) {
                Some(at) => drop(spare.remove(at)),
                None => unmet.push(key),
            }
        }
        for key in unmet {
            let replaced: Vec<_> =
                spare.extract_if(.., |live| replaces(key, live, &wanted.name)).collect();
            self.replace(key, replaced, &wanted.name);
        }
    }

    fn constraint(&mut self, wanted: &Constraint, live: Option<&Constraint>, table: &ObjectName) {
        if !live.is_some_and(|live| satisfies(live, wanted)) {
            self.replace(wanted, live, table);
        }
    }

    fn replace<'a>(
        &mut self,
        wanted: &Constraint,
        live: impl IntoIterator<Item = &'a Constraint>,
        table: &ObjectName,
    ) {
        for live in live {
            self.act(Subject::from(live), Action::DropConstraint { constraint: live.clone() });
        }
        let constraint = named(wanted, wanted.name_on(table));
        self.act(Subject::from(wanted), Action::AddConstraint { constraint });
    }
}

pub fn named(constraint: &Constraint, name: String) -> Constraint {
    let mut constraint = constraint.clone();
    match &mut constraint {
        Constraint::PrimaryKey(key) => key.name = Some(name),
        Constraint::ForeignKey(key) => key.name = Some(name),
        Constraint::Check(check) => check.name = name,
    }
    constraint
}

/// Whether the live foreign key must go before the wanted one can be added.
fn replaces(wanted: &Constraint, live: &Constraint, table: &ObjectName) -> bool {
    let (Constraint::ForeignKey(wanted_key), Constraint::ForeignKey(live_key)) = (wanted, live)
    else {
        return false;
    };
    same_link(wanted_key, live_key) || same_name(&wanted.name_on(table), &live.name_on(table))
}

fn same_link(a: &ForeignKey, b: &ForeignKey) -> bool {
    a.references == b.references
        && same_names(&a.columns, &b.columns)
        && same_names(&a.referenced_columns, &b.referenced_columns)
}

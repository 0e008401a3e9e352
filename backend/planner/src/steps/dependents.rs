//! Delta will not retype, rename or drop a column that a check or a generated column uses.

use std::collections::{HashMap, HashSet};

use polder_spec::{Check, Constraint, Fill, Table, same_name};

use super::{Script, TableDiff};
use crate::{Action, RewrittenCheck, Subject, fields::fold, pieces::columns_read};

/// The checks that must go before their columns can be retyped, renamed or dropped.
pub struct Room(HashSet<Subject>);

impl Room {
    /// Renames the table, and drops the checks that are in the way.
    pub fn make(script: &mut Script, table: &TableDiff) -> Self {
        let room = Self::for_one_commit(script, table);
        let checks = table.diff.checks_in_the_way();
        script.extend(checks.into_iter().map(|constraint| Action::DropConstraint { constraint }));
        room
    }

    /// Renames the table, and leaves the checks to [`Room::rewritten_checks`].
    pub fn for_one_commit(script: &mut Script, table: &TableDiff) -> Self {
        script.extend(table.diff.renamed_from().cloned().map(|from| Action::RenameTable { from }));
        Self(table.diff.checks_in_the_way().iter().map(Subject::from).collect())
    }

    /// Each check that is in the way, with the form in which it comes back.
    pub fn rewritten_checks(&self, table: &TableDiff) -> Vec<RewrittenCheck> {
        let as_check = |constraint| match constraint {
            Constraint::Check(check) => Some(check),
            _ => None,
        };
        let returning: Vec<Check> = self.returning(table).filter_map(as_check).collect();
        let rewritten = |Check { name, .. }| RewrittenCheck {
            becomes: returning.iter().find(|check| same_name(&check.name, &name)).cloned(),
            name,
        };
        table.diff.checks_in_the_way().into_iter().filter_map(as_check).map(rewritten).collect()
    }

    /// Adds the checks that were dropped only to make room.
    pub fn give_back(mut self, script: &mut Script, table: &TableDiff) {
        if self.0.is_empty() {
            return;
        }
        for present in script.table().into_iter().flat_map(|table| &table.constraints) {
            self.0.remove(&Subject::from(present));
        }
        script.extend(self.returning(table).map(|constraint| Action::AddConstraint { constraint }));
    }

    fn returning(&self, table: &TableDiff) -> impl Iterator<Item = Constraint> {
        let all = table.wanted.constraints.iter().cloned();
        let all = all.chain(table.diff.undeclared_constraints());
        all.filter(|constraint| self.0.contains(&Subject::from(constraint)))
    }

    /// Whether making room has already done this.
    pub fn settles(&self, action: &Action) -> bool {
        matches!(action, Action::DropConstraint { constraint }
            if self.0.contains(&Subject::from(constraint)))
    }
}

/// The generated columns that each column feeds, by its folded name.
pub struct Generated {
    readers: HashMap<String, Vec<String>>,
    gone: HashSet<String>,
}

impl Generated {
    pub fn of(table: &Table) -> Self {
        let mut readers = HashMap::<_, Vec<_>>::new();
        for column in &table.columns {
            if let Some(Fill::Generated(expression)) = &column.fill {
                for source in columns_read(expression) {
                    readers.entry(source).or_default().push(column.field.name.clone());
                }
            }
        }
        Self { readers, gone: HashSet::new() }
    }

    /// Why the column cannot be retyped, renamed or dropped.
    pub fn holding(&self, column: &str) -> Option<String> {
        let readers = self.readers.get(&fold(column))?;
        let reader = readers.iter().find(|reader| !self.gone.contains(*reader))?;
        Some(format!("the generated column {reader} is computed from {column}"))
    }

    pub fn follow(&mut self, action: &Action) {
        match action {
            Action::DropField { path } if path.is_top_level() => {
                self.gone.insert(path.column.clone());
            }
            Action::RenameField { path, to } if path.is_top_level() => {
                if let Some(readers) = self.readers.get(&fold(&path.column)).cloned() {
                    self.readers.insert(fold(to), readers);
                }
            }
            _ => {}
        }
    }

    pub fn obstacle(&self, action: &Action) -> Option<String> {
        self.holding(&action.reshaped()?.column)
    }
}

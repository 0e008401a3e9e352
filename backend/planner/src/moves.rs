//! What renames and drops mean for everything else that names a column.

use std::collections::HashMap;

use polder_spec::{
    Clustering, Constraint, Expression, FieldPath, FunctionCall, ObjectName, PathSegment, Table,
};

use crate::{
    Action,
    fields::fold,
    pieces::{Piece, Role, pieces},
    sql,
};

/// The new name of each column or field that moves, or `None` for one that goes.
///
/// A path has its parents' new names, as the action that moves it does.
#[derive(Debug, Default)]
pub struct Moves(HashMap<Vec<String>, Option<String>>);

impl Moves {
    pub fn of<'a>(actions: impl IntoIterator<Item = &'a Action>) -> Self {
        let mut moves = Self::default();
        actions.into_iter().for_each(|action| moves.record(action));
        moves
    }

    pub fn record(&mut self, action: &Action) {
        match action {
            Action::RenameField { path, to } => self.insert(path, Some(to.clone())),
            Action::DropField { path } => self.insert(path, None),
            _ => {}
        }
    }

    pub fn insert(&mut self, path: &FieldPath, to: Option<String>) {
        // An expression reaches through an array or a map without naming its parts.
        let fields = path.nested.iter().filter_map(|segment| match segment {
            PathSegment::Field(name) => Some(fold(name)),
            _ => None,
        });
        self.0.insert([fold(&path.column)].into_iter().chain(fields).collect(), to);
    }

    /// What the column is called afterwards, unless it goes.
    pub fn column(&self, name: &str) -> Option<String> {
        self.0.get(&vec![fold(name)]).cloned().unwrap_or_else(|| Some(name.to_owned()))
    }

    /// The columns that stay.
    pub fn remaining(&self, names: &[String]) -> Vec<String> {
        names.iter().filter_map(|name| self.column(name)).collect()
    }

    /// The expression with the new names, unless it reads something that goes.
    pub fn expression(&self, expression: &Expression) -> Option<Expression> {
        let mut text = String::new();
        let mut path = Vec::new();
        for Piece { written, role } in pieces(expression) {
            let (Role::Column(name) | Role::Field(name)) = &role else {
                text.push_str(written);
                continue;
            };
            if matches!(role, Role::Column(_)) {
                path.clear();
            }
            path.push(fold(name));
            match self.0.get(&path) {
                Some(moved) => {
                    let to = moved.as_ref()?;
                    path.pop();
                    path.push(fold(to));
                    text.push_str(&sql::identifier(to));
                }
                None => text.push_str(written),
            }
        }
        Some(Expression(text))
    }

    /// The constraint with the new names, unless one of its columns goes.
    pub fn constraint(&self, constraint: &Constraint) -> Option<Constraint> {
        let mut moved = constraint.clone();
        match &mut moved {
            Constraint::PrimaryKey(key) => key.columns = self.all(&key.columns)?,
            Constraint::ForeignKey(key) => key.columns = self.all(&key.columns)?,
            Constraint::Check(check) => check.expression = self.expression(&check.expression)?,
        }
        Some(moved)
    }

    /// Updates everything in `table` that names a column, but for the columns themselves.
    pub fn follow(&self, table: &mut Table) {
        table.partitioned_by = self.remaining(&table.partitioned_by);
        if let Clustering::Columns(keys) = &table.cluster_by {
            let keys = self.remaining(keys);
            table.cluster_by =
                if keys.is_empty() { Clustering::None } else { Clustering::Columns(keys) };
        }
        let follow = |constraint| match self.constraint(constraint)? {
            Constraint::ForeignKey(mut key) if key.references == table.name => {
                key.referenced_columns = self.all(&key.referenced_columns)?;
                Some(Constraint::ForeignKey(key))
            }
            other => Some(other),
        };
        table.constraints = table.constraints.iter().filter_map(follow).collect();
        let masks = table.columns.iter_mut().map(|column| &mut column.mask);
        for call in masks.chain([&mut table.row_filter]).filter(|call| call.is_some()) {
            *call = call.take().and_then(|call| {
                Some(FunctionCall { columns: self.all(&call.columns)?, function: call.function })
            });
        }
    }

    fn all(&self, names: &[String]) -> Option<Vec<String>> {
        names.iter().map(|name| self.column(name)).collect()
    }
}

/// A foreign key from the table to itself follows it.
pub fn rename_table(table: &mut Table, to: &ObjectName) {
    for constraint in &mut table.constraints {
        if let Constraint::ForeignKey(key) = constraint
            && key.references == table.name
        {
            key.references = to.clone();
        }
    }
    table.name = to.clone();
}

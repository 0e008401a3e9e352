//! The actions that only a table can take.

use std::{collections::HashMap, mem};

use polder_spec::{
    Clustering, Column, Constraint, DataType, Field, FieldPath, Fill, Governance, ObjectName,
    Table, property, same_name,
};

use super::Mismatch;
use crate::{
    Action, Feature, Rewrite, RewrittenColumn,
    diff::satisfies,
    fields::{self, Positions, fields_of, fold},
    moves::{Moves, rename_table},
};

pub struct TableEdit<'a> {
    pub name: &'a ObjectName,
    pub table: &'a mut Table,
    pub columns: &'a mut Positions,
}

impl TableEdit<'_> {
    pub fn apply(&mut self, action: &Action) -> Result<(), Mismatch> {
        match action {
            Action::RenameTable { .. } => rename_table(self.table, self.name),
            Action::SetTags { column: Some(column), tags } => {
                self.column(column)?.tags.extend(tags.clone());
            }
            Action::UnsetTag { column: Some(column), key } => {
                self.column(column)?.tags.remove(key);
            }
            Action::SetMask { column, mask } => self.column(column)?.mask = Some(mask.clone()),
            Action::SetRowFilter { filter } => {
                self.require(&filter.columns)?;
                self.table.row_filter = Some(filter.clone());
            }
            Action::ClusterBy { clustering } => {
                if let Clustering::Columns(keys) = clustering {
                    self.require(keys)?;
                }
                self.table.cluster_by = clustering.clone();
            }
            Action::AddConstraint { constraint } => self.add_constraint(constraint)?,
            Action::DropConstraint { constraint } => {
                self.table.constraints.retain(|live| !are_namesakes(live, constraint, self.name));
            }
            Action::AddField { parent, field } => self.add_field(parent.as_ref(), field)?,
            Action::RenameField { path, to } => {
                self.rename_field(path, to)?;
                Moves::of([action]).follow(self.table);
            }
            Action::DropField { path } => {
                self.drop_field(path)?;
                Moves::of([action]).follow(self.table);
            }
            Action::Widen { path, to } => self.widen(path, to)?,
            Action::SetNullable { path, nullable } => self.field(path)?.nullable = *nullable,
            Action::SetFieldComment { path, comment } => {
                self.field(path)?.comment.clone_from(comment);
            }
            Action::SetDefault { column, default } => {
                self.column(column)?.fill = default.clone().map(Fill::Default);
            }
            Action::SetGeneration { column, fill } => self.column(column)?.fill.clone_from(fill),
            Action::MoveColumn { column, after } => self.move_column(column, after.as_deref())?,
            Action::Backfill { column, .. } => self.require([column])?,
            Action::LoadSeed { seed, .. } => self.require(&seed.columns)?,
            Action::Rewrite { rewrite } => self.rewrite(rewrite)?,
            Action::StageRewrite { rewrite, .. } => self.require_source(rewrite)?,
            Action::ReplaceTable { rewrite, table, .. } => self.replace(rewrite, table)?,
            Action::Clone { .. } | Action::Restore { .. } => {}
            // These apply to any kind of object, and never get here.
            Action::Create { .. }
            | Action::Replace { .. }
            | Action::Drop
            | Action::DropCopy { .. }
            | Action::Claim
            | Action::Enable { .. }
            | Action::SetComment { .. }
            | Action::SetOwner { .. }
            | Action::SetProperty { .. }
            | Action::UnsetProperty { .. }
            | Action::SetTags { column: None, .. }
            | Action::UnsetTag { column: None, .. }
            | Action::Grant { .. }
            | Action::Revoke { .. } => {}
        }
        Ok(())
    }

    fn add_constraint(&mut self, new: &Constraint) -> Result<(), Mismatch> {
        match new {
            Constraint::PrimaryKey(key) => self.require(&key.columns)?,
            Constraint::ForeignKey(key) => self.require(&key.columns)?,
            Constraint::Check(_) => {}
        }
        let is_rival = |live: &&Constraint| match (live, new) {
            (Constraint::PrimaryKey(_), Constraint::PrimaryKey(_)) => true,
            _ => are_namesakes(live, new, self.name),
        };
        match self.table.constraints.iter().find(is_rival) {
            None => self.table.constraints.push(new.clone()),
            Some(live) if satisfies(live, new) => {}
            Some(live) => {
                let name = live.name_on(self.name);
                return Err(self.mismatch(format!("already has another constraint, {name}")));
            }
        }
        Ok(())
    }

    fn add_field(&mut self, parent: Option<&FieldPath>, field: &Field) -> Result<(), Mismatch> {
        let path = fields::child(parent, &field.name);
        if let Ok(live) = self.field(&path) {
            let fits = live.data_type == field.data_type;
            return if fits { Ok(()) } else { Err(self.taken(&path)) };
        }
        match parent {
            Some(parent) => self.struct_at(parent)?.push(field.clone()),
            None => self.insert_column(self.table.columns.len(), field.clone().into()),
        }
        Ok(())
    }

    fn rename_field(&mut self, path: &FieldPath, to: &str) -> Result<(), Mismatch> {
        let new_path = fields::child(fields::split(path).0.as_ref(), to);
        match (self.field(path).is_ok(), self.field(&new_path).is_ok()) {
            (false, true) => return Ok(()),
            (true, true) => return Err(self.taken(&new_path)),
            (_, false) => to.clone_into(&mut self.field(path)?.name),
        }
        if path.is_top_level() {
            self.columns.rename(&path.column, to);
        }
        Ok(())
    }

    fn drop_field(&mut self, path: &FieldPath) -> Result<(), Mismatch> {
        match fields::split(path) {
            (Some(parent), name) => {
                self.struct_at(&parent)?.retain(|field| !same_name(&field.name, name));
            }
            (None, name) => {
                if let Some(at) = self.columns.get(name) {
                    self.remove_column(at);
                }
            }
        }
        Ok(())
    }

    fn widen(&mut self, path: &FieldPath, to: &DataType) -> Result<(), Mismatch> {
        let live = self.type_at(path)?;
        if live != to && !fields::widens(live, to) {
            return Err(Mismatch(format!("{path} is {live}, which does not widen to {to}")));
        }
        *live = to.clone();
        Ok(())
    }

    fn move_column(&mut self, name: &str, after: Option<&str>) -> Result<(), Mismatch> {
        let from = self.position(name)?;
        let to = match after.map(|after| self.position(after)).transpose()? {
            Some(after) if after < from => after + 1,
            Some(after) => after,
            None => 0,
        };
        if to != from {
            let column = self.remove_column(from);
            self.insert_column(to, column);
        }
        Ok(())
    }

    fn rewrite(&mut self, rewrite: &Rewrite) -> Result<(), Mismatch> {
        if self.is_outcome_of(rewrite) {
            return Ok(());
        }
        self.require_source(rewrite)?;
        let continued = |RewrittenColumn { column, source, .. }: &RewrittenColumn| {
            let source = source.as_ref().and_then(|name| self.columns.get(name));
            match source.map(|at| &self.table.columns[at]) {
                Some(live) => {
                    Column { tags: live.tags.clone(), mask: live.mask.clone(), ..column.clone() }
                }
                None => column.clone(),
            }
        };
        self.table.columns = rewrite.columns.iter().map(continued).collect();
        self.table.constraints.retain(|constraint| {
            let Constraint::Check(check) = constraint else { return true };
            !rewrite.checks.iter().any(|changed| same_name(&changed.name, &check.name))
        });
        moves_of(rewrite).follow(self.table);
        let checks = rewrite.checks.iter().filter_map(|changed| changed.becomes.clone());
        self.table.constraints.extend(checks.map(Constraint::Check));
        self.table.partitioned_by.clone_from(&rewrite.partitioned_by);
        self.rebuilt();
        Ok(())
    }

    fn replace(&mut self, rewrite: &Rewrite, replacement: &Table) -> Result<(), Mismatch> {
        if self.is_outcome_of(rewrite) {
            return Ok(());
        }
        self.require_source(rewrite)?;
        let old = mem::replace(self.table, replacement.clone());
        let comment = self.table.governance.comment.take();
        self.table.governance = Governance { comment, ..old.governance };
        for column in &mut self.table.columns {
            if let Some(at) = self.columns.get(&column.field.name) {
                column.tags.clone_from(&old.columns[at].tags);
            }
        }
        // A replace never lowers the protocol.
        let protocol = old.properties.into_iter().filter(|(key, _)| {
            key.starts_with(property::FEATURE_PREFIX) || property::RESERVED.contains(&&**key)
        });
        for (key, value) in protocol {
            self.table.properties.entry(key).or_insert(value);
        }
        self.rebuilt();
        Ok(())
    }

    fn rebuilt(&mut self) {
        *self.columns = Positions::of(fields_of(&self.table.columns));
        turn_on_implied_features(self.table);
    }

    fn is_outcome_of(&self, rewrite: &Rewrite) -> bool {
        fields_of(&self.table.columns).eq(rewrite.fields())
            && self.table.partitioned_by == rewrite.partitioned_by
    }

    fn require_source(&self, rewrite: &Rewrite) -> Result<(), Mismatch> {
        if fields_of(&self.table.columns).eq(&rewrite.from) {
            return Ok(());
        }
        Err(self.mismatch("no longer has the columns that the rewrite was planned for".to_owned()))
    }

    fn require<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<(), Mismatch> {
        names.into_iter().try_for_each(|name| self.position(name).map(drop))
    }

    fn insert_column(&mut self, at: usize, column: Column) {
        self.columns.insert(at, &column.field.name);
        self.table.columns.insert(at, column);
    }

    fn remove_column(&mut self, at: usize) -> Column {
        let column = self.table.columns.remove(at);
        self.columns.remove(&column.field.name);
        column
    }

    fn position(&self, name: &str) -> Result<usize, Mismatch> {
        self.columns.get(name).ok_or_else(|| self.lacks(&FieldPath::column(name)))
    }

    fn column(&mut self, name: &str) -> Result<&mut Column, Mismatch> {
        let at = self.position(name)?;
        Ok(&mut self.table.columns[at])
    }

    fn field(&mut self, path: &FieldPath) -> Result<&mut Field, Mismatch> {
        let (Some(parent), name) = fields::split(path) else {
            return Ok(&mut self.column(&path.column)?.field);
        };
        let lacks = self.lacks(path);
        self.struct_at(&parent)?.iter_mut().find(|field| same_name(&field.name, name)).ok_or(lacks)
    }

    fn type_at(&mut self, path: &FieldPath) -> Result<&mut DataType, Mismatch> {
        let lacks = self.lacks(path);
        let column = &mut self.column(&path.column)?.field.data_type;
        path.nested.iter().try_fold(column, fields::part_mut).ok_or(lacks)
    }

    fn struct_at(&mut self, path: &FieldPath) -> Result<&mut Vec<Field>, Mismatch> {
        match self.type_at(path)? {
            DataType::Struct(fields) => Ok(fields),
            other => Err(Mismatch(format!("{path} is {other}, and no struct"))),
        }
    }

    fn lacks(&self, path: &FieldPath) -> Mismatch {
        self.mismatch(format!("has no column {path}"))
    }

    fn taken(&self, path: &FieldPath) -> Mismatch {
        self.mismatch(format!("already has another column {path}"))
    }

    fn mismatch(&self, predicate: String) -> Mismatch {
        Mismatch(format!("{} {predicate}", self.name))
    }
}

/// Writing a table afresh turns on what its types need.
pub fn turn_on_implied_features(table: &mut Table) {
    if fields_of(&table.columns).any(|field| fields::holds_timestamp_ntz(&field.data_type)) {
        Feature::TimestampNtz.turn_on(&mut table.properties);
    }
}

fn are_namesakes(a: &Constraint, b: &Constraint, table: &ObjectName) -> bool {
    mem::discriminant(a) == mem::discriminant(b) && same_name(&a.name_on(table), &b.name_on(table))
}

fn moves_of(rewrite: &Rewrite) -> Moves {
    let successors: HashMap<String, &String> = rewrite
        .columns
        .iter()
        .filter_map(|new| Some((fold(new.source.as_ref()?), &new.column.field.name)))
        .collect();
    let mut moves = Moves::default();
    for Field { name, .. } in &rewrite.from {
        let successor = successors.get(&fold(name)).copied();
        if successor != Some(name) {
            moves.insert(&FieldPath::column(name), successor.cloned());
        }
    }
    moves
}

//! An object, flattened to one piece of text for each subject.

use std::collections::BTreeMap;

use itertools::Itertools;
use polder_spec::{
    Clustering, Column, Constraint, DataType, Field, FieldPath, Fill, FunctionCall, Grants, Object,
    Table, property,
};

use crate::{
    Subject,
    diff::{Diff, function_definition},
    fields::{self, fold, stated},
    hash::seed_digest,
    sql,
};

/// Comes before the name of a key, which a spec may leave out.
pub const KEY_NAME: &str = " named ";

/// What is as it would be anyway, such as a nullable column's nullability, has no fact.
#[derive(Debug, Default)]
pub struct Facts(BTreeMap<Subject, Fact>);

#[derive(Debug)]
struct Fact {
    shown: String,
    /// Equal for two facts that mean the same. Baselines store it.
    canonical: String,
}

impl Facts {
    pub fn of(object: &Object) -> Self {
        let mut facts = Self::default();
        facts.exact(Subject::Existence, object.kind().to_string());
        facts.governance(object);
        match object {
            Object::Table(table) => facts.table(table),
            Object::View(view) => {
                facts.add(Subject::Definition, view.query.0.trim(), view.query.canonical());
            }
            Object::Function(function) => {
                let parameters = function.parameters.iter();
                let parameters = parameters.map(|it| format!("{} {}", it.name, it.data_type));
                let (returns, body) = (&function.returns, function.body.0.trim());
                let shown =
                    format!("({}) RETURNS {returns} RETURN {body}", parameters.format(", "));
                facts.add(Subject::Definition, shown, function_definition(function));
            }
            Object::Schema(_) | Object::Volume(_) => {}
        }
        facts
    }

    pub fn declared(diff: &Diff) -> Self {
        let mut facts = Self::of(&diff.wanted);
        facts.exact(Subject::Marker, "set");
        if let Some(seed) = &diff.spec.directives.seed {
            facts.seed(&seed_digest(seed));
        }
        facts
    }

    /// A column that the spec renames is here under both of its names.
    pub fn live(diff: &Diff) -> Self {
        let mut facts = diff.renamed().as_ref().map(Self::of).unwrap_or_default();
        facts.0.extend(diff.live.into_iter().flat_map(|live| Self::of(&live.shape).0));
        facts
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.0.keys()
    }

    pub fn canonical(&self, subject: &Subject) -> Option<&str> {
        self.0.get(subject).map(|fact| &*fact.canonical)
    }

    pub fn shown(&self, subject: &Subject) -> Option<String> {
        let unsaid = || matches!(subject, Subject::Nullability(_)).then(|| "nullable".to_owned());
        self.0.get(subject).map(|fact| fact.shown.clone()).or_else(unsaid)
    }

    fn governance(&mut self, object: &Object) {
        let governance = object.governance();
        if let Some(comment) = stated(&governance.comment) {
            self.exact(Subject::Comment, comment);
        }
        if let Some(owner) = &governance.owner {
            self.caseless(Subject::Owner, owner);
        }
        for (key, value) in &governance.tags {
            self.exact(Subject::Tag(key.clone()), value);
        }
        for (principal, held) in governance.grants.0.iter().filter(|(_, held)| !held.is_empty()) {
            self.exact(Subject::Grant(Grants::principal_key(principal)), held.iter().join(", "));
        }
        let Some(properties) = object.properties() else { return };
        if property::is_marked(properties) {
            self.exact(Subject::Marker, "set");
        }
        for (key, value) in properties {
            match key.as_str() {
                property::MARKER => {}
                property::SEED_DIGEST => self.seed(value),
                _ => self.exact(Subject::Property(key.clone()), value),
            }
        }
    }

    fn seed(&mut self, digest: &str) {
        self.add(Subject::Seed, format!("rows with the digest {digest}"), digest.to_owned());
    }

    fn table(&mut self, table: &Table) {
        table.columns.iter().for_each(|column| self.column(column));
        let mut names = fields::fields_of(&table.columns).map(|field| &field.name);
        self.caseless(Subject::ColumnOrder, names.join(", "));
        match &table.cluster_by {
            Clustering::None => {}
            Clustering::Auto => self.exact(Subject::Clustering, "AUTO"),
            Clustering::Columns(keys) => self.caseless(Subject::Clustering, keys.join(", ")),
        }
        if !table.partitioned_by.is_empty() {
            self.caseless(Subject::Partitioning, table.partitioned_by.join(", "));
        }
        if let Some(filter) = &table.row_filter {
            self.caseless(Subject::RowFilter, call(filter));
        }
        table.constraints.iter().for_each(|constraint| self.constraint(constraint));
    }

    fn column(&mut self, column: &Column) {
        let name = fold(&column.field.name);
        self.field(FieldPath::column(&name), &column.field);
        for (key, value) in &column.tags {
            self.exact(Subject::ColumnTag(name.clone(), key.clone()), value);
        }
        if let Some(mask) = &column.mask {
            self.caseless(Subject::Mask(name.clone()), call(mask));
        }
        if let Some(fill) = &column.fill {
            let canonical = match fill {
                Fill::Identity(_) => sql::fill(fill),
                Fill::Generated(expression) => format!("generated {}", expression.canonical()),
                Fill::Default(expression) => format!("default {}", expression.canonical()),
            };
            self.add(Subject::Fill(name), sql::fill(fill), canonical);
        }
    }

    fn field(&mut self, path: FieldPath, field: &Field) {
        if !field.nullable {
            self.exact(Subject::Nullability(path.clone()), "NOT NULL");
        }
        if let Some(comment) = stated(&field.comment) {
            self.exact(Subject::FieldComment(path.clone()), comment);
        }
        self.nested(&path, &field.data_type);
        self.add(Subject::Field(path), field.data_type.to_string(), outline(&field.data_type));
    }

    fn nested(&mut self, path: &FieldPath, data_type: &DataType) {
        match data_type {
            DataType::Struct(fields) => {
                for field in fields {
                    self.field(fields::child(Some(path), &fold(&field.name)), field);
                }
            }
            other => {
                for (segment, part) in fields::parts(other) {
                    self.nested(&path.join(segment), part);
                }
            }
        }
    }

    fn constraint(&mut self, constraint: &Constraint) {
        let subject = Subject::from(constraint);
        let (key, name) = match constraint {
            Constraint::Check(check) => {
                return self.add(subject, &check.expression.0, check.expression.canonical());
            }
            Constraint::PrimaryKey(key) => (format!("({})", key.columns.join(", ")), &key.name),
            Constraint::ForeignKey(key) => {
                (format!("{} ({})", key.references, key.referenced_columns.join(", ")), &key.name)
            }
        };
        let key = [&key].into_iter().chain(name).join(KEY_NAME);
        // Several foreign keys may start from the same columns.
        let keys = self.shown(&subject).into_iter().chain([key]).sorted().join("; ");
        self.caseless(subject, keys);
    }

    fn exact(&mut self, subject: Subject, text: impl Into<String>) {
        let text = text.into();
        self.add(subject, text.clone(), text);
    }

    fn caseless(&mut self, subject: Subject, text: impl Into<String>) {
        let text = text.into();
        let canonical = fold(&text);
        self.add(subject, text, canonical);
    }

    fn add(&mut self, subject: Subject, shown: impl Into<String>, canonical: String) {
        self.0.insert(subject, Fact { shown: shown.into(), canonical });
    }
}

fn call(call: &FunctionCall) -> String {
    format!("{}({})", call.function, call.columns.join(", "))
}

/// A type without the fields of its structs, which have facts of their own.
fn outline(data_type: &DataType) -> String {
    match data_type {
        DataType::Struct(_) => "struct".to_owned(),
        DataType::Array(element) => format!("array<{}>", outline(element)),
        DataType::Map { key, value } => format!("map<{},{}>", outline(key), outline(value)),
        scalar => scalar.to_string(),
    }
}

//! Finding things in columns and types.

use std::collections::HashMap;

pub use polder_spec::fold_case as fold;
use polder_spec::{Column, DataType, Field, FieldPath, PathSegment, same_name};

/// Finds a name in a list, ignoring case, without searching it.
#[derive(Debug, Default)]
pub struct Positions(HashMap<String, usize>);

impl Positions {
    pub fn of<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Self {
        Self(fields.into_iter().map(|field| fold(&field.name)).zip(0..).collect())
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.0.get(&fold(name)).copied()
    }

    /// Follows a [`Vec::insert`].
    pub fn insert(&mut self, at: usize, name: &str) {
        if at < self.0.len() {
            self.0.values_mut().filter(|later| **later >= at).for_each(|later| *later += 1);
        }
        self.0.insert(fold(name), at);
    }

    /// Follows a [`Vec::remove`].
    pub fn remove(&mut self, name: &str) {
        if let Some(at) = self.0.remove(&fold(name)) {
            self.0.values_mut().filter(|later| **later > at).for_each(|later| *later -= 1);
        }
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        if let Some(at) = self.0.remove(&fold(from)) {
            self.0.insert(fold(to), at);
        }
    }
}

pub fn fold_all(names: &[String]) -> Vec<String> {
    names.iter().map(|name| fold(name)).collect()
}

pub fn fold_path(path: &FieldPath) -> FieldPath {
    let nested = path.nested.iter().map(|segment| match segment {
        PathSegment::Field(name) => PathSegment::Field(fold(name)),
        other => other.clone(),
    });
    FieldPath { column: fold(&path.column), nested: nested.collect() }
}

pub fn same_names(a: &[String], b: &[String]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_name(a, b))
}

pub fn fields_of(columns: &[Column]) -> impl Iterator<Item = &Field> + Clone {
    columns.iter().map(|column| &column.field)
}

/// The path of the field `name` in the struct at `parent`, or in the table.
pub fn child(parent: Option<&FieldPath>, name: &str) -> FieldPath {
    match parent {
        Some(parent) => parent.join(PathSegment::Field(name.to_owned())),
        None => FieldPath::column(name),
    }
}

/// The reverse of [`child`]. An array's element, or a map's key or value, gives the field it is in.
pub fn split(path: &FieldPath) -> (Option<FieldPath>, &str) {
    let last_field = path.nested.iter().rposition(|part| matches!(part, PathSegment::Field(_)));
    match last_field {
        Some(at) => {
            let nested = path.nested[..at].to_vec();
            (Some(FieldPath { column: path.column.clone(), nested }), path.nested[at].as_str())
        }
        None => (None, &path.column),
    }
}

/// The column or struct field that `path` names or lies directly in.
pub fn enclosing_field(path: &FieldPath) -> FieldPath {
    let (parent, name) = split(path);
    child(parent.as_ref(), name)
}

/// The types directly inside `data_type`.
pub fn parts(data_type: &DataType) -> Vec<(PathSegment, &DataType)> {
    match data_type {
        DataType::Array(element) => vec![(PathSegment::Element, element)],
        DataType::Map { key, value } => vec![(PathSegment::Key, key), (PathSegment::Value, value)],
        DataType::Struct(fields) => fields
            .iter()
            .map(|field| (PathSegment::Field(field.name.clone()), &field.data_type))
            .collect(),
        _ => Vec::new(),
    }
}

pub fn part_mut<'a>(data_type: &'a mut DataType, part: &PathSegment) -> Option<&'a mut DataType> {
    match (data_type, part) {
        (DataType::Array(inner), PathSegment::Element)
        | (DataType::Map { key: inner, .. }, PathSegment::Key)
        | (DataType::Map { value: inner, .. }, PathSegment::Value) => Some(inner),
        (DataType::Struct(fields), PathSegment::Field(name)) => {
            let field = fields.iter_mut().find(|field| same_name(&field.name, name))?;
            Some(&mut field.data_type)
        }
        _ => None,
    }
}

/// Calls `edit` on every struct field in `data_type`, at any depth.
pub fn edit_nested(data_type: &mut DataType, edit: &impl Fn(&mut Field)) {
    match data_type {
        DataType::Array(element) => edit_nested(element, edit),
        DataType::Map { key, value } => {
            edit_nested(key, edit);
            edit_nested(value, edit);
        }
        DataType::Struct(fields) => {
            for field in fields {
                edit(field);
                edit_nested(&mut field.data_type, edit);
            }
        }
        _ => {}
    }
}

pub fn is_scalar(data_type: &DataType) -> bool {
    !matches!(data_type, DataType::Array(_) | DataType::Map { .. } | DataType::Struct(_))
}

pub fn holds_timestamp_ntz(data_type: &DataType) -> bool {
    *data_type == DataType::TimestampNtz
        || parts(data_type).into_iter().any(|(_, part)| holds_timestamp_ntz(part))
}

/// Whether the field, or one inside it, has a name that Parquet cannot hold.
pub fn needs_column_mapping(field: &Field) -> bool {
    fn check(name: &str, data_type: &DataType) -> bool {
        name.contains([' ', '\t', '\n', ',', ';', '{', '}', '(', ')', '='])
            || parts(data_type).iter().any(|(segment, part)| check(segment.as_str(), part))
    }
    check(&field.name, &field.data_type)
}

/// Whether Delta can read values of `from` as the different type `to`, without rewriting them.
pub fn widens(from: &DataType, to: &DataType) -> bool {
    use DataType::*;
    let holds_decimal = |digits: u8, fraction: u8| match *to {
        Decimal { precision, scale } => {
            scale >= fraction && precision.saturating_sub(scale) >= digits
        }
        _ => false,
    };
    match (from, to) {
        (TinyInt, SmallInt | Int | BigInt) | (SmallInt, Int | BigInt) | (Int, BigInt) => true,
        (TinyInt | SmallInt | Int | Float, Double) | (Date, TimestampNtz) => true,
        (TinyInt | SmallInt | Int, _) => holds_decimal(10, 0),
        (BigInt, _) => holds_decimal(20, 0),
        (&Decimal { precision, scale }, _) => holds_decimal(precision.saturating_sub(scale), scale),
        _ => false,
    }
}

/// A comment as it is compared. Some engines can empty a comment and not remove it.
pub fn stated(comment: &Option<String>) -> Option<&str> {
    comment.as_deref().filter(|text| !text.is_empty())
}

/// "column a", or "field a.b".
pub fn label(path: &FieldPath) -> String {
    format!("{} {path}", if path.is_top_level() { "column" } else { "field" })
}

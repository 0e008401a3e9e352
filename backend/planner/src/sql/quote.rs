//! The only place where users' text becomes SQL.

use itertools::Itertools;
use polder_spec::{DataType, Expression, Field, FieldPath, Name, ObjectName, Seed};

pub fn identifier(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

pub fn identifiers<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(|name| identifier(name)).join(", ")
}

pub fn name(name: &Name) -> String {
    let (schema, object) = (name.schema(), name.as_object().map(ObjectName::name));
    [schema.catalog(), schema.schema()].into_iter().chain(object).map(identifier).join(".")
}

pub fn object(object: &ObjectName) -> String {
    name(&object.clone().into())
}

pub fn path(path: &FieldPath) -> String {
    let nested = path.nested.iter().map(|segment| segment.as_str());
    [path.column.as_str()].into_iter().chain(nested).map(identifier).join(".")
}

/// A quote is never doubled, which Databricks would read as two strings in a row. `${` is broken
/// up because Spark expands it as a variable before it parses, even in a string.
pub fn string(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('\'', r"\'").replace('\0', r"\0");
    format!("'{}'", escaped.replace("${", r"$\{"))
}

pub fn string_or_null(text: &Option<String>) -> String {
    text.as_deref().map_or_else(|| "NULL".to_owned(), string)
}

/// As it was written, and safe to follow with more SQL.
pub fn expression(Expression(text): &Expression) -> String {
    end_any_comment(text.trim())
}

/// Adds a line break if a comment at the end of `text` could swallow what follows.
pub fn end_any_comment(text: &str) -> String {
    let may_end_in_comment = text.lines().last().is_some_and(|line| line.contains("--"));
    format!("{text}{}", if may_end_in_comment { "\n" } else { "" })
}

pub fn data_type(data_type: &DataType) -> String {
    match data_type {
        DataType::Array(element) => format!("ARRAY<{}>", self::data_type(element)),
        DataType::Map { key, value } => {
            format!("MAP<{},{}>", self::data_type(key), self::data_type(value))
        }
        DataType::Struct(fields) => {
            let field = |field: &Field| {
                format!("{}:{}{}", identifier(&field.name), constrained(field), comment(field))
            };
            format!("STRUCT<{}>", fields.iter().map(field).join(","))
        }
        scalar => scalar.to_string().to_uppercase(),
    }
}

/// A field's type, with its `NOT NULL`.
pub fn constrained(field: &Field) -> String {
    format!("{}{}", data_type(&field.data_type), if field.nullable { "" } else { " NOT NULL" })
}

/// A field's `COMMENT` clause with a space before it, or nothing.
pub fn comment(field: &Field) -> String {
    field.comment.as_ref().map(|text| format!(" COMMENT {}", string(text))).unwrap_or_default()
}

/// A cell of a seed. One that does not look like its type is quoted, and left to the cast.
pub fn value(cell: Option<&str>, data_type: &DataType) -> String {
    use DataType::*;
    let Some(text) = cell else { return "NULL".to_owned() };
    let bare = text.trim();
    let is_numeral = || bare.parse::<f64>().is_ok() && bare.contains(|it: char| it.is_numeric());
    match (data_type, Seed::boolean(bare)) {
        (Boolean, Some(truth)) => truth.to_string().to_uppercase(),
        (TinyInt | SmallInt | Int | BigInt | Float | Double | Decimal { .. }, _)
            if is_numeral() =>
        {
            bare.to_owned()
        }
        (Date, _) => format!("DATE {}", string(bare)),
        (Timestamp | TimestampNtz, _) => format!("TIMESTAMP {}", string(bare)),
        _ => string(text),
    }
}

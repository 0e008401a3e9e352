//! Column types, and paths into them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::name::stored_as_text;
use crate::sql::{self, types};

/// Prints as the short form (`array<decimal(9,3)>`), and parses back from it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum DataType {
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Float,
    Double,
    Decimal {
        precision: u8,
        scale: u8,
    },
    String,
    Char(u32),
    Varchar(u32),
    Binary,
    Date,
    Timestamp,
    TimestampNtz,
    Variant,
    Void,
    Array(Box<DataType>),
    Map {
        key: Box<DataType>,
        value: Box<DataType>,
    },
    Struct(Vec<Field>),
    /// A word that Polder does not know, in lower case.
    Other(String),
}

/// A field of a struct, or that much of a column.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: DataType,
    pub nullable: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// A column, or a place inside one: `a`, `a.b`, `a.element.b`, `m.value`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FieldPath {
    pub column: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nested: Vec<PathSegment>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PathSegment {
    Field(String),
    Element,
    Key,
    Value,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TypeError(String);

impl Field {
    /// A nullable field without a comment.
    pub fn new(name: impl Into<String>, data_type: DataType) -> Self {
        Self { name: name.into(), data_type, nullable: true, comment: None }
    }

    fn short_form(&self) -> String {
        let mut text = format!("{}:{}", sql::quote_if_needed(&self.name), self.data_type);
        if !self.nullable {
            text.push_str(" not null");
        }
        if let Some(comment) = &self.comment {
            text.push_str(" comment ");
            text.push_str(&sql::string_literal(comment));
        }
        text
    }
}

impl FieldPath {
    pub fn column(name: impl Into<String>) -> Self {
        Self { column: name.into(), nested: Vec::new() }
    }

    pub fn join(&self, segment: PathSegment) -> Self {
        let mut path = self.clone();
        path.nested.push(segment);
        path
    }

    pub fn is_top_level(&self) -> bool {
        self.nested.is_empty()
    }
}

impl PathSegment {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Field(name) => name,
            Self::Element => "element",
            Self::Key => "key",
            Self::Value => "value",
        }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.column)?;
        self.nested.iter().try_for_each(|segment| write!(f, ".{}", segment.as_str()))
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decimal { precision, scale } => write!(f, "decimal({precision},{scale})"),
            Self::Char(length) => write!(f, "char({length})"),
            Self::Varchar(length) => write!(f, "varchar({length})"),
            Self::Array(element) => write!(f, "array<{element}>"),
            Self::Map { key, value } => write!(f, "map<{key},{value}>"),
            Self::Struct(fields) => {
                let fields: Vec<String> = fields.iter().map(Field::short_form).collect();
                write!(f, "struct<{}>", fields.join(","))
            }
            Self::Other(word) => f.write_str(word),
            plain => {
                let named = types::PLAIN.iter().find(|(_, data_type)| data_type == plain);
                f.write_str(named.ok_or(fmt::Error)?.0)
            }
        }
    }
}

impl FromStr for DataType {
    type Err = TypeError;

    fn from_str(text: &str) -> Result<Self, TypeError> {
        types::parse(text).map_err(|problem| TypeError(problem.message))
    }
}

stored_as_text!(DataType);

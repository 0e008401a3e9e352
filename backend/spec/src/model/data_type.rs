//! Column types, and paths into them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::name::stored_as_text;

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
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}

impl FromStr for DataType {
    type Err = TypeError;

    fn from_str(_text: &str) -> Result<Self, TypeError> {
        todo!()
    }
}

stored_as_text!(DataType);

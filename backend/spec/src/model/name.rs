//! Full names of schemas and of the objects in them.

use std::{borrow::Cow, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::sql;

/// `catalog.schema`, in lower case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct SchemaName {
    catalog: String,
    schema: String,
}

/// `catalog.schema.name`, in lower case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ObjectName {
    schema: SchemaName,
    name: String,
}

/// The name of anything that a spec can describe.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Name {
    Schema(SchemaName),
    Object(ObjectName),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("`{name}` should have the form {form}")]
    WrongParts { name: String, form: &'static str },
    #[error("a part of a name cannot be empty")]
    EmptyPart,
    #[error("`{0}` cannot be a part of a name, because it holds a dot")]
    DotInPart(String),
}

/// Whether two column, field, parameter or constraint names mean the same thing.
pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Text that is equal for two names exactly when [`same_name`] holds.
pub fn fold_case(name: &str) -> String {
    name.chars().flat_map(char::to_lowercase).collect()
}

impl SchemaName {
    pub fn new(catalog: &str, schema: &str) -> Result<Self, NameError> {
        Ok(Self { catalog: fold(catalog)?, schema: fold(schema)? })
    }

    pub fn catalog(&self) -> &str {
        &self.catalog
    }

    pub fn schema(&self) -> &str {
        &self.schema
    }

    /// The object called `name` in this schema.
    pub fn join(&self, name: &str) -> Result<ObjectName, NameError> {
        Ok(ObjectName { schema: self.clone(), name: fold(name)? })
    }
}

impl ObjectName {
    pub fn schema(&self) -> &SchemaName {
        &self.schema
    }

    /// The last part.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The last one, two and three parts, which is what a pattern is matched against.
    pub(crate) fn tails(&self) -> [String; 3] {
        [self.name.clone(), format!("{}.{}", self.schema.schema, self.name), self.to_string()]
    }
}

impl Name {
    /// The schema that this names or lies in.
    pub fn schema(&self) -> &SchemaName {
        match self {
            Self::Schema(schema) => schema,
            Self::Object(object) => object.schema(),
        }
    }

    pub fn as_object(&self) -> Option<&ObjectName> {
        match self {
            Self::Schema(_) => None,
            Self::Object(object) => Some(object),
        }
    }
}

fn fold(part: &str) -> Result<String, NameError> {
    if part.trim().is_empty() {
        return Err(NameError::EmptyPart);
    }
    if part.contains('.') {
        return Err(NameError::DotInPart(part.to_owned()));
    }
    Ok(part.to_lowercase())
}

/// Splits at the dots, and takes the backticks off each part that is quoted.
fn split(name: &str) -> Result<Vec<String>, NameError> {
    let (mut parts, mut rest) = (Vec::new(), Some(name));
    while let Some(text) = rest {
        let is_whole = |end| matches!(text.as_bytes().get(end), None | Some(b'.'));
        let first = text.starts_with('`').then(|| sql::tokens(text).next()).flatten();
        let quoted = first.and_then(|it| Some((it.name()?, it.span.end)));
        let (part, end) = quoted.filter(|(_, end)| is_whole(*end)).unwrap_or_else(|| {
            let end = text.find('.').unwrap_or(text.len());
            (text[..end].to_owned(), end)
        });
        if part.contains('.') {
            return Err(NameError::DotInPart(part));
        }
        parts.push(part);
        rest = text.get(end + 1..);
    }
    Ok(parts)
}

/// A part as [`split`] reads it back.
fn spelt(part: &str) -> Cow<'_, str> {
    if part.starts_with('`') { sql::quote(part).into() } else { part.into() }
}

impl FromStr for SchemaName {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        match split(name)?.as_slice() {
            [catalog, schema] => Self::new(catalog, schema),
            _ => Err(NameError::WrongParts { name: name.to_owned(), form: "catalog.schema" }),
        }
    }
}

impl FromStr for ObjectName {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        match split(name)?.as_slice() {
            [catalog, schema, object] => SchemaName::new(catalog, schema)?.join(object),
            _ => Err(NameError::WrongParts { name: name.to_owned(), form: "catalog.schema.name" }),
        }
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        name.parse().map(Self::Schema).or_else(|_| name.parse().map(Self::Object))
    }
}

impl fmt::Display for SchemaName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", spelt(&self.catalog), spelt(&self.schema))
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.schema, spelt(&self.name))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Schema(name) => name.fmt(f),
            Self::Object(name) => name.fmt(f),
        }
    }
}

impl From<SchemaName> for Name {
    fn from(name: SchemaName) -> Self {
        Self::Schema(name)
    }
}

impl From<ObjectName> for Name {
    fn from(name: ObjectName) -> Self {
        Self::Object(name)
    }
}

/// Stores a type as the text that it prints and parses.
macro_rules! stored_as_text {
    ($($type:ty),+) => {$(
        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }

        impl TryFrom<String> for $type {
            type Error = <$type as std::str::FromStr>::Err;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }
    )+};
}
pub(super) use stored_as_text;

stored_as_text!(SchemaName, ObjectName);

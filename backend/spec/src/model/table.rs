//! The shape of a table.

use serde::{Deserialize, Serialize};

use super::{Entries, Expression, Field, Governance, ObjectName, is_default, same_name};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub name: ObjectName,
    pub columns: Vec<Column>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cluster_by: Clustering,
    #[serde(default, skip_serializing_if = "is_default")]
    pub partitioned_by: Vec<String>,
    /// A live table lists each feature of its protocol as `delta.feature.<name>`. Checks are
    /// never here, but in `constraints`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Entries,
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraints: Vec<Constraint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub row_filter: Option<FunctionCall>,
    #[serde(flatten)]
    pub governance: Governance,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    #[serde(flatten)]
    pub field: Field,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Entries,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mask: Option<FunctionCall>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: Option<Fill>,
}

/// Where a column's value comes from when a write does not give one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    Identity(Identity),
    Generated(Expression),
    Default(Expression),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// False for `by_default`, which lets a write give its own value.
    pub always: bool,
    pub start: i64,
    pub increment: i64,
}

/// A row filter with its columns, or a mask with the columns it uses besides the masked one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionCall {
    pub function: ObjectName,
    pub columns: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clustering {
    #[default]
    None,
    Auto,
    /// Never empty.
    Columns(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Constraint {
    PrimaryKey(PrimaryKey),
    Check(Check),
    ForeignKey(ForeignKey),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrimaryKey {
    /// `None` in a spec that leaves the name open. A live key always has one.
    pub name: Option<String>,
    pub columns: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub expression: Expression,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForeignKey {
    /// `None` in a spec that leaves the name open. A live key always has one.
    pub name: Option<String>,
    pub columns: Vec<String>,
    pub references: ObjectName,
    pub referenced_columns: Vec<String>,
}

impl Table {
    /// A table with these columns and nothing else.
    pub fn new(name: ObjectName, columns: Vec<Column>) -> Self {
        Self {
            name,
            columns,
            cluster_by: Clustering::None,
            partitioned_by: Vec::new(),
            properties: Entries::new(),
            constraints: Vec::new(),
            row_filter: None,
            governance: Governance::default(),
        }
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| same_name(&column.field.name, name))
    }

    pub fn column_mut(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| same_name(&column.field.name, name))
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.constraints.iter().filter_map(|constraint| match constraint {
            Constraint::Check(check) => Some(check),
            _ => None,
        })
    }
}

impl From<Field> for Column {
    fn from(field: Field) -> Self {
        Self { field, tags: Entries::new(), mask: None, fill: None }
    }
}

impl Constraint {
    /// The name that it has, or would be given, on `table`.
    pub fn name_on(&self, table: &ObjectName) -> String {
        match self {
            Self::Check(Check { name, .. })
            | Self::PrimaryKey(PrimaryKey { name: Some(name), .. })
            | Self::ForeignKey(ForeignKey { name: Some(name), .. }) => name.clone(),
            Self::PrimaryKey(_) => format!("{}_pk", table.name()),
            Self::ForeignKey(key) => format!("{}_{}_fk", table.name(), key.columns.join("_")),
        }
    }
}

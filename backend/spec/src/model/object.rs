//! The five kinds of object, and what they share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{DataType, Grants, Name, ObjectName, SchemaName, SqlText, Table, is_default};

/// Tags or properties.
pub type Entries = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Object {
    Table(Table),
    View(View),
    Function(Function),
    Schema(Schema),
    Volume(Volume),
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Table,
    View,
    Function,
    Schema,
    Volume,
}

/// What every kind of object has, except that a function has no tags.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Governance {
    #[serde(skip_serializing_if = "is_default")]
    pub comment: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Entries,
    #[serde(skip_serializing_if = "is_default")]
    pub grants: Grants,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub name: ObjectName,
    pub query: SqlText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Entries,
    #[serde(flatten)]
    pub governance: Governance,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    pub name: ObjectName,
    pub parameters: Vec<Parameter>,
    pub returns: DataType,
    pub body: SqlText,
    #[serde(flatten)]
    pub governance: Governance,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: DataType,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    pub name: SchemaName,
    #[serde(flatten)]
    pub governance: Governance,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Volume {
    pub name: ObjectName,
    #[serde(flatten)]
    pub governance: Governance,
}

impl Object {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Table(_) => Kind::Table,
            Self::View(_) => Kind::View,
            Self::Function(_) => Kind::Function,
            Self::Schema(_) => Kind::Schema,
            Self::Volume(_) => Kind::Volume,
        }
    }

    pub fn name(&self) -> Name {
        match self {
            Self::Table(Table { name, .. })
            | Self::View(View { name, .. })
            | Self::Function(Function { name, .. })
            | Self::Volume(Volume { name, .. }) => name.clone().into(),
            Self::Schema(schema) => schema.name.clone().into(),
        }
    }

    pub fn governance(&self) -> &Governance {
        match self {
            Self::Table(Table { governance, .. })
            | Self::View(View { governance, .. })
            | Self::Function(Function { governance, .. })
            | Self::Schema(Schema { governance, .. })
            | Self::Volume(Volume { governance, .. }) => governance,
        }
    }

    pub fn governance_mut(&mut self) -> &mut Governance {
        match self {
            Self::Table(Table { governance, .. })
            | Self::View(View { governance, .. })
            | Self::Function(Function { governance, .. })
            | Self::Schema(Schema { governance, .. })
            | Self::Volume(Volume { governance, .. }) => governance,
        }
    }

    /// `None` for the kinds that cannot have properties.
    pub fn properties(&self) -> Option<&Entries> {
        match self {
            Self::Table(Table { properties, .. }) | Self::View(View { properties, .. }) => {
                Some(properties)
            }
            Self::Function(_) | Self::Schema(_) | Self::Volume(_) => None,
        }
    }

    pub fn properties_mut(&mut self) -> Option<&mut Entries> {
        match self {
            Self::Table(Table { properties, .. }) | Self::View(View { properties, .. }) => {
                Some(properties)
            }
            Self::Function(_) | Self::Schema(_) | Self::Volume(_) => None,
        }
    }

    pub fn as_table(&self) -> Option<&Table> {
        match self {
            Self::Table(table) => Some(table),
            _ => None,
        }
    }
}

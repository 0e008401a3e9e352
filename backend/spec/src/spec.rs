//! One spec: an object, and what the file says beyond its shape.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    Entries, Expression, FieldPath, FunctionCall, Governance, Kind, Name, Object, ObjectName,
};

/// What one file asks for, with its variables filled in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    pub path: String,
    pub format: SpecFormat,
    pub declaration: Declaration,
    pub directives: Directives,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpecFormat {
    Yaml,
    Sql,
    /// YAML that takes its columns from a data contract.
    Contract,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Declaration {
    /// The whole object, which Polder creates and shapes.
    Object(Object),
    Governed(GovernedTable),
}

impl Declaration {
    pub fn governance(&self) -> &Governance {
        match self {
            Self::Object(object) => object.governance(),
            Self::Governed(table) => &table.governance,
        }
    }

    /// The functions of a table's masks and row filter.
    pub fn called_functions(&self) -> Vec<&ObjectName> {
        let calls: Vec<_> = match self {
            Self::Object(Object::Table(table)) => {
                table.columns.iter().map(|column| &column.mask).chain([&table.row_filter]).collect()
            }
            Self::Governed(table) => {
                table.columns.iter().map(|column| &column.mask).chain([&table.row_filter]).collect()
            }
            Self::Object(_) => Vec::new(),
        };
        calls.into_iter().flatten().map(|call| &call.function).collect()
    }
}

/// A table whose shape belongs to someone else. Only who may see what is declared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct GovernedTable {
    pub name: ObjectName,
    pub governance: Governance,
    pub row_filter: Option<FunctionCall>,
    pub columns: Vec<GovernedColumn>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct GovernedColumn {
    pub name: String,
    pub comment: Option<String>,
    pub tags: Entries,
    pub mask: Option<FunctionCall>,
}

/// What a spec can say and a live object cannot: how to get there, and what must not be there.
///
/// Columns and fields are named as the spec spells them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Directives {
    pub renamed_from: Option<ObjectName>,
    /// The old name of a column or field, by its new path.
    pub renamed_fields: BTreeMap<FieldPath, String>,
    pub using: BTreeMap<String, Expression>,
    pub removed_tags: BTreeSet<String>,
    pub removed_properties: BTreeSet<String>,
    pub removed_column_tags: BTreeMap<String, BTreeSet<String>>,
    /// Tells `partitioned_by: []` from a spec that leaves partitioning alone.
    pub states_partitioning: bool,
    pub seed: Option<Seed>,
}

/// A table's entire content, already checked against its column types. `None` is NULL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed {
    pub columns: Vec<String>,
    /// Each value is the text that was written.
    pub rows: Vec<Vec<Option<String>>>,
}

impl Spec {
    pub fn name(&self) -> Name {
        match &self.declaration {
            Declaration::Object(object) => object.name(),
            Declaration::Governed(table) => table.name.clone().into(),
        }
    }

    pub fn kind(&self) -> Kind {
        match &self.declaration {
            Declaration::Object(object) => object.kind(),
            Declaration::Governed(_) => Kind::Table,
        }
    }
}

impl Seed {
    /// Reads a boolean the way a seed may spell it.
    pub fn boolean(text: &str) -> Option<bool> {
        match text.trim().to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" => Some(true),
            "false" | "0" | "no" => Some(false),
            _ => None,
        }
    }
}

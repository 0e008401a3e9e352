//! How objects differ from their specs, and whether the object or the spec moved.

use std::collections::BTreeMap;

use polder_spec::{Kind, Name, Spec, SpecSet};
use serde::{Deserialize, Serialize};

use crate::LiveState;

/// One respect in which an object is not what its spec says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub object: Name,
    pub kind: Kind,
    pub subject: Subject,
    /// What the spec asks for, written for people. `None` if it asks for nothing to be there.
    pub declared: Option<String>,
    /// What is there, written for people.
    pub live: Option<String>,
}

/// The part of an object that a difference is about. It prints for people: "column sensor".
///
/// Names in it are in lower case wherever they are matched ignoring case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "type", content = "of", rename_all = "snake_case")]
pub enum Subject {
    /// Whether the object exists, and by what name.
    Existence,
    Marker,
    Comment,
    Owner,
    Tag(String),
    Property(String),
    Grant(String),
    Clustering,
    Partitioning,
    PrimaryKey,
    Check(String),
    /// By its columns.
    ForeignKey(Vec<String>),
    RowFilter,
    Seed,
    ColumnOrder,
    /// A view's query, or a function's parameters, type and body.
    Definition,
    /// Whether a column or field exists, and its type unless that is made of fields.
    Field(polder_spec::FieldPath),
    Nullability(polder_spec::FieldPath),
    FieldComment(polder_spec::FieldPath),
    ColumnTag(String, String),
    /// A column's identity, generation expression or default.
    Fill(String),
    Mask(String),
}

/// Which side moved since an object and its spec last agreed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The object: someone changed it outside Polder.
    Drift,
    /// The spec: it is merged and not yet applied.
    Pending,
    /// Each moved its own way.
    Both,
}

/// An object's last applied or in-sync shape. Servers store its JSON, which may only grow.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {}

/// The baselines of one environment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baselines(pub BTreeMap<Name, Baseline>);

impl Subject {
    /// Text that stands for this subject in an API or a database, the same in every release.
    pub fn key(&self) -> String {
        todo!()
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, _f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}

/// How the live object of `spec` differs from it. Empty if it was not read.
pub fn differences(_spec: &Spec, _specs: &SpecSet, _live: &LiveState) -> Vec<Difference> {
    todo!()
}

impl Baselines {
    /// Moves each baseline up to `live` wherever the object agrees with its spec, and leaves it
    /// where they differ. Call it after every read, the one that follows an apply included.
    pub fn advance(&mut self, _specs: &SpecSet, _live: &LiveState) {
        todo!()
    }

    /// Which side moved. Call it after [`Baselines::advance`], with the same arguments.
    pub fn origin(&self, _difference: &Difference, _specs: &SpecSet, _live: &LiveState) -> Origin {
        todo!()
    }
}

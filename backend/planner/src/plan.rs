//! A plan, and making one.

use std::collections::BTreeMap;

use polder_spec::{Kind, Name, Object, ObjectName, SpecSet};
use serde::{Deserialize, Serialize};

use crate::{Action, Difference, LiveObject, LiveState, Platform, Scope};

/// Ordered steps, and the live shapes that they start from. Its JSON is the saved plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// [`Plan::FORMAT`] when it was made.
    pub format: u32,
    pub target: String,
    pub steps: Vec<Step>,
    /// What the steps are for: each way in which an object differs from its spec.
    pub differences: Vec<Difference>,
    /// What was found and is left alone.
    pub unmanaged: Vec<Remark>,
    /// The specs that could not be planned, because their objects could not be read.
    pub not_read: Vec<Remark>,
    pub notes: Vec<Remark>,
    pub specs_hash: String,
    pub fingerprint: Fingerprint,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub object: Name,
    pub kind: Kind,
    pub action: Action,
    pub risk: Risk,
    /// What it does, such as "Drop column sensor".
    pub summary: String,
    /// What it costs, in a sentence or two.
    pub cost: String,
    /// In Databricks SQL, whatever the engine. `None` if no statement can do it.
    pub sql: Option<String>,
    /// Why it cannot run. Always set when there is no SQL.
    pub blocked: Option<String>,
    /// The engine writes it down, and nothing enforces it.
    pub recorded_only: bool,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Risk {
    /// Changes metadata only.
    Meta,
    /// Turns on a Delta feature for good.
    Feature,
    /// Writes data.
    Rewrite,
    /// Loses something.
    Destructive,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub object: Name,
    pub text: String,
}

/// A hash of each live shape that a plan starts from, absent objects included.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<Name, String>);

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Shell patterns. If there are any, only matching specs are planned, and nothing is dropped.
    pub select: Vec<String>,
    pub check_order: bool,
    pub clone: bool,
    /// Leaves out claims, for an environment that is only observed.
    pub skip_claims: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    #[error("{0}")]
    Refused(String),
    /// Something that another tool creates is not there yet.
    #[error("{0}")]
    NotYet(String),
}

/// What going back to an earlier version of a table would take.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Restoration {
    pub table: ObjectName,
    /// The table as it is. It has a version.
    pub now: LiveObject,
    pub version: u64,
    /// The shape at that version, or why the table cannot go back there.
    pub then: Result<Object, String>,
    /// The commits since then, oldest first, each in a few words.
    pub later_writes: Vec<String>,
}

/// What [`plan`] needs to have been read.
pub fn scope(_specs: &SpecSet, _options: &Options) -> Result<Scope, PlanError> {
    todo!()
}

/// The steps that would make `live` match `specs`.
pub fn plan(
    _specs: &SpecSet,
    _live: &LiveState,
    _platform: &dyn Platform,
    _options: &Options,
) -> Result<Plan, PlanError> {
    todo!()
}

/// A plan that takes tables back to earlier versions.
pub fn plan_restore(_target: &str, _restorations: &[Restoration]) -> Plan {
    todo!()
}

/// What `specs` would have left in an empty Databricks catalog.
pub fn simulate(_specs: &SpecSet) -> Result<LiveState, PlanError> {
    todo!()
}

impl Plan {
    pub const FORMAT: u32 = 1;

    /// The risk of its riskiest step, if it has steps.
    pub fn risk(&self) -> Option<Risk> {
        self.steps.iter().map(|step| step.risk).max()
    }

    /// What an approval is bound to: the target, the steps and the shapes that they start from.
    pub fn hash(&self) -> String {
        todo!()
    }
}

impl Fingerprint {
    /// What [`Fingerprint::changed`] needs to have been read.
    pub fn scope(&self) -> Scope {
        Scope { objects: self.0.keys().cloned().collect(), ..Scope::default() }
    }

    /// The objects whose shape is no longer what it was. Rows and versions do not count.
    pub fn changed(&self, _live: &LiveState) -> Vec<Name> {
        todo!()
    }
}

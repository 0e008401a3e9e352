//! A job with its variables filled in for one environment. Runs store it, so its JSON may only grow.

use serde::{Deserialize, Serialize};

use super::Schedule;
use crate::ObjectName;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// No other job of its project has it.
    pub name: String,
    /// The file that it is written in.
    pub file: String,
    /// As written. A relative one is resolved when the job runs.
    pub paths: Vec<String>,
    /// The tables whose specs `tables` matched.
    pub tables: Vec<ObjectName>,
    /// Shell patterns for tables to leave alone: by name, or by their path below a job's path.
    pub exclude: Vec<String>,
    pub schedule: Option<Schedule>,
    /// In the order in which they run.
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Rule {
    Retention(Retention),
    Optimize(Optimize),
    Vacuum(Vacuum),
    Backup(Backup),
}

/// Deletes the rows whose `column` is more than `days` old.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retention {
    pub column: String,
    pub days: u32,
    /// A table that would lose a larger share of its rows fails, and loses none.
    pub max_delete_percent: Option<u8>,
    /// The time zone of values that state none. Without it they are kept a day longer.
    pub zone: Option<String>,
    /// Also rewrites the files in which expired rows are only marked as deleted.
    pub purge: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Optimize {
    /// If empty, a table's recorded `cluster_by` is used.
    pub zorder_by: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vacuum {
    pub hours: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Backup {
    /// Letters only.
    pub name: String,
    pub mode: BackupMode,
    /// For an Archive: dated folders older than this are deleted once a new one is verified.
    pub keep_days: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum BackupMode {
    Full,
    Sync,
    Archive,
}

impl Rule {
    /// The word after `type:`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Retention(_) => "retention",
            Self::Optimize(_) => "optimize",
            Self::Vacuum(_) => "vacuum",
            Self::Backup(_) => "backup",
        }
    }

    pub fn deletes(&self) -> bool {
        matches!(self, Self::Retention(_) | Self::Vacuum(_))
    }
}

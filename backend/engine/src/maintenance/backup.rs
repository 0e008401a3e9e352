//! Backups, and restoring from them.

use chrono::{DateTime, Utc};
use polder_spec::{
    Location,
    maintenance::{Backup, BackupMode},
};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub enum BackupDestination {
    Folder(Location),
    /// A service that speaks Polder's backup contract over HTTP.
    Service {
        url: String,
        token: Option<SecretString>,
    },
}

#[derive(Debug, Clone)]
pub struct BackupOrder {
    pub rule: Backup,
    pub source: Location,
    /// Every table under the source.
    pub tables: Vec<Location>,
    pub destination: BackupDestination,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackupOutcome {
    /// Its folder, or what the service calls it.
    pub stored_at: String,
    pub tables: u64,
    pub files_copied: u64,
    pub bytes_copied: u64,
    pub files_unchanged: u64,
    /// The tables that have no fresh copy. The job's later rules delete nothing from them.
    pub missed: Vec<Missed>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missed {
    pub table: Location,
    pub cause: String,
}

/// A backup that was verified.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackupRecord {
    pub folder: Location,
    pub name: String,
    pub mode: BackupMode,
    pub source: Location,
    pub taken_at: DateTime<Utc>,
    pub tables: Vec<BackedUpTable>,
    pub loose_files: u64,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackedUpTable {
    /// From the source. Empty if the source is the table.
    pub path: String,
    pub version: u64,
    pub rows: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RestoreOrder {
    /// The backup's folder.
    pub backup: Location,
    /// The path of one table in it. `None` is everything, loose files too.
    pub table: Option<String>,
    /// A place that holds nothing yet. `None` restores over the original.
    pub to: Option<Location>,
}

/// A restore as it is reviewed. It runs only while the backup and the tables are as stated here.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackupRestore {
    pub order: RestoreOrder,
    pub taken_at: DateTime<Utc>,
    pub tables: Vec<TableRestore>,
    pub loose_files: u64,
    /// The paths of the loose files that exist with other content, and would be replaced.
    pub loose_files_replaced: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableRestore {
    pub from: BackedUpTable,
    pub to: Location,
    /// `None` if there is no table there.
    pub live_version: Option<u64>,
    /// The commits that would be undone, each in a few words.
    pub later_writes: Vec<String>,
    pub blocked: Option<String>,
}

//! The verified backups in an environment's backup folder.
//!
//! | Route | Request | Response |
//! |---|---|---|
//! | `GET /environments/{id}/backups` | | a page of [`Backup`], newest first |
//!
//! The list is read from the folder. It is empty without one: a backup service keeps its own.
//! Restoring is an [`Intervention`](crate::Intervention).

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::BackupMode;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Backup {
    /// No other backup has it.
    pub folder: String,
    /// The rule's.
    pub name: String,
    pub mode: BackupMode,
    pub source: String,
    /// The source's path from the lake, or else the source.
    pub label: String,
    pub taken_at: DateTime<Utc>,
    pub age_seconds: u64,
    pub tables: Vec<BackedUpTable>,
    /// The paths of what could not be copied. `tables` may have an older copy.
    pub missed: Vec<String>,
    pub loose_files: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BackedUpTable {
    /// From the source. Empty if the source is the table.
    pub path: String,
    pub version: u64,
    pub rows: Option<u64>,
    /// Before the backup's own time if that missed the table, and kept its previous copy.
    pub taken_at: DateTime<Utc>,
}

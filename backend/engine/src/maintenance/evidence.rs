//! The record of a deletion, and of how far it has really gone.

use chrono::{DateTime, Utc};
use polder_spec::Location;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub table: Location,
    pub run: String,
    pub job: String,
    pub user: String,
    pub deleted_at: DateTime<Utc>,
    pub column: String,
    pub cutoff: DateTime<Utc>,
    pub rows: u64,
    pub version_before: u64,
    /// With `table`, this names the deletion.
    pub version_after: u64,
    /// When `survives_in` was worked out.
    pub traced_at: DateTime<Utc>,
    pub survives_in: Survivors,
}

/// Where deleted rows may still be. Whatever cannot be ruled out is counted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survivors {
    /// Files that left the table and are not vacuumed yet.
    pub old_files: u64,
    /// Live files in which the rows are only marked as deleted.
    pub files_behind_deletion_vectors: u64,
    /// Live files that show rows from before the cutoff: they were restored, or arrived late.
    #[serde(default)]
    pub live_files: u64,
    pub change_data_files: u64,
    pub backups: Vec<Location>,
    /// The places that could not be looked in, each in a sentence.
    pub not_checked: Vec<String>,
}

impl Evidence {
    /// Whether the rows survive nowhere that Polder knows of.
    pub fn is_final(&self) -> bool {
        self.survives_in == Survivors::default()
    }
}

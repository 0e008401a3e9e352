//! What retention deleted, and where those rows still survive.
//!
//! | Route | Request | Response |
//! |---|---|---|
//! | `GET /environments/{id}/evidence` | [`EvidenceFilter`] | a page of [`Evidence`], newest first |
//! | `GET /environments/{id}/evidence.csv` | [`EvidenceFilter`] | all of it, as a download |
//! | `GET /environments/{id}/evidence.json` | [`EvidenceFilter`] | all of it, as a download |
//! | `POST /environments/{id}/traces` | | 202 the [`Task`](crate::Task) that looks again |

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::RunId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Evidence {
    pub location: String,
    /// The table's path from the lake, or else the location.
    pub label: String,
    /// Null if the run was not one of this environment's.
    pub run_id: Option<RunId>,
    pub job: String,
    pub user: String,
    pub deleted_at: DateTime<Utc>,
    pub column: String,
    pub cutoff: DateTime<Utc>,
    pub rows: u64,
    pub version_before: u64,
    pub version_after: u64,
    /// The rows survive nowhere that Polder knows of.
    pub is_final: bool,
    /// When `survives_in` was worked out.
    pub traced_at: DateTime<Utc>,
    pub survives_in: Survivors,
}

/// Where deleted rows may still be. Whatever cannot be ruled out is counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Survivors {
    /// Files that left the table and are not vacuumed yet.
    pub old_files: u64,
    /// Live files in which the rows are only marked as deleted.
    pub files_behind_deletion_vectors: u64,
    /// Live files that show rows from before the cutoff: they were restored, or arrived late.
    pub live_files: u64,
    pub change_data_files: u64,
    /// Their folders.
    pub backups: Vec<String>,
    /// The places that could not be looked in, each in a sentence.
    pub not_checked: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EvidenceFilter {
    pub run: Option<RunId>,
    pub location: Option<String>,
    pub is_final: Option<bool>,
}

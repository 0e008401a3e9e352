//! Scans, and what they found.
//!
//! | Route | Request | Response |
//! |---|---|---|
//! | `GET /environments/{id}/scans` | | a page of [`Scan`], newest first |
//! | `POST /environments/{id}/scans` | | 202 [`Scan`] |
//! | `GET /scans/{id}` | | [`Scan`] |
//! | `GET /environments/{id}/objects` | [`ObjectFilter`] | a page of [`ObjectStatus`], by name |
//! | `GET /environments/{id}/findings` | [`FindingFilter`] | a page of [`Finding`], by object |
//!
//! Objects and findings are as last read: a plan and a finished apply refresh them as a scan does.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Availability, Difference, EnvironmentId, FindingId, ScanId, Task};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Scan {
    pub id: ScanId,
    pub environment_id: EnvironmentId,
    /// Says who started it, when, and how it went.
    pub task: Task,
    /// Null until it has succeeded.
    pub counts: Option<ObjectCounts>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ObjectCounts {
    pub in_sync: u32,
    pub pending: u32,
    pub drifted: u32,
    pub unmanaged: u32,
    pub not_read: u32,
}

keywords! {
    pub enum ObjectState {
        InSync,
        /// Its spec has changed and is not yet applied.
        Pending,
        /// It was changed outside Polder. Changes may be pending too.
        Drifted,
        /// No spec describes it.
        Unmanaged,
        NotRead,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ObjectStatus {
    pub name: String,
    /// `table`, `view`, `function`, `schema` or `volume`. Null when it could not be read.
    pub kind: Option<String>,
    pub state: ObjectState,
    /// Its spec, from the repository's root.
    pub spec_path: Option<String>,
    /// Why it was not read.
    pub cause: Option<String>,
    pub read_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ObjectFilter {
    pub state: Option<ObjectState>,
    /// A part of the name, in any letter case.
    pub search: Option<String>,
}

/// One difference between an object and its spec. It keeps its id from scan to scan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub id: FindingId,
    pub object: String,
    #[serde(flatten)]
    pub difference: Difference,
    pub origin: Origin,
    pub first_seen_at: DateTime<Utc>,
    pub last_seen_at: DateTime<Utc>,
    pub adopt: Availability,
}

keywords! {
    /// Which side moved since the object was last applied or in sync.
    pub enum Origin {
        /// The live object.
        Drift,
        /// The spec.
        Pending,
        /// Both, each in its own way.
        Both,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FindingFilter {
    pub origin: Option<Origin>,
    /// An object's full name.
    pub object: Option<String>,
}

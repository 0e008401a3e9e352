//! A project is a folder of specs in a git repository.
//!
//! | Route | Request | Response |
//! |---|---|---|
//! | `GET /projects` | | a page of [`Project`], oldest first |
//! | `POST /projects` | [`ProjectSettings`] | 201 [`Project`], with its first sync queued |
//! | `GET /projects/{id}` | | [`Project`] |
//! | `PUT /projects/{id}` | [`ProjectSettings`] | [`Project`], with a sync queued |
//! | `POST /projects/{id}/syncs` | | 202 [`Task`] |
//! | `GET /projects/{id}/bundle` | | [`GitBundle`] |

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Branch, ForgeKind, ProjectId, RevisionSummary, Secret, Task};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    /// Empty while Polder keeps the repository itself.
    pub git_url: String,
    pub branch: String,
    pub subfolder: Option<String>,
    pub has_token: bool,
    /// What the last successful sync found, valid or not. It names the project file's targets.
    pub latest_revision: Option<RevisionSummary>,
    /// The newest sync: running, done, or failed with its cause.
    pub last_sync: Option<Task>,
    /// Its own and its environments', by name.
    #[serde(default)]
    pub branches: Vec<Branch>,
    pub forge: Option<ForgeKind>,
    /// Why the last sync could not read the pull requests.
    pub forge_error: Option<String>,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectSettings {
    pub name: String,
    /// An `https`, `http`, `ssh` or `file` URL, `user@host:path`, or an absolute path on the server.
    /// A project that has none yet may leave it empty.
    pub git_url: String,
    pub branch: String,
    /// The folder that holds the project file, if that is not the repository's root.
    #[serde(default)]
    pub subfolder: Option<String>,
    /// An access token for HTTP(S). Null keeps the stored one, and an empty text removes it.
    #[serde(default)]
    pub token: Option<Secret>,
}

impl Project {
    /// Whether Polder keeps its repository, for want of a remote.
    pub fn is_kept(&self) -> bool {
        self.git_url.is_empty()
    }
}

/// The repository that Polder keeps, as a file for `git clone`.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct GitBundle(pub Vec<u8>);

//! What `polder demo` adds, so that the whole loop needs no terminal. Other servers answer 404.
//!
//! | Route | Request | Response |
//! |---|---|---|
//! | `GET /demo` | | [`Demo`] |
//! | `POST /demo/notebook` | [`RunNotebook`] | [`DemoOutcome`] |
//! | `POST /demo/merges` | [`MergeBranch`] | [`DemoOutcome`]; a sync then brings the merge in |

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What to fill the forms with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Demo {
    pub project_name: String,
    pub git_url: String,
    pub branch: String,
    pub target: String,
    pub lake_path: String,
    /// The table that the notebook writes to.
    pub table: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RunNotebook {
    pub action: NotebookAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NotebookAction {
    AppendRows,
    AppendRowsWithNewColumn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MergeBranch {
    /// A branch of the demo's repository, as an export made it.
    pub branch: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DemoOutcome {
    /// What happened, in a sentence.
    pub message: String,
}

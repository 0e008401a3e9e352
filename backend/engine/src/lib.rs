//! The [`Engine`] trait, and the work that is written once over it: plan, apply, restore.
//!
//! The server's tasks and the command line call these same functions.

mod apply;
mod blame;
pub mod diagnosis;
mod engine;
mod journal;
pub mod maintenance;
mod network;
mod plan;
mod receipts;
mod restore;
mod storage;
mod workspace;

pub use apply::{Apply, ApplyError, Consent, refusal};
pub use blame::{Blame, Culprit};
pub use engine::*;
pub use journal::{Journal, JournalError, StepRecord, StepStatus};
pub use network::{Allowance, AllowanceError, Network, is_confidential};
pub use plan::{Planned, PlanningError, plan, plan_since, read_schema, read_since, stale_objects};
pub use receipts::{Receipt, Receipts};
pub use restore::{RestoreTo, plan_restore, restore_points};
pub use storage::{Credential, Storage, StorageRoot};
pub use workspace::{Login, Workspace};

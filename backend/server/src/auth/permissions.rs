//! The one place that decides who may do what.

use super::Caller;
use crate::{
    audit::Subject,
    error::{Error, Result},
};

#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "title_case")]
pub(crate) enum Permission {
    Read,
    ReadAudit,
    /// Create or change a project or an environment, and so choose what Polder reaches.
    Configure,
    Sync,
    Scan,
    Plan,
    /// Count rows, which a plan by itself never reads.
    CheckRows,
    Approve,
    ConfirmLoss,
    Apply,
    /// Adopt or import.
    Propose,
    Export,
    /// Preview maintenance, which reads rows.
    Preview,
    Maintain,
    Trace,
    PlaceHold,
    LiftHold,
    Cancel,
    RunDemo,
}

impl Caller {
    /// Every route calls this before it reads or changes anything of the subject's.
    pub fn require(&self, permission: Permission, subject: Subject) -> Result<()> {
        if self.user.is_administrator {
            return Ok(());
        }
        tracing::info!(user = %self.user.id, ?permission, ?subject, "refused");
        Err(Error::forbidden("forbidden", format!("You lack the permission {permission}.")))
    }
}

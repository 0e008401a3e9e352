//! What may be done with an intervention. The buttons and the routes both ask here.

use polder_api::{
    Availability::{self, Available, NotApplicable},
    InterventionActions,
    PlanStatus::{ApplyFailed, Approved, AwaitingApproval, Stale},
};
use polder_engine::maintenance::Intervention;

use super::{InterventionRow, Review};
use crate::{environments::Environment, error::refused, wording::sentence};

impl InterventionRow {
    pub(super) fn actions(&self, environment: &Environment) -> InterventionActions {
        let unless_stopped = |action| self.obstacle(environment).unwrap_or(action);
        let is_open = matches!(self.status, AwaitingApproval | Approved);
        InterventionActions {
            approve: match self.status {
                AwaitingApproval | Stale => unless_stopped(Available),
                _ => NotApplicable,
            },
            confirm_loss: match is_open && self.has_unconfirmed_loss() {
                true => unless_stopped(Available),
                false => NotApplicable,
            },
            apply: match self.status {
                AwaitingApproval | Approved | ApplyFailed | Stale => {
                    unless_stopped(self.review_so_far())
                }
                _ => NotApplicable,
            },
            discard: if is_open || self.status == ApplyFailed { Available } else { NotApplicable },
        }
    }

    /// Whether it has each review that it needs, for the effect as it is stored now.
    pub(super) fn review_so_far(&self) -> Availability {
        if !self.is_for_this_effect(self.approval.as_deref()) {
            refused("not_approved", "It needs an approval first.")
        } else if self.has_unconfirmed_loss() {
            refused("loss_not_confirmed", "It loses data. Someone must confirm that loss first.")
        } else {
            Available
        }
    }

    /// Why the engine would not run it.
    pub(super) fn blocked(&self) -> Option<String> {
        match self.effect.as_deref()? {
            Intervention::RestoreBackup(restore) => restore.obstacle().map(sentence),
            Intervention::SetProperty(_) => None,
        }
    }

    fn has_unconfirmed_loss(&self) -> bool {
        self.loses_data() && !self.is_for_this_effect(self.loss_confirmation.as_deref())
    }

    fn is_for_this_effect(&self, review: Option<&Review>) -> bool {
        review.is_some_and(|review| self.hash().as_ref() == Some(&review.hash))
    }

    /// What no review can clear away.
    fn obstacle(&self, environment: &Environment) -> Option<Availability> {
        if self.status == Stale {
            let reason = self.status_reason.as_deref().unwrap_or("It is stale.");
            return Some(refused("stale", format!("{reason} Ask for it again.")));
        }
        let blocked = self.blocked().map(|cause| refused("blocked", cause));
        blocked.or(Some(environment.can_write())).filter(|action| !action.is_available())
    }
}

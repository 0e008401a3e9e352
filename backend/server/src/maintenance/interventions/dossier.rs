//! What may be done with an intervention. The buttons and the routes both ask here.

use chrono::Utc;
use polder_api::{
    Availability::{self, Available, NotApplicable},
    InboxItem, InboxKind, InterventionActions, InterventionId,
    PlanStatus::{ApplyFailed, Approved, AwaitingApproval, Stale},
    Review,
};
use sea_orm::ConnectionTrait;

use super::InterventionRow;
use crate::{
    auth::{Caller, Permission},
    db::Change,
    environments::Environment,
    error::{Result, refused},
    policy::{Hearing, Panel, RemarkKind},
};

/// An intervention with its review.
pub(super) struct Dossier {
    pub row: InterventionRow,
    pub environment: Environment,
    pub hearing: Hearing,
}

impl Dossier {
    pub async fn lock(change: &Change, id: InterventionId) -> Result<Self> {
        let (environment, row) = InterventionRow::lock(change, id).await?;
        let panel = Panel::of(&**change, &environment).await?;
        let hearing = Hearing::of(&**change, panel, row.matter(&environment)).await?;
        Ok(Self { row, environment, hearing })
    }

    pub async fn of_each(
        db: &impl ConnectionTrait,
        rows: Vec<InterventionRow>,
    ) -> Result<Vec<Self>> {
        let heard =
            Hearing::of_each(db, rows, |row| row.environment_id, |row, it| Ok(row.matter(it)));
        let dossier = |(row, environment, hearing)| Self { row, environment, hearing };
        Ok(heard.await?.into_iter().map(dossier).collect())
    }

    pub fn actions(&self, caller: &Caller) -> InterventionActions {
        let offer = |permission, action| self.hearing.offer(caller, permission, action);
        let is_stale = self.row.status == Stale;
        InterventionActions {
            approve: match self.is_live() {
                true => self.hearing.can_approve(caller).and(self.can_ever_run()),
                false => only_if(is_stale, self.can_ever_run()),
            },
            confirm_loss: only_if(
                self.is_open() && self.has_unconfirmed_loss(),
                self.hearing.can_confirm_loss(caller).and(self.can_ever_run()),
            ),
            apply: offer(Permission::Apply, only_if(self.is_live() || is_stale, self.can_start())),
            discard: offer(Permission::Plan, only_if(self.is_live(), Available)),
        }
    }

    pub fn review(&self, caller: &Caller) -> Review {
        if !self.is_live() {
            return self.hearing.record_for(caller);
        }
        let is_held_back = !self.hearing.can_start(Utc::now()).is_available();
        let can_override = self.hearing.can_override(caller).and(self.can_ever_run());
        Review {
            can_reject: only_if(self.is_open(), self.hearing.can_reject(caller)),
            can_override: only_if(is_held_back, can_override.and(self.has_consent())),
            ..self.hearing.review_for(caller)
        }
    }

    pub fn inbox_item(&self, caller: &Caller) -> Option<InboxItem> {
        let actions = self.actions(caller);
        let start =
            if self.row.status == ApplyFailed { InboxKind::Resume } else { InboxKind::Apply };
        let next = [
            (actions.approve, InboxKind::Approve),
            (actions.confirm_loss, InboxKind::ConfirmLoss),
            (actions.apply, start),
        ];
        let (_, kind) = next.into_iter().find(|(action, _)| action.is_available())?;
        Some(self.hearing.inbox_item(kind))
    }

    /// Whatever its status. A task asks this again when it starts.
    pub fn can_start(&self) -> Availability {
        self.can_ever_run().and(self.hearing.can_start(Utc::now())).and(self.has_consent())
    }

    pub fn is_open(&self) -> bool {
        matches!(self.row.status, AwaitingApproval | Approved)
    }

    /// Whether it may yet be applied, so that reviews matter.
    pub fn is_live(&self) -> bool {
        self.is_open() || self.row.status == ApplyFailed
    }

    /// Stores the status that its approvals give it now, if it is open.
    pub async fn restate(&mut self, change: &mut Change) -> Result<()> {
        if self.is_open() {
            let status = self.hearing.restate(change, self.row.status);
            if status != self.row.status {
                self.row.enter(change, status, None).await?;
            }
        }
        Ok(())
    }

    fn has_consent(&self) -> Availability {
        match self.has_unconfirmed_loss() {
            true => refused(
                "loss_not_confirmed",
                "It loses data. Someone must confirm that loss first.",
            ),
            false => Available,
        }
    }

    fn has_unconfirmed_loss(&self) -> bool {
        self.row.loses_data() && self.hearing.stamp_of(RemarkKind::LossConfirmation).is_none()
    }

    /// What no review can clear away.
    fn can_ever_run(&self) -> Availability {
        if self.row.status == Stale {
            let reason = self.row.status_reason.as_deref().unwrap_or("It is stale.");
            return refused("stale", format!("{reason} Ask for it again."));
        }
        let blocked = self.row.blocked().map(|cause| refused("blocked", cause));
        blocked.unwrap_or_else(|| self.environment.can_write())
    }
}

fn only_if(is_applicable: bool, action: Availability) -> Availability {
    if is_applicable { action } else { NotApplicable }
}

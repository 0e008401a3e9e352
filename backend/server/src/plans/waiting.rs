//! The plans that wait for someone.

use polder_api::{InboxItem, InboxKind, PlanStatus};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};

use super::{Column, Entity, PlanRow, dossier::Dossier, staleness::OPEN};
use crate::{auth::Caller, db::Change, environments::Environment, error::Result};

/// Brings the status of the locked environment's open plans in line with its policy and people.
pub(crate) async fn reconsider(change: &mut Change, environment: &Environment) -> Result<()> {
    for row in PlanRow::with_status(&**change, environment.id, &OPEN).await? {
        Dossier::skim(&**change, row.id).await?.restate(change).await?;
    }
    Ok(())
}

pub(crate) async fn inbox(db: &impl ConnectionTrait, caller: &Caller) -> Result<Vec<InboxItem>> {
    let live = Entity::find()
        .filter(Column::Status.is_in(OPEN.into_iter().chain([PlanStatus::ApplyFailed])))
        .filter(Column::Overtaken.is_null())
        .filter(caller.visible(Column::ProjectId));
    let mut items = Vec::new();
    for dossier in Dossier::outlines(db, live.all(db).await?).await? {
        let actions = dossier.actions(caller);
        let next = [
            (actions.approve.is_available(), InboxKind::Approve),
            (actions.confirm_loss.is_available(), InboxKind::ConfirmLoss),
            (actions.apply.is_available() && dossier.row.apply_at.is_none(), InboxKind::Apply),
            (actions.resume.is_available(), InboxKind::Resume),
        ];
        let next = next.into_iter().find_map(|(is_due, kind)| is_due.then_some(kind));
        items.extend(next.map(|kind| dossier.hearing.inbox_item(kind)));
    }
    Ok(items)
}

impl Dossier {
    /// Stores the status that the locked plan's approvals give it now, if it is open.
    pub(super) async fn restate(&mut self, change: &mut Change) -> Result<()> {
        if self.is_open() {
            let status = self.hearing.restate(change, self.row.status);
            if status != self.row.status {
                self.row.enter(change, status, None).await?;
            }
        }
        Ok(())
    }
}

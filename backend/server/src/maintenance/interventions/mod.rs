//! Interventions: planned by a task, reviewed by people, applied by a task, as plans are.

mod actions;
mod intervention;
mod requesting;
mod review_routes;
mod routes;
mod working;

use intervention::{Aim, Column, Entity, Model as InterventionRow, Review};
use polder_api::{
    Actor, AuditAction, InterventionId,
    PlanStatus::{self, ApplyFailed, Applying, Approved, AwaitingApproval, Planning, Stale},
};
use polder_engine::maintenance::Intervention;
pub(super) use routes::routes;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};
use serde_json::json;
use sha2::{Digest, Sha256};
pub(crate) use working::{apply, plan, stopped};

use crate::{
    audit::{self, Event, Subject},
    db::Change,
    environments::Environment,
    error::{Error, Result},
};

/// None that the locked environment has now may start, or start again.
pub(super) async fn overtake(
    change: &mut Change,
    environment: &Environment,
    reason: &str,
) -> Result<()> {
    let open = [Planning, AwaitingApproval, Approved, ApplyFailed];
    for mut row in with_status(change, environment, &open).await? {
        row.turn_stale(change, environment, reason).await?;
    }
    Ok(())
}

pub(super) async fn is_applying(change: &Change, environment: &Environment) -> Result<bool> {
    Ok(!with_status(change, environment, &[Applying]).await?.is_empty())
}

async fn with_status(
    change: &Change,
    environment: &Environment,
    statuses: &[PlanStatus],
) -> Result<Vec<InterventionRow>> {
    let all = Entity::find().filter(Column::EnvironmentId.eq(environment.id));
    Ok(all.filter(Column::Status.is_in(statuses.to_vec())).all(&**change).await?)
}

impl InterventionRow {
    async fn find(db: &impl ConnectionTrait, id: InterventionId) -> Result<Self> {
        Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("intervention"))
    }

    /// Locks its environment, and reads it as it is under that lock.
    async fn lock(change: &Change, id: InterventionId) -> Result<(Environment, Self)> {
        let environment = Self::find(&**change, id).await?.environment_id;
        Ok((Environment::lock(change, environment).await?, Self::find(&**change, id).await?))
    }

    /// Worked out from the stored effect each time, so that what runs is what was reviewed.
    fn hash(&self) -> Option<String> {
        Some(hex::encode(Sha256::digest(serde_json::to_vec(self.effect.as_deref()?).ok()?)))
    }

    fn loses_data(&self) -> bool {
        matches!(self.effect.as_deref(), Some(Intervention::RestoreBackup(it)) if it.is_destructive())
    }

    /// Stores it, with any other fields that were changed, under a new status.
    async fn enter(
        &mut self,
        change: &Change,
        status: PlanStatus,
        reason: Option<&str>,
    ) -> Result<()> {
        (self.status, self.status_reason) = (status, reason.map(str::to_owned));
        Ok(change.save(self).await?)
    }

    async fn turn_stale(
        &mut self,
        change: &mut Change,
        environment: &Environment,
        reason: &str,
    ) -> Result<()> {
        let action = AuditAction::InterventionStale;
        change.audit(self.event(environment, &audit::polder(), action, "found stale"));
        self.enter(change, Stale, Some(reason)).await
    }

    async fn discard(
        &mut self,
        change: &mut Change,
        environment: &Environment,
        actor: &Actor,
        reason: &str,
    ) -> Result<()> {
        let action = AuditAction::InterventionDiscarded;
        change.audit(self.event(environment, actor, action, "discarded"));
        self.enter(change, PlanStatus::Discarded, Some(reason)).await
    }

    fn subject(&self) -> Subject {
        let (project, environment) = (Some(self.project_id), Some(self.environment_id));
        Subject { project, environment, intervention: Some(self.id), ..Subject::default() }
    }

    /// Its number and title follow the verb.
    fn event(
        &self,
        environment: &Environment,
        actor: &Actor,
        action: AuditAction,
        verb: &str,
    ) -> Event {
        let Self { number, title, .. } = self;
        let summary = format!("{verb} intervention {number} in {}: {title}", environment.name);
        let details = json!({ "intervention": self.id, "hash": self.hash(), "aim": *self.aim });
        Event::new(actor, action, self.subject(), summary).details(details)
    }
}

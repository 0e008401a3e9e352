//! Interventions: planned by a task, reviewed by people, applied by a task, as plans are.

mod dossier;
mod intervention;
mod requesting;
mod review_routes;
mod routes;
mod working;

use dossier::Dossier;
use intervention::{Aim, Column, Entity, Model as InterventionRow};
use polder_api::{
    Actor, AuditAction, Concern, InboxItem, InterventionId,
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
    auth::Caller,
    db::Change,
    environments::Environment,
    error::{Error, Result},
    maintenance::table_name,
    policy::{Authors, Matter},
    wording::sentence,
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

/// Brings the status of the locked environment's open ones in line with its policy and people.
pub(crate) async fn reconsider(change: &mut Change, environment: &Environment) -> Result<()> {
    for row in with_status(change, environment, &[AwaitingApproval, Approved]).await? {
        Dossier::lock(change, row.id).await?.restate(change).await?;
    }
    Ok(())
}

pub(crate) async fn inbox(db: &impl ConnectionTrait, caller: &Caller) -> Result<Vec<InboxItem>> {
    let live =
        Entity::find().filter(Column::Status.is_in([AwaitingApproval, Approved, ApplyFailed]));
    let rows = live.filter(caller.visible(Column::ProjectId)).all(db).await?;
    let dossiers = Dossier::of_each(db, rows).await?;
    Ok(dossiers.iter().filter_map(|dossier| dossier.inbox_item(caller)).collect())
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

    /// Why the engine would not run it.
    fn blocked(&self) -> Option<String> {
        match self.effect.as_deref()? {
            Intervention::RestoreBackup(restore) => restore.obstacle().map(sentence),
            Intervention::SetProperty(_) => None,
        }
    }

    fn matter(&self, environment: &Environment) -> Matter {
        let concerns = match *self.aim {
            Aim::Restore(_) if self.loses_data() => [Concern::Destructive, Concern::Restores],
            Aim::Restore(_) => [Concern::Rewrite, Concern::Restores],
            // A remedy lets a rule delete what it could not before.
            Aim::Remedy(_) => [Concern::Meta, Concern::DeletingRules],
        };
        Matter {
            id: self.id.0,
            project: self.project_id,
            environment: self.environment_id,
            subject: self.subject(),
            title: self.full_title(environment),
            page: format!("/environments/{}/maintenance/reviews/{}", self.environment_id, self.id),
            hash: self.hash(),
            concerns: concerns.into(),
            asked: self.planned.0.clone(),
            authors: Authors { asker: self.planned.by.id, ..Authors::default() },
            details: self.details(),
            tables: self.tables(environment),
        }
    }

    /// Stores it, with any other fields that were changed, under a new status.
    async fn enter(
        &mut self,
        change: &Change,
        status: PlanStatus,
        reason: Option<&str>,
    ) -> Result<()> {
        change.transitions.note(self.subject(), self.status, status);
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
        let summary = format!("{verb} {}", self.full_title(environment));
        let event = Event::new(actor, action, self.subject(), summary);
        event.about(self.tables(environment)).details(self.details())
    }

    /// None until it has been planned.
    fn tables(&self, environment: &Environment) -> Vec<String> {
        let places = match self.effect.as_deref() {
            Some(Intervention::RestoreBackup(it)) => it.tables.iter().map(|it| &it.to).collect(),
            Some(Intervention::SetProperty(remedy)) => vec![&remedy.table],
            None => Vec::new(),
        };
        let lake = environment.base().ok();
        places.into_iter().filter_map(|it| Some(table_name(lake.as_ref()?, it))).collect()
    }

    fn full_title(&self, environment: &Environment) -> String {
        format!("intervention {} in {}: {}", self.number, environment.name, self.title)
    }

    fn details(&self) -> serde_json::Value {
        json!({ "intervention": self.id, "hash": self.hash(), "aim": *self.aim })
    }
}

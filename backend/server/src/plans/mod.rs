//! Plans: made by a task, reviewed by people, applied by a task.
//!
//! ```text
//! planning -> awaiting approval -> approved -> applying -> applied
//!    |              |                 |         |   ^
//!    v              v                 v         v   | resume
//! empty, failed   stale, discarded, rejected   apply failed
//! ```
//!
//! An approved plan awaits approval again if the policy no longer finds it approved.

mod abridging;
mod act;
mod actions;
mod apply_routes;
mod applying;
mod checking;
mod columns;
mod comparison;
mod conditions;
mod content;
mod document;
mod dossier;
mod gist;
mod impact;
mod journal;
mod lineage;
mod merges;
mod plan;
mod planning;
mod proof;
mod reversion;
mod review_routes;
mod routes;
mod staleness;
mod starting;
mod step_run;
mod view;
mod waiting;

use std::collections::HashMap;

pub(crate) use applying::{apply, apply_stopped};
pub(crate) use checking::check;
pub(crate) use columns::{LeavingColumn, changed_objects, leaving_columns};
pub(crate) use comparison::step_changes;
pub(crate) use impact::breakages;
pub(crate) use merges::{newest_of_revisions, plan_arrival};
use plan::{Column, Entity, Model as PlanRow};
pub(crate) use planning::{make, planning_stopped, step_counts};
use polder_api::{Actor, AuditAction, EnvironmentId, PlanId, PlanStatus, PlanSummary};
pub(crate) use routes::routes;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};
pub(crate) use staleness::{OpenPlans, StalePlans, overtake};
pub(crate) use starting::{apply_by_itself, never_by_itself, start_due};
pub(crate) use view::{diffs, not_read, note, risk, step};
pub(crate) use waiting::{inbox, reconsider};

use crate::{
    audit::{Event, Subject},
    db::{self, Change, sql},
    environments::Environment,
    error::{Error, Result},
    tasks::Task,
};

pub(crate) async fn summaries(
    db: &impl ConnectionTrait,
    ids: impl IntoIterator<Item = Option<PlanId>>,
) -> Result<HashMap<PlanId, PlanSummary>> {
    let rows = db::by_id::<Entity, _>(db, Column::Id, ids).await?;
    Ok(rows.into_iter().map(|(id, row)| (id, row.summary())).collect())
}

/// Of each environment, the newest plan that was started or found nothing to do.
pub(crate) async fn last_started(
    db: &impl ConnectionTrait,
    environments: Vec<EnvironmentId>,
) -> Result<Vec<PlanSummary>> {
    const LAST_STARTED: &str = "
        SELECT newest.* FROM unnest($1::uuid[]) AS wanted, LATERAL (
            SELECT * FROM plans
            WHERE environment_id = wanted
                AND status IN ('applying', 'applied', 'apply_failed', 'empty')
            ORDER BY number DESC LIMIT 1
        ) AS newest";
    let ids = Vec::from_iter(environments.into_iter().map(|id| id.0));
    let started = Entity::find().from_raw_sql(sql(LAST_STARTED, [ids.into()]));
    Ok(started.all(db).await?.iter().map(PlanRow::summary).collect())
}

pub(crate) async fn is_applying(
    db: &impl ConnectionTrait,
    environment: EnvironmentId,
) -> Result<bool> {
    Ok(!PlanRow::with_status(db, environment, &[PlanStatus::Applying]).await?.is_empty())
}

impl PlanRow {
    async fn find(db: &impl ConnectionTrait, id: PlanId) -> Result<Self> {
        Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("plan"))
    }

    /// Locks the plan's environment, and reads the plan as it is under that lock.
    async fn lock(change: &Change, id: PlanId) -> Result<(Environment, Self)> {
        let environment =
            Environment::lock(change, Self::find(&**change, id).await?.environment_id).await?;
        Ok((environment, Self::find(&**change, id).await?))
    }

    async fn with_status(
        db: &impl ConnectionTrait,
        environment: EnvironmentId,
        statuses: &[PlanStatus],
    ) -> Result<Vec<Self>> {
        let of_environment = Entity::find().filter(Column::EnvironmentId.eq(environment));
        Ok(of_environment.filter(Column::Status.is_in(statuses.iter().copied())).all(db).await?)
    }

    /// Stores the plan, with any other fields that were changed, under a new status.
    async fn enter(
        &mut self,
        change: &Change,
        status: PlanStatus,
        reason: Option<&str>,
    ) -> Result<()> {
        change.transitions.note(self.subject(), self.status, status);
        (self.status, self.status_reason) = (status, reason.map(str::to_owned));
        // A stale plan keeps its time, so that someone is told then that it did not start.
        if !(staleness::OPEN.contains(&status) || status == PlanStatus::Stale) {
            (self.apply_at, self.scheduled) = (None, None);
        }
        Ok(change.save(self).await?)
    }

    fn subject(&self) -> Subject {
        Subject {
            project: Some(self.project_id),
            environment: Some(self.environment_id),
            plan: Some(self.id),
            ..Subject::default()
        }
    }

    /// `plan 3 in dev`
    fn title(&self, environment: &Environment) -> String {
        format!("plan {} in {}", self.number, environment.name)
    }

    fn event(&self, actor: &Actor, action: AuditAction, summary: String) -> Event {
        let table = match &*self.purpose {
            polder_api::Purpose::Restore { table, .. } => Some(table),
            _ => None,
        };
        Event::new(actor, action, self.subject(), summary).about(table).details(self.details())
    }

    fn details(&self) -> serde_json::Value {
        serde_json::json!({ "hash": self.hash, "revision": self.revision_id, "risk": self.risk })
    }
}

fn plan_of(task: &Task) -> Result<PlanId> {
    task.plan_id.ok_or_else(|| Error::not_found("plan"))
}

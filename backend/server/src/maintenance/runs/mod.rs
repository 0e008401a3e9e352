//! Runs and previews: asked for by a person or a schedule, done by a task, kept cell by cell.

mod cell;
mod deletions;
mod document;
mod grid;
mod ledger;
mod past;
mod proof;
mod routes;
mod run;
mod running;
mod summary;
mod trend;

pub(super) use grid::{offered_remedy, remedy_view};
pub(crate) use past::{Deed, deeds};
use polder_api::{Actor, AuditAction, RunId, RunMode, Stamp, TaskId, TaskKind, TaskState};
use polder_spec::maintenance::Job;
pub(super) use routes::routes;
use run::{Column, Entity, Model as RunRow};
pub(crate) use running::run;
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::Expr,
};
use serde_json::json;
pub(crate) use summary::summaries;

use super::jobs;
use crate::{
    audit::{Event, Subject},
    db::{self, Change, Stored},
    environments::Environment,
    error::{Error, Result, require_available},
    tasks::task,
    wording::name_or_count,
};

/// Adds a run to the locked environment, unless the same one is queued or running.
pub(super) async fn request(
    change: &mut Change,
    environment: &Environment,
    mode: RunMode,
    jobs: Vec<Job>,
    requested: Stamp,
) -> Result<RunId> {
    if mode == RunMode::Run {
        require_available(environment.can_write(), "Nothing can run here.")?;
    }
    let is_same = |run: &&RunRow| run.mode == mode && *run.jobs == jobs;
    if let Some(same) = under_way(change, environment).await?.iter().find(is_same) {
        return Ok(same.id);
    }
    let last = Entity::find().filter(Column::EnvironmentId.eq(environment.id));
    let last = last.order_by_desc(Column::Number).one(&**change).await?;
    let id = RunId(db::new_id());
    let run = RunRow {
        id,
        project_id: environment.project_id,
        environment_id: environment.id,
        revision_id: environment.revision()?,
        number: last.map_or(1, |last| last.number + 1),
        mode,
        lake: Stored(environment.base()?),
        job_names: jobs.iter().map(|job| job.name.clone()).collect(),
        warnings: Stored(jobs::warnings(&**change, environment, &jobs).await?),
        jobs: Stored(jobs),
        overtaken: None,
        totals: None,
        task_id: enqueue(change, environment, id, mode, &requested.by).await?,
        requested: Stored(requested),
    };
    if mode == RunMode::Run {
        let reason = format!("Run {} has been started since.", run.number);
        overtake(change, environment, Some(&run.job_names), &reason).await?;
    }
    change.insert(&run).await?;
    if mode == RunMode::Run {
        jobs::set_last_run(change, environment, &run.job_names, id).await?;
    }
    let actor = &run.requested.by;
    let occasion = match (actor.id, mode) {
        (Some(_), _) => "",
        (None, RunMode::Run) => ", on schedule",
        (None, RunMode::Preview) => ", for its approvers",
    };
    let summary = format!("asked for {}{occasion}", run.title(environment));
    change.audit(run.event(actor, AuditAction::RunRequested, summary));
    Ok(id)
}

/// No run that the locked environment has now may be resumed, if it has any of `jobs`.
pub(super) async fn overtake(
    change: &Change,
    environment: &Environment,
    jobs: Option<&[String]>,
    reason: &str,
) -> Result<()> {
    Entity::update_many()
        .col_expr(Column::Overtaken, Expr::value(reason))
        .filter(Column::EnvironmentId.eq(environment.id))
        .filter(Column::Overtaken.is_null())
        .apply_if(jobs, |update, jobs| update.filter(has_any_of(jobs.to_vec())))
        .exec(&**change)
        .await?;
    Ok(())
}

pub(super) async fn is_writing(change: &Change, environment: &Environment) -> Result<bool> {
    Ok(under_way(change, environment).await?.iter().any(|run| run.mode == RunMode::Run))
}

impl RunRow {
    async fn find(db: &impl ConnectionTrait, id: RunId) -> Result<Self> {
        Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("run"))
    }

    fn subject(&self) -> Subject {
        let (project, environment) = (Some(self.project_id), Some(self.environment_id));
        Subject { project, environment, run: Some(self.id), ..Subject::default() }
    }

    /// `preview 3 of nightly in dev`
    fn title(&self, environment: &Environment) -> String {
        let jobs = name_or_count(&self.job_names, "job");
        format!("{} {} of {jobs} in {}", self.mode, self.number, environment.name)
    }

    fn event(&self, actor: &Actor, action: AuditAction, summary: String) -> Event {
        Event::new(actor, action, self.subject(), summary).details(json!({
            "run": self.id,
            "mode": self.mode,
            "jobs": self.job_names,
            "revision": self.revision_id,
        }))
    }
}

async fn enqueue(
    change: &Change,
    environment: &Environment,
    run: RunId,
    mode: RunMode,
    actor: &Actor,
) -> Result<TaskId> {
    let kind = match mode {
        RunMode::Preview => TaskKind::Preview,
        RunMode::Run => TaskKind::Maintain,
    };
    let subject = Subject { run: Some(run), ..environment.subject() };
    Ok(environment.enqueue(change, kind, subject, actor).await?.id)
}

/// A run that is being cancelled counts until it has stopped.
async fn under_way(change: &Change, environment: &Environment) -> Result<Vec<RunRow>> {
    let unfinished = task::Entity::find()
        .select_only()
        .column(task::Column::Id)
        .filter(task::Column::EnvironmentId.eq(environment.id))
        .filter(task::Column::State.is_in([TaskState::Queued, TaskState::Running]));
    let runs = Entity::find().filter(Column::TaskId.in_subquery(unfinished.into_query()));
    Ok(runs.all(&**change).await?)
}

fn has_any_of(jobs: Vec<String>) -> Expr {
    Expr::cust_with_values("job_names && $1", [jobs])
}

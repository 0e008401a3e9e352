//! What each kind of task does. The queue itself knows nothing of that.

use polder_api::TaskKind;

use crate::{
    Context,
    db::Change,
    drift, environments,
    error::Result,
    maintenance::{self, evidence, holds, interventions, runs},
    plans, promotion, proposals, pull_requests, revisions,
    tasks::{Attempt, Finished, Task},
};

/// The brief tasks that someone sits and waits for. Long ones never take their last slot.
pub(crate) const AWAITED: [TaskKind; 4] =
    [TaskKind::Sync, TaskKind::Plan, TaskKind::PlanPullRequest, TaskKind::PlanIntervention];

pub(crate) async fn run(context: &Context, attempt: &Attempt) -> anyhow::Result<Finished> {
    if attempt.task.environment_id.is_some() {
        // The hold of a restore that has just ended must not block the next plan, or skip a rule.
        holds::tend(context, attempt.task.environment_id).await?;
    }
    match attempt.task.kind {
        TaskKind::Sync => attempt.interruptibly(revisions::sync(context, attempt)).await,
        TaskKind::Plan => attempt.interruptibly(plans::make(context, attempt)).await,
        TaskKind::Check => attempt.interruptibly(plans::check(context, attempt)).await,
        TaskKind::Scan => attempt.interruptibly(drift::scan(context, attempt)).await,
        TaskKind::Import => attempt.interruptibly(proposals::import(context, attempt)).await,
        TaskKind::Trace => attempt.interruptibly(evidence::trace(context, attempt)).await,
        TaskKind::PlanPullRequest => {
            attempt.interruptibly(pull_requests::plan(context, attempt)).await
        }
        TaskKind::PlanIntervention => {
            attempt.interruptibly(interventions::plan(context, attempt)).await
        }
        // These write elsewhere, so they choose their own moment to stop.
        TaskKind::Apply => plans::apply(context, attempt).await,
        TaskKind::Export => proposals::export(context, attempt).await,
        TaskKind::Preview | TaskKind::Maintain => runs::run(context, attempt).await,
        TaskKind::Intervene => interventions::apply(context, attempt).await,
    }
}

/// Tells a task's subject that the task failed or was cancelled, in the same transaction.
pub(crate) async fn stopped(change: &mut Change, task: &Task, reason: &str) -> Result<()> {
    match task.kind {
        TaskKind::Plan => plans::planning_stopped(change, task, reason).await,
        TaskKind::Apply => plans::apply_stopped(change, task, reason).await,
        TaskKind::Import | TaskKind::Export => proposals::stopped(change, task, reason).await,
        TaskKind::PlanIntervention | TaskKind::Intervene => {
            interventions::stopped(change, task, reason).await
        }
        TaskKind::Sync
        | TaskKind::PlanPullRequest
        | TaskKind::Check
        | TaskKind::Scan
        | TaskKind::Preview
        | TaskKind::Maintain
        | TaskKind::Trace => Ok(()),
    }
}

/// Queues the tasks whose time has come.
pub(crate) async fn queue_due(context: &Context) -> Result<()> {
    environments::queue_due_scans(context).await?;
    promotion::promote_due(context).await?;
    promotion::plan_put_off(context).await?;
    plans::start_due(context).await?;
    maintenance::jobs::queue_due(context).await
}

/// Brings the status of what is under review in line with the clock and the people.
pub(crate) async fn reconsider(context: &Context) -> Result<()> {
    crate::policy::reconsider_all(context).await
}

/// Brings the storage in line with what the database says of it.
pub(crate) async fn tend(context: &Context) -> Result<()> {
    holds::tend(context, None).await
}

/// Looks at the repositories that send no webhook.
pub(crate) async fn watch(context: &Context) -> Result<()> {
    crate::watching::poll_due(context).await
}

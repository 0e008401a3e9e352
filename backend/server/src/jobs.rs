//! What each kind of task does. The queue itself knows nothing of that.

use polder_api::TaskKind;

use crate::{
    Context,
    db::Change,
    drift, environments,
    error::Result,
    plans, proposals, revisions,
    tasks::{Attempt, Finished, Task},
};

pub(crate) async fn run(context: &Context, attempt: &Attempt) -> anyhow::Result<Finished> {
    match attempt.task.kind {
        TaskKind::Sync => attempt.interruptibly(revisions::sync(context, attempt)).await,
        TaskKind::Plan => attempt.interruptibly(plans::make(context, attempt)).await,
        TaskKind::Check => attempt.interruptibly(plans::check(context, attempt)).await,
        TaskKind::Scan => attempt.interruptibly(drift::scan(context, attempt)).await,
        TaskKind::Import => attempt.interruptibly(proposals::import(context, attempt)).await,
        // These two write elsewhere, so they choose their own moment to stop.
        TaskKind::Apply => plans::apply(context, attempt).await,
        TaskKind::Export => proposals::export(context, attempt).await,
    }
}

/// Tells a task's subject that the task failed or was cancelled, in the same transaction.
pub(crate) async fn stopped(change: &mut Change, task: &Task, reason: &str) -> Result<()> {
    match task.kind {
        TaskKind::Plan => plans::planning_stopped(change, task, reason).await,
        TaskKind::Apply => plans::apply_stopped(change, task, reason).await,
        TaskKind::Import | TaskKind::Export => proposals::stopped(change, task, reason).await,
        TaskKind::Sync | TaskKind::Check | TaskKind::Scan => Ok(()),
    }
}

/// Queues the tasks whose time has come.
pub(crate) async fn queue_due(context: &Context) -> Result<()> {
    environments::queue_due_scans(context).await
}

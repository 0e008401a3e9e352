//! A task, as the job that runs it sees it.

use std::time::Duration;

use polder_api::{AuditAction, Progress, TaskState};
use sea_orm::{ActiveModelTrait, DatabaseConnection, Set, Unchanged};
use tokio_util::sync::CancellationToken;

use super::{Task, log_line, queue, task};
use crate::{
    audit::Event,
    db::{Change, Stored},
};

/// One worker's hold on one task.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub task: Task,
    /// Fires when someone cancels the task, and when the worker must let go of it.
    pub cancel: CancellationToken,
    pub(super) db: DatabaseConnection,
    pub(super) lease: Duration,
}

/// Proof that a job has stored its result and ended its task, which only [`Attempt::finish`] gives.
pub(crate) struct Finished(());

/// The job stopped because [`Attempt::cancel`] fired.
#[derive(Debug, thiserror::Error)]
#[error("the task was cancelled")]
pub(crate) struct Cancelled;

#[derive(Debug, thiserror::Error)]
#[error("the task has gone to another worker")]
pub(super) struct LeaseLost;

impl Attempt {
    /// Begins a change that can commit only while this attempt holds the task.
    pub async fn begin(&self) -> anyhow::Result<Change> {
        let change = Change::begin(&self.db).await?;
        let task = queue::pin(&change, &self.task, self.lease).await?.ok_or(LeaseLost)?;
        if task.cancel_requested {
            self.cancel.cancel();
        }
        Ok(change)
    }

    /// Commits a change from [`Attempt::begin`], and with it the task's success.
    pub async fn finish(&self, change: Change, last_line: &str) -> anyhow::Result<Finished> {
        let task = queue::renew(&*change, &self.task, self.lease).await?.ok_or(LeaseLost)?;
        log_line::add(&*change, task.id, last_line).await?;
        queue::end(&change, task, TaskState::Succeeded).await?;
        change.commit().await?;
        Ok(Finished(()))
    }

    pub async fn log(&self, line: &str) -> anyhow::Result<()> {
        let change = self.begin().await?;
        log_line::add(&*change, self.task.id, line).await?;
        Ok(change.commit().await?)
    }

    /// Adds a log line and the progress to a change from [`Attempt::begin`].
    pub async fn report(
        &self,
        change: &Change,
        line: &str,
        progress: Progress,
    ) -> anyhow::Result<()> {
        log_line::add(&**change, self.task.id, line).await?;
        let progress = Set(Some(Stored(progress)));
        let task =
            task::ActiveModel { id: Unchanged(self.task.id), progress, ..Default::default() };
        task.update(&**change).await?;
        Ok(())
    }

    /// An audit event about the task's subject, in the name of whoever asked for it.
    pub fn event(&self, action: AuditAction, summary: String) -> Event {
        Event::new(&self.task.requested_by, action, self.task.subject(), summary)
    }

    /// Runs work that may be dropped at any point.
    pub async fn interruptibly<T>(
        &self,
        work: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<T> {
        self.cancel.run_until_cancelled(work).await.ok_or(Cancelled)?
    }
}

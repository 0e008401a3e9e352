//! An apply's progress, kept in Postgres.

use std::sync::OnceLock;

use async_trait::async_trait;
use chrono::Utc;
use polder_api::{PlanId, Progress};
use polder_engine::{Journal, JournalError, StepRecord, StepStatus};
use polder_planner::Plan;
use sea_orm::{DatabaseConnection, IntoActiveModel, sea_query::OnConflict};

use super::step_run::{self, Column};
use crate::{
    db::{self, Stored},
    tasks::Attempt,
};

pub(super) struct StoredJournal<'a> {
    pub db: &'a DatabaseConnection,
    pub attempt: &'a Attempt,
    pub plan_id: PlanId,
    pub plan: &'a Plan,
    /// What a [`JournalError`] stands for. The worker tells an outage from a fault by its type.
    pub failure: OnceLock<anyhow::Error>,
}

#[async_trait]
impl Journal for StoredJournal<'_> {
    async fn records(&self) -> Result<Vec<StepRecord>, JournalError> {
        let runs = step_run::of_plan(self.db, self.plan_id)
            .await
            .map_err(|cause| self.fail(cause.into()))?;
        Ok(runs.into_iter().map(|run| run.record.0).collect())
    }

    async fn record(&self, record: &StepRecord) -> Result<(), JournalError> {
        self.write(record).await.map_err(|cause| self.fail(cause))
    }
}

impl StoredJournal<'_> {
    async fn write(&self, record: &StepRecord) -> anyhow::Result<()> {
        let now = Utc::now();
        let run = step_run::Model {
            plan_id: self.plan_id,
            step: record.step.try_into()?,
            record: Stored(record.clone()),
            started_at: now,
            finished_at: (record.status != StepStatus::Started).then_some(now),
        };
        let mut replace = OnConflict::columns([Column::PlanId, Column::Step]);
        replace.update_columns([Column::Record, Column::FinishedAt]);
        let done = record.step + usize::from(record.status.is_finished());
        let progress = Progress { done: done as u32, total: self.plan.steps.len() as u32 };

        let change = self.attempt.begin().await?;
        db::upsert(&*change, vec![run.into_active_model()], &replace).await?;
        self.attempt.report(&change, &self.log_line(record), progress).await?;
        Ok(change.commit().await?)
    }

    fn log_line(&self, record: &StepRecord) -> String {
        let (number, step) = (record.step + 1, &self.plan.steps[record.step]);
        match record.status {
            StepStatus::Started => format!(
                "Step {number} of {}, {}: {}",
                self.plan.steps.len(),
                step.object,
                step.summary
            ),
            StepStatus::Done => format!("Step {number} is done."),
            StepStatus::Skipped => format!("Step {number} held already."),
            StepStatus::Failed => format!("Step {number} failed."),
            StepStatus::Cancelled => format!("Step {number} stopped before it changed anything."),
        }
    }

    fn fail(&self, cause: anyhow::Error) -> JournalError {
        JournalError(self.failure.get_or_init(|| cause).to_string())
    }
}

//! The record of a command-line run: `runs/<plan hash>/<run>/`, with a file for each step.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use object_store::{PutMode, path::Path};
use polder_engine::{EngineError, Journal, JournalError, StepRecord};
use polder_planner::Plan;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Lake, Lock};
use crate::error::{Error, Result};

const SUMMARY: &str = "run.json";
const PLAN: &str = "plan.json";
const STEP_PREFIX: &str = "step-";

/// A [`Journal`] that renews its lock with each record, and so stops a run that lost it.
#[derive(Debug)]
pub struct Run<'a> {
    lake: &'a Lake,
    lock: &'a Lock,
    plan: &'a Plan,
    folder: Path,
    summary: Summary,
}

#[derive(Debug, Serialize, Deserialize)]
struct Summary {
    run_id: String,
    target: String,
    user: String,
    tool_version: String,
    started_at: DateTime<Utc>,
    /// Set once every step has run.
    completed_at: Option<DateTime<Utc>>,
}

#[derive(Serialize)]
struct StoredStep<'a> {
    #[serde(flatten)]
    record: &'a StepRecord,
    object: Option<String>,
    sql: Option<&'a str>,
    at: DateTime<Utc>,
}

impl<'a> Run<'a> {
    pub async fn start(
        lake: &'a Lake,
        lock: &'a Lock,
        plan: &'a Plan,
        user: &str,
    ) -> Result<Self, EngineError> {
        let summary = Summary {
            // These sort by time, which is how the last run is found.
            run_id: Uuid::now_v7().to_string(),
            target: plan.target.clone(),
            user: user.to_owned(),
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            started_at: Utc::now(),
            completed_at: None,
        };
        let folder = lake.state_path(["runs", &plan.hash(), &summary.run_id]);
        let run = Self { lake, lock, plan, folder, summary };
        lake.root.put_json(&run.folder.clone().join(PLAN), plan, PutMode::Overwrite).await?;
        run.save().await?;
        Ok(run)
    }

    /// The last run of `plan`, unless that was completed.
    pub async fn unfinished(
        lake: &'a Lake,
        lock: &'a Lock,
        plan: &'a Plan,
    ) -> Result<Option<Self>, EngineError> {
        let runs = lake.state_path(["runs", &plan.hash()]);
        let runs = lake.root.store.list_with_delimiter(Some(&runs)).await.map_err(Error::from)?;
        let Some(folder) = runs.common_prefixes.into_iter().max() else { return Ok(None) };
        let summary: Option<Summary> = lake.root.get_json(&folder.clone().join(SUMMARY)).await?;
        let unfinished = summary.filter(|summary| summary.completed_at.is_none());
        Ok(unfinished.map(|summary| Self { lake, lock, plan, folder, summary }))
    }

    pub fn id(&self) -> &str {
        &self.summary.run_id
    }

    /// A saved copy of the plan. Applying it resumes this run.
    pub fn plan_file(&self) -> String {
        format!("{}/{}/{PLAN}", self.lake.location().store, self.folder)
    }

    pub async fn complete(mut self) -> Result<(), EngineError> {
        self.summary.completed_at = Some(Utc::now());
        Ok(self.save().await?)
    }

    async fn save(&self) -> Result<()> {
        let path = self.folder.clone().join(SUMMARY);
        self.lake.root.put_json(&path, &self.summary, PutMode::Overwrite).await
    }
}

#[async_trait]
impl Journal for Run<'_> {
    async fn records(&self) -> Result<Vec<StepRecord>, JournalError> {
        let files = self.lake.root.store.list_with_delimiter(Some(&self.folder)).await;
        let mut records = Vec::new();
        for file in files.map_err(Error::from)?.objects {
            if file.location.filename().is_some_and(|name| name.starts_with(STEP_PREFIX)) {
                records.extend(self.lake.root.get_json::<StepRecord>(&file.location).await?);
            }
        }
        Ok(records)
    }

    async fn record(&self, record: &StepRecord) -> Result<(), JournalError> {
        self.lock.renew().await.map_err(|lost| JournalError(lost.to_string()))?;
        let step = self.plan.steps.get(record.step);
        let stored = StoredStep {
            record,
            object: step.map(|step| step.object.to_string()),
            sql: step.and_then(|step| step.sql.as_deref()),
            at: Utc::now(),
        };
        let path = self.folder.clone().join(format!("{STEP_PREFIX}{:05}.json", record.step + 1));
        Ok(self.lake.root.put_json(&path, &stored, PutMode::Overwrite).await?)
    }
}

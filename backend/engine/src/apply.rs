//! Running a plan: in order, once, and only on the shapes that it was made for.

use std::collections::HashMap;

use polder_planner::{Action, Plan, Risk, Scope, Step};
use polder_spec::{Kind, Name};
use tokio_util::sync::CancellationToken;

use crate::{
    Attempt, Effect, Engine, EngineError, Journal, JournalError, Receipts, Stamp, StepRecord,
    StepStatus, stale_objects,
};

/// One run of one plan. The caller holds the lock or lease that makes it the only writer.
pub struct Apply<'a> {
    pub engine: &'a dyn Engine,
    pub plan: &'a Plan,
    /// Names the run in the commits that it makes. A resumed run keeps its name and its journal.
    pub run: &'a str,
    pub journal: &'a dyn Journal,
    pub user: &'a str,
    pub consent: Consent,
    /// Stops the run before the next commit. Cancel it too when the lock or lease is lost.
    pub cancel: CancellationToken,
}

/// Whether a person said that the plan may lose data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    KeepData,
    LossConfirmed,
}

#[derive(Debug, thiserror::Error)]
pub enum ApplyError {
    #[error("step {} ({summary}) cannot run: {cause}", .step + 1)]
    Blocked { step: usize, summary: String, cause: String },
    #[error("the plan loses data, and nobody has confirmed that: {}", .steps.join("; "))]
    LossNotConfirmed { steps: Vec<String> },
    #[error("the plan is stale, because {} changed since it was made", list(.objects))]
    Stale { objects: Vec<Name> },
    #[error("step {} ({summary}) failed: {cause}", .step + 1)]
    StepFailed { step: usize, summary: String, cause: String },
    #[error("the apply was cancelled")]
    Cancelled,
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Journal(#[from] JournalError),
}

/// Why the plan may not even start, if there is a reason.
pub fn refusal(plan: &Plan, consent: Consent) -> Option<ApplyError> {
    let blocked = plan.steps.iter().enumerate().find_map(|(index, step)| {
        let cause = step.blocked.clone()?;
        Some(ApplyError::Blocked { step: index, summary: describe(step), cause })
    });
    let destructive = plan.steps.iter().filter(|step| step.risk == Risk::Destructive);
    let steps: Vec<String> = destructive.map(describe).collect();
    let unconfirmed = consent == Consent::KeepData && !steps.is_empty();
    blocked.or(unconfirmed.then_some(ApplyError::LossNotConfirmed { steps }))
}

impl Apply<'_> {
    /// Runs the steps that the journal does not show as finished, and stops at the first failure.
    pub async fn run(&self) -> Result<(), ApplyError> {
        if let Some(refusal) = refusal(self.plan, self.consent) {
            return Err(refusal);
        }
        let records = self.journal.records().await?;
        // Once a step may have changed something, the shapes differ through our own doing.
        let untouched = |record: &StepRecord| {
            matches!(record.status, StepStatus::Failed | StepStatus::Cancelled)
                && record.receipts.iter().all(|receipt| receipt.had_no_effect)
        };
        if records.iter().all(untouched) {
            self.require_fresh(&records).await?;
        }
        let records: HashMap<usize, StepRecord> =
            records.into_iter().map(|record| (record.step, record)).collect();
        for (index, step) in self.plan.steps.iter().enumerate() {
            let earlier = records.get(&index);
            if earlier.is_some_and(|record| record.status.is_finished()) {
                continue;
            }
            if self.cancel.is_cancelled() {
                return Err(ApplyError::Cancelled);
            }
            self.run_step(index, step, earlier).await?;
        }
        Ok(())
    }

    async fn require_fresh(&self, failed: &[StepRecord]) -> Result<(), ApplyError> {
        let objects = stale_objects(self.engine, self.plan).await?;
        if objects.is_empty() {
            return Ok(());
        }
        for record in failed {
            if self.has_committed(record).await? {
                return Ok(());
            }
        }
        Err(ApplyError::Stale { objects })
    }

    /// A step can fail after its commit, as when the store's answer is lost.
    async fn has_committed(&self, record: &StepRecord) -> Result<bool, EngineError> {
        let step = self.plan.steps.get(record.step);
        let moves = |step: &&Step| matches!(step.action, Action::RenameTable { .. } | Action::Drop);
        let table = step.filter(|step| !moves(step)).and_then(|step| step.object.as_object());
        let Some((table, before)) = table.zip(record.version_before) else { return Ok(false) };
        let scope = Scope { objects: [table.clone().into()].into(), ..Scope::default() };
        let (live, name) = (self.engine.read(&scope).await?, table.clone().into());
        if live.get(&name).is_none() && live.not_read(&name).is_none() {
            return Ok(false);
        }
        let since = self.engine.version(table).await?.saturating_sub(before);
        let commits = self.engine.history(table, Some(before + since + 1), since as usize).await?;
        Ok(commits.iter().any(|commit| commit.run.as_deref() == Some(self.run)))
    }

    async fn run_step(
        &self,
        index: usize,
        step: &Step,
        earlier: Option<&StepRecord>,
    ) -> Result<(), ApplyError> {
        // An earlier try may have committed, so its restore point is the one that counts.
        let version_before = match earlier.and_then(|record| record.version_before) {
            Some(version) => Some(version),
            None => self.version_before(step).await,
        };
        let record = |status, error, receipts| StepRecord {
            step: index,
            status,
            version_before,
            error,
            receipts,
        };
        let sent = earlier.map(|record| record.receipts.clone()).unwrap_or_default();
        self.journal.record(&record(StepStatus::Started, None, sent.clone())).await?;

        let store = |sent| {
            let started = record(StepStatus::Started, None, sent);
            async move { self.journal.record(&started).await }
        };
        let run = |receipts| async move {
            let attempt = Attempt {
                stamp: Stamp { run: self.run.to_owned(), step: index },
                started_from: version_before,
                user: self.user.to_owned(),
                cancel: self.cancel.clone(),
                receipts,
            };
            self.engine.run(step, &attempt).await
        };
        let (effect, sent) = Receipts::stored_during(sent, store, run).await;
        let (ended, outcome) = match effect {
            Ok(Effect::Changed) => (record(StepStatus::Done, None, sent), Ok(())),
            Ok(Effect::AlreadyHeld) => (record(StepStatus::Skipped, None, sent), Ok(())),
            Err(EngineError::Cancelled) => {
                (record(StepStatus::Cancelled, None, sent), Err(ApplyError::Cancelled))
            }
            Err(EngineError::Failed(cause)) => (
                record(StepStatus::Failed, Some(cause.clone()), sent),
                Err(ApplyError::StepFailed { step: index, summary: describe(step), cause }),
            ),
        };
        self.journal.record(&ended).await?;
        outcome
    }

    async fn version_before(&self, step: &Step) -> Option<u64> {
        let table = match &step.action {
            Action::Create { .. } => return None,
            Action::RenameTable { from } => from,
            _ => step.object.as_object().filter(|_| step.kind == Kind::Table)?,
        };
        self.engine.version(table).await.ok()
    }
}

fn describe(step: &Step) -> String {
    format!("{}: {}", step.object, step.summary)
}

/// Names the first few, since a sentence with a thousand names helps nobody.
fn list(objects: &[Name]) -> String {
    const SHOWN: usize = 5;
    let shown = objects.iter().take(SHOWN).map(Name::to_string).collect::<Vec<_>>().join(", ");
    match objects.len().saturating_sub(SHOWN) {
        0 => shown,
        others => format!("{shown} and {others} more"),
    }
}

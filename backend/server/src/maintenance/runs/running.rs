//! The task that does a run. A second attempt, or a resume, goes on from the ledger.

use anyhow::{Context as _, ensure};
use polder_api::{AuditAction, RunMode, RunTotals};
use polder_engine::maintenance::{Maintain, MaintainError, Occasion};
use serde_json::json;

use super::{RunRow, deletions, ledger::StoredLedger, summary};
use crate::{
    Context,
    environments::Environment,
    maintenance::{clearance, evidence, jobs, task_failure},
    tasks::{Attempt, Cancelled, Finished},
    wording::count,
};

const TABLES_AT_ONCE: usize = 8;

pub(crate) async fn run(context: &Context, attempt: &Attempt) -> anyhow::Result<Finished> {
    let run = RunRow::find(&context.db, attempt.task.run_id.context("the run is gone")?).await?;
    let environment = Environment::find(&context.db, run.environment_id).await?;
    ensure!(environment.base()? == *run.lake, "the environment has other storage by now");
    for warning in run.warnings.iter() {
        attempt.log(&warning.message).await?;
    }
    let maintainer =
        attempt.interruptibly(async { Ok(environment.maintainer(context).await?) }).await?;
    let ledger = StoredLedger::open(attempt, &environment, &run).await?;
    let maintain = Maintain {
        maintainer: &*maintainer,
        jobs: &run.jobs,
        other_jobs: &jobs::others(&context.db, &environment, &run.jobs).await?,
        base: &run.lake,
        occasion: Occasion {
            run: run.id.to_string(),
            at: run.requested.at,
            environment: environment.target.clone(),
            user: run.requested.by.name.clone(),
            is_preview: run.mode == RunMode::Preview,
            backups: environment.backup_folder(),
            cancel: attempt.cancel.clone(),
        },
        destination: environment.backup_destination(context)?,
        ledger: &ledger,
        tables_at_once: TABLES_AT_ONCE,
    };
    let ended = maintain.run().await;
    // However it has ended. If this fails too, the run's own failure is the one to tell.
    let totals = settle(attempt, &run).await;
    ended.map_err(|cause| match cause {
        MaintainError::Cancelled => Cancelled.into(),
        MaintainError::Engine(cause) => task_failure(cause),
        other => ledger.failure.into_inner().unwrap_or_else(|| other.into()),
    })?;
    if run.mode == RunMode::Run {
        evidence::trace_open(context, attempt, &environment, &*maintainer).await?;
    }
    conclude(attempt, &environment, &run, totals?).await
}

async fn settle(attempt: &Attempt, run: &RunRow) -> anyhow::Result<RunTotals> {
    let change = attempt.begin().await?;
    let totals = summary::settle(&change, run.id).await?;
    change.commit().await?;
    Ok(totals)
}

async fn conclude(
    attempt: &Attempt,
    environment: &Environment,
    run: &RunRow,
    totals: RunTotals,
) -> anyhow::Result<Finished> {
    let mut change = attempt.begin().await?;
    let result = describe(run.mode, totals);
    let current = Environment::lock(&change, environment.id).await?;
    if current.reaches_like(environment) {
        let jobs = deletions::by_job(&*change, run).await?;
        match run.mode {
            RunMode::Run => clearance::preview_unapproved(&mut change, &current, jobs).await?,
            RunMode::Preview => {
                clearance::ask(&mut change, &current, (run.id, run.revision_id), jobs).await?;
            }
        }
    }
    if run.mode == RunMode::Run {
        let summary = format!("finished {}, which {result}", run.title(environment));
        let event = attempt.event(AuditAction::RunFinished, summary);
        let event = run.with_tables(&*change, event).await?;
        change.audit(event.details(json!({ "run": run.id, "totals": totals })));
    }
    attempt.finish(change, &format!("It {result}.")).await
}

/// `deleted 120 rows and 3 files in 2 tables, with 1 failure`
fn describe(mode: RunMode, totals: RunTotals) -> String {
    let verb = if mode == RunMode::Run { "deleted" } else { "would delete" };
    let [rows, files, tables, failures] = [
        (totals.rows_deleted, "row"),
        (totals.files_deleted, "file"),
        (totals.tables, "table"),
        (totals.failed, "failure"),
    ]
    .map(|(number, noun)| count(number as usize, noun));
    format!("{verb} {rows} and {files} in {tables}, with {failures}")
}

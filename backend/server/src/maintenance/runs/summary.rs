//! Runs as they are shown, with their cells added up.

use std::collections::HashMap;

use polder_api::{Availability, RunId, RunMode, RunStatus, RunSummary, RunTotals, TaskState};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DbErr, EntityTrait, QueryFilter, QueryResult, sea_query::Expr,
};

use super::{Column, Entity, RunRow};
use crate::{
    db::{self, Change, Stored, sql},
    environments::Environment,
    error::{Error, Result, refused},
    tasks::task,
};

pub(crate) async fn summaries(
    db: &impl ConnectionTrait,
    ids: impl IntoIterator<Item = Option<RunId>>,
) -> Result<HashMap<RunId, RunSummary>> {
    let rows = Vec::from_iter(db::by_id::<Entity, _>(db, Column::Id, ids).await?.into_values());
    Ok(summarize(db, &rows).await?.into_iter().map(|run| (run.id, run)).collect())
}

pub(super) async fn summarize(
    db: &impl ConnectionTrait,
    rows: &[RunRow],
) -> Result<Vec<RunSummary>> {
    let task_ids = Vec::from_iter(rows.iter().map(|row| Some(row.task_id)));
    let tasks = task::find_all(db, task_ids).await?;
    let unsettled = Vec::from_iter(rows.iter().filter(|row| row.totals.is_none()).map(|it| it.id));
    let so_far = add_up(db, unsettled).await?;
    let summary = |row: &RunRow| {
        let task = tasks.get(&row.task_id).ok_or_else(|| Error::not_found("task"))?;
        let totals = row.totals.as_deref().or(so_far.get(&row.id)).copied().unwrap_or_default();
        Ok(RunSummary {
            id: row.id,
            project_id: row.project_id,
            environment_id: row.environment_id,
            number: row.number.unsigned_abs(),
            mode: row.mode,
            job_names: row.job_names.clone(),
            status: status(task.state, totals),
            totals,
            requested: row.requested.0.clone(),
            task: task.view(),
        })
    };
    rows.iter().map(summary).collect()
}

/// Stores the totals of a run whose cells have stopped changing.
pub(super) async fn settle(change: &Change, run: RunId) -> Result<RunTotals> {
    let totals = add_up(&**change, vec![run]).await?.remove(&run).unwrap_or_default();
    store_totals(change, run, Some(totals)).await?;
    Ok(totals)
}

/// For a run whose cells are about to change.
pub(super) async fn unsettle(change: &Change, run: RunId) -> Result<()> {
    store_totals(change, run, None).await
}

impl RunRow {
    pub(super) async fn summary(&self, db: &impl ConnectionTrait) -> Result<RunSummary> {
        Ok(summarize(db, std::slice::from_ref(self)).await?.remove(0))
    }

    /// A preview cannot go on halfway: its later rules build on what the earlier ones would do.
    pub(super) fn can_resume(&self, status: RunStatus, environment: &Environment) -> Availability {
        match (self.mode, status, &self.overtaken) {
            (RunMode::Run, RunStatus::Failed | RunStatus::Cancelled, Some(reason)) => {
                refused("stale", format!("{reason} Start a new run."))
            }
            (RunMode::Run, RunStatus::Failed | RunStatus::Cancelled, None) => {
                environment.can_write()
            }
            _ => Availability::NotApplicable,
        }
    }
}

/// A sum or a count, which is never negative.
pub(super) fn figure(row: &QueryResult, column: &str) -> Result<u64, DbErr> {
    row.try_get::<i64>("", column).map(i64::unsigned_abs)
}

fn status(state: TaskState, totals: RunTotals) -> RunStatus {
    match state {
        TaskState::Queued => RunStatus::Queued,
        TaskState::Running => RunStatus::Running,
        TaskState::Succeeded if totals.failed > 0 => RunStatus::PartlyFailed,
        TaskState::Succeeded => RunStatus::Succeeded,
        TaskState::Failed => RunStatus::Failed,
        TaskState::Cancelled => RunStatus::Cancelled,
    }
}

async fn store_totals(change: &Change, run: RunId, totals: Option<RunTotals>) -> Result<()> {
    let update = Entity::update_many().col_expr(Column::Totals, Expr::value(totals.map(Stored)));
    update.filter(Column::Id.eq(run)).exec(&**change).await?;
    Ok(())
}

async fn add_up(db: &impl ConnectionTrait, runs: Vec<RunId>) -> Result<HashMap<RunId, RunTotals>> {
    const TOTALS: &str = "
        SELECT run_id,
            count(DISTINCT location) FILTER (WHERE is_of_table) AS tables,
            count(*) AS cells,
            count(*) FILTER (WHERE status = 'done') AS done,
            count(*) FILTER (WHERE status = 'skipped') AS skipped,
            count(*) FILTER (WHERE status = 'overdue') AS overdue,
            count(*) FILTER (WHERE status = 'failed') AS failed,
            sum(rows_deleted)::bigint AS rows_deleted,
            sum(files_compacted)::bigint AS files_compacted,
            sum(files_deleted)::bigint AS files_deleted,
            sum(bytes_freed)::bigint AS bytes_freed,
            sum(bytes_backed_up)::bigint AS bytes_backed_up
        FROM run_cells WHERE run_id = ANY($1) GROUP BY run_id";
    let ids = Vec::from_iter(runs.into_iter().map(|run| run.0));
    let read = |row: &QueryResult| {
        let totals = RunTotals {
            tables: figure(row, "tables")?,
            cells: figure(row, "cells")?,
            done: figure(row, "done")?,
            skipped: figure(row, "skipped")?,
            overdue: figure(row, "overdue")?,
            failed: figure(row, "failed")?,
            rows_deleted: figure(row, "rows_deleted")?,
            files_compacted: figure(row, "files_compacted")?,
            files_deleted: figure(row, "files_deleted")?,
            bytes_freed: figure(row, "bytes_freed")?,
            bytes_backed_up: figure(row, "bytes_backed_up")?,
        };
        Ok((row.try_get("", "run_id")?, totals))
    };
    db.query_all_raw(sql(TOTALS, [ids.into()])).await?.iter().map(read).collect()
}

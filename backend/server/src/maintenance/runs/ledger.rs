//! A run's cells, kept in Postgres.

use std::{collections::HashMap, sync::OnceLock};

use anyhow::Context as _;
use async_trait::async_trait;
use polder_api::{Progress, RunMode};
use polder_engine::{
    JournalError,
    maintenance::{Cell, CellState, Ledger, Outcome},
};
use polder_spec::{Location, maintenance::Rule};
use sea_orm::{
    ColumnTrait, EntityTrait, IntoActiveModel, Iterable, QueryFilter, sea_query::OnConflict,
};
use tokio::sync::Mutex;

use super::{
    RunRow,
    cell::{self, Column, Entity},
    summary,
};
use crate::{
    db,
    environments::Environment,
    maintenance::{clearance::Clearance, evidence, label},
    tasks::Attempt,
    wording::{count, sentence},
};

pub(super) struct StoredLedger<'a> {
    attempt: &'a Attempt,
    environment: &'a Environment,
    run: &'a RunRow,
    earlier: Vec<Cell>,
    /// As it was when the task started.
    clearance: Clearance,
    /// Its lock also makes the tables take turns with the task's one connection.
    tally: Mutex<Tally>,
    /// What a [`JournalError`] stands for. The worker tells an outage from a fault by its type.
    pub failure: OnceLock<anyhow::Error>,
}

#[derive(Default)]
struct Tally {
    is_finished: HashMap<(String, Location, usize), bool>,
    finished: u32,
}

#[async_trait]
impl Ledger for StoredLedger<'_> {
    async fn cells(&self) -> Result<Vec<Cell>, JournalError> {
        Ok(self.earlier.clone())
    }

    async fn record(&self, cells: &[Cell]) -> Result<(), JournalError> {
        let written = self.write(cells).await;
        written.map_err(|cause| JournalError(self.failure.get_or_init(|| cause).to_string()))
    }

    fn objection(&self, cell: &Cell) -> Option<String> {
        let job = self.run.jobs.iter().find(|job| job.name == cell.job)?;
        let objection = self.clearance.objection(job, cell.rule, &cell.location.to_string());
        objection.filter(|_| self.run.mode == RunMode::Run)
    }
}

impl<'a> StoredLedger<'a> {
    /// A preview starts afresh: its later rules build on what the earlier ones would have done.
    pub async fn open(
        attempt: &'a Attempt,
        environment: &'a Environment,
        run: &'a RunRow,
    ) -> anyhow::Result<Self> {
        let change = attempt.begin().await?;
        if run.mode == RunMode::Preview {
            Entity::delete_many().filter(Column::RunId.eq(run.id)).exec(&*change).await?;
        }
        let rows = Entity::find().filter(Column::RunId.eq(run.id)).all(&*change).await?;
        Environment::lock(&change, environment.id).await?;
        summary::unsettle(&change, run.id).await?;
        let clearance = Clearance::of(&*change, environment, &run.jobs).await?;
        change.commit().await?;
        let earlier = Vec::from_iter(rows.into_iter().map(|row| row.cell.0));
        let mut tally = Tally::default();
        tally.add(&earlier);
        let (tally, failure) = (Mutex::new(tally), OnceLock::new());
        Ok(Self { attempt, environment, run, earlier, clearance, tally, failure })
    }

    async fn write(&self, cells: &[Cell]) -> anyhow::Result<()> {
        let mut rows = Vec::new();
        for cell in cells {
            rows.push(cell::Model::new(self.run.id, cell, self.rule(cell)?).into_active_model());
        }
        let mut replace =
            OnConflict::columns([Column::RunId, Column::Job, Column::Location, Column::Rule]);
        replace.update_columns(Column::iter());
        let deletions = cells.iter().filter_map(|cell| match cell::outcome(cell)? {
            Outcome::Retention(it) if self.run.mode == RunMode::Run => it.evidence.clone(),
            _ => None,
        });
        let deletions = Vec::from_iter(deletions);

        let mut tally = self.tally.lock().await;
        let change = self.attempt.begin().await?;
        db::upsert(&*change, rows, &replace).await?;
        evidence::store(&change, self.environment, Some(self.run.id), deletions).await?;
        let progress = tally.add(cells);
        if let Some(line) = self.log_line(cells)? {
            self.attempt.report(&change, &line, progress).await?;
        }
        Ok(change.commit().await?)
    }

    fn rule(&self, cell: &Cell) -> anyhow::Result<&Rule> {
        let job = self.run.jobs.iter().find(|job| job.name == cell.job);
        job.and_then(|job| job.rules.get(cell.rule)).context("a cell has no rule in its run")
    }

    fn log_line(&self, cells: &[Cell]) -> anyhow::Result<Option<String>> {
        let cell = match cells {
            [] => return Ok(None),
            [cell] => cell,
            [first, ..] => {
                return Ok(Some(format!("{} has {}.", first.job, count(cells.len(), "step"))));
            }
        };
        let ending = match &cell.state {
            CellState::Waiting | CellState::Running => return Ok(None),
            CellState::Done { .. } if cell.is_failure() => "missed something.".to_owned(),
            CellState::Done { .. } => "is done.".to_owned(),
            CellState::Skipped { cause, .. } => format!("is skipped. {}", sentence(cause)),
            CellState::Overdue { cause } => format!("is overdue. {}", sentence(cause)),
            CellState::Failed { cause } => format!("failed. {}", sentence(cause)),
        };
        let (place, rule) = (label(&self.run.lake, &cell.location), self.rule(cell)?.name());
        Ok(Some(format!("{}, {place}: {rule} {ending}", cell.job)))
    }
}

impl Tally {
    fn add(&mut self, cells: &[Cell]) -> Progress {
        for cell in cells {
            let key = (cell.job.clone(), cell.location.clone(), cell.rule);
            let was_finished = self.is_finished.insert(key, cell.is_finished()) == Some(true);
            self.finished = self.finished + u32::from(cell.is_finished()) - u32::from(was_finished);
        }
        Progress { done: self.finished, total: self.is_finished.len() as u32 }
    }
}

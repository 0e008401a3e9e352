//! Running one job: rules in their written order, and tables side by side.

use std::{
    collections::{HashMap, HashSet},
    panic::AssertUnwindSafe,
};

use futures::{FutureExt, StreamExt, stream};
use polder_spec::{
    Location, ObjectName,
    maintenance::{Backup, Job, Rule},
};

use super::{
    BackupOrder, Cell, CellState, Maintain, MaintainError, Missed, OpenTable, Outcome, Sweep, Turn,
    selection::{Selection, Source},
};
use crate::{Attempt, EngineError, Receipts, Stamp};

type Result<T, E = MaintainError> = std::result::Result<T, E>;

pub(super) struct JobRun<'a> {
    pub run: &'a Maintain<'a>,
    pub sweep: &'a dyn Sweep,
    pub job: &'a Job,
    pub selection: &'a Selection,
    /// What an earlier try recorded.
    pub earlier: HashMap<(&'a Location, usize), &'a Cell>,
    /// Numbers the job's rules apart from other jobs', for stamps.
    pub first_step: usize,
}

impl JobRun<'_> {
    pub async fn run(&self) -> Result<()> {
        // Table rules run table by table. A backup covers them all, so it waits for those before it.
        let mut stretch = Vec::new();
        let mut unprotected = HashMap::new();
        for (index, rule) in self.job.rules.iter().enumerate() {
            let Rule::Backup(backup) = rule else {
                stretch.push(index);
                continue;
            };
            self.maintain_tables(&std::mem::take(&mut stretch), &unprotected).await?;
            for source in &self.selection.sources {
                let missed = self.back_up(index, backup, source).await?;
                unprotected.extend(missed.into_iter().map(|it| (it.table.clone(), it)));
            }
        }
        self.maintain_tables(&stretch, &unprotected).await
    }

    /// The cells that no earlier try recorded, so that the whole grid shows from the start, and
    /// the end of those that it left and that this try cannot reach.
    pub fn opening_cells(&self) -> Vec<Cell> {
        let grid = self.grid();
        let reached: HashSet<_> = grid.iter().map(|cell| (&cell.location, cell.rule)).collect();
        let left =
            self.earlier.iter().filter(|(key, it)| !it.is_finished() && !reached.contains(key));
        let cause = "it was no longer found when the run was picked up again";
        let state = CellState::Failed { cause: cause.to_owned() };
        let lost = Vec::from_iter(left.map(|(_, &it)| Cell { state: state.clone(), ..it.clone() }));
        let is_news = |cell: &Cell| match self.earlier.get(&(&cell.location, cell.rule)) {
            Some(earlier) => !earlier.is_finished() && cell.is_finished(),
            None => true,
        };
        grid.into_iter().filter(is_news).chain(lost).collect()
    }

    /// A cell for each table and rule. A path that could not be searched fails in every rule.
    fn grid(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (index, rule) in self.job.rules.iter().enumerate() {
            let is_backup = matches!(rule, Rule::Backup(_));
            for Source { location, tables } in &self.selection.sources {
                match tables {
                    Err(cause) => {
                        let state = CellState::Failed { cause: cause.to_string() };
                        cells.push(Cell { state, ..self.cell(location, None, index) });
                    }
                    Ok(_) if is_backup => cells.push(self.cell(location, None, index)),
                    Ok(_) => {}
                }
            }
            let tables = self.selection.tables.iter().filter(|_| !is_backup);
            cells.extend(tables.map(|(table, name)| self.cell(table, name.as_ref(), index)));
        }
        cells
    }

    async fn maintain_tables(
        &self,
        rules: &[usize],
        unprotected: &HashMap<Location, Missed>,
    ) -> Result<()> {
        let tables: Vec<_> = (self.selection.tables.iter())
            .map(|(table, name)| {
                self.maintain_table(table, name.as_ref(), rules, unprotected.get(table))
            })
            .collect();
        // Each table runs to its end even if another is cancelled, so that none is left half done.
        let ended: Vec<Result<()>> =
            stream::iter(tables).buffer_unordered(self.run.tables_at_once.max(1)).collect().await;
        ended.into_iter().collect()
    }

    async fn maintain_table(
        &self,
        table: &Location,
        name: Option<&ObjectName>,
        rules: &[usize],
        missed: Option<&Missed>,
    ) -> Result<()> {
        let mut opened = None;
        for &index in rules {
            let cell = self.cell(table, name, index);
            let rule = &self.job.rules[index];
            if cell.is_finished() {
                continue;
            }
            self.require_not_cancelled()?;
            let held_back = missed.filter(|_| rule.deletes()).map(|missed| match rule {
                Rule::Retention(_) if missed.is_overdue => {
                    Outcome::Overdue { cause: missed.cause.clone() }
                }
                _ => Outcome::skipped("the job's backup missed this table, so nothing is deleted"),
            });
            let objection = || self.run.ledger.objection(&cell).map(Outcome::skipped);
            if let Some(outcome) = held_back.or_else(objection) {
                self.record(Cell { state: outcome.into(), ..cell }).await?;
                continue;
            }
            if opened.is_none() {
                opened = Some(contained(self.sweep.open(table)).await);
            }
            match &mut opened {
                Some(Ok(table)) => self.run_rule(&mut **table, rule, cell).await?,
                Some(Err(cause)) => self.settle(cell, Err(cause.clone())).await.map(drop)?,
                None => {}
            }
        }
        Ok(())
    }

    async fn run_rule(&self, table: &mut dyn OpenTable, rule: &Rule, mut cell: Cell) -> Result<()> {
        let occasion = &self.run.occasion;
        let stamp = Stamp { run: occasion.run.clone(), step: self.first_step + cell.rule };
        let started_from = cell.before.map(|before| before.version);
        cell.before = cell.before.or(Some(table.measure()));
        let open = &mut *table;
        let work = |receipts| async move {
            let (user, cancel) = (occasion.user.clone(), occasion.cancel.clone());
            let attempt = Attempt { stamp, started_from, user, cancel, receipts };
            let turn = Turn { job: self.job.name.clone(), attempt };
            match rule {
                Rule::Retention(rule) => open.retain(rule, &turn).await,
                Rule::Optimize(rule) => open.optimize(rule, &turn).await,
                Rule::Vacuum(rule) => open.vacuum(rule, &turn).await,
                Rule::Backup(_) => Ok(Outcome::skipped("a backup covers a path, not a table")),
            }
        };
        let ended = self.work_on(&mut cell, work).await?;
        self.settle(Cell { after: Some(table.measure()), ..cell }, ended).await.map(drop)
    }

    /// Returns the tables that are left without a fresh copy.
    async fn back_up(&self, index: usize, rule: &Backup, source: &Source) -> Result<Vec<Missed>> {
        let missed = |table: &Location| Missed::new(table.clone(), "it has no fresh copy");
        let Ok(tables) = &source.tables else {
            // Another of the job's paths may lead to tables under this one.
            let under = self.selection.tables.keys().filter(|it| source.location.contains(it));
            return Ok(under.map(missed).collect());
        };
        let mut cell = self.cell(&source.location, None, index);
        let mut uncopied = Vec::new();
        if cell.is_finished() {
            // A table that appeared after an earlier try took the backup is not in it.
            let is_new = |table: &&Location| {
                !(0..self.job.rules.len()).any(|rule| self.earlier.contains_key(&(*table, rule)))
            };
            uncopied.extend(tables.iter().filter(is_new).map(missed));
        } else {
            self.require_not_cancelled()?;
            let work = |receipts| async move {
                let unset = || EngineError::failed("no destination for backups is set");
                let order = BackupOrder {
                    rule: rule.clone(),
                    source: source.location.clone(),
                    tables: tables.clone(),
                    destination: self.run.destination.clone().ok_or_else(unset)?,
                    step: self.first_step + index,
                    receipts,
                };
                self.run.maintainer.back_up(&order, &self.run.occasion).await
            };
            let ended = self.work_on(&mut cell, work).await?;
            cell = self.settle(cell, ended).await?;
        }
        Ok(match cell.state {
            CellState::Done { outcome } => match *outcome {
                Outcome::Backup(backup) => [backup.missed, uncopied].concat(),
                _ => tables.iter().map(missed).collect(),
            },
            CellState::Overdue { cause } => {
                let overdue =
                    |table| Missed { cause: cause.clone(), is_overdue: true, ..missed(table) };
                tables.iter().map(overdue).collect()
            }
            _ => tables.iter().map(missed).collect(),
        })
    }

    /// Records the cell as running, and again with each receipt that `work` keeps.
    async fn work_on<Work: Future<Output = Result<Outcome, EngineError>>>(
        &self,
        cell: &mut Cell,
        work: impl FnOnce(Receipts) -> Work,
    ) -> Result<Work::Output> {
        let running = Cell { state: CellState::Running, ..cell.clone() };
        self.record(running.clone()).await?;
        let store = |receipts| {
            let cell = Cell { receipts, ..running.clone() };
            async move { self.run.ledger.record(&[cell]).await }
        };
        let work = |receipts| contained(work(receipts));
        let (ended, sent) = Receipts::stored_during(running.receipts.clone(), store, work).await;
        cell.receipts = sent;
        Ok(ended)
    }

    async fn settle(&self, cell: Cell, ended: Result<Outcome, EngineError>) -> Result<Cell> {
        let state = match ended {
            Ok(outcome) => outcome.into(),
            Err(EngineError::Failed(cause)) => CellState::Failed { cause },
            Err(EngineError::Cancelled) => {
                self.record(Cell { state: CellState::Waiting, ..cell }).await?;
                return Err(MaintainError::Cancelled);
            }
        };
        let cell = Cell { state, receipts: Vec::new(), ..cell };
        self.record(cell.clone()).await?;
        Ok(cell)
    }

    /// The cell as an earlier try left it, or a new one.
    fn cell(&self, location: &Location, name: Option<&ObjectName>, rule: usize) -> Cell {
        match self.earlier.get(&(location, rule)) {
            Some(&earlier) => earlier.clone(),
            None => Cell {
                job: self.job.name.clone(),
                location: location.clone(),
                name: name.cloned(),
                rule,
                state: CellState::Waiting,
                before: None,
                after: None,
                receipts: Vec::new(),
            },
        }
    }

    async fn record(&self, cell: Cell) -> Result<()> {
        Ok(self.run.ledger.record(&[cell]).await?)
    }

    fn require_not_cancelled(&self) -> Result<()> {
        if self.run.occasion.cancel.is_cancelled() { Err(MaintainError::Cancelled) } else { Ok(()) }
    }
}

/// A library that panics on one odd table must stop no other.
async fn contained<T>(
    work: impl Future<Output = Result<T, EngineError>>,
) -> Result<T, EngineError> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
        Err(EngineError::failed(format!("the engine crashed: {cause}")))
    })
}

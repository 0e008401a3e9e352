//! A run's cells in memory, with a progress bar. A run that was stopped is simply started again.

use std::{
    collections::BTreeMap,
    convert::Infallible,
    sync::{Mutex, PoisonError},
};

use async_trait::async_trait;
use indicatif::ProgressBar;
use polder_engine::{
    JournalError,
    maintenance::{Cell, CellState, Ledger},
};
use polder_spec::{Location, maintenance::Job};
use tokio_util::sync::CancellationToken;

use crate::{output, progress};

pub struct Shown {
    cells: Mutex<BTreeMap<(String, Location, usize), Cell>>,
    bar: ProgressBar,
}

impl Shown {
    pub fn new() -> Self {
        Self { cells: Mutex::default(), bar: progress::bar(0, "Looking for tables") }
    }

    /// A table may take a while to reach a point where it can stop.
    pub async fn tell_of_stop(&self, cancel: &CancellationToken) -> Infallible {
        cancel.cancelled().await;
        self.bar.suspend(|| output::note("Stopping, once no table is left half done."));
        std::future::pending().await
    }

    /// In the order of `jobs`, then by location and by rule.
    pub fn into_cells(self, jobs: &[Job]) -> Vec<Cell> {
        let cells = self.cells.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut cells = Vec::from_iter(cells.into_values());
        cells.sort_by_cached_key(|cell| jobs.iter().position(|job| job.name == cell.job));
        cells
    }
}

#[async_trait]
impl Ledger for Shown {
    async fn cells(&self) -> Result<Vec<Cell>, JournalError> {
        Ok(self.cells.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect())
    }

    async fn record(&self, cells: &[Cell]) -> Result<(), JournalError> {
        let mut known = self.cells.lock().unwrap_or_else(PoisonError::into_inner);
        for cell in cells {
            known.insert((cell.job.clone(), cell.location.clone(), cell.rule), cell.clone());
            self.bar.inc(cell.is_finished().into());
            if cell.state == CellState::Running {
                self.bar.set_message(output::plain(&cell.location));
            }
        }
        self.bar.set_length(known.len() as u64);
        Ok(())
    }
}

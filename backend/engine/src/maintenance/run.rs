//! Running jobs: finding the tables of them all, and then one job after another.

use std::collections::BTreeSet;

use polder_spec::{
    Location,
    maintenance::{Job, Rule},
};

use super::{
    BackupDestination, Ledger, Maintainer, Occasion,
    job::JobRun,
    selection::{Selection, Source},
};
use crate::{EngineError, JournalError};

/// One run of some jobs. The results are in its ledger.
pub struct Maintain<'a> {
    pub maintainer: &'a dyn Maintainer,
    pub jobs: &'a [Job],
    /// The jobs that do not run. Their tables may be clones that need the files of those that do.
    pub other_jobs: &'a [Job],
    /// What relative paths start from.
    pub base: &'a Location,
    pub occasion: Occasion,
    pub destination: Option<BackupDestination>,
    pub ledger: &'a dyn Ledger,
    pub tables_at_once: usize,
}

/// What stops a whole run. A table's failure does not: that is in its cell.
#[derive(Debug, thiserror::Error)]
pub enum MaintainError {
    #[error(
        "the backups in {destination} and the path {path} overlap, so a job would maintain its own \
         backups; keep them apart"
    )]
    BackupsInTheWay { destination: String, path: String },
    #[error("the run was cancelled")]
    Cancelled,
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Journal(#[from] JournalError),
}

type Result<T> = std::result::Result<T, MaintainError>;

impl Maintain<'_> {
    /// Runs the cells that the ledger does not show as finished.
    pub async fn run(&self) -> Result<()> {
        let mut selections = Vec::new();
        for job in self.jobs {
            let search = Selection::of(job, self.base, self.maintainer);
            let found = self.occasion.cancel.run_until_cancelled(search).await;
            selections.push(found.ok_or(MaintainError::Cancelled)??);
        }
        let sources = || selections.iter().flat_map(|selection| &selection.sources);
        self.require_backups_apart(sources().collect()).await?;
        let mut others = Vec::new();
        if self.jobs.iter().flat_map(|job| &job.rules).any(|it| matches!(it, Rule::Vacuum(_))) {
            for job in self.other_jobs {
                others.extend(Selection::of(job, self.base, self.maintainer).await?.sources);
            }
        }
        let neighbours: BTreeSet<&Location> =
            sources().chain(&others).flat_map(|it| it.tables.iter().flatten()).collect();
        let sweep =
            self.maintainer.sweep(self.occasion.clone(), neighbours.into_iter().cloned().collect());

        let recorded = self.ledger.cells().await?;
        let mut first_step = 0;
        let mut runs = Vec::new();
        for (job, selection) in self.jobs.iter().zip(&selections) {
            let own = recorded.iter().filter(|cell| cell.job == job.name);
            let earlier = own.map(|cell| ((&cell.location, cell.rule), cell)).collect();
            let run = JobRun { run: self, sweep: &*sweep, job, selection, earlier, first_step };
            self.ledger.record(&run.opening_cells()).await?;
            first_step += job.rules.len();
            runs.push(run);
        }
        for run in runs {
            run.run().await?;
        }
        Ok(())
    }

    async fn require_backups_apart(&self, sources: Vec<&Source>) -> Result<()> {
        let Some(BackupDestination::Folder(written)) = &self.destination else { return Ok(()) };
        let destination = self.maintainer.resolve(written).await?;
        let overlaps = |path: &&Location| path.contains(&destination) || destination.contains(path);
        match sources.into_iter().map(|source| &source.location).find(overlaps) {
            Some(path) => Err(MaintainError::BackupsInTheWay {
                path: path.to_string(),
                destination: destination.to_string(),
            }),
            None => Ok(()),
        }
    }
}

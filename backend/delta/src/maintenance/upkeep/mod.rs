//! Retention, optimize and vacuum. When in doubt a file is kept, and the result says why.

mod budget;
mod evidence;
mod expiry;
mod listing;
mod optimize;
mod reach;
mod retention;
mod sharing;
mod survivors;
mod table;
mod vacuum;
mod window;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use async_trait::async_trait;
use polder_engine::{
    EngineError,
    maintenance::{Measure, Occasion, OpenTable, Outcome, Sweep, Turn},
};
use polder_spec::{
    Location,
    maintenance::{Optimize, Retention, Rule, Vacuum},
};
use tokio_util::task::AbortOnDropHandle;

use self::{budget::Budget, sharing::Neighbours, survivors::Backups, table::Table};
pub use self::{
    evidence::evidence,
    listing::looks_written_by_delta,
    window::{apply_remedy, remedy},
};
use crate::{
    error::{Error, Result},
    stores::Stores,
};

pub fn sweep(stores: Stores, occasion: Occasion, neighbours: Vec<Location>) -> Box<dyn Sweep> {
    let shared = Shared {
        neighbours: Neighbours::new(stores.clone(), neighbours),
        backups: Backups::new(stores.clone()),
        budget: Budget::new(),
        stores,
        occasion,
    };
    Box::new(Round { shared: Arc::new(shared), previewed: Arc::default() })
}

/// What the tables of one run have in common.
struct Shared {
    stores: Stores,
    occasion: Occasion,
    neighbours: Neighbours,
    backups: Backups,
    budget: Budget,
}

struct Round {
    shared: Arc<Shared>,
    previewed: Previewed,
}

/// The tables that a preview has changed in its mind, for the jobs and rules that open them later.
type Previewed = Arc<Mutex<HashMap<Location, Table>>>;

struct Opened {
    table: Arc<tokio::sync::Mutex<Table>>,
    measure: Measure,
    previewed: Previewed,
}

#[async_trait]
impl Sweep for Round {
    async fn open(&self, location: &Location) -> Result<Box<dyn OpenTable>, EngineError> {
        let previewed = self.previewed.clone();
        let imagined =
            previewed.lock().unwrap_or_else(PoisonError::into_inner).get(location).cloned();
        let (shared, location) = (self.shared.clone(), location.clone());
        let opened = on_any_core(async move {
            let table = match imagined {
                Some(table) => table,
                None => Table::open(shared, &location).await?,
            };
            Ok(Opened { measure: table.measure(), table: Arc::new(table.into()), previewed })
        });
        Ok(Box::new(opened.await?))
    }
}

#[async_trait]
impl OpenTable for Opened {
    fn measure(&self) -> Measure {
        self.measure
    }

    async fn retain(&mut self, rule: &Retention, turn: &Turn) -> Result<Outcome, EngineError> {
        Ok(self.run(Rule::Retention(rule.clone()), turn.clone()).await?)
    }

    async fn optimize(&mut self, rule: &Optimize, turn: &Turn) -> Result<Outcome, EngineError> {
        Ok(self.run(Rule::Optimize(rule.clone()), turn.clone()).await?)
    }

    async fn vacuum(&mut self, rule: &Vacuum, turn: &Turn) -> Result<Outcome, EngineError> {
        Ok(self.run(Rule::Vacuum(rule.clone()), turn.clone()).await?)
    }
}

impl Opened {
    async fn run(&mut self, rule: Rule, turn: Turn) -> Result<Outcome> {
        let mut table = self.table.clone().lock_owned().await;
        let outcome = on_any_core(async move { run(&mut table, &rule, &turn).await }).await;
        let table = self.table.lock().await;
        if table.replay.version != self.measure.version {
            self.measure = table.measure();
        }
        if table.imagined.is_changed() {
            let mut previewed = self.previewed.lock().unwrap_or_else(PoisonError::into_inner);
            previewed.insert(table.folder().location.clone(), table.clone());
        }
        outcome
    }
}

/// A rule that another writer got in the way of starts afresh, from what that writer left.
async fn run(table: &mut Table, rule: &Rule, turn: &Turn) -> Result<Outcome> {
    const TRIES: usize = 3;
    for _ in 0..TRIES {
        if let Some(cause) = table.unwritable() {
            return Ok(Outcome::skipped(cause));
        }
        let outcome = match rule {
            Rule::Retention(rule) => retention::retain(table, rule, turn).await,
            Rule::Optimize(rule) => optimize::optimize(table, rule, turn).await,
            Rule::Vacuum(rule) => vacuum::vacuum(table, rule).await,
            Rule::Backup(_) => Ok(Outcome::skipped("a backup covers a path, not a table")),
        };
        if !matches!(outcome, Err(Error::Conflict)) {
            return outcome;
        }
    }
    Err(Error::Conflict)
}

/// A run polls all its tables from one task. Work that is dropped stops, and so never commits.
async fn on_any_core<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    AbortOnDropHandle::new(tokio::spawn(work)).await?
}

/// `1 file`, `2 files`.
fn files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}

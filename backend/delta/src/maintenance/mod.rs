//! The embedded engine as a [`Maintainer`].

mod backup;
mod discovery;
mod upkeep;

use async_trait::async_trait;
use polder_engine::{
    Attempt, EngineError, Storage,
    maintenance::{
        BackupOrder, BackupRecord, BackupRestore, Evidence, Hold, Intervention, Maintainer,
        Occasion, Outcome, Remedy, RestoreOrder, Sweep,
    },
};
use polder_spec::{Location, ObjectName};

use crate::{Lake, holds, stores::Stores};

#[derive(Debug, Clone)]
pub struct Caretaker {
    stores: Stores,
    /// Where named tables are. Jobs that only have paths need none.
    lake: Option<Lake>,
}

impl Caretaker {
    pub fn new(storage: Storage, lake: Option<Lake>) -> Result<Self, EngineError> {
        Ok(Self { stores: Stores::new(storage)?, lake })
    }

    /// The property change without which `table` does not back a vacuum of `hours`, if any.
    pub async fn remedy(
        &self,
        table: &Location,
        hours: u32,
    ) -> Result<Option<Remedy>, EngineError> {
        Ok(upkeep::remedy(&self.stores, table, hours).await?)
    }

    /// The holds on the folders under `location`, which takes a search of them all.
    pub async fn holds_under(&self, location: &Location) -> Result<Vec<Hold>, EngineError> {
        Ok(holds::under(&self.stores.open(location)?).await?)
    }
}

#[async_trait]
impl Maintainer for Caretaker {
    async fn resolve(&self, location: &Location) -> Result<Location, EngineError> {
        Ok(self.stores.open(location)?.location)
    }

    async fn locate(&self, table: &ObjectName) -> Result<Location, EngineError> {
        let no_lake = || EngineError::failed(format!("there is no lake to look for {table} in"));
        Ok(self.lake.as_ref().ok_or_else(no_lake)?.log(table).await?.folder.location)
    }

    async fn discover(&self, path: &Location) -> Result<Vec<Location>, EngineError> {
        Ok(discovery::tables(&self.stores.open(path)?).await?)
    }

    fn sweep(&self, occasion: Occasion, neighbours: Vec<Location>) -> Box<dyn Sweep> {
        upkeep::sweep(self.stores.clone(), occasion, neighbours)
    }

    async fn back_up(
        &self,
        order: &BackupOrder,
        occasion: &Occasion,
    ) -> Result<Outcome, EngineError> {
        backup::take(&self.stores, order, occasion).await
    }

    async fn backups(
        &self,
        destination: &Location,
        environment: &str,
    ) -> Result<Vec<BackupRecord>, EngineError> {
        Ok(backup::list(&self.stores, destination, Some(environment)).await?)
    }

    async fn plan_backup_restore(
        &self,
        order: &RestoreOrder,
    ) -> Result<BackupRestore, EngineError> {
        Ok(backup::plan_restore(&self.stores, order).await?)
    }

    async fn intervene(
        &self,
        intervention: &Intervention,
        attempt: &Attempt,
    ) -> Result<(), EngineError> {
        Ok(match intervention {
            Intervention::RestoreBackup(restore) => {
                backup::restore(&self.stores, restore, attempt).await
            }
            Intervention::SetProperty(remedy) => {
                upkeep::apply_remedy(&self.stores, remedy, attempt).await
            }
        }?)
    }

    async fn evidence(
        &self,
        table: &Location,
        backups: Option<&Location>,
    ) -> Result<Vec<Evidence>, EngineError> {
        Ok(upkeep::evidence(&self.stores, table, backups).await?)
    }

    async fn holds(&self, location: &Location) -> Result<Vec<Hold>, EngineError> {
        Ok(holds::covering(&self.stores.open(location)?).await?)
    }

    async fn place_hold(&self, hold: &Hold) -> Result<(), EngineError> {
        Ok(holds::place(&self.stores, hold).await?)
    }

    async fn lift_hold(&self, hold: &Hold) -> Result<(), EngineError> {
        Ok(holds::lift(&self.stores, hold).await?)
    }
}

//! [`Lake`] as an [`Engine`].

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use async_trait::async_trait;
use polder_engine::{
    Attempt, Commit, Connection, Effect, Engine, EngineError, Engines, Growth, RowCheck, Storage,
    diagnosis::{Check, Needs},
    maintenance::Maintainer,
};
use polder_planner::{LiveState, Platform, Scope, Step, Subject};
use polder_spec::{Name, Object, ObjectName, SchemaName, Store};

use crate::{Caretaker, Lake, diagnosis, read, steps, support::LakePlatform};

/// Opens lakes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Embedded;

#[async_trait]
impl Engines for Embedded {
    async fn connect(&self, connection: &Connection) -> Result<Arc<dyn Engine>, EngineError> {
        Ok(Arc::new(open(connection).await?.0))
    }

    async fn maintainer(
        &self,
        connection: &Connection,
    ) -> Result<Arc<dyn Maintainer>, EngineError> {
        let (lake, storage) = open(connection).await?;
        Ok(Arc::new(Caretaker::new(storage, Some(lake))?))
    }

    async fn diagnose(&self, connection: &Connection, needs: &Needs) -> Vec<Check> {
        // Not `open`, which would stop at the first refusal and give no advice.
        let opened = match connection {
            Connection::Storage { lake, storage } if lake.store != Store::Local => {
                Lake::at(lake, storage).map(|lake| (lake, storage.clone()))
            }
            other => open(other).await,
        };
        match opened {
            Ok((lake, storage)) => diagnosis::diagnose(&lake, &storage, needs).await,
            Err(cause) => vec![Check::failed("Lake", cause)],
        }
    }
}

async fn open(connection: &Connection) -> Result<(Lake, Storage), EngineError> {
    match connection {
        Connection::Lake { path } => {
            let lake = Lake::open(path)?;
            let storage = Storage::local(lake.location().clone());
            Ok((lake, storage))
        }
        Connection::Storage { lake, storage } => {
            Ok((Lake::connect(lake, storage).await?, storage.clone()))
        }
        _ => Err(EngineError::failed("the embedded engine works on lakes only")),
    }
}

#[async_trait]
impl Engine for Lake {
    fn platform(&self) -> &dyn Platform {
        &LakePlatform
    }

    async fn read(&self, scope: &Scope) -> Result<LiveState, EngineError> {
        self.require_present().await?;
        Ok(read::scope(self, scope, &LiveState::default()).await)
    }

    /// Opens only the logs that have changed. That never lags.
    async fn skim(
        &self,
        scope: &Scope,
        _watched: &BTreeSet<Name>,
        earlier: &LiveState,
    ) -> Result<Option<LiveState>, EngineError> {
        if earlier.objects.is_empty() {
            return Ok(None);
        }
        self.require_present().await?;
        Ok(Some(read::scope(self, scope, earlier).await))
    }

    async fn schemas(&self) -> Result<BTreeMap<SchemaName, usize>, EngineError> {
        self.require_present().await?;
        Ok(self.find_schemas().await?)
    }

    async fn version(&self, table: &ObjectName) -> Result<u64, EngineError> {
        Ok(self.log(table).await?.require(None).await?.version)
    }

    async fn run(&self, step: &Step, attempt: &Attempt) -> Result<Effect, EngineError> {
        self.require_present().await?;
        Ok(steps::run(self, step, attempt).await?)
    }

    async fn check(&self, steps: &[Step]) -> Vec<RowCheck> {
        steps::check(self, steps).await
    }

    async fn history(
        &self,
        table: &ObjectName,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Commit>, EngineError> {
        Ok(self.log(table).await?.history(before, limit).await?)
    }

    async fn growth(
        &self,
        table: &ObjectName,
        version: u64,
        limit: usize,
    ) -> Result<Vec<Growth>, EngineError> {
        Ok(self.log(table).await?.growth(version, limit).await?)
    }

    async fn restorable(&self, table: &ObjectName, version: u64) -> Result<Object, EngineError> {
        Ok(Object::Table(steps::restorable(self, table, version).await?))
    }

    /// Needs only the log, so a vacuum is no obstacle.
    async fn shape_at(&self, table: &ObjectName, version: u64) -> Result<Object, EngineError> {
        let then = self.log(table).await?.require(Some(version)).await?;
        Ok(Object::Table(read::shape(self, table, &then).await?))
    }

    fn recalls(&self, subject: &Subject) -> bool {
        use Subject::*;
        matches!(
            subject,
            Comment
                | Property(_)
                | Partitioning
                | Check(_)
                | ColumnOrder
                | Field(_)
                | Nullability(_)
                | FieldComment(_)
                | Fill(_)
        )
    }
}

//! [`Lake`] as an [`Engine`].

use std::sync::Arc;

use async_trait::async_trait;
use polder_engine::{Attempt, Commit, Connection, Effect, Engine, EngineError, Engines, RowCheck};
use polder_planner::{LiveState, Platform, Scope, Step};
use polder_spec::{Object, ObjectName};

use crate::{Lake, read, steps, support::LakePlatform};

/// Opens lakes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Embedded;

#[async_trait]
impl Engines for Embedded {
    async fn connect(&self, connection: &Connection) -> Result<Arc<dyn Engine>, EngineError> {
        match connection {
            Connection::Lake { path } => Ok(Arc::new(Lake::open(path)?)),
            _ => Err(EngineError::failed("the embedded engine works on lakes only")),
        }
    }
}

#[async_trait]
impl Engine for Lake {
    fn platform(&self) -> &dyn Platform {
        &LakePlatform
    }

    async fn read(&self, scope: &Scope) -> Result<LiveState, EngineError> {
        self.require_present()?;
        Ok(read::scope(self, scope).await)
    }

    async fn version(&self, table: &ObjectName) -> Result<u64, EngineError> {
        Ok(self.log(table).await?.require(None).await?.version)
    }

    async fn run(&self, step: &Step, attempt: &Attempt) -> Result<Effect, EngineError> {
        self.require_present()?;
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

    async fn restorable(&self, table: &ObjectName, version: u64) -> Result<Object, EngineError> {
        Ok(Object::Table(steps::restorable(self, table, version).await?))
    }
}

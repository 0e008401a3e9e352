//! The real engine, behind a gate at which a test can hold or fail one step.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use polder_delta::Embedded;
use polder_engine::{
    Attempt, Commit, Connection, Effect, Engine, EngineError, Engines, RowCheck,
    maintenance::Maintainer,
};
use polder_planner::{LiveState, Platform, Scope, Step};
use polder_spec::{Object, ObjectName};
use tokio::sync::oneshot;

type Verdict = Result<(), EngineError>;

#[derive(Clone, Default)]
pub struct Gate(Arc<Mutex<Option<Trap>>>);

struct Trap {
    step: usize,
    arrived: oneshot::Sender<oneshot::Sender<Verdict>>,
}

struct Gated {
    engine: Arc<dyn Engine>,
    gate: Gate,
}

impl Gate {
    /// Holds the next try at the step with this index. Once it is held, the answer is a way to let
    /// it run or make it fail.
    pub fn hold(&self, step: usize) -> oneshot::Receiver<oneshot::Sender<Verdict>> {
        let (arrived, arrival) = oneshot::channel();
        *self.0.lock().unwrap() = Some(Trap { step, arrived });
        arrival
    }
}

#[async_trait]
impl Engines for Gate {
    async fn connect(&self, connection: &Connection) -> Result<Arc<dyn Engine>, EngineError> {
        Ok(Arc::new(Gated { engine: Embedded.connect(connection).await?, gate: self.clone() }))
    }

    async fn maintainer(
        &self,
        connection: &Connection,
    ) -> Result<Arc<dyn Maintainer>, EngineError> {
        Embedded.maintainer(connection).await
    }
}

#[async_trait]
impl Engine for Gated {
    async fn run(&self, step: &Step, attempt: &Attempt) -> Result<Effect, EngineError> {
        let trap = self.gate.0.lock().unwrap().take_if(|trap| trap.step == attempt.stamp.step);
        if let Some(trap) = trap {
            let (release, verdict) = oneshot::channel();
            trap.arrived.send(release).unwrap();
            attempt
                .cancel
                .run_until_cancelled(verdict)
                .await
                .ok_or(EngineError::Cancelled)?
                .unwrap()?;
        }
        self.engine.run(step, attempt).await
    }

    fn platform(&self) -> &dyn Platform {
        self.engine.platform()
    }

    async fn read(&self, scope: &Scope) -> Result<LiveState, EngineError> {
        self.engine.read(scope).await
    }

    async fn version(&self, table: &ObjectName) -> Result<u64, EngineError> {
        self.engine.version(table).await
    }

    async fn check(&self, steps: &[Step]) -> Vec<RowCheck> {
        self.engine.check(steps).await
    }

    async fn history(
        &self,
        table: &ObjectName,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Commit>, EngineError> {
        self.engine.history(table, before, limit).await
    }

    async fn restorable(&self, table: &ObjectName, version: u64) -> Result<Object, EngineError> {
        self.engine.restorable(table, version).await
    }
}

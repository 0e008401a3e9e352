//! The real engine, behind a gate at which a test can hold or fail one step, or one backup.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use async_trait::async_trait;
use polder_delta::Embedded;
use polder_engine::{
    Attempt, Commit, Connection, Effect, Engine, EngineError, Engines, Growth, RowCheck, Workspace,
    diagnosis::{Check, Needs},
    maintenance::{
        BackupOrder, BackupRecord, BackupRestore, Evidence, Hold, Intervention, Maintainer,
        Occasion, Outcome, RestoreOrder, Sweep,
    },
};
use polder_planner::{LiveState, Platform, Scope, Step};
use polder_spec::{Location, Object, ObjectName, SchemaName};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

type Verdict = Result<(), EngineError>;

#[derive(Clone, Default)]
pub struct Gate {
    trap: Arc<Mutex<Option<Trap>>>,
    stand_in: Arc<OnceLock<PathBuf>>,
    workspace: Arc<Mutex<Option<Workspace>>>,
}

struct Trap {
    step: usize,
    arrived: oneshot::Sender<oneshot::Sender<Verdict>>,
}

struct Gated<T: ?Sized> {
    engine: Arc<T>,
    gate: Gate,
}

impl Gate {
    /// Holds the next try at the step, or the backup rule, with this index. Once it is held, the answer is a way to let
    /// it run or make it fail.
    pub fn hold(&self, step: usize) -> oneshot::Receiver<oneshot::Sender<Verdict>> {
        let (arrived, arrival) = oneshot::channel();
        *self.trap.lock().unwrap() = Some(Trap { step, arrived });
        arrival
    }

    /// Every workspace is this lake from now on.
    pub fn stand_in(&self, lake: &Path) {
        self.stand_in.set(lake.to_owned()).unwrap();
    }

    /// The last that was asked for.
    pub fn workspace(&self) -> Workspace {
        self.workspace.lock().unwrap().clone().unwrap()
    }

    fn as_lake(&self, connection: &Connection) -> Connection {
        let Connection::Warehouse(workspace) = connection else { return connection.clone() };
        *self.workspace.lock().unwrap() = Some(*workspace.clone());
        Connection::Lake { path: self.stand_in.get().unwrap().clone() }
    }

    async fn pass(&self, step: usize, cancel: &CancellationToken) -> Verdict {
        let trap = self.trap.lock().unwrap().take_if(|trap| trap.step == step);
        let Some(trap) = trap else { return Ok(()) };
        let (release, verdict) = oneshot::channel();
        trap.arrived.send(release).unwrap();
        cancel.run_until_cancelled(verdict).await.ok_or(EngineError::Cancelled)?.unwrap()
    }
}

#[async_trait]
impl Engines for Gate {
    async fn connect(&self, connection: &Connection) -> Result<Arc<dyn Engine>, EngineError> {
        Ok(Arc::new(Gated {
            engine: Embedded.connect(&self.as_lake(connection)).await?,
            gate: self.clone(),
        }))
    }

    async fn maintainer(
        &self,
        connection: &Connection,
    ) -> Result<Arc<dyn Maintainer>, EngineError> {
        Ok(Arc::new(Gated {
            engine: Embedded.maintainer(&self.as_lake(connection)).await?,
            gate: self.clone(),
        }))
    }

    async fn diagnose(&self, connection: &Connection, needs: &Needs) -> Vec<Check> {
        Embedded.diagnose(&self.as_lake(connection), needs).await
    }
}

#[async_trait]
impl Engine for Gated<dyn Engine> {
    async fn run(&self, step: &Step, attempt: &Attempt) -> Result<Effect, EngineError> {
        self.gate.pass(attempt.stamp.step, &attempt.cancel).await?;
        self.engine.run(step, attempt).await
    }

    fn platform(&self) -> &dyn Platform {
        self.engine.platform()
    }

    async fn read(&self, scope: &Scope) -> Result<LiveState, EngineError> {
        self.engine.read(scope).await
    }

    async fn skim(
        &self,
        scope: &Scope,
        watched: &BTreeSet<polder_spec::Name>,
        earlier: &LiveState,
    ) -> Result<Option<LiveState>, EngineError> {
        self.engine.skim(scope, watched, earlier).await
    }

    async fn schemas(&self) -> Result<BTreeMap<SchemaName, usize>, EngineError> {
        self.engine.schemas().await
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

    async fn growth(
        &self,
        table: &ObjectName,
        version: u64,
        limit: usize,
    ) -> Result<Vec<Growth>, EngineError> {
        self.engine.growth(table, version, limit).await
    }

    async fn restorable(&self, table: &ObjectName, version: u64) -> Result<Object, EngineError> {
        self.engine.restorable(table, version).await
    }

    async fn shape_at(&self, table: &ObjectName, version: u64) -> Result<Object, EngineError> {
        self.engine.shape_at(table, version).await
    }

    fn recalls(&self, subject: &polder_planner::Subject) -> bool {
        self.engine.recalls(subject)
    }
}

#[async_trait]
impl Maintainer for Gated<dyn Maintainer> {
    async fn back_up(
        &self,
        order: &BackupOrder,
        occasion: &Occasion,
    ) -> Result<Outcome, EngineError> {
        self.gate.pass(order.step, &occasion.cancel).await?;
        self.engine.back_up(order, occasion).await
    }

    fn sweep(&self, occasion: Occasion, neighbours: Vec<Location>) -> Box<dyn Sweep> {
        self.engine.sweep(occasion, neighbours)
    }

    async fn resolve(&self, location: &Location) -> Result<Location, EngineError> {
        self.engine.resolve(location).await
    }

    async fn locate(&self, table: &ObjectName) -> Result<Location, EngineError> {
        self.engine.locate(table).await
    }

    async fn discover(&self, path: &Location) -> Result<Vec<Location>, EngineError> {
        self.engine.discover(path).await
    }

    async fn backups(
        &self,
        folder: &Location,
        target: &str,
    ) -> Result<Vec<BackupRecord>, EngineError> {
        self.engine.backups(folder, target).await
    }

    async fn plan_backup_restore(
        &self,
        order: &RestoreOrder,
    ) -> Result<BackupRestore, EngineError> {
        self.engine.plan_backup_restore(order).await
    }

    async fn intervene(&self, what: &Intervention, attempt: &Attempt) -> Result<(), EngineError> {
        self.engine.intervene(what, attempt).await
    }

    async fn evidence(
        &self,
        table: &Location,
        backups: Option<&Location>,
    ) -> Result<Vec<Evidence>, EngineError> {
        self.engine.evidence(table, backups).await
    }

    async fn holds(&self, location: &Location) -> Result<Vec<Hold>, EngineError> {
        self.engine.holds(location).await
    }

    async fn place_hold(&self, hold: &Hold) -> Result<(), EngineError> {
        self.engine.place_hold(hold).await
    }

    async fn lift_hold(&self, hold: &Hold) -> Result<(), EngineError> {
        self.engine.lift_hold(hold).await
    }
}

//! The real server, over real Postgres, git and Delta tables.

mod client;
mod database;
mod gate;
mod gitea;
mod maintenance;
mod people;
mod provider;
mod stages;
// The command line's tests use the rest of it.
#[allow(dead_code)]
mod receiver;
mod repository;

use std::{ops::Deref, sync::Arc, time::Duration};

pub use client::*;
use gate::Gate;
pub use gitea::*;
pub use maintenance::*;
pub use people::*;
pub use polder_api::*;
pub use polder_delta::notebook::Firmware;
use polder_delta::{Lake, notebook::append_readings};
use polder_server::{Clients, GivenKeys, Server, Settings, Site, WebApp, Worker};
pub use provider::Provider;
pub use receiver::Receiver;
pub use repository::*;
pub use reqwest::Method;
use sea_orm::{ConnectionTrait, Database, DatabaseConnection, DbBackend, Statement};
pub use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

/// Derefs to its client.
pub struct TestApp {
    pub client: Client,
    pub setup_link: String,
    pub repository: Repository,
    pub lake: TempDir,
    pub backups: TempDir,
    pub gate: Gate,
    pub db: DatabaseConnection,
    pub settings: Settings,
    _data_dir: TempDir,
    _server: DropGuard,
}

pub struct ExtraWorker {
    running: JoinHandle<()>,
    stop: CancellationToken,
}

impl ExtraWorker {
    pub async fn stop(self) {
        self.stop.cancel();
        self.running.await.unwrap();
    }
}

impl TestApp {
    /// With its administrator signed in.
    pub async fn start() -> Self {
        Self::with_workers(2).await
    }

    pub async fn with_workers(workers: u32) -> Self {
        Self::untouched(workers).await.set_up().await
    }

    pub async fn set_up(self) -> Self {
        Self { client: Client::set_up(&self.setup_link).await, ..self }
    }

    /// With the environment `dev` on an empty lake.
    pub async fn connected() -> (Self, Environment) {
        let app = Self::start().await;
        let environment = app.connect(app.repository.path(), app.lake.path()).await;
        (app, environment)
    }

    /// With the table of the repository's spec created.
    pub async fn applied() -> (Self, Environment) {
        let (app, environment) = Self::connected().await;
        app.apply(&app.plan(&environment).await).await;
        (app, environment)
    }

    /// As it is when first started.
    pub async fn untouched(workers: u32) -> Self {
        Self::tuned(workers, |_, _| {}).await
    }

    /// Untouched, and started with other flags.
    pub async fn tuned(workers: u32, tune: impl FnOnce(&mut Settings, &mut Site)) -> Self {
        let (url, gate, data_dir) =
            (database::create().await, Gate::default(), tempfile::tempdir().unwrap());
        let mut settings = Settings {
            data_dir: data_dir.path().to_owned(),
            database_url: Some(url.as_str().into()),
            keys: GivenKeys::default(),
            workers,
            lease: Duration::from_secs(600),
            prune_after_days: None,
            allowed_networks: vec!["127.0.0.1".parse().unwrap()],
            public_url: "https://polder.example.com".parse().ok(),
            engines: Arc::new(gate.clone()),
        };
        let files = [
            ("index.html", &b"<!doctype html>"[..]),
            ("assets/app.wasm", &[0; 4096]),
            ("assets/app.wasm.br", b"packed"),
        ];
        let web_app: WebApp =
            files.into_iter().map(|(path, content)| (path, content.into())).collect();
        let mut site = Site {
            listen: "127.0.0.1:0".to_owned(),
            clients: Clients::default(),
            web_app,
            demo: None,
        };
        tune(&mut settings, &mut site);
        let server = Server::start(settings.clone(), site).await.unwrap();
        let client = Client::new(&server.url());
        let setup_link = server.setup_link().unwrap().replace(&server.public_url(), &server.url());
        let stop = CancellationToken::new();
        tokio::spawn(server.run(stop.clone()));
        Self {
            client,
            setup_link,
            repository: Repository::new(),
            lake: tempfile::tempdir().unwrap(),
            backups: tempfile::tempdir().unwrap(),
            gate,
            db: Database::connect(url).await.unwrap(),
            settings,
            _data_dir: data_dir,
            _server: stop.drop_guard(),
        }
    }

    /// On the same database with other keys, and with its administrator signed in again.
    pub async fn restarted(mut self, keys: GivenKeys) -> Self {
        let stop = CancellationToken::new();
        self._server = stop.clone().drop_guard();
        self.announced(0).await;
        self.settings.keys = keys;
        let (clients, web_app) = Default::default();
        let site = Site { listen: "127.0.0.1:0".to_owned(), clients, web_app, demo: None };
        let server = Server::start(self.settings.clone(), site).await.unwrap();
        self.client = Client::new(&server.url());
        tokio::spawn(server.run(stop));
        let sign_in = json!({ "email": EMAIL, "password": PASSWORD });
        let session: Session = self.post("/auth/sign-in", &sign_in).await;
        *self.csrf_token.lock().unwrap() = session.csrf_token;
        self
    }

    /// Waits until so many processes have told the database which key they seal with.
    pub async fn announced(&self, processes: u32) {
        let count = "SELECT count(*)::text FROM pg_locks
            WHERE objsubid = 2 AND classid = 'audit_events'::regclass";
        eventually(async || (self.select(count).await == processes.to_string()).then_some(()))
            .await;
    }

    pub async fn add_worker(&self, settings: Settings) -> ExtraWorker {
        let stop = CancellationToken::new();
        let worker = Worker::start(Settings { workers: 1, ..settings }).await.unwrap();
        ExtraWorker { running: tokio::spawn(worker.run(stop.clone())), stop }
    }

    /// Appends rows from outside Polder, and returns how many. New firmware adds the column `sensor`.
    pub async fn run_notebook(&self, firmware: Firmware) -> u64 {
        let lake = Lake::open(self.lake.path()).unwrap();
        append_readings(&lake, &TABLE.parse().unwrap(), firmware).await.unwrap()
    }

    /// Changes who holds what on the table, from outside Polder.
    pub fn set_grants(&self, grants: Value) {
        let path = self.lake.path().join("dev/iot/_polder.catalog/readings.table.json");
        let mut document: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        document["content"]["grants"] = grants;
        std::fs::write(path, document.to_string()).unwrap();
    }

    pub async fn scan(&self, environment: &Environment) -> ObjectCounts {
        let scan: Scan = self.post(&of(environment, "/scans"), &()).await;
        self.succeeded(scan.task.id).await;
        self.get::<Scan>(&format!("/scans/{}", scan.id)).await.counts.unwrap()
    }

    pub async fn findings(&self, environment: &Environment) -> Vec<Finding> {
        self.list(&of(environment, "/findings")).await
    }

    /// Exports a proposal, and waits for the outcome.
    pub async fn export(&self, proposal: &Proposal, branch: Option<&str>) -> Proposal {
        let route = format!("/proposals/{}", proposal.summary.id);
        let queued: Proposal =
            self.post(&format!("{route}/export"), &json!({ "branch": branch })).await;
        self.finished(queued.task.unwrap().id).await;
        self.get(&route).await
    }

    pub async fn sql(&self, statements: &str) {
        self.db.execute_unprepared(statements).await.unwrap();
    }

    /// The first column of the first row.
    pub async fn select(&self, query: &str) -> String {
        let row = self.db.query_one_raw(Statement::from_string(DbBackend::Postgres, query)).await;
        row.unwrap().unwrap().try_get_by_index(0).unwrap()
    }
}

impl Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

pub fn of(environment: &Environment, route: &str) -> String {
    format!("/environments/{}{route}", environment.id)
}

pub fn refusal_code(action: &Availability) -> &str {
    match action {
        Availability::Refused { code, .. } => code,
        other => panic!("it is not refused, but {other:?}"),
    }
}

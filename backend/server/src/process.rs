//! Starting and stopping a server or a worker.

use std::{
    fs::DirBuilder,
    io,
    net::{SocketAddr, TcpListener},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context as _, anyhow, ensure};
use futures::future::{join, join3};
use polder_api::Secret;
use polder_engine::{Allowance, Engines};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::{
    Clients, Context, Demo, PrivatePostgres, WebApp, auth, db, http,
    keys::{self, GivenKeys, Keys},
    notices,
    postgres::Guest,
    tasks,
};

const HTTP_CONNECTIONS: u32 = 16;

/// What a server and a worker both need.
#[derive(Clone)]
pub struct Settings {
    pub data_dir: PathBuf,
    /// Without one, the database is the private Postgres in the data folder.
    pub database_url: Option<Secret>,
    pub keys: GivenKeys,
    /// How many tasks this process runs at once.
    pub workers: u32,
    /// How long a task's worker may stay silent before another takes over.
    pub lease: Duration,
    /// How long task logs and scans are kept. `None` is for ever.
    pub prune_after_days: Option<u16>,
    /// Besides those that an administrator allows.
    pub allowed_networks: Vec<Allowance>,
    /// Where people open Polder. Without it, messages have no links.
    pub public_url: Option<Url>,
    pub engines: Arc<dyn Engines>,
}

/// What a server shows, and where.
pub struct Site {
    /// `host:port`. Port 0 takes any free one.
    pub listen: String,
    pub clients: Clients,
    pub web_app: WebApp,
    pub demo: Option<Demo>,
}

/// A server whose port is open and whose database is ready.
pub struct Server {
    address: SocketAddr,
    setup_token: Option<String>,
    http: actix_web::dev::Server,
    worker: Worker,
    postgres: Option<PrivatePostgres>,
}

/// A process that only runs tasks.
pub struct Worker {
    context: Context,
    slots: u32,
    lease: Duration,
    prune_after_days: Option<u16>,
    _guest: Option<Guest>,
}

impl Server {
    pub async fn start(settings: Settings, site: Site) -> anyhow::Result<Self> {
        let listener = listen(&site.listen)?;
        let address = listener.local_addr()?;
        let data_dir = create_data_dir(&settings.data_dir)?;
        let (url, postgres) = match &settings.database_url {
            Some(url) => (url.clone(), None),
            None => {
                let postgres = PrivatePostgres::start(&data_dir).await?;
                (postgres.url(), Some(postgres))
            }
        };
        let worker = Worker::connect(settings, &data_dir, &url).await?;
        let setup_token = auth::pending_setup_token(&worker.context, &worker.context.db).await?;
        // With a pool of their own, pages stay quick however busy the tasks are.
        let db = db::connect(&url, HTTP_CONNECTIONS).await?;
        let context = Context { db, demo: site.demo.map(Arc::new), ..worker.context.clone() };
        let http = http::server(context, site.clients, site.web_app, listener)?;
        Ok(Self { address, setup_token, http, worker, postgres })
    }

    pub fn url(&self) -> String {
        let port = self.address.port();
        match self.address.ip().is_unspecified() {
            true => format!("http://localhost:{port}"),
            false => format!("http://{}", self.address),
        }
    }

    /// Where people open it, which may be a proxy.
    pub fn public_url(&self) -> String {
        let given = self.worker.context.public_url.as_ref();
        given.map_or_else(|| self.url(), |url| url.origin().ascii_serialization())
    }

    /// The one-time link that creates the first administrator, unless there is one.
    pub fn setup_link(&self) -> Option<String> {
        self.setup_token.as_ref().map(|token| format!("{}/setup#{token}", self.public_url()))
    }

    /// For `polder demo`.
    pub async fn hire_stagehand(&self) -> anyhow::Result<crate::Stagehand> {
        crate::Stagehand::hire(&self.worker.context.db).await
    }

    /// Serves until `shutdown`, then stops requests, tasks and Postgres, in that order.
    pub async fn run(self, shutdown: CancellationToken) -> anyhow::Result<()> {
        let handle = self.http.handle();
        let serve = async {
            let outcome = self.http.await;
            shutdown.cancel();
            outcome
        };
        let stop_serving = async {
            shutdown.cancelled().await;
            handle.stop(true).await;
        };
        let (outcome, (), ()) =
            tokio::join!(serve, stop_serving, self.worker.run(shutdown.clone()));
        if let Some(postgres) = self.postgres {
            postgres.stop().await;
        }
        outcome.context("the server has stopped")
    }
}

impl Worker {
    pub async fn start(settings: Settings) -> anyhow::Result<Self> {
        ensure!(settings.workers > 0, "a worker needs --workers to be at least 1");
        if let Some(url) = settings.database_url.clone() {
            let data_dir = create_data_dir(&settings.data_dir)?;
            return Self::connect(settings, &data_dir, &url).await;
        }
        let data_dir = std::path::absolute(&settings.data_dir)?;
        let guest = Guest::join(&data_dir).await?;
        let worker = Self::connect(settings, &data_dir, &guest.url()).await?;
        Ok(Self { _guest: Some(guest), ..worker })
    }

    /// Runs tasks until `shutdown`. Those that do not end soon after it go back in the queue.
    pub async fn run(self, shutdown: CancellationToken) {
        let context = &self.context;
        let errands = join3(
            notices::deliver(context),
            keys::announce(&context.db, &context.keys),
            tasks::prune(&context.db, self.prune_after_days),
        );
        let work = tasks::work(context, self.slots, self.lease, &shutdown);
        join(work, shutdown.run_until_cancelled(errands)).await;
    }

    async fn connect(settings: Settings, data_dir: &Path, url: &Secret) -> anyhow::Result<Self> {
        let keys = Keys::load(&settings.keys, data_dir)?;
        // Each task and its heartbeat, then the listener, the claims, the housekeeping, the holds
        // and the notices.
        let db = db::connect(url, (settings.workers + 1) * 2 + 5).await?;
        db::migrate(&db).await?;
        keys::report_missing(&db, &keys).await?;
        let mirrors = data_dir.join("git");
        let allowed_networks = settings.allowed_networks.into();
        let context = Context {
            db,
            keys,
            allowed_networks,
            public_url: settings.public_url,
            engines: settings.engines,
            mirrors,
            demo: None,
        };
        let Settings { workers: slots, lease, prune_after_days, .. } = settings;
        Ok(Self { context, slots, lease, prune_after_days, _guest: None })
    }
}

/// Others may pass through the folder, as Postgres's user must, but not list it.
pub(crate) fn create_data_dir(path: &Path) -> anyhow::Result<PathBuf> {
    let created = DirBuilder::new().recursive(true).mode(0o711).create(path);
    created
        .and_then(|()| path.canonicalize())
        .map_err(|cause| anyhow!("cannot use {} as the data folder: {cause}", path.display()))
}

fn listen(address: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).map_err(|cause| match cause.kind() {
        io::ErrorKind::AddrInUse => {
            anyhow!("{address} is in use by another program: stop that, or choose another --listen")
        }
        _ => anyhow!("cannot listen on {address}: {cause}"),
    })
}

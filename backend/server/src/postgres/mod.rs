//! The Postgres that Polder runs for itself, in its data folder, when it is given no other.
//!
//! It listens on a socket inside its own folder, which only its owner can enter, so it needs
//! neither a port nor a password.

mod cluster;
mod launcher;

use std::{
    fs::{File, TryLockError},
    path::Path,
    time::Duration,
};

use anyhow::{Context as _, bail, ensure};
use cluster::{Cluster, Postmaster, Socket};
use polder_api::Secret;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

const RESTART_PAUSE: Duration = Duration::from_secs(1);

/// A running private Postgres. It is restarted if it dies, and ends when this process does.
pub struct PrivatePostgres {
    socket: Socket,
    stop: CancellationToken,
    supervisor: JoinHandle<()>,
    _folder_lock: File,
}

/// A way into the private Postgres of a server that runs on the same data folder.
pub(crate) struct Guest(Socket);

impl PrivatePostgres {
    /// Creates the cluster if need be, and returns once it takes queries.
    pub async fn start(data_dir: &Path) -> anyhow::Result<Self> {
        let folder_lock = lock(data_dir)?;
        let cluster = Cluster::open(data_dir).await?;
        let socket = Socket::in_data_dir(data_dir)?;
        let postmaster = cluster.start().await?;
        let stop = CancellationToken::new();
        let supervisor = tokio::spawn(supervise(cluster, postmaster, stop.clone()));
        Ok(Self { socket, stop, supervisor, _folder_lock: folder_lock })
    }

    /// An address that holds in this process.
    pub fn url(&self) -> Secret {
        self.socket.url()
    }

    /// Shuts Postgres down cleanly and waits for it.
    pub async fn stop(self) {
        self.stop.cancel();
        if let Err(cause) = self.supervisor.await {
            tracing::error!("Postgres may not have stopped: {cause}");
        }
    }
}

impl Guest {
    pub async fn join(data_dir: &Path) -> anyhow::Result<Self> {
        let advice = || {
            format!(
                "no server is running on {}: start `polder serve` there first, or set DATABASE_URL",
                data_dir.display()
            )
        };
        let socket = Socket::in_data_dir(data_dir).ok().with_context(advice)?;
        ensure!(socket.listener().await.is_some(), advice());
        Ok(Self(socket))
    }

    pub fn url(&self) -> Secret {
        self.0.url()
    }
}

/// The system drops this lock when its holder dies, so it is never stale.
fn lock(data_dir: &Path) -> anyhow::Result<File> {
    let path = data_dir.join("server.lock");
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(
            "another Polder server is running on {}: stop it, or choose another --data-dir",
            data_dir.display()
        ),
        Err(TryLockError::Error(cause)) => bail!("cannot lock {}: {cause}", path.display()),
    }
}

async fn supervise(cluster: Cluster, mut postmaster: Postmaster, stop: CancellationToken) {
    while stop.run_until_cancelled(postmaster.exited()).await.is_some() {
        tracing::warn!("Postgres has ended unexpectedly; starting it again");
        drop(postmaster);
        match stop.run_until_cancelled(restart(&cluster)).await {
            Some(restarted) => postmaster = restarted,
            None => return,
        }
    }
    postmaster.stop().await;
}

async fn restart(cluster: &Cluster) -> Postmaster {
    loop {
        match cluster.start().await {
            Ok(postmaster) => return postmaster,
            Err(cause) => tracing::error!("{cause:#}"),
        }
        tokio::time::sleep(RESTART_PAUSE).await;
    }
}

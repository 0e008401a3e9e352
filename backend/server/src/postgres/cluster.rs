//! Creating and starting the cluster.

use std::{
    fs::{self, File},
    io,
    os::fd::AsRawFd,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use anyhow::{Context as _, bail, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use polder_api::Secret;
use sea_orm::sqlx::{Connection as _, PgConnection};
use tokio::{
    net::UnixStream,
    process::{Child, ChildStdin},
    time::{Instant, sleep},
};

use super::launcher::Launcher;

const FOLDER: &str = "postgres";
const SOCKET: &str = ".s.PGSQL.5432";
const MAX_SOCKET_PATH: usize = 100;
const POLL: Duration = Duration::from_millis(50);

/// How long the remains of an earlier Postgres may take to go.
const PATIENCE: Duration = Duration::from_secs(20);

/// Becomes the given program, and asks it for a fast shutdown when standard input closes. That
/// happens however Polder ends, `kill -9` included.
const WITH_LIFELINE: &str = r#"exec 3<&0; (trap '' HUP INT TERM; read -r _ <&3; kill -INT $$ 2>/dev/null; exit 0) & exec "$@" 3<&- </dev/null"#;

const SETTINGS: [&str; 5] = [
    "--listen_addresses=",
    "--unix_socket_directories=.",
    "--log_checkpoints=off",
    // A failed statement's values stay out of the log.
    "--log_min_error_statement=panic",
    "--log_error_verbosity=terse",
];

pub(super) struct Cluster {
    folder: PathBuf,
    log: PathBuf,
    socket: Socket,
    launcher: Launcher,
}

/// Postgres's main process. Dropping this makes it shut down.
pub(super) struct Postmaster {
    process: Child,
    lifeline: Option<ChildStdin>,
}

pub(super) struct Socket {
    folder: PathBuf,
    _open_folder: File,
}

impl Cluster {
    pub async fn open(data_dir: &Path) -> anyhow::Result<Self> {
        let folder = data_dir.join(FOLDER);
        let version = fs::read_to_string(folder.join("PG_VERSION")).ok();
        let launcher = Launcher::find(data_dir, version.as_deref().map(str::trim)).await?;
        if version.is_none() {
            create(&launcher, &folder).await.context("cannot create Polder's database")?;
        }
        let socket = Socket::in_data_dir(data_dir)?;
        Ok(Self { folder, log: data_dir.join("postgres.log"), socket, launcher })
    }

    pub async fn start(&self) -> anyhow::Result<Postmaster> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if self.clear_remains().await? {
                let mut postmaster = self.spawn().context("cannot start Postgres")?;
                if postmaster.became_ready(&self.socket).await? {
                    return Ok(postmaster);
                }
            }
            if Instant::now() > deadline {
                let log = fs::read_to_string(&self.log).unwrap_or_default();
                let cause = log.lines().rfind(|line| line.contains("FATAL")).unwrap_or_default();
                bail!("Postgres does not start, see {}: {cause}", self.log.display());
            }
            sleep(POLL * 4).await;
        }
    }

    /// Returns whether the way is clear of an earlier Postgres.
    async fn clear_remains(&self) -> anyhow::Result<bool> {
        if let Some(earlier) = self.socket.listener().await {
            // It may have ended by itself since it answered.
            let _ = kill(earlier, Signal::SIGINT);
            return Ok(false);
        }
        // These name a process id, which by now may be someone else's. Postgres still refuses to
        // start while any earlier process of this cluster holds its shared memory.
        for name in ["postmaster.pid", &format!("{SOCKET}.lock")] {
            ignore_missing(fs::remove_file(self.folder.join(name)))?;
        }
        Ok(true)
    }

    fn spawn(&self) -> io::Result<Postmaster> {
        let log = File::options().create(true).append(true).open(&self.log)?;
        let mut command = self.launcher.command("sh");
        command.args(["-c", WITH_LIFELINE, "sh"]).arg(self.launcher.program("postgres"));
        command.arg("-D").arg(&self.folder).args(["-p", "5432"]).args(SETTINGS);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn()?;
        Ok(Postmaster { lifeline: process.stdin.take(), process })
    }
}

impl Postmaster {
    pub async fn exited(&mut self) {
        if let Err(cause) = self.process.wait().await {
            tracing::error!("cannot wait for Postgres: {cause}");
        }
    }

    pub async fn stop(mut self) {
        self.lifeline = None;
        self.exited().await;
    }

    /// Waits for as long as recovery takes. False if the process ended instead.
    async fn became_ready(&mut self, socket: &Socket) -> io::Result<bool> {
        while self.process.try_wait()?.is_none() {
            if let Ok(connection) = PgConnection::connect(socket.url().expose()).await {
                return Ok(connection.close().await.is_ok());
            }
            sleep(POLL).await;
        }
        Ok(false)
    }
}

impl Socket {
    pub fn in_data_dir(data_dir: &Path) -> io::Result<Self> {
        let mut folder = data_dir.join(FOLDER);
        let open_folder = File::open(&folder)?;
        if folder.join(SOCKET).as_os_str().len() > MAX_SOCKET_PATH {
            folder = format!("/proc/self/fd/{}", open_folder.as_raw_fd()).into();
        }
        Ok(Self { folder, _open_folder: open_folder })
    }

    pub fn url(&self) -> Secret {
        let query = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("host", &self.folder.to_string_lossy())
            .append_pair("sslmode", "disable")
            .finish();
        format!("postgres://polder@localhost:5432/postgres?{query}").into()
    }

    /// The process that listens here, if one does.
    pub async fn listener(&self) -> Option<Pid> {
        let stream = UnixStream::connect(self.folder.join(SOCKET)).await.ok()?;
        // Zero stands for a process in another container, and as a target would mean our own group.
        stream.peer_cred().ok()?.pid().filter(|pid| *pid > 0).map(Pid::from_raw)
    }
}

/// The cluster gets its name only once it is whole, so an interrupted start leaves none.
async fn create(launcher: &Launcher, folder: &Path) -> anyhow::Result<()> {
    let draft = folder.with_extension("new");
    ignore_missing(fs::remove_dir_all(&draft))?;
    fs::create_dir(&draft)?;
    launcher.hand_over(&draft)?;
    let mut initdb = launcher.command(launcher.program("initdb"));
    initdb.args(["--username=polder", "--auth=trust", "--encoding=UTF8", "--locale=C"]).arg(&draft);
    let output = initdb.kill_on_drop(true).output().await?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    fs::rename(&draft, folder).with_context(|| format!("{} is in the way", folder.display()))
}

fn ignore_missing(removal: io::Result<()>) -> io::Result<()> {
    removal
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

//! `polder worker`: more hands for a server's tasks.

use std::{path::PathBuf, sync::Arc, time::Duration};

use polder_engine::Allowance;
use polder_server::{Settings, Worker};
use url::Url;

use crate::{
    engines::BothEngines,
    exit::{Exit, Outcome},
    installation::{DataDir, database_url, given_keys},
    logging::LogFormat,
    output,
    signals::stop_signal,
};

#[derive(Debug, clap::Args)]
#[group(id = "process")]
pub struct Args {
    #[command(flatten)]
    data_dir: DataDir,

    /// How many tasks this process runs at once, besides one spare sync or plan
    #[arg(long, value_name = "N", env = "POLDER_WORKERS", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=32))]
    workers: u32,

    /// How long this process may stay silent before its tasks go to another
    #[arg(long, value_name = "SECONDS", env = "POLDER_LEASE_SECONDS", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    lease_seconds: u64,

    /// A private address, range or host name that remotes, stores and webhooks may be at, besides
    /// those that an administrator allows in the browser
    #[arg(long, value_name = "NETWORK", env = "POLDER_ALLOW_NETWORKS", value_delimiter = ',')]
    allow_network: Vec<Allowance>,

    /// The address at which people open Polder, for links in messages
    #[arg(long, value_name = "URL", env = "POLDER_PUBLIC_URL", value_parser = web_address)]
    public_url: Option<Url>,

    /// Delete task logs and scans once they are this old. Audit events are never deleted
    #[arg(long, value_name = "DAYS", env = "POLDER_PRUNE_AFTER_DAYS")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    prune_after_days: Option<u16>,

    /// How the log on stderr is written
    #[arg(long, value_name = "FORMAT", env = "POLDER_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
}

pub async fn run(args: Args) -> Outcome {
    let stop = stop_signal()?;
    let start = Worker::start(args.settings(args.data_dir("polder")?)?);
    let Some(worker) = stop.run_until_cancelled(start).await.transpose()? else {
        return Ok(Exit::Success);
    };
    output::print("The worker is running.\n")?;
    worker.run(stop).await;
    Ok(Exit::Success)
}

impl Args {
    pub(super) fn data_dir(&self, name: &str) -> anyhow::Result<PathBuf> {
        self.data_dir.path(name)
    }

    /// Also starts the log.
    pub(super) fn settings(&self, data_dir: PathBuf) -> anyhow::Result<Settings> {
        self.log_format.start()?;
        Ok(Settings {
            data_dir,
            database_url: database_url(),
            keys: given_keys(),
            workers: self.workers,
            lease: Duration::from_secs(self.lease_seconds),
            prune_after_days: self.prune_after_days,
            allowed_networks: self.allow_network.clone(),
            public_url: self.public_url.clone(),
            engines: Arc::new(BothEngines),
        })
    }
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.origin().ascii_serialization() + "/" == url.as_str()
    };
    Url::parse(text)
        .ok()
        .filter(is_plain)
        .ok_or("give one like https://polder.example.com, with no path")
}

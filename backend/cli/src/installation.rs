//! Where a server's data, database and keys are.
//!
//! `DATABASE_URL` and the keys have no flags, since any user can list a process's arguments.

use std::{env, path::PathBuf};

use anyhow::Context as _;
use polder_api::Secret;
use polder_server::{GivenKeys, Terminal};

#[derive(Debug, clap::Args)]
pub struct DataDir {
    /// Where Polder keeps its key, its git mirrors and, without DATABASE_URL, its Postgres
    /// [default: ~/.local/share/polder, or polder-demo there]
    #[arg(long, value_name = "DIR", env = "POLDER_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

impl DataDir {
    /// Does `work` on the server's database, whether or not the server is running.
    pub async fn in_terminal<T>(
        &self,
        work: impl AsyncFnOnce(&Terminal) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let terminal = Terminal::open(&self.path("polder")?, database_url()).await?;
        let outcome = work(&terminal).await;
        terminal.close().await;
        outcome
    }

    /// The one that was given, or else the folder `name` among the user's data.
    pub fn path(&self, name: &str) -> anyhow::Result<PathBuf> {
        let user_data = || {
            let chosen =
                env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
            Some(chosen.or_else(|| Some(env::home_dir()?.join(".local/share")))?.join(name))
        };
        self.data_dir
            .clone()
            .or_else(user_data)
            .context("there is no home folder, so give --data-dir")
    }
}

pub fn given_keys() -> GivenKeys {
    let others = variable("POLDER_OTHER_SECRET_KEYS");
    GivenKeys {
        current: variable("POLDER_SECRET_KEY").map(Secret::from),
        others: others.iter().flat_map(|keys| keys.split(',')).map(Secret::from).collect(),
    }
}

pub fn database_url() -> Option<Secret> {
    variable("DATABASE_URL").map(Secret::from)
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

//! Finding Postgres's programs, and running them as a user that Postgres accepts.

use std::{
    env,
    ffi::OsStr,
    fs, io,
    os::unix::fs::chown,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, bail};
use nix::unistd::{User, geteuid};
use tokio::process::Command;

pub(super) struct Launcher {
    programs: PathBuf,
    account: Account,
}

enum Account {
    Current,
    /// Postgres refuses to run as root.
    Other(User),
    /// As `Other`, with one capability that lets it pass through a closed folder such as `/root`.
    OtherWithCapability(User, &'static str),
}

impl Launcher {
    /// A cluster can be run only by the major version that made it.
    pub async fn find(data_dir: &Path, version: Option<&str>) -> anyhow::Result<Self> {
        let programs = find_programs(version).await?;
        for account in accounts()? {
            let launcher = Self { programs: programs.clone(), account };
            if launcher.can_reach(data_dir).await {
                return Ok(launcher);
            }
        }
        bail!(
            "Postgres cannot run as root, and no other user can reach both {} and {}: \
             start Polder as another user, or set DATABASE_URL",
            programs.display(),
            data_dir.display()
        )
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.programs.join(name)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = match &self.account {
            Account::Current => Command::new(program),
            Account::Other(user) => {
                let mut command = Command::new(program);
                command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
                command
            }
            Account::OtherWithCapability(user, capability) => {
                let mut command = Command::new("setpriv");
                command.args([format!("--reuid={}", user.uid), format!("--regid={}", user.gid)]);
                command.args(["inh", "ambient"].map(|set| format!("--{set}-caps=+{capability}")));
                // Without this bit `access`, which Postgres calls, would ignore the capability.
                command.args(["--clear-groups", "--securebits=+no_setuid_fixup"]).arg(program);
                command
            }
        };
        // In a group of its own, Postgres does not see the Ctrl-C that is meant for Polder.
        command.process_group(0).current_dir("/").env_clear();
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// Makes a folder Postgres's own.
    pub fn hand_over(&self, folder: &Path) -> io::Result<()> {
        match &self.account {
            Account::Current => Ok(()),
            Account::Other(user) | Account::OtherWithCapability(user, _) => {
                chown(folder, Some(user.uid.as_raw()), Some(user.gid.as_raw()))
            }
        }
    }

    async fn can_reach(&self, data_dir: &Path) -> bool {
        let mut probe = self.command("sh");
        probe.args(["-c", r#"cd "$1" && "$2" --version"#, "sh"]);
        probe.arg(data_dir).arg(self.program("postgres"));
        probe.output().await.is_ok_and(|output| output.status.success())
    }
}

/// The accounts to try, least privileged first.
fn accounts() -> anyhow::Result<Vec<Account>> {
    if !geteuid().is_root() {
        return Ok(vec![Account::Current]);
    }
    let user = ["postgres", "nobody"]
        .into_iter()
        .find_map(|name| User::from_name(name).ok().flatten())
        .context("Postgres cannot run as root, and there is no user `postgres` or `nobody`")?;
    Ok(vec![
        Account::Other(user.clone()),
        Account::OtherWithCapability(user.clone(), "dac_read_search"),
        // Containers commonly withhold the narrower capability and grant this one.
        Account::OtherWithCapability(user, "dac_override"),
    ])
}

async fn find_programs(version: Option<&str>) -> anyhow::Result<PathBuf> {
    for folder in candidate_folders() {
        if let Some(found) = major_version(&folder).await
            && version.is_none_or(|wanted| wanted == found)
        {
            return Ok(std::path::absolute(folder)?);
        }
    }
    let wanted = version.map(|version| format!(" {version}")).unwrap_or_default();
    bail!("Postgres{wanted} is not installed: put its `initdb` on PATH, or set DATABASE_URL")
}

/// Those on `PATH`, then Debian's, which are kept off it.
fn candidate_folders() -> Vec<PathBuf> {
    let installed = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut debian: Vec<_> = installed.map(|version| version.path().join("bin")).collect();
    debian.sort();
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .chain(debian.into_iter().rev())
        .filter(|folder| folder.join("initdb").is_file())
        .collect()
}

async fn major_version(folder: &Path) -> Option<String> {
    let output = Command::new(folder.join("postgres")).arg("--version").output().await.ok()?;
    // It prints `postgres (PostgreSQL) 18.6`.
    let text = String::from_utf8(output.stdout).ok()?;
    Some(text.split_whitespace().nth(2)?.chars().take_while(char::is_ascii_digit).collect())
}

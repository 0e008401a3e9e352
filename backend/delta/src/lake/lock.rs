//! One command-line run per target at a time.
//!
//! A lock is a folder of numbered files, and the highest number says who holds it. Taking it is
//! creating the next number, so put-if-absent is all that it needs from the store.

use chrono::{DateTime, TimeDelta, Utc};
use object_store::{PutMode, path::Path};
use polder_engine::EngineError;
use serde::{Deserialize, Serialize};

use super::Lake;
use crate::error::{Error, Result, refuse};

#[derive(Debug)]
pub struct Lock {
    lake: Lake,
    folder: Path,
    number: u64,
    holder: Holder,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    pub user: String,
    pub acquired_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
}

impl Lock {
    /// How long a lock outlives a holder that stops renewing it.
    pub const LASTS: TimeDelta = TimeDelta::minutes(60);

    pub async fn acquire(lake: &Lake, target: &str, user: &str) -> Result<Self, EngineError> {
        let (number, holder) = latest(lake, &folder(lake, target)).await?;
        if let Some(Holder { user, acquired_at, expires_at }) = holder {
            let [since, until] = [acquired_at, expires_at].map(|at| at.format("%F %T UTC"));
            refuse!(
                "{user} has held the lock of {target} since {since}, and it lasts until {until}; \
                 if that run is dead, release it with `polder force-unlock`"
            );
        }
        Ok(Self::take(lake, target, user, number + 1).await?)
    }

    /// Takes the lock from whoever holds it, whose run then stops, and releases it.
    pub async fn force_release(lake: &Lake, target: &str) -> Result<Option<Holder>, EngineError> {
        let (number, Some(holder)) = latest(lake, &folder(lake, target)).await? else {
            return Ok(None);
        };
        Self::take(lake, target, "force-unlock", number + 1).await?.release().await?;
        Ok(Some(holder))
    }

    /// Fails if the lock was lost.
    pub async fn renew(&self) -> Result<(), EngineError> {
        self.require_latest().await?;
        Ok(self.expire_at(Utc::now() + Self::LASTS, PutMode::Overwrite).await?)
    }

    pub async fn release(&self) -> Result<(), EngineError> {
        Ok(self.expire_at(self.holder.acquired_at, PutMode::Overwrite).await?)
    }

    async fn take(lake: &Lake, target: &str, user: &str, number: u64) -> Result<Self> {
        let now = Utc::now();
        let holder = Holder { user: user.to_owned(), acquired_at: now, expires_at: now };
        let lock = Self { lake: lake.clone(), folder: folder(lake, target), number, holder };
        match lock.expire_at(now + Self::LASTS, PutMode::Create).await {
            Err(Error::Store(object_store::Error::AlreadyExists { .. })) => {
                refuse!("another run has just taken the lock of {target}")
            }
            created => created?,
        }
        // Old numbers are deleted, so a slow contender can create one that has had its turn.
        lock.require_latest().await?;
        lake.root.delete(&file(&lock.folder, number - 1)).await?;
        Ok(lock)
    }

    async fn require_latest(&self) -> Result<()> {
        if latest_number(&self.lake, &self.folder).await? != self.number {
            refuse!("the lock was taken away from this run");
        }
        Ok(())
    }

    async fn expire_at(&self, expires_at: DateTime<Utc>, mode: PutMode) -> Result<()> {
        let holder = Holder { expires_at, ..self.holder.clone() };
        self.lake.root.put_json(&file(&self.folder, self.number), &holder, mode).await
    }
}

fn folder(lake: &Lake, target: &str) -> Path {
    lake.state_path(["locks", target])
}

fn file(folder: &Path, number: u64) -> Path {
    folder.clone().join(format!("{number}.json"))
}

/// The highest number, or 0, and its holder unless it has expired.
async fn latest(lake: &Lake, folder: &Path) -> Result<(u64, Option<Holder>)> {
    let number = latest_number(lake, folder).await?;
    let holder: Option<Holder> = lake.root.get_json(&file(folder, number)).await?;
    Ok((number, holder.filter(|holder| holder.expires_at > Utc::now())))
}

async fn latest_number(lake: &Lake, folder: &Path) -> Result<u64> {
    let files = lake.root.store.list_with_delimiter(Some(folder)).await?.objects;
    let number = |path: &Path| path.filename()?.strip_suffix(".json")?.parse::<u64>().ok();
    Ok(files.iter().filter_map(|file| number(&file.location)).max().unwrap_or(0))
}

//! Replacing `latest` so that it holds a whole backup at every moment, with no lock to go stale.
//!
//! 1. A run copies what is new into a stage of its own, verifies it, and puts its manifest there.
//! 2. It creates the next numbered file in `latest/_polder.turns`, which names that stage. This one
//!    put-if-absent replaces the backup, and of two runs only one can win it.
//! 3. The files move from the stage into `latest`, the manifest last. Until then Polder reads from
//!    both, and if the run dies the next one finishes the move.

use std::collections::BTreeSet;

use object_store::{ObjectStoreExt, PutMode, path::Path};
use polder_spec::Store;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{
    blob::Blob,
    listing::{self, Listing, ancestors, children},
    manifest::{Entry, INVENTORY, Inventory, MANIFEST},
    side_by_side,
    stored::{Place, Stored},
};
use crate::{
    error::{Error, Result, refuse},
    paths::LOG,
    stores::Folder,
};

pub const FOLDER: &str = "latest";
/// Beside `latest`.
pub const STAGES: &str = "_polder.stage";
const TURNS: &str = "_polder.turns";
/// S3 copies no larger file by itself.
const LARGEST_COPY: u64 = 5_000_000_000;
/// How many files are deleted between two looks at whose turn it is.
const DELETED_PER_LOOK: usize = 64;

/// One run's try at replacing the backup.
#[derive(Debug)]
pub struct Turn {
    pub place: Place,
    number: u64,
}

#[derive(Serialize, Deserialize)]
struct Claim {
    stage: String,
}

impl Turn {
    /// Writes nothing. It must be taken before the backup that it replaces is read.
    pub async fn next(latest: &Folder) -> Result<Self> {
        let number = last_number(latest).await? + 1;
        let stage = stage(latest, &format!("{number}-{}", Uuid::new_v4().simple()))?;
        Ok(Self { place: Place { folder: latest.clone(), stage: Some(stage) }, number })
    }

    /// Makes the stage the backup. After an error it is not known whether it did.
    pub async fn claim(&self) -> Result<()> {
        let latest = &self.place.folder;
        let stage = self.place.inbox().path.filename().unwrap_or_default().to_owned();
        let file = claim_file(latest, self.number);
        match latest.put_json(&file, &Claim { stage }, PutMode::Create).await {
            // A write that is retried may run into its own first try, so the file decides.
            Ok(()) | Err(Error::Store(object_store::Error::AlreadyExists { .. })) => {}
            Err(error) => return Err(error),
        }
        let winner = last_stage(latest).await?;
        if winner.is_none_or(|winner| winner.path != self.place.inbox().path) {
            return Err(self.lost());
        }
        Ok(())
    }

    /// Removes a stage that was not claimed.
    pub async fn withdraw(&self) -> Result<()> {
        discard(self.place.inbox()).await
    }

    /// Clears up after a failure, and returns its real cause.
    pub async fn give_up(&self, cause: Error) -> Error {
        let last = last_number(&self.place.folder).await;
        let winner = last_stage(&self.place.folder).await;
        let (Ok(last), Ok(winner)) = (last, winner) else { return cause };
        if winner.is_some_and(|winner| winner.path == self.place.inbox().path) {
            return cause;
        }
        // If this fails, the next run that succeeds removes the stage.
        self.withdraw().await.ok();
        if last >= self.number { self.lost() } else { cause }
    }

    fn lost(&self) -> Error {
        let latest = &self.place.folder.location;
        Error::Refused(format!("another run replaced {latest} meanwhile, and its backup stands"))
    }
}

/// The stage of the run that replaced the backup last. It is gone once its files have moved.
pub async fn last_stage(latest: &Folder) -> Result<Option<Folder>> {
    if latest.path.filename() != Some(FOLDER) {
        return Ok(None);
    }
    let file = claim_file(latest, last_number(latest).await?);
    latest.get_json(&file).await?.map(|claim: Claim| stage(latest, &claim.stage)).transpose()
}

/// Finishes the last replacement, and removes the stages that can no longer win.
pub async fn settle(latest: &Folder, cancel: &CancellationToken) -> Result<()> {
    let number = last_number(latest).await?;
    if let Some(stored) = Stored::open(latest).await?.filter(|it| it.place.stage.is_some()) {
        let stage = stored.place.inbox();
        Move { stage, latest, number, cancel }.all(&stored.inventory().await?).await?;
    }
    let stages = stage(latest, "")?;
    for path in children(&stages, &stages.path).await?.common_prefixes {
        if number_in(&path, '-').is_some_and(|turn| turn <= number) {
            // A run that has lost may still be writing here. It removes the rest itself.
            discard(&stages.at(path)?).await.ok();
        }
    }
    for old in numbers(latest).await?.into_iter().filter(|old| *old < number) {
        latest.delete(&claim_file(latest, old)).await?;
    }
    Ok(())
}

/// Step 3. Several runs may be at it at once, and each may find a file moved already.
struct Move<'a> {
    stage: &'a Folder,
    latest: &'a Folder,
    number: u64,
    cancel: &'a CancellationToken,
}

impl Move<'_> {
    /// In an order that keeps a table readable in `latest` itself, unless it was replaced.
    async fn all(&self, inventory: &Inventory) -> Result<()> {
        let wanted: BTreeSet<&str> = inventory.entries().map(|entry| &*entry.path).collect();
        let folders: BTreeSet<&str> = wanted.iter().flat_map(|path| ancestors(path)).collect();
        let before = Listing::of(self.latest).await?;
        let stale = before.files.keys().map(String::as_str).filter(|path| !wanted.contains(path));
        // On a disk, a file and a folder cannot have one name.
        let (in_the_way, stale): (Vec<&str>, Vec<&str>) = stale.partition(|path| {
            folders.contains(path) || ancestors(path).any(|folder| wanted.contains(folder))
        });
        let (stale_logs, stale): (Vec<&str>, Vec<&str>) =
            stale.into_iter().partition(|path| path.split('/').any(|part| part == LOG));

        self.delete(&in_the_way).await?;
        let tables = || inventory.tables.values();
        let first = tables().flat_map(|table| table.data.iter().chain(&table.sidecars));
        let first = first.chain(&inventory.loose).map(std::slice::from_ref);
        side_by_side(first.map(|entry| self.in_order(entry)).collect()).await?;
        side_by_side(tables().map(|table| self.in_order(&table.log)).collect()).await?;
        self.delete(&stale_logs).await?;
        self.delete(&stale).await?;
        self.file(INVENTORY, 0).await?;
        self.file(MANIFEST, 0).await
    }

    async fn in_order(&self, entries: &[Entry]) -> Result<()> {
        for entry in entries.iter().filter(|entry| entry.is_fresh) {
            self.file(&entry.path, entry.size).await?;
        }
        Ok(())
    }

    async fn file(&self, path: &str, size: u64) -> Result<()> {
        let (from, to) = (Blob::new(self.stage, path)?, Blob::new(self.latest, path)?);
        let store = &self.latest.store;
        to.require_no_link()?;
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let Some(staged) = from.meta().await? else { return Ok(()) };
        if self.latest.location.store == Store::Local {
            return unless_gone(store.rename(&from.path, &to.path).await);
        }
        if size > LARGEST_COPY {
            from.open(self.cancel).await?.copy_to(&to).await?;
        } else {
            unless_gone(store.copy(&from.path, &to.path).await)?;
        }
        // Azure may answer before it has copied.
        if to.meta().await?.is_none_or(|copy| copy.size != staged.size) {
            refuse!("the store has not finished copying {to}");
        }
        self.stage.delete(&from.path).await
    }

    async fn delete(&self, files: &[&str]) -> Result<()> {
        for some in files.chunks(DELETED_PER_LOOK) {
            // A later backup may want these very files.
            if last_number(self.latest).await? != self.number {
                refuse!("another run has replaced {} since", self.latest.location);
            }
            listing::remove(self.latest, some).await?;
        }
        Ok(())
    }
}

fn unless_gone(moved: object_store::Result<()>) -> Result<()> {
    match moved {
        Err(object_store::Error::NotFound { .. }) => Ok(()),
        moved => Ok(moved?),
    }
}

fn stage(latest: &Folder, name: &str) -> Result<Folder> {
    let shelf = latest.at(latest.path.parent().unwrap_or_default())?;
    shelf.subfolder(&listing::joined(STAGES, name))
}

async fn discard(stage: &Folder) -> Result<()> {
    listing::remove_all(stage).await?;
    // This fails while another stage is there.
    stage.path.parent().and_then(|stages| stage.on_disk(&stages)).map(std::fs::remove_dir);
    Ok(())
}

fn claim_file(latest: &Folder, number: u64) -> Path {
    latest.path.clone().join(TURNS).join(format!("{number}.json"))
}

async fn last_number(latest: &Folder) -> Result<u64> {
    Ok(numbers(latest).await?.into_iter().max().unwrap_or(0))
}

async fn numbers(latest: &Folder) -> Result<Vec<u64>> {
    let claims = children(latest, &latest.path.clone().join(TURNS)).await?.objects;
    Ok(claims.iter().filter_map(|claim| number_in(&claim.location, '.')).collect())
}

fn number_in(path: &Path, before: char) -> Option<u64> {
    path.filename()?.split_once(before)?.0.parse().ok()
}

//! Restoring from a backup: to a new place, or over the original.

mod elsewhere;
mod original;

use object_store::PutMode;
use polder_engine::{
    Attempt,
    maintenance::{BackedUpTable, BackupRestore, RestoreOrder, TableRestore},
};
use tokio_util::sync::CancellationToken;

use super::{
    blob::Blob,
    listing::inside,
    manifest::{Entry, Inventory, TableFiles},
    side_by_side,
    stored::Stored,
};
use crate::{
    error::{Error, Result, refuse},
    stores::{Folder, Stores},
};

/// What restoring would do. Changes nothing.
pub async fn plan_restore(stores: &Stores, order: &RestoreOrder) -> Result<BackupRestore> {
    let cancel = CancellationToken::new();
    let restoring = Restoring::open(stores, order, &cancel).await?;
    let manifest = &restoring.backup.manifest;
    let mut plan = BackupRestore {
        order: order.clone(),
        backup_id: manifest.id.clone(),
        taken_at: manifest.taken_at,
        tables: Vec::new(),
        loose_files: restoring.inventory.loose.len() as u64,
        loose_files_replaced: Vec::new(),
        blocked: None,
    };
    for (table, _) in restoring.tables() {
        plan.tables.push(TableRestore {
            from: table.clone(),
            to: restoring.folder(&table.path)?.location,
            live_version: None,
            live_id: None,
            later_writes: Vec::new(),
            blocked: None,
        });
    }
    match order.to {
        Some(_) => elsewhere::require_free(&restoring).await?,
        None => original::review(&restoring, &mut plan).await?,
    }
    plan.blocked = plan.blocked.or(restoring.first_missing().await?);
    Ok(plan)
}

/// Runs what was reviewed, unless things have changed since. Running it again does no harm.
pub async fn restore(stores: &Stores, reviewed: &BackupRestore, attempt: &Attempt) -> Result<()> {
    if let Some(cause) = reviewed.obstacle() {
        refuse!("{cause}");
    }
    let restoring = Restoring::open(stores, &reviewed.order, &attempt.cancel).await?;
    if restoring.backup.manifest.id != reviewed.backup_id {
        refuse!("the backup was replaced since the restore was reviewed; plan again");
    }
    if let Some(cause) = restoring.first_missing().await? {
        refuse!("{cause}");
    }
    match reviewed.order.to {
        Some(_) => elsewhere::restore(&restoring).await,
        None => original::restore(&restoring, reviewed, attempt).await,
    }
}

struct Restoring<'a> {
    backup: Stored,
    /// Only what was asked for.
    inventory: Inventory,
    /// The path of the one table that was asked for, or else empty.
    root: String,
    /// Where `root` goes.
    target: Folder,
    cancel: &'a CancellationToken,
}

impl<'a> Restoring<'a> {
    async fn open(
        stores: &Stores,
        order: &RestoreOrder,
        cancel: &'a CancellationToken,
    ) -> Result<Self> {
        let folder = stores.open(&order.backup)?;
        let backup = Stored::require(&folder).await?;
        let mut inventory = backup.inventory().await?;
        let mut root = String::new();
        if let Some(asked) = &order.table {
            let parts = asked.split('/').filter(|part| !matches!(*part, "" | "."));
            root = parts.collect::<Vec<_>>().join("/");
            if backup.manifest.table(&root).is_none() {
                refuse!("the backup has no table at {asked:?}");
            }
            inventory.tables.retain(|path, _| *path == root);
            inventory.loose.clear();
        }
        let original = || backup.manifest.source.join(&root);
        let target = order.to.clone().map_or_else(original, Ok);
        let target = stores.open(&target.map_err(|cause| Error::Refused(cause.to_string()))?)?;
        if folder.location.contains(&target.location) {
            refuse!("{} lies inside the backup", target.location);
        }
        Ok(Self { backup, inventory, root, target, cancel })
    }

    fn tables(&self) -> Vec<(&BackedUpTable, &TableFiles)> {
        let tables = self.backup.manifest.tables.iter();
        tables.filter_map(|table| Some((table, self.inventory.tables.get(&table.path)?))).collect()
    }

    /// Where the table at `path` goes.
    fn folder(&self, path: &str) -> Result<Folder> {
        self.target.at(self.place(path)?.path)
    }

    /// Where `entry` goes.
    fn file(&self, entry: &Entry) -> Result<Blob<'_>> {
        self.place(&entry.path)
    }

    fn place(&self, path: &str) -> Result<Blob<'_>> {
        let place = Blob::new(&self.target, inside(&self.root, path))?;
        place.require_no_link()?;
        Ok(place)
    }

    /// Says so if the backup has lost a file, which is better known before anything is written.
    async fn first_missing(&self) -> Result<Option<String>> {
        let lookups = self.inventory.entries().map(|entry| self.missing(entry)).collect();
        Ok(side_by_side(lookups).await?.into_iter().flatten().next())
    }

    async fn missing(&self, entry: &Entry) -> Result<Option<String>> {
        let file = self.backup.place.find(entry).await?;
        let is_missing = file.meta().await?.is_none_or(|found| found.size != entry.size);
        Ok(is_missing.then(|| format!("the backup is damaged: {file} is gone or has changed")))
    }

    /// Whether the target has this file already.
    async fn is_there(&self, entry: &Entry) -> Result<bool> {
        self.file(entry)?.holds(entry, self.cancel).await
    }

    async fn bring_all(&self, entries: &[Entry]) -> Result<()> {
        side_by_side(entries.iter().map(|entry| self.bring(entry)).collect()).await.map(drop)
    }

    async fn bring(&self, entry: &Entry) -> Result<()> {
        if self.is_there(entry).await? {
            return Ok(());
        }
        self.backup.place.read(entry, self.cancel).await?.copy_to(&self.file(entry)?).await
    }

    /// Newest first, so that the table cannot be opened at an older version while this runs.
    async fn bring_log(&self, files: &TableFiles) -> Result<()> {
        self.bring_all(&files.sidecars).await?;
        for entry in files.log.iter().rev() {
            let content = self.backup.place.read(entry, self.cancel).await?.whole().await?;
            let path = self.file(entry)?.path;
            match self.target.store.put_opts(&path, content, PutMode::Create.into()).await {
                Err(object_store::Error::AlreadyExists { .. }) if self.is_there(entry).await? => {}
                Err(object_store::Error::AlreadyExists { .. }) => return Err(Error::Conflict),
                written => drop(written?),
            }
        }
        Ok(())
    }
}

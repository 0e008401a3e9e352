//! Reading a backup.

use std::sync::Arc;

use deltalake::logstore::{StorageConfig, default_logstore};
use object_store::{ObjectStoreExt, memory::InMemory, path::Path};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{
    blob::{Blob, Reader},
    latest,
    listing::inside,
    manifest::{Entry, INVENTORY, Inventory, MANIFEST, Manifest, TableFiles},
    side_by_side,
};
use crate::{
    error::{Result, refuse},
    log::{Log, Snapshot},
    stores::Folder,
};

#[derive(Debug, Clone)]
pub struct Stored {
    pub manifest: Manifest,
    pub place: Place,
}

/// Where a backup's files are.
#[derive(Debug, Clone)]
pub struct Place {
    pub folder: Folder,
    /// Has the fresh files that are not in `folder` yet.
    pub stage: Option<Folder>,
}

impl Stored {
    /// `None` if the folder holds no finished backup.
    pub async fn open(folder: &Folder) -> Result<Option<Self>> {
        let mut stage = latest::last_stage(folder).await?;
        let mut manifest = None;
        if let Some(stage) = &stage {
            manifest = Manifest::read(stage).await?;
        }
        if manifest.is_none() {
            (manifest, stage) = (Manifest::read(folder).await?, None);
        }
        let place = Place { folder: folder.clone(), stage };
        Ok(manifest.map(|manifest| Self { manifest, place }))
    }

    pub async fn require(folder: &Folder) -> Result<Self> {
        match Self::open(folder).await? {
            Some(stored) => Ok(stored),
            None => refuse!("{} is no finished backup: it has no {MANIFEST}", folder.location),
        }
    }

    pub async fn inventory(&self) -> Result<Inventory> {
        let file = self.place.fresh(INVENTORY).await?;
        match file.folder.get_json::<Inventory>(&file.path).await? {
            Some(inventory) if inventory.id == self.manifest.id => Ok(inventory),
            Some(_) => refuse!("another run has just replaced {}", self.place.folder.location),
            None => refuse!("{file} is gone"),
        }
    }
}

impl Place {
    /// Where fresh files are written.
    pub fn inbox(&self) -> &Folder {
        self.stage.as_ref().unwrap_or(&self.folder)
    }

    pub async fn find(&self, entry: &Entry) -> Result<Blob<'_>> {
        if entry.is_fresh {
            self.fresh(&entry.path).await
        } else {
            Blob::new(&self.folder, &entry.path)
        }
    }

    /// Reading fails if the file is not as it was backed up.
    pub async fn read<'a>(
        &'a self,
        entry: &'a Entry,
        cancel: &'a CancellationToken,
    ) -> Result<Reader<'a>> {
        let file = self.find(entry).await?;
        file.require_no_link()?;
        Ok(file.open(cancel).await?.expecting(entry))
    }

    /// Opens the copy of the table at `path`. Its log may lie partly in the stage, so it is
    /// gathered in memory first.
    pub async fn table(
        &self,
        path: &str,
        files: &TableFiles,
        cancel: &CancellationToken,
    ) -> Result<Snapshot> {
        let memory = Arc::new(InMemory::new());
        let gather = files.of_log().map(|entry| self.gather(entry, path, &memory, cancel));
        side_by_side(gather.collect()).await?;
        let url = Url::parse("memory:///").map_err(delta_kernel::Error::from)?;
        let store = default_logstore(memory.clone(), memory, &url, &StorageConfig::default());
        Log { folder: self.folder.subfolder(path)?, store }.require(None).await
    }

    async fn gather(
        &self,
        entry: &Entry,
        table: &str,
        memory: &InMemory,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let content = self.read(entry, cancel).await?.whole().await?;
        let path = Path::parse(inside(table, &entry.path)).map_err(object_store::Error::from)?;
        memory.put(&path, content).await?;
        Ok(())
    }

    async fn fresh(&self, path: &str) -> Result<Blob<'_>> {
        if let Some(stage) = &self.stage {
            let staged = Blob::new(stage, path)?;
            if staged.meta().await?.is_some() {
                return Ok(staged);
            }
        }
        Blob::new(&self.folder, path)
    }
}

//! A folder of Delta tables, and what Polder keeps beside them.
//!
//! ```text
//! <catalog>/<schema>/<table>/          a Delta table
//! <catalog>/<schema>/_polder.catalog/  what a Delta log cannot hold
//! _polder.state/                       locks, runs and dropped tables
//! ```
//!
//! No part of a name can hold a dot, so Polder's own folders never clash with an object.

pub(crate) mod catalog;
mod folders;
mod lock;
mod run;

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicU64},
};

use deltalake::logstore::{StorageConfig, logstore_with};
use object_store::{ObjectStore, ObjectStoreExt, PutMode, local::LocalFileSystem, path::Path};
use polder_engine::EngineError;
use polder_spec::ObjectName;
use serde::{Serialize, de::DeserializeOwned};
use url::Url;

pub(crate) use self::folders::folder_name;
pub use self::{
    lock::{Holder, Lock},
    run::Run,
};
use crate::{
    error::{Error, Result},
    log::Log,
};

#[derive(Debug, Clone)]
pub struct Lake {
    directory: PathBuf,
    store: Arc<dyn ObjectStore>,
    root: Path,
    spellings: folders::Spellings,
    /// How many tables are read at once.
    pub(crate) parallelism: usize,
    /// How far reading has come, for whoever wants to show that.
    pub progress: Arc<ReadProgress>,
}

/// Counts of tables.
#[derive(Debug, Default)]
pub struct ReadProgress {
    pub found: AtomicU64,
    pub read: AtomicU64,
}

impl Lake {
    /// Opens a folder that exists. A lake is never created, since a mistyped or unmounted path
    /// would then look like a lake that has lost all its tables.
    pub fn open(path: &std::path::Path) -> Result<Self, EngineError> {
        let directory = path.canonicalize().map_err(|cause| unreachable_lake(path, &cause))?;
        let lake = Self {
            root: Path::from_absolute_path(&directory).map_err(EngineError::failed)?,
            directory,
            store: Arc::new(LocalFileSystem::new()),
            spellings: folders::Spellings::default(),
            parallelism: 8,
            progress: Arc::default(),
        };
        lake.root.parts().try_for_each(|part| folder_name(part.as_ref()).map(drop))?;
        lake.require_present()?;
        Ok(lake)
    }

    pub fn with_parallelism(self, tables_at_once: usize) -> Self {
        Self { parallelism: tables_at_once.max(1), ..self }
    }

    pub(crate) fn require_present(&self) -> Result<(), EngineError> {
        let listed = self.directory.read_dir();
        listed.map(drop).map_err(|cause| unreachable_lake(&self.directory, &cause))
    }

    /// The log of `table`, which need not exist.
    pub(crate) async fn log(&self, table: &ObjectName) -> Result<Log> {
        let folder = self.table_folder(table).await?;
        let url = Url::from_directory_path(on_disk(&folder))
            .map_err(|()| Error::Refused(format!("{folder} is not an absolute path")))?;
        let store = logstore_with(self.store.clone(), &url, StorageConfig::default())?;
        Ok(Log::new(table.clone(), store))
    }

    /// Moves a folder in one step. The destination must not exist, or be empty.
    pub(crate) async fn move_folder(&self, from: &Path, to: &Path) -> Result<()> {
        let to = on_disk(to);
        if let Some(parent) = to.parent() {
            tokio::fs::create_dir_all(parent).await?;
        }
        Ok(tokio::fs::rename(on_disk(from), to).await?)
    }

    /// A place in Polder's own folder. Each part is escaped, so it can be any text.
    pub(crate) fn state_path<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> Path {
        parts.into_iter().fold(self.root.clone().join("_polder.state"), Path::join)
    }

    async fn get_json<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        let bytes = match self.store.get(path).await {
            Ok(found) => found.bytes().await?,
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let damaged = |cause| Error::Refused(format!("/{path} is damaged: {cause}"));
        serde_json::from_slice(&bytes).map(Some).map_err(damaged)
    }

    /// Writes the whole file or nothing.
    async fn put_json(&self, path: &Path, value: &impl Serialize, mode: PutMode) -> Result<()> {
        let mut bytes = serde_json::to_vec_pretty(value)?;
        bytes.push(b'\n');
        self.store.put_opts(path, bytes.into(), mode.into()).await?;
        Ok(())
    }

    async fn delete(&self, path: &Path) -> Result<()> {
        match self.store.delete(path).await {
            Ok(()) | Err(object_store::Error::NotFound { .. }) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

fn on_disk(path: &Path) -> PathBuf {
    PathBuf::from(format!("/{path}"))
}

fn unreachable_lake(path: &std::path::Path, cause: &std::io::Error) -> EngineError {
    let cause = match cause.kind() {
        std::io::ErrorKind::NotFound => "does not exist".to_owned(),
        std::io::ErrorKind::NotADirectory => "is not a folder".to_owned(),
        _ => format!("cannot be read: {cause}"),
    };
    EngineError::failed(format!("the lake {} {cause}", path.display()))
}

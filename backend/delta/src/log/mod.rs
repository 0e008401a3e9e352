//! One table's Delta log.
//!
//! Every commit is built here and written with a bare put-if-absent on the version that was
//! looked at. delta-rs's own builders are not used for that: they refuse a comment on a table with
//! a feature they cannot scan, respell checks, retry over any other writer's commit, and clean up
//! the log. A step commits on a [`Snapshot`], and maintenance on a [`Replay`].

mod actions;
pub mod checks;
pub mod contents;
mod definition;
mod files;
mod growth;
mod history;
mod place;
pub mod properties;
mod protocol;
mod replay;
mod schema;
mod segment;
mod way_back;

use std::sync::Arc;

use chrono::Utc;
use delta_kernel::snapshot::Snapshot as KernelSnapshot;
use deltalake::{
    kernel::transaction::TransactionError,
    logstore::{CommitOrBytes, LogStoreRef},
};
use polder_engine::Attempt;
use polder_spec::{Clustering, ObjectName, Table};
use serde_json::{Value, json};
use uuid::Uuid;

pub use self::{
    actions::{Entry, FileAction, PartitionValues},
    definition::Definition,
    files::DataFile,
    place::Place,
    replay::{Edit, Replay},
    way_back::WayBack,
};
use crate::{
    error::{Error, Result, refuse},
    stores::Folder,
};

#[derive(Debug, Clone)]
pub struct Log {
    pub folder: Folder,
    pub store: LogStoreRef,
}

/// A table at one version, without its list of files.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub log: Log,
    pub version: u64,
    pub definition: Definition,
    /// The physical paths of the columns that the table itself is clustered by.
    clustered_by: Vec<Vec<String>>,
    kernel: Arc<KernelSnapshot>,
}

/// What one commit does.
#[derive(Debug)]
pub struct Change<'a> {
    /// Shown in the table's history, in the words that Spark uses.
    pub operation: &'static str,
    pub definition: &'a Definition,
    /// `add` and `remove` actions.
    pub files: Vec<Value>,
}

impl Log {
    /// The latest version, or the given one. `None` if there is no table.
    pub async fn load(&self, version: Option<u64>) -> Result<Option<Snapshot>> {
        let (log, engine) = (self.clone(), self.store.engine(None));
        let loaded = tokio::task::spawn_blocking(move || {
            let mut builder = KernelSnapshot::builder_for(log.url());
            if let Some(version) = version {
                builder = builder.at_version(version);
            }
            Snapshot::new(log, builder.build(engine.as_ref())?, engine.as_ref())
        });
        match loaded.await? {
            Ok(snapshot) => Ok(Some(snapshot)),
            Err(_) if !self.store.is_delta_table_location().await? => Ok(None),
            Err(cause) => refuse!("its Delta log cannot be read: {cause}"),
        }
    }

    pub async fn require(&self, version: Option<u64>) -> Result<Snapshot> {
        let missing = || Error::Refused(format!("there is no table at {}", self.folder.location));
        self.load(version).await?.ok_or_else(missing)
    }

    /// Commits the version after `base`, or the first. Fails with a conflict if that is taken.
    pub async fn commit(
        &self,
        base: Option<&Snapshot>,
        change: Change<'_>,
        attempt: &Attempt,
    ) -> Result<()> {
        let version = base.map_or(0, |base| base.version + 1);
        change.definition.validate(self.url(), version)?;
        let mut info = history::commit_info(change.operation, attempt);
        if let Some(base) = base {
            info["readVersion"] = base.version.into();
            if let Some(previous) = base.in_commit_timestamp().await? {
                info["inCommitTimestamp"] = Utc::now().timestamp_millis().max(previous + 1).into();
            }
        }
        let mut actions = vec![json!({ "commitInfo": info })];
        actions.extend(change.definition.actions_since(base.map(|base| &base.definition))?);
        actions.extend(change.files);
        self.put(version, actions.iter().map(|action| format!("{action}\n")).collect(), attempt)
            .await
    }

    /// The one place where a log is written to.
    async fn put(&self, version: u64, lines: String, attempt: &Attempt) -> Result<()> {
        if attempt.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let entry = CommitOrBytes::LogBytes(lines.into());
        match self.store.write_commit_entry(version, entry, Uuid::new_v4()).await {
            Ok(()) => Ok(()),
            Err(TransactionError::VersionAlreadyExists(_)) => Err(Error::Conflict),
            // delta-rs would say that it failed to read.
            Err(TransactionError::ObjectStore { source }) => Err(Error::Store(source)),
            Err(error) => Err(Error::Delta(error.into())),
        }
    }

    /// Ends in a slash, so that paths can be joined to it.
    pub fn url(&self) -> url::Url {
        deltalake::table::normalize_table_url(self.store.root_url())
    }
}

impl Snapshot {
    fn new(
        log: Log,
        kernel: Arc<KernelSnapshot>,
        engine: &dyn delta_kernel::Engine,
    ) -> Result<Self> {
        let definition = Definition::read(kernel.table_configuration())?;
        let mut clustered_by = Vec::new();
        // `liquid` is what clustering was called while it was a preview.
        for feature in ["clustering", "liquid"].into_iter().filter(|it| definition.protocol.has(it))
        {
            if let Some(domain) =
                kernel.get_domain_metadata_internal(&format!("delta.{feature}"), engine)?
            {
                clustered_by = clustering_columns(&serde_json::from_str(&domain)?)?;
            }
        }
        Ok(Self { log, version: kernel.version(), definition, clustered_by, kernel })
    }

    /// The table as far as its log tells.
    pub fn table(&self, name: &ObjectName) -> Result<Table> {
        let mut table = self.definition.table(name.clone())?;
        let keys = self.clustered_by.iter().map(|path| self.definition.logical_path(path));
        let keys: Vec<String> = keys.collect();
        if !keys.is_empty() {
            table.cluster_by = Clustering::Columns(keys);
        }
        Ok(table)
    }

    pub fn is_clustered_like(&self, other: &Self) -> bool {
        self.clustered_by == other.clustered_by
    }

    async fn in_commit_timestamp(&self) -> Result<Option<i64>> {
        let (kernel, engine) = (self.kernel.clone(), self.log.store.engine(None));
        Ok(tokio::task::spawn_blocking(move || kernel.get_in_commit_timestamp(engine.as_ref()))
            .await??)
    }
}

fn clustering_columns(domain: &Value) -> Result<Vec<Vec<String>>> {
    let columns = domain["clusteringColumns"].as_array().into_iter().flatten();
    let path = |column: &Value| column.get("physicalName").unwrap_or(column).clone();
    columns.map(|column| Ok(serde_json::from_value(path(column))?)).collect()
}

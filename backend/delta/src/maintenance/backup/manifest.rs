//! The two files that describe a backup. Their JSON is a released format, which may only grow.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use polder_engine::maintenance::{BackedUpTable, BackupRecord};
use polder_spec::{Location, maintenance::BackupMode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::blob::Blob;
use crate::{
    error::{Error, Result, refuse},
    stores::Folder,
};

/// The file that makes a folder a backup. It is written last.
pub const MANIFEST: &str = "_polder.backup.json";
/// Apart from the manifest, so that listing backups does not read the name of every file.
pub const INVENTORY: &str = "_polder.files.json";
pub const FORMAT: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub id: String,
    pub environment: String,
    pub name: String,
    pub mode: BackupMode,
    pub source: Location,
    pub taken_at: DateTime<Utc>,
    pub run: String,
    pub user: String,
    pub tables: Vec<BackedUpTable>,
    /// The paths of what could not be copied. `tables` may have an older copy.
    pub missed: Vec<String>,
    pub loose_files: u64,
    pub bytes: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inventory {
    /// That of the manifest.
    pub id: String,
    /// By the table's path.
    pub tables: BTreeMap<String, TableFiles>,
    pub loose: Vec<Entry>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TableFiles {
    /// Data files and deletion vectors.
    pub data: Vec<Entry>,
    pub sidecars: Vec<Entry>,
    /// A checkpoint, if there is one, and then the commits in order.
    pub log: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    /// From the source, and so from the backup's folder too.
    pub path: String,
    pub size: u64,
    pub sha256: String,
    /// The original's entity tag, or else its time: this changes when the original does.
    pub tag: String,
    /// This backup copied it, and did not take it over from the one before.
    pub is_fresh: bool,
}

impl Manifest {
    pub async fn read(folder: &Folder) -> Result<Option<Self>> {
        let file = Blob::new(folder, MANIFEST)?;
        let Some(json) = folder.get_json::<Value>(&file.path).await? else { return Ok(None) };
        if json["format"].as_u64().is_some_and(|format| format > FORMAT) {
            refuse!("a newer Polder made the backup in {}", folder.location);
        }
        serde_json::from_value(json)
            .map_err(|cause| Error::Refused(format!("{file} is damaged: {cause}")))
    }

    pub fn table(&self, path: &str) -> Option<&BackedUpTable> {
        self.tables.iter().find(|table| table.path == path)
    }

    pub fn into_record(self, folder: Location) -> BackupRecord {
        BackupRecord {
            folder,
            environment: self.environment,
            name: self.name,
            mode: self.mode,
            source: self.source,
            taken_at: self.taken_at,
            tables: self.tables,
            missed: self.missed,
            loose_files: self.loose_files,
            bytes: self.bytes,
        }
    }
}

impl Inventory {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.tables.values().flat_map(TableFiles::entries).chain(&self.loose)
    }
}

impl TableFiles {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.data.iter().chain(self.of_log())
    }

    pub fn of_log(&self) -> impl Iterator<Item = &Entry> {
        self.sidecars.iter().chain(&self.log)
    }

    pub fn taken_over(&self) -> Self {
        let all = |entries: &[Entry]| entries.iter().map(Entry::taken_over).collect();
        Self { data: all(&self.data), sidecars: all(&self.sidecars), log: all(&self.log) }
    }
}

impl Entry {
    pub fn taken_over(&self) -> Self {
        Self { is_fresh: false, ..self.clone() }
    }
}

//! The lines of a commit and the rows of a checkpoint, as far as maintenance needs them.

use std::{collections::BTreeMap, sync::Arc};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{files::DeletionVector, protocol::Protocol};
use crate::error::Result;

/// One commit.
#[derive(Debug, Default)]
pub struct Entry {
    pub version: u64,
    pub at: DateTime<Utc>,
    pub info: Info,
    pub added: Vec<Arc<FileAction>>,
    pub removed: Vec<Arc<FileAction>>,
    /// Its change data files.
    pub changes: Vec<Arc<FileAction>>,
    pub(super) protocol: Option<Protocol>,
    pub(super) metadata: Option<Metadata>,
    pub(super) sidecars: Vec<FileAction>,
}

/// A `commitInfo`. Any writer may put anything there.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Info {
    timestamp: Value,
    in_commit_timestamp: Value,
    pub(super) txn_id: Value,
    pub(super) polder_run: Value,
    pub(super) polder_step: Value,
    pub polder_outcome: Value,
    pub polder_deletion: Value,
}

/// An `add`, `remove` or `cdc`. Its path and partition values are carried over letter for letter.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileAction {
    pub path: String,
    pub size: Option<u64>,
    pub partition_values: Option<PartitionValues>,
    pub modification_time: Option<i64>,
    pub deletion_timestamp: Option<i64>,
    pub data_change: Option<bool>,
    pub stats: Option<String>,
    /// Some checkpoints have statistics only in this form.
    #[serde(rename = "stats_parsed", skip_serializing)]
    pub stats_parsed: Option<Value>,
    pub tags: Option<Map<String, Value>>,
    pub deletion_vector: Option<DeletionVector>,
}

pub type PartitionValues = BTreeMap<String, Option<String>>;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Metadata(pub Value);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Action {
    add: Option<FileAction>,
    remove: Option<FileAction>,
    cdc: Option<FileAction>,
    sidecar: Option<FileAction>,
    protocol: Option<Protocol>,
    meta_data: Option<Metadata>,
    commit_info: Option<Info>,
}

impl Entry {
    /// `written_at` is its time, unless it states one: a copied table has new file times.
    pub(super) fn parse(version: u64, written_at: DateTime<Utc>, lines: &[u8]) -> Result<Self> {
        let mut entry = Self { version, ..Self::default() };
        entry.extend(lines)?;
        let stated = entry.info.in_commit_timestamp.as_i64().or(entry.info.timestamp.as_i64());
        entry.at = stated.and_then(moment).unwrap_or(written_at);
        Ok(entry)
    }

    pub(super) fn extend(&mut self, lines: &[u8]) -> Result<()> {
        for action in serde_json::Deserializer::from_slice(lines).into_iter::<Action>() {
            let action = action?;
            self.added.extend(action.add.map(FileAction::with_stats_as_text).map(Arc::new));
            self.removed.extend(action.remove.map(Arc::new));
            self.changes.extend(action.cdc.map(Arc::new));
            self.sidecars.extend(action.sidecar);
            self.protocol = action.protocol.or(self.protocol.take());
            self.metadata = action.meta_data.or(self.metadata.take());
            if let Some(info) = action.commit_info {
                self.info = info;
            }
        }
        Ok(())
    }

    /// Whether the change feed is on after this commit, if it says.
    pub fn sets_change_feed(&self) -> Option<bool> {
        Some(self.metadata.as_ref()?.is_on(super::properties::CHANGE_FEED))
    }
}

impl Metadata {
    /// Spark reads a key in any letter case.
    pub fn property(&self, key: &str) -> Option<&str> {
        let properties = self.0["configuration"].as_object()?;
        let in_any_case = || properties.iter().find(|(it, _)| it.eq_ignore_ascii_case(key));
        properties.get(key).or_else(|| Some(in_any_case()?.1))?.as_str()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.property(key).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
    }
}

impl FileAction {
    pub fn bytes(&self) -> u64 {
        self.size.unwrap_or(0)
    }

    /// The rows in the file, those behind its deletion vector included, if the log knows.
    pub fn stored_rows(&self) -> Option<u64> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Counted {
            num_records: u64,
        }
        Some(serde_json::from_str::<Counted>(self.stats.as_ref()?).ok()?.num_records)
    }

    pub fn hidden_rows(&self) -> u64 {
        self.deletion_vector.as_ref().map_or(0, DeletionVector::rows)
    }

    /// Its live rows, if the log knows.
    pub fn rows(&self) -> Option<u64> {
        self.stored_rows()?.checked_sub(self.hidden_rows())
    }

    /// When a tombstone says that its file left the table.
    pub fn removed_at(&self) -> Option<DateTime<Utc>> {
        self.deletion_timestamp.and_then(moment)
    }

    /// What the log tells files apart by: one path can come back with another deletion vector.
    pub(super) fn identity(&self) -> (String, Option<String>) {
        (self.path.clone(), self.deletion_vector.as_ref().map(DeletionVector::id))
    }

    /// A line of a commit, with `more` written over its own fields.
    pub(super) fn line(&self, kind: &str, more: &Value) -> Value {
        let mut fields: Map<String, Value> =
            json!(self).as_object_mut().map(std::mem::take).unwrap_or_default();
        fields.extend(more.as_object().cloned().unwrap_or_default());
        fields.retain(|_, value| !value.is_null());
        fields.entry("partitionValues").or_insert_with(|| json!({}));
        json!({ kind: fields })
    }

    fn with_stats_as_text(mut self) -> Self {
        let parsed = self.stats_parsed.take();
        Self { stats: self.stats.or_else(|| Some(parsed?.to_string())), ..self }
    }
}

/// Some writers put 0 for a time that they do not know.
fn moment(milliseconds: i64) -> Option<DateTime<Utc>> {
    DateTime::from_timestamp_millis(milliseconds).filter(|_| milliseconds > 0)
}

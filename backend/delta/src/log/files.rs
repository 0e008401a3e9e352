//! The data files of a version, named exactly as the log names them.
//!
//! delta-rs decodes a path and encodes it again by rules of its own. A `remove` whose path came
//! out differently would leave the old rows in the table, so the text is carried over untouched.

use chrono::Utc;
use delta_kernel::{
    actions::deletion_vector::DeletionVectorDescriptor, engine::arrow_data::ArrowEngineData,
};
use deltalake::arrow::{
    array::RecordBatch,
    json::{WriterBuilder, writer::JsonArray},
};
use object_store::{ObjectStoreExt, path::Path};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::{Log, Snapshot, place::invalid};
use crate::error::Result;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DataFile {
    pub path: String,
    size: i64,
    modification_time: i64,
    stats: Option<String>,
    deletion_vector: Option<DeletionVector>,
    file_constant_values: Constants,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Constants {
    partition_values: Option<serde_json::Map<String, Value>>,
    tags: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeletionVector {
    storage_type: String,
    path_or_inline_dv: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<i32>,
    size_in_bytes: i32,
    cardinality: i64,
}

impl Snapshot {
    pub async fn files(&self) -> Result<Vec<DataFile>> {
        let (kernel, engine) = (self.kernel.clone(), self.log.store.engine(None));
        tokio::task::spawn_blocking(move || {
            let mut files = Vec::new();
            for found in kernel.scan_builder().build()?.scan_metadata(engine.as_ref())? {
                let live = found?.scan_files.apply_selection_vector()?;
                files.extend(decode(ArrowEngineData::try_from_engine_data(live)?.record_batch())?);
            }
            Ok(files)
        })
        .await?
    }
}

fn decode(batch: &RecordBatch) -> Result<Vec<DataFile>> {
    let mut writer =
        WriterBuilder::new().with_explicit_nulls(true).build::<_, JsonArray>(Vec::new());
    writer.write(batch)?;
    writer.finish()?;
    Ok(serde_json::from_slice(&writer.into_inner())?)
}

impl DataFile {
    /// What the log tells files apart by: one path can come back with another deletion vector.
    pub fn identity(&self) -> impl std::hash::Hash + Eq + '_ {
        (&self.path, &self.deletion_vector)
    }

    /// Its live rows, if the log knows.
    pub fn rows(&self) -> Option<u64> {
        let stats: Value = serde_json::from_str(self.stats.as_ref()?).ok()?;
        let deleted = self.deletion_vector.as_ref().map_or(0, |vector| vector.cardinality);
        u64::try_from(stats["numRecords"].as_i64()? - deleted).ok()
    }

    pub fn add(&self) -> Value {
        let own = json!({
            "modificationTime": self.modification_time,
            "stats": self.stats,
            "tags": self.file_constant_values.tags,
        });
        json!({ "add": self.action(own) })
    }

    pub fn remove(&self) -> Value {
        let now = Utc::now().timestamp_millis();
        json!({ "remove": self.action(json!({"deletionTimestamp": now, "extendedFileMetadata": true})) })
    }

    fn action(&self, mut action: Value) -> Value {
        action["path"] = json!(self.path);
        action["size"] = json!(self.size);
        action["dataChange"] = json!(true);
        action["partitionValues"] =
            self.file_constant_values.partition_values.clone().unwrap_or_default().into();
        if let Some(vector) = &self.deletion_vector {
            action["deletionVector"] = json!(vector);
        }
        action
    }

    /// Whether the file and its deletion vector are both still in the store.
    pub async fn exists(&self, log: &Log) -> Result<bool> {
        let file = log.url().join(&self.path).map_err(|cause| invalid(&self.path, &cause))?;
        for url in [Some(file), self.vector_url(&log.url())?].into_iter().flatten() {
            let path =
                Path::from_url_path(url.path()).map_err(|cause| invalid(&self.path, &cause))?;
            match log.store.root_object_store(None).head(&path).await {
                Ok(_) => {}
                Err(object_store::Error::NotFound { .. }) => return Ok(false),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(true)
    }

    /// Its name and size, and the name of its deletion vector's file. Names are as a log has them:
    /// escaped, and from the table unless they are absolute.
    pub fn stored_as(&self) -> Result<(&str, u64, Option<String>)> {
        let table = Url::parse("table:/").map_err(delta_kernel::Error::from)?;
        let vector = self.vector_url(&table)?;
        let vector = vector.map(|url| table.make_relative(&url).unwrap_or_else(|| url.into()));
        Ok((&self.path, self.size.unsigned_abs(), vector))
    }

    fn vector_url(&self, table: &Url) -> Result<Option<Url>> {
        let Some(vector) = &self.deletion_vector else { return Ok(None) };
        Ok(vector.descriptor()?.absolute_path(table)?)
    }
}

impl DeletionVector {
    /// How many rows it hides.
    pub fn rows(&self) -> u64 {
        self.cardinality.unsigned_abs()
    }

    pub fn descriptor(&self) -> Result<DeletionVectorDescriptor> {
        Ok(DeletionVectorDescriptor::try_new(
            self.storage_type.parse()?,
            &self.path_or_inline_dv,
            self.offset,
            self.size_in_bytes,
            self.cardinality,
        )?)
    }

    pub(super) fn id(&self) -> String {
        format!("{}{}@{:?}", self.storage_type, self.path_or_inline_dv, self.offset)
    }
}

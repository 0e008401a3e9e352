//! Writing data files that no commit names yet.

use std::sync::Arc;

use deltalake::{
    arrow::{array::RecordBatch, datatypes::SchemaRef},
    datafile::writer::{DeltaWriter, WriterConfig},
    kernel::Add,
    logstore::ObjectStoreRef,
    table::config::TablePropertiesExt,
};
use object_store::{ObjectStoreExt, path::Path};
use serde_json::{Value, json};

use super::{arrays, nan};
use crate::{
    error::Result,
    log::{Definition, Snapshot},
};

/// Open files are closed once they were given this many bytes between them. That bounds the
/// memory of a rewrite, however large the table is and however many partitions it has.
const BYTES_PER_ROUND: usize = 256 << 20;

pub struct Writer {
    store: ObjectStoreRef,
    config: WriterConfig,
    schema: SchemaRef,
    open: Option<DeltaWriter>,
    bytes_in_open: usize,
    open_has_nan: bool,
    written: Vec<Add>,
}

impl Writer {
    /// Writes files for the version after `base`, which will have this definition.
    pub fn new(base: &Snapshot, definition: &Definition) -> Result<Self> {
        let table = definition.validate(base.log.url(), base.version + 1)?;
        let (schema, partitions) = definition.physical_layout(&table)?;
        let schema = Arc::new(schema);
        let properties = table.table_properties();
        let (file_size, indexed) = (properties.target_file_size(), properties.num_indexed_cols());
        Ok(Self {
            store: base.log.store.object_store(None),
            config: WriterConfig::new(
                schema.clone(),
                partitions,
                None,
                Some(file_size),
                None,
                indexed,
                None,
            ),
            schema,
            open: None,
            bytes_in_open: 0,
            open_has_nan: false,
            written: Vec::new(),
        })
    }

    pub async fn write(&mut self, rows: &RecordBatch) -> Result<()> {
        if rows.num_rows() == 0 {
            return Ok(());
        }
        let open = self
            .open
            .get_or_insert_with(|| DeltaWriter::new(self.store.clone(), self.config.clone()));
        open.write(&arrays::conform(rows, &self.schema)?).await?;
        self.open_has_nan |= nan::is_in(rows)?;
        self.bytes_in_open += rows.get_array_memory_size();
        if self.bytes_in_open >= BYTES_PER_ROUND {
            self.close_files().await?;
        }
        Ok(())
    }

    /// The `add` actions of all that was written.
    pub async fn finish(&mut self) -> Result<Vec<Value>> {
        self.close_files().await?;
        Ok(self.written.iter().map(|file| json!({ "add": file })).collect())
    }

    /// Deletes what was written. A file that stays is harmless, and a full vacuum will take it.
    pub async fn discard(self) {
        if let Some(open) = self.open {
            open.abort().await.ok();
        }
        for path in self.written.iter().filter_map(|file| Path::parse(&file.path).ok()) {
            self.store.delete(&path).await.ok();
        }
    }

    async fn close_files(&mut self) -> Result<()> {
        self.bytes_in_open = 0;
        if let Some(open) = self.open.take() {
            let mut files = open.close().await?;
            if std::mem::take(&mut self.open_has_nan) {
                files
                    .iter_mut()
                    .for_each(|it| it.stats = it.stats.as_deref().and_then(nan::without_bounds));
            }
            self.written.extend(files);
        }
        Ok(())
    }
}

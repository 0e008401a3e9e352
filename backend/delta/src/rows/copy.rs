//! Writing rows back to the partition that they came from. Writing blocks.

use std::{num::NonZeroU64, sync::Arc};

use delta_kernel::{
    engine::arrow_conversion::TryIntoArrow,
    schema::{
        DataType as StoredType, PrimitiveType, SchemaRef as StoredSchema, StructField, StructType,
    },
    table_properties::DataSkippingNumIndexedCols,
};
use deltalake::{
    arrow::{
        array::{ArrayRef, RecordBatch, StringArray},
        datatypes::{DataType, Field, Schema, SchemaRef},
    },
    datafile::writer::{PartitionWriter, PartitionWriterConfig},
    parquet::{
        basic::{Compression, ZstdLevel},
        file::properties::WriterProperties,
    },
    table::config::TablePropertiesExt,
};
use object_store::path::Path;
use polder_spec::same_name;
use tokio::runtime::Handle;

use super::nan;
use crate::{
    error::{Error, Result},
    log::{FileAction, Log, Place, Replay, properties},
    paths::file_name,
};

pub const CHANGE_DATA: &str = "_change_data";
/// A row group is in memory until it is whole.
const ROW_GROUP_BYTES: usize = 32 << 20;

/// How a table's rows are laid out in its files.
#[derive(Debug)]
pub struct Layout {
    /// The columns that files hold, by their physical names.
    pub stored: StoredSchema,
    pub file_size: u64,
    columns: Vec<StoredColumn>,
    log: Log,
    indexed: DataSkippingNumIndexedCols,
    stats_columns: Option<Vec<String>>,
    compression: Compression,
}

#[derive(Debug)]
pub struct StoredColumn {
    pub name: String,
    pub physical: StructField,
    pub is_partition: bool,
}

/// New files in the partition of an old one. No commit names them yet.
pub struct Copy {
    writer: Option<PartitionWriter>,
    schema: SchemaRef,
    /// As the log spells it: empty, or ending in a slash.
    folder: String,
    like: FileAction,
    has_nan: bool,
}

impl Layout {
    pub fn of(table: &Replay) -> Result<Self> {
        let configuration = table.configuration()?;
        let partitions = configuration.logical_partition_columns();
        let (logical, physical) = (configuration.logical_schema(), configuration.physical_schema());
        let columns =
            logical.fields().zip(physical.fields()).map(|(logical, physical)| StoredColumn {
                name: logical.name.clone(),
                physical: physical.clone(),
                is_partition: partitions.iter().any(|it| same_name(it, &logical.name)),
            });
        let columns: Vec<StoredColumn> = columns.collect();
        let void = StoredType::Primitive(PrimitiveType::Void);
        let stored = columns.iter().filter(|it| !it.is_partition && it.physical.data_type != void);
        let known = configuration.table_properties();
        let stats_columns = known.data_skipping_stats_columns.as_ref().map(|paths| {
            let is_listed = |name| paths.iter().any(|path| same_name(&path[0], name));
            let listed = columns.iter().filter(|column| is_listed(&column.name));
            listed.map(|it| format!("`{}`", it.physical.name.replace('`', "``"))).collect()
        });
        let file_size = table.metadata.property("delta.targetFileSize").and_then(properties::size);
        Ok(Self {
            stored: Arc::new(StructType::try_new(stored.map(|it| it.physical.clone()))?),
            file_size: file_size.unwrap_or(known.target_file_size().get()),
            log: table.log.clone(),
            indexed: known.num_indexed_cols(),
            stats_columns,
            compression: match table.metadata.property("delta.parquet.compression.codec") {
                Some(codec) if codec.eq_ignore_ascii_case("snappy") => Compression::SNAPPY,
                _ => Compression::ZSTD(ZstdLevel::default()),
            },
            columns,
        })
    }

    pub fn column(&self, name: &str) -> Option<&StoredColumn> {
        self.columns.iter().find(|column| same_name(&column.name, name))
    }

    /// Writes one file beside `like`, however large.
    pub fn one_file(&self, like: &FileAction) -> Result<Copy> {
        self.start(like, "", None, None)
    }

    /// Writes files of the table's target size beside `like`.
    pub fn sized_files(&self, like: &FileAction) -> Result<Copy> {
        self.start(like, "", None, NonZeroU64::new(self.file_size))
    }

    /// Writes a change data file, for [`Copy::write_deleted`].
    pub fn change_file(&self, like: &FileAction) -> Result<Copy> {
        let kind = Field::new("_change_type", DataType::Utf8, true);
        self.start(like, &format!("{CHANGE_DATA}/"), Some(kind), None)
    }

    fn start(
        &self,
        like: &FileAction,
        under: &str,
        extra: Option<Field>,
        file_size: Option<NonZeroU64>,
    ) -> Result<Copy> {
        let stored: Schema = self.stored.as_ref().try_into_arrow()?;
        let fields: Vec<_> = stored.fields().iter().cloned().chain(extra.map(Arc::new)).collect();
        let schema = Arc::new(Schema::new(fields));
        let folder = format!("{under}{}", self.folder_of(like)?);
        let prefix = Path::from_url_path(&folder).map_err(|it| Error::Store(it.into()))?;
        let options = WriterProperties::builder()
            .set_compression(self.compression)
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES))
            .build();
        // The writer is told of no partition values, because it would respell them.
        let config = PartitionWriterConfig::try_new(
            schema.clone(),
            Default::default(),
            Some(options),
            file_size,
            None,
            Some(2),
            Some(prefix),
        )?;
        let store = self.log.store.object_store(None);
        let writer = PartitionWriter::try_with_config(
            store,
            config,
            self.indexed,
            self.stats_columns.clone(),
        )?;
        let like =
            FileAction { partition_values: like.partition_values.clone(), ..FileAction::default() };
        Ok(Copy { writer: Some(writer), schema, folder, like, has_nan: false })
    }

    /// A file that the log names by an absolute path is followed by one at the top of the table.
    fn folder_of<'a>(&self, file: &'a FileAction) -> Result<&'a str> {
        let folder = &file.path[..file.path.rfind('/').map_or(0, |slash| slash + 1)];
        let place = self.log.place(&file.path)?;
        let is_relative = Path::from_url_path(&file.path)
            .is_ok_and(|path| place == Place::Inside(path.to_string()));
        Ok(if is_relative { folder } else { "" })
    }
}

impl Copy {
    pub fn write(&mut self, rows: &RecordBatch) -> Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        self.has_nan |= nan::is_in(rows)?;
        Ok(Handle::current().block_on(writer.write(rows))?)
    }

    pub fn write_deleted(&mut self, rows: &RecordBatch) -> Result<()> {
        let kind: ArrayRef = Arc::new(StringArray::new_repeated("delete", rows.num_rows()));
        let columns = rows.columns().iter().cloned().chain([kind]).collect();
        self.write(&RecordBatch::try_new(self.schema.clone(), columns)?)
    }

    /// No file if there were no rows.
    pub fn finish(mut self) -> Result<Vec<FileAction>> {
        let Some(writer) = self.writer.take() else { return Ok(Vec::new()) };
        let files = Handle::current().block_on(writer.close())?.into_iter().map(|add| FileAction {
            path: format!("{}{}", self.folder, file_name(&add.path)),
            size: Some(add.size.unsigned_abs()),
            modification_time: Some(add.modification_time),
            stats: if self.has_nan {
                add.stats.as_deref().and_then(nan::without_bounds)
            } else {
                add.stats
            },
            ..self.like.clone()
        });
        Ok(files.collect())
    }
}

impl Drop for Copy {
    /// An upload that is left open keeps its parts, which no listing shows.
    fn drop(&mut self) {
        if let Some(writer) = self.writer.take() {
            Handle::current().block_on(writer.abort()).ok();
        }
    }
}

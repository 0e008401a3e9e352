//! Decoding one Parquet file, a few pages at a time. All of this blocks.

use std::{collections::HashSet, fs::File, ops::Range, os::unix::fs::FileExt, sync::Arc};

use bytes::Bytes;
use delta_kernel::{
    engine::{
        arrow_conversion::TryIntoArrow,
        arrow_utils::{fixup_parquet_read, parquet_read_plan},
    },
    schema::SchemaRef as StoredSchema,
};
use deltalake::{
    arrow::{
        array::RecordBatch,
        datatypes::{DataType, FieldRef, Schema, SchemaRef, TimeUnit},
    },
    parquet::{
        arrow::{
            ProjectionMask,
            arrow_reader::{
                ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
                ParquetRecordBatchReaderBuilder,
            },
        },
        basic::Type,
        file::{
            FOOTER_SIZE,
            metadata::{FooterTail, ParquetMetaData},
            reader::ChunkReader,
        },
    },
};
use futures::TryStreamExt;
use object_store::{GetOptions, ObjectStoreExt};
use polder_spec::Store;
use tokio::runtime::Handle;

use super::arrays;
use crate::{
    error::{Result, refuse},
    stores::Folder,
};

const BATCH_BYTES: u64 = 8 << 20;
const BATCH_ROWS: u64 = 8192;
/// A file up to this size is read in one go.
const SMALL_FILE: u64 = 4 << 20;

pub type Decoded = (Arc<ParquetMetaData>, Box<dyn Iterator<Item = Result<RecordBatch>>>);

/// `size` is what the log says, which is only a hint.
pub fn read(file: &Folder, size: Option<u64>, schema: &StoredSchema) -> Result<Decoded> {
    let (runtime, is_there) = (Handle::current(), |_| Ok(()));
    let is_small = size.is_some_and(|size| size <= SMALL_FILE);
    match (&file.location.store, is_small) {
        (Store::Local, true) => {
            decode(Bytes::from(std::fs::read(file.location.to_string())?), schema, is_there)
        }
        (Store::Local, false) => decode(File::open(file.location.to_string())?, schema, is_there),
        (_, true) => {
            let whole = runtime.block_on(async { file.store.get(&file.path).await?.bytes().await });
            decode(whole?, schema, is_there)
        }
        (_, false) => read_through_disk(file, schema),
    }
}

/// Fetches the footer and the wanted columns into a temporary file that has holes for the rest.
/// Straight from the store a whole row group would be in memory, and that can be the whole file.
fn read_through_disk(file: &Folder, schema: &StoredSchema) -> Result<Decoded> {
    let (runtime, copy) = (Handle::current(), tempfile::tempfile()?);
    let size = runtime.block_on(file.store.head(&file.path))?.size;
    let fetch = |range: Range<u64>| {
        let mut at = range.start;
        let options = GetOptions::new().with_range(Some(range));
        let mut chunks = runtime.block_on(file.store.get_opts(&file.path, options))?.into_stream();
        while let Some(chunk) = runtime.block_on(chunks.try_next())? {
            copy.write_all_at(&chunk, at)?;
            at += chunk.len() as u64;
        }
        Ok(())
    };
    let (mut tail, tail_start) = ([0; FOOTER_SIZE], size.saturating_sub(FOOTER_SIZE as u64));
    fetch(tail_start..size)?;
    copy.read_exact_at(&mut tail, tail_start)?;
    let footer_bytes = FooterTail::try_new(&tail)?.metadata_length() as u64;
    fetch(tail_start.saturating_sub(footer_bytes)..tail_start)?;
    decode(copy.try_clone()?, schema, fetch)
}

/// `fetch` is given each stretch of `content` before that is read.
fn decode(
    content: impl ChunkReader + 'static,
    schema: &StoredSchema,
    fetch: impl FnMut(Range<u64>) -> Result<()>,
) -> Result<Decoded> {
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let footer = with_int96_in_microseconds(ArrowReaderMetadata::load(&content, options)?)?;
    let layout: SchemaRef = Arc::new(schema.as_ref().try_into_arrow()?);
    require_same_case(footer.schema(), &layout)?;
    let (order, mask) = parquet_read_plan(schema, &footer)?;
    let (mask, metadata) = (mask.unwrap_or_else(ProjectionMask::all), footer.metadata().clone());
    stretches(&metadata, &mask).into_iter().try_for_each(fetch)?;
    let rows = metadata.file_metadata().num_rows().unsigned_abs();
    let row_bytes = decoded_bytes(&metadata) / rows.max(1);
    let batches: ParquetRecordBatchReader =
        ParquetRecordBatchReaderBuilder::new_with_metadata(content, footer)
            .with_projection(mask)
            .with_batch_size((BATCH_BYTES / row_bytes.max(1)).clamp(1, BATCH_ROWS) as usize)
            .build()?;
    let schema = schema.clone();
    let conformed = batches.map(move |batch| {
        // The kernel panics on rows that are only counted.
        if layout.fields().is_empty() {
            return arrays::conform(&batch?, &layout);
        }
        let rows = fixup_parquet_read(batch?, &order, None, None, Some(&schema))?;
        arrays::conform(rows.record_batch(), &layout)
    });
    Ok((metadata, Box::new(conformed)))
}

/// Where the wanted columns are, with neighbours joined.
fn stretches(metadata: &ParquetMetaData, wanted: &ProjectionMask) -> Vec<Range<u64>> {
    const GAP: u64 = 1 << 20;
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns().iter().enumerate());
    let mut stretches: Vec<Range<u64>> = Vec::new();
    for (_, chunk) in chunks.filter(|(leaf, _)| wanted.leaf_included(*leaf)) {
        let (start, length) = chunk.byte_range();
        match stretches.last_mut() {
            Some(last) if (last.end..last.end + GAP).contains(&start) => last.end = start + length,
            _ if length > 0 => stretches.push(start..start + length),
            _ => {}
        }
    }
    stretches
}

pub fn decoded_bytes(metadata: &ParquetMetaData) -> u64 {
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    let decoded = chunks.map(|chunk| {
        let content = chunk.unencoded_byte_array_data_bytes().unwrap_or(0);
        chunk.uncompressed_size().max(content + 8 * chunk.num_values()).unsigned_abs()
    });
    decoded.sum()
}

/// Spark's timestamps are read as nanoseconds by default, in which the year 9999 wraps around.
fn with_int96_in_microseconds(footer: ArrowReaderMetadata) -> Result<ArrowReaderMetadata> {
    fn retyped(field: &FieldRef, are_int96: &mut dyn Iterator<Item = bool>) -> FieldRef {
        let data_type = match field.data_type() {
            DataType::Struct(fields) => {
                DataType::Struct(fields.iter().map(|it| retyped(it, are_int96)).collect())
            }
            DataType::List(element) => DataType::List(retyped(element, are_int96)),
            DataType::Map(entries, sorted) => DataType::Map(retyped(entries, are_int96), *sorted),
            _ if are_int96.next() == Some(true) => DataType::Timestamp(TimeUnit::Microsecond, None),
            other => other.clone(),
        };
        Arc::new(field.as_ref().clone().with_data_type(data_type))
    }
    let leaves = footer.parquet_schema().columns().iter();
    let mut are_int96 = leaves.map(|leaf| leaf.physical_type() == Type::INT96);
    if !are_int96.clone().any(|is_int96| is_int96) {
        return Ok(footer);
    }
    let fields: Vec<_> =
        footer.schema().fields().iter().map(|it| retyped(it, &mut are_int96)).collect();
    let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(fields)));
    Ok(ArrowReaderMetadata::try_new(footer.metadata().clone(), options)?)
}

/// Spark finds a column in any letter case. Here it would be read as NULL, and then be lost.
fn require_same_case(stored: &Schema, wanted: &Schema) -> Result<()> {
    let stored: HashSet<&String> = stored.flattened_fields().iter().map(|it| it.name()).collect();
    let wanted: HashSet<&String> = wanted.flattened_fields().iter().map(|it| it.name()).collect();
    for missing in wanted.difference(&stored) {
        let mut unused = stored.difference(&wanted);
        if let Some(name) = unused.find(|it| it.to_lowercase() == missing.to_lowercase()) {
            refuse!("it spells the column {missing} as {name}");
        }
    }
    Ok(())
}

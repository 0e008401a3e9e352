//! Reading the data files that a log names, with their deletion vectors. All of this blocks.

use delta_kernel::schema::SchemaRef as StoredSchema;
use deltalake::arrow::{
    array::{Array, ArrayRef, AsArray, BooleanArray, RecordBatch, make_array},
    compute::{filter_record_batch, min},
    datatypes::{DataType, Date32Type, TimeUnit, TimestampMicrosecondType},
};
use tokio_util::sync::CancellationToken;

use super::parquet::{decoded_bytes, read};
use crate::{
    error::{Error, Result, refuse},
    log::{FileAction, Log},
    stores::{Folder, Stores},
};

/// Opens the files that a table's log names.
#[derive(Debug, Clone)]
pub struct FileReader {
    pub stores: Stores,
    pub log: Log,
    pub cancel: CancellationToken,
}

/// Some of a file's rows, those behind its deletion vector included.
pub struct StoredRows {
    pub rows: RecordBatch,
    /// `None` if all are.
    pub are_live: Option<BooleanArray>,
}

pub struct OpenFile {
    /// About how much memory all its rows take, in every column.
    pub decoded_bytes: u64,
    /// Spark wrote it in the Julian calendar, and converts its early dates when it reads them.
    is_julian: bool,
    batches: Box<dyn Iterator<Item = Result<RecordBatch>>>,
    /// The places of the rows behind the deletion vector, in order.
    hidden: Vec<u64>,
    position: u64,
    cancel: CancellationToken,
}

impl FileReader {
    /// Reads the columns of `schema`, by their physical names or ids.
    pub fn open(&self, file: &FileAction, schema: &StoredSchema) -> Result<OpenFile> {
        self.try_open(file, schema).map_err(|cause| match cause {
            Error::Cancelled => cause,
            _ => Error::Refused(format!("the data file {} cannot be read: {cause}", file.path)),
        })
    }

    fn try_open(&self, file: &FileAction, schema: &StoredSchema) -> Result<OpenFile> {
        // A log can name any file, so each must be within reach, its deletion vector too.
        let reach = |place| self.stores.open(&self.log.locate(place)?);
        let places = self.log.places(file)?;
        let stored: Vec<Folder> = places.iter().map(reach).collect::<Result<_>>()?;
        let (metadata, batches) = read(&stored[0], file.size, schema)?;
        let rows = metadata.file_metadata().num_rows().unsigned_abs();
        if let Some(counted) = file.stored_rows().filter(|counted| *counted != rows) {
            refuse!("the log counts {counted} rows in it, and it has {rows}");
        }
        let mut keys = metadata.file_metadata().key_value_metadata().into_iter().flatten();
        Ok(OpenFile {
            decoded_bytes: decoded_bytes(&metadata),
            is_julian: keys.any(|it| it.key.starts_with("org.apache.spark.legacy")),
            batches,
            hidden: self.hidden(file)?,
            position: 0,
            cancel: self.cancel.clone(),
        })
    }

    fn hidden(&self, file: &FileAction) -> Result<Vec<u64>> {
        let Some(vector) = &file.deletion_vector else { return Ok(Vec::new()) };
        let storage = self.log.store.engine(None).storage_handler();
        let hidden = vector.descriptor()?.row_indexes(storage, &self.log.url())?;
        if hidden.len() as u64 != vector.rows() {
            refuse!("its deletion vector does not hold as many rows as the log says");
        }
        Ok(hidden)
    }
}

impl OpenFile {
    /// The live rows, which can be written to another file without changing a value.
    pub fn live_rows(self) -> impl Iterator<Item = Result<RecordBatch>> {
        let is_julian = self.is_julian;
        self.map(move |stored| {
            let StoredRows { rows, are_live } = stored?;
            if is_julian && rows.columns().iter().any(has_early_date) {
                refuse!(
                    "Spark wrote dates from before 1900 in its legacy calendar, and they would \
                     shift if Polder rewrote their file"
                );
            }
            Ok(are_live.map_or(Ok(rows.clone()), |live| filter_record_batch(&rows, &live))?)
        })
    }
}

impl Iterator for OpenFile {
    type Item = Result<StoredRows>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.cancel.is_cancelled() {
            return Some(Err(Error::Cancelled));
        }
        Some(self.batches.next()?.map(|rows| {
            let places = self.position..self.position + rows.num_rows() as u64;
            self.position = places.end;
            let is_live = |place| Some(self.hidden.binary_search(&place).is_err());
            let are_live = (!self.hidden.is_empty()).then(|| places.map(is_live).collect());
            StoredRows { rows, are_live }
        }))
    }
}

/// The two calendars agree on dates from 1582-10-15 on, and on times from 1900 on.
fn has_early_date(array: &ArrayRef) -> bool {
    match array.data_type() {
        DataType::Date32 => min(array.as_primitive::<Date32Type>()).is_some_and(|it| it < -141_427),
        DataType::Timestamp(TimeUnit::Microsecond, Some(_)) => {
            let earliest = min(array.as_primitive::<TimestampMicrosecondType>());
            earliest.is_some_and(|it| it < -2_208_988_800_000_000)
        }
        _ => array.to_data().child_data().iter().any(|it| has_early_date(&make_array(it.clone()))),
    }
}

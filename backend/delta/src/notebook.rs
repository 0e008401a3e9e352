//! Plays the notebook of the demo: an outside writer that knows nothing of specs.

use std::sync::Arc;

use chrono::{TimeDelta, Utc};
use deltalake::{
    DeltaTable,
    arrow::array::{
        ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray,
    },
    operations::write::SchemaMode,
};
use polder_engine::EngineError;
use polder_spec::ObjectName;

use crate::{Lake, error::Result};

const ROWS: i64 = 120;

/// Which columns the sensors report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Firmware {
    /// `reading_id`, `taken_at` and `value`.
    Old,
    /// Those and `sensor`, which the write adds to the table.
    New,
}

/// Appends the last two hours of readings, merging the schema. Returns how many there were.
pub async fn append_readings(
    lake: &Lake,
    table: &ObjectName,
    firmware: Firmware,
) -> Result<u64, EngineError> {
    append(lake, table, firmware).await?;
    Ok(ROWS.unsigned_abs())
}

async fn append(lake: &Lake, table: &ObjectName, firmware: Firmware) -> Result<()> {
    let log = lake.log(table).await?;
    let version = log.require(None).await?.version;
    let mut table = DeltaTable::new(log.store);
    table.load().await?;
    let rows = readings(version.cast_signed() * ROWS, firmware)?;
    table.write([rows]).with_schema_mode(SchemaMode::Merge).await?;
    Ok(())
}

fn readings(first_id: i64, firmware: Firmware) -> Result<RecordBatch> {
    let now = Utc::now();
    let times = (0..ROWS).map(|row| (now - TimeDelta::minutes(ROWS - row)).timestamp_micros());
    let values = (0..ROWS).map(|row| 18.0 + 4.0 * (row as f64 / 20.0).sin());
    let mut columns: Vec<(&str, ArrayRef, bool)> = vec![
        // A merge takes NOT NULL off a column that the batch calls nullable.
        ("reading_id", Arc::new(Int64Array::from_iter_values(first_id..first_id + ROWS)), false),
        (
            "taken_at",
            Arc::new(TimestampMicrosecondArray::from_iter_values(times).with_timezone("UTC")),
            true,
        ),
        ("value", Arc::new(Float64Array::from_iter_values(values)), true),
    ];
    if firmware == Firmware::New {
        let sensors = (0..ROWS).map(|row| format!("sensor-{}", row % 4 + 1));
        columns.push(("sensor", Arc::new(StringArray::from_iter_values(sensors)), true));
    }
    Ok(RecordBatch::try_from_iter_with_nullable(columns)?)
}

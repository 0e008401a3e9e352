//! Parquet leaves NaN out of a column's bounds. A reader that trusts such bounds skips the NaN in
//! a query, or deletes it along with its file, so the log must state none.

use deltalake::arrow::{
    array::{ArrayRef, AsArray, RecordBatch},
    datatypes::{Float32Type, Float64Type},
};
use serde_json::{Map, Value};

use super::arrays::Nested;
use crate::error::Result;

pub fn is_in(rows: &RecordBatch) -> Result<bool> {
    any_has_nan(rows.columns())
}

/// A file's statistics with its counts alone. The other columns' bounds go too, because a
/// decimal's would lose digits on its way through JSON.
pub fn without_bounds(stats: &str) -> Option<String> {
    let mut stats: Map<String, Value> = serde_json::from_str(stats).ok()?;
    stats.retain(|key, _| key != "minValues" && key != "maxValues");
    Some(Value::from(stats).to_string())
}

fn any_has_nan(arrays: &[ArrayRef]) -> Result<bool> {
    arrays.iter().try_fold(false, |found, values| Ok(found || has_nan(values)?))
}

fn has_nan(values: &ArrayRef) -> Result<bool> {
    if let Some(doubles) = values.as_primitive_opt::<Float64Type>() {
        return Ok(doubles.iter().flatten().any(f64::is_nan));
    }
    if let Some(floats) = values.as_primitive_opt::<Float32Type>() {
        return Ok(floats.iter().flatten().any(f32::is_nan));
    }
    Nested::of(values)?.map_or(Ok(false), |nested| any_has_nan(&nested.children))
}

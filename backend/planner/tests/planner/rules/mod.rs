//! The rules of planning that the worked cases do not reach.

mod columns;
mod objects;
mod rewrites;
mod sql;

/// The step that turns on column mapping.
const MAPPING: &str = "feature … SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', \
    'delta.minReaderVersion' = '2', 'delta.minWriterVersion' = '5')";

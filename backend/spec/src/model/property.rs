//! The table properties that mean something to Polder.

use super::Entries;

/// Set to `true` on what Polder created or claimed. stevin reads and writes the same key.
pub const MARKER: &str = "deltaplan.managed";
/// The digest of the seed that was loaded last.
pub const SEED_DIGEST: &str = "deltaplan.seed";
pub const COLUMN_MAPPING_MODE: &str = "delta.columnMapping.mode";
pub const MAX_COLUMN_ID: &str = "delta.columnMapping.maxColumnId";
pub const MIN_READER_VERSION: &str = "delta.minReaderVersion";
pub const MIN_WRITER_VERSION: &str = "delta.minWriterVersion";
pub const TYPE_WIDENING: &str = "delta.enableTypeWidening";
/// Before the name of a feature of the table's protocol.
pub const FEATURE_PREFIX: &str = "delta.feature.";
/// Before the name of a check.
pub const CHECK_PREFIX: &str = "delta.constraints.";

/// Delta keeps these itself, so no spec may declare them.
pub const RESERVED: [&str; 3] = [MAX_COLUMN_ID, MIN_READER_VERSION, MIN_WRITER_VERSION];

const PLATFORM_DEFAULTS: [(&str, &str); 7] = [
    ("delta.enableDeletionVectors", "true"),
    ("delta.enableRowTracking", "true"),
    ("delta.checkpoint.writeStatsAsStruct", "true"),
    ("delta.checkpoint.writeStatsAsJson", "false"),
    ("delta.checkpointPolicy", "v2"),
    ("delta.parquet.compression.codec", "zstd"),
    ("delta.parquet.format.version", "2.12.0"),
];

pub fn is_marked(properties: &Entries) -> bool {
    properties.get(MARKER).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

pub fn has_column_mapping(properties: &Entries) -> bool {
    properties.get(COLUMN_MAPPING_MODE).is_some_and(|mode| !mode.eq_ignore_ascii_case("none"))
}

/// Whether a tool, and not a person, keeps this key.
pub fn is_bookkeeping(key: &str) -> bool {
    let prefixes =
        [FEATURE_PREFIX, CHECK_PREFIX, "delta.rowTracking.materialized", "io.unitycatalog."];
    RESERVED.contains(&key)
        || [COLUMN_MAPPING_MODE, TYPE_WIDENING, MARKER, SEED_DIGEST].contains(&key)
        || prefixes.iter().any(|prefix| key.starts_with(prefix))
        || key.ends_with(".internal")
}

/// Whether Databricks sets this on a new table unasked.
pub fn is_platform_default(key: &str, value: &str) -> bool {
    PLATFORM_DEFAULTS.contains(&(key, value))
}

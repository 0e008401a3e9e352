//! The spec language, through the crate's public functions.

mod bundles;
mod contracts;
mod diagnostics;
mod invalid_cases;
mod json_schema;
mod limits;
mod maintenance;
mod manual;
mod mutations;
mod objects;
mod projects;
mod saved_files;
mod seeds;
mod sql_specs;
mod sql_text;
mod support;
mod tables;
mod types;
mod writing;
mod yaml;

//! The spec language, through the crate's public functions.

mod sql_text;
mod types;

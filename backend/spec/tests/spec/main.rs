//! The spec language, through the crate's public functions.

mod invalid_cases;
mod sql_text;
mod support;
mod types;

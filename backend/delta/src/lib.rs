//! The embedded engine: Delta tables in a lake, on delta-rs. No other crate sees Arrow or DataFusion.
//!
//! - [`lake`] knows where things are, and keeps what a Delta log cannot hold.
//! - `log` reads a table's definition and commits to it.
//! - `rows` scans, converts, checks and writes data.
//! - `steps` runs a plan's steps with those three, and `support` says beforehand which it can.

mod engine;
mod error;
pub mod lake;
mod log;
pub mod notebook;
mod read;
mod rows;
mod steps;
mod support;

pub use engine::Embedded;
pub use lake::Lake;

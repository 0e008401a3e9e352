//! The embedded engine: Delta tables in a lake, on delta-rs. No other crate sees Arrow or DataFusion.
//!
//! - [`lake`] knows where things are, and keeps what a Delta log cannot hold.
//! - `log` reads a table's definition and commits to it.
//! - `rows` scans, converts, checks and writes data.
//! - `steps` runs a plan's steps with those three, and `support` says beforehand which it can.

mod children;
mod cloud;
mod diagnosis;
mod engine;
mod error;
mod holds;
pub mod lake;
mod log;
mod maintenance;
pub mod notebook;
mod paths;
mod read;
mod rows;
mod seal;
mod steps;
mod stores;
mod support;

pub use engine::Embedded;
pub use lake::Lake;
pub use maintenance::Caretaker;

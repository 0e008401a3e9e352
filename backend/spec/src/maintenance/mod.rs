//! Maintenance files: jobs of rules that keep tables in trim.

mod model;

pub use model::*;

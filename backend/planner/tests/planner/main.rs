//! The planner, through its public functions.

mod adopt;
mod import;

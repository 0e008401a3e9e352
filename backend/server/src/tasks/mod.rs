//! The task queue, in Postgres.
//!
//! A worker holds a task by a lease that its heartbeat renews. Each claim raises the task's attempt
//! number, and every write of a worker names that number, so one that lost its lease writes nothing.

mod attempt;
mod log_line;
mod pruning;
mod queue;
mod routes;
pub(crate) mod task;
mod worker;

pub(crate) use attempt::{Attempt, Cancelled, Finished};
pub(crate) use pruning::prune;
pub(crate) use queue::{NewTask, enqueue};
pub(crate) use routes::routes;
pub(crate) use task::Model as Task;
pub(crate) use worker::work;

//! `serve`, `worker` and `demo`, as real processes that can be killed.

// The server's own tests use the rest of these two.
#[allow(dead_code)]
#[path = "../../../../server/tests/server/support/client.rs"]
mod client;
#[allow(dead_code)]
#[path = "../../../../server/tests/server/support/repository.rs"]
mod repository;

mod crashes;
mod demo;
mod process;
mod start_and_stop;

//! The log of a server or a worker. It goes to stderr.

use std::io::{self, IsTerminal};

use anyhow::Context as _;
use tracing_subscriber::EnvFilter;

use crate::installation::variable;

/// The Delta kernel logs an error for each table that is not there yet. Real ones reach the task.
const DEFAULT_FILTER: &str = "error,polder_server=info,buoyant_kernel=off";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    /// For a person
    Text,
    /// One object a line, and a line for each request too
    Json,
}

impl LogFormat {
    pub fn start(self) -> anyhow::Result<()> {
        let filter = variable("POLDER_LOG").unwrap_or_else(|| match self {
            Self::Text => DEFAULT_FILTER.to_owned(),
            Self::Json => format!("{DEFAULT_FILTER},requests=info"),
        });
        let filter = EnvFilter::try_new(filter).context("POLDER_LOG cannot be read")?;
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
        match self {
            Self::Text => log.with_target(false).with_ansi(io::stderr().is_terminal()).init(),
            Self::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}

//! The one error of this crate, which becomes an [`EngineError`] at its edge.

use deltalake::{DeltaTableError, arrow::error::ArrowError, datafusion::error::DataFusionError};
use polder_engine::{EngineError, JournalError};
use polder_planner::Mismatch;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Polder will not do it, for the reason in this sentence.
    #[error("{0}")]
    Refused(String),
    #[error("someone else wrote to the table meanwhile, so it was left as they wrote it")]
    Conflict,
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    Delta(#[from] DeltaTableError),
    #[error("{}", without_backtrace(.0))]
    Kernel(#[from] delta_kernel::Error),
    #[error("{}", crate::cloud::sentence(.0))]
    Store(#[from] object_store::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Arrow(#[from] ArrowError),
    #[error(transparent)]
    Parquet(#[from] deltalake::parquet::errors::ParquetError),
    #[error("{}", .0.strip_backtrace())]
    Query(#[from] DataFusionError),
    #[error(transparent)]
    Task(#[from] tokio::task::JoinError),
}

/// Returns early with an [`Error::Refused`], formatted like `format!`.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::error::Error::Refused(format!($($message)+)).into())
    };
}
pub(crate) use refuse;

impl From<Error> for EngineError {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Cancelled,
            error => Self::failed(error),
        }
    }
}

impl From<Error> for JournalError {
    fn from(error: Error) -> Self {
        Self(format!("the run's record in the lake cannot be kept: {error}"))
    }
}

fn without_backtrace(error: &delta_kernel::Error) -> &delta_kernel::Error {
    match error {
        delta_kernel::Error::Backtraced { source, .. } => source,
        plain => plain,
    }
}

//! Retention, optimize, vacuum and backups: what an engine must offer, and the run over it.
//!
//! Results are stored and printed as JSON, so the serde form of these types may only grow.

pub mod ages;
mod backup;
mod evidence;
mod files;
mod hold;
mod job;
mod maintainer;
mod outcome;
mod run;
mod selection;
mod service;

pub use backup::*;
pub use evidence::*;
pub use files::FileStore;
pub use hold::*;
pub use maintainer::*;
pub use outcome::*;
pub use run::{Maintain, MaintainError};
pub use service::BackupService;

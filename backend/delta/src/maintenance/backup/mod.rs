//! Backups of a path, and restoring from them.

use polder_engine::{
    Attempt,
    maintenance::{BackupOrder, BackupRecord, BackupRestore, Occasion, Outcome, RestoreOrder},
};
use polder_spec::Location;

use crate::{error::Result, stores::Stores};

/// The file that makes a folder a backup. It is written last.
pub const MANIFEST: &str = "_polder.backup.json";

pub async fn take(_stores: &Stores, _order: &BackupOrder, _occasion: &Occasion) -> Result<Outcome> {
    todo!()
}

/// The finished backups of one environment, or of all, newest first.
pub async fn list(
    _stores: &Stores,
    _destination: &Location,
    _environment: Option<&str>,
) -> Result<Vec<BackupRecord>> {
    todo!()
}

pub async fn plan_restore(_stores: &Stores, _order: &RestoreOrder) -> Result<BackupRestore> {
    todo!()
}

pub async fn restore(_stores: &Stores, _restore: &BackupRestore, _attempt: &Attempt) -> Result<()> {
    todo!()
}

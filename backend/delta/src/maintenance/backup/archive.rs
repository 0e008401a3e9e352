//! Dated folders, each written once.

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use uuid::Uuid;

use super::{
    listing::{self, Listing},
    manifest::{MANIFEST, Manifest},
    shelf,
};
use crate::{error::Result, stores::Folder};

const DATE: &str = "%Y-%m-%dT%H%M%SZ";
/// A folder with no manifest and no write for this long belongs to a run that died.
const ABANDONED_AFTER: TimeDelta = TimeDelta::days(1);

/// No other run has it, not even one of the same second.
pub fn new_folder(shelf: &Folder, at: DateTime<Utc>) -> Result<Folder> {
    let unique = Uuid::new_v4().as_fields().0;
    shelf.at(shelf.path.clone().join(format!("{}-{unique:08x}", at.format(DATE))))
}

/// The archives that are older than `keep_days` or abandoned, and have no hold of their own.
pub async fn expired(
    shelf: &Folder,
    keep_days: Option<u32>,
    now: DateTime<Utc>,
) -> Result<Vec<Folder>> {
    let mut expired = Vec::new();
    for folder in shelf::folders_in(std::slice::from_ref(shelf)).await? {
        let name = folder.path.filename().unwrap_or_default();
        let Ok((started, _)) = NaiveDateTime::parse_and_remainder(name, DATE) else { continue };
        let manifest = Manifest::read(&folder).await?;
        let is_old = match &manifest {
            Some(manifest) => {
                keep_days.is_some_and(|days| now - manifest.taken_at > TimeDelta::days(days.into()))
            }
            None => now - started.and_utc() > ABANDONED_AFTER,
        };
        if !is_old {
            continue;
        }
        let listing = Listing::of(&folder).await?;
        let is_in_use = manifest.is_none()
            && listing.files.values().any(|file| now - file.last_modified <= ABANDONED_AFTER);
        if !is_in_use && listing.holds(&folder).await?.is_empty() {
            expired.push(folder);
        }
    }
    Ok(expired)
}

/// The manifest goes first, so that half an archive is never taken for a whole one.
pub async fn remove(archive: &Folder) -> Result<()> {
    archive.delete(&archive.below(MANIFEST)?).await?;
    listing::remove_all(archive).await
}

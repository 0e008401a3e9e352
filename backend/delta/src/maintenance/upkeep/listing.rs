//! The files in a table's folder, and which of them can be the table's own.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use object_store::ListResult;
use uuid::Uuid;

use crate::{
    error::Result,
    maintenance::backup,
    paths::{LOG, OWN, file_name},
    rows::CHANGE_DATA,
    stores::Folder,
};

const LISTINGS_AT_ONCE: usize = 16;

#[derive(Debug, Default)]
pub struct Listing {
    /// By path from the table's folder.
    pub files: BTreeMap<String, Listed>,
    /// The folders below it that are another table, or a backup.
    pub nested: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Listed {
    pub bytes: u64,
    pub written_at: DateTime<Utc>,
}

impl Listing {
    /// Leaves out hidden folders, and those behind a symbolic link.
    pub async fn of(table: &Folder) -> Result<Self> {
        let mut listing = Self::default();
        let mut level = vec![table.path.clone()];
        while !level.is_empty() {
            let lists: Vec<_> = level.iter().map(|it| table.children(it)).collect();
            let lists: Vec<ListResult> = stream::iter(lists)
                .buffered(LISTINGS_AT_ONCE)
                .map_ok(|it| it.found)
                .try_collect()
                .await?;
            for (path, list) in std::mem::take(&mut level).into_iter().zip(lists) {
                if path != table.path && is_table_or_backup(&list) {
                    listing.nested.push(table.relative(&path));
                }
                listing.files.extend(list.objects.iter().map(|file| {
                    (
                        table.relative(&file.location),
                        Listed { bytes: file.size, written_at: file.last_modified },
                    )
                }));
                let folders = list.common_prefixes.into_iter();
                level.extend(folders.filter(|it| {
                    !is_hidden(it.filename().unwrap_or_default()) && !table.is_link(it)
                }));
            }
        }
        Ok(listing)
    }

    /// The data files, change data files and deletion vectors that are not in a nested table.
    pub fn delta_files(&self) -> impl Iterator<Item = (&String, &Listed)> {
        self.files.iter().filter(|(path, _)| {
            let name = file_name(path);
            let is_vector = name.starts_with("deletion_vector_") && name.ends_with(".bin");
            let is_below =
                |folder: &String| path.strip_prefix(folder).is_some_and(|it| it.starts_with('/'));
            (is_vector || name.ends_with(".parquet"))
                && !name.starts_with(['_', '.'])
                && !self.nested.iter().any(is_below)
        })
    }
}

/// Whether a Delta writer would give a file this name and put it in this folder.
pub fn looks_written_by_delta(path: &str) -> bool {
    const UUID_LENGTH: usize = 36;
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let has_uuid = name.as_bytes().windows(UUID_LENGTH).any(|it| Uuid::try_parse_ascii(it).is_ok());
    let is_random_prefix = |folder: &str| folder.len() == 2 && has_uuid;
    (has_uuid || name.starts_with("part-") || name.starts_with("cdc-"))
        && parts
            .all(|folder| folder == CHANGE_DATA || folder.contains('=') || is_random_prefix(folder))
}

/// A partition column's name may start with `_` too.
fn is_hidden(folder: &str) -> bool {
    let is_data = folder == CHANGE_DATA || (folder.contains('=') && !folder.starts_with(OWN));
    folder.starts_with(['_', '.']) && !is_data
}

fn is_table_or_backup(list: &ListResult) -> bool {
    list.common_prefixes.iter().any(|folder| folder.filename() == Some(LOG))
        || list.objects.iter().any(|file| file.location.filename() == Some(backup::MANIFEST))
}

//! Everything under a folder, and removing it.

use std::collections::{BTreeMap, BTreeSet};

use futures::StreamExt;
use object_store::{ListResult, ObjectMeta, path::Path};
use polder_engine::maintenance::Hold;

use super::{MANIFEST, side_by_side};
use crate::{
    children::Children,
    error::Result,
    holds,
    lake::catalog,
    paths::{LOG, OWN},
    stores::Folder,
};

/// All by their paths from the top. Of Polder's own files it has only the catalog documents.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: BTreeMap<String, ObjectMeta>,
    pub tables: BTreeSet<String>,
    /// Symbolic links, pipes and the like, files that the store hides, and other backups.
    pub left_out: Vec<String>,
    held: Vec<Path>,
}

impl Listing {
    /// Does not look into logs, so that one that cannot be listed fails its own table only.
    pub async fn without_logs(top: &Folder) -> Result<Self> {
        Self::walk(top, |name| name != LOG).await
    }

    pub async fn of(top: &Folder) -> Result<Self> {
        Self::walk(top, |_| true).await
    }

    /// The holds above `top`, on it, and anywhere under it.
    pub async fn holds(&self, top: &Folder) -> Result<Vec<Hold>> {
        let mut found = holds::covering(top).await?;
        for path in self.held.iter().filter(|path| **path != top.path) {
            found.extend(holds::placed_on(&top.at(path.clone())?).await?);
        }
        Ok(found)
    }

    pub fn has(&self, path: &str, size: u64) -> bool {
        self.files.get(path).is_some_and(|file| file.size == size)
    }

    async fn walk(top: &Folder, enters: fn(&str) -> bool) -> Result<Self> {
        let mut listing = Self::default();
        let mut level = vec![top.path.clone()];
        while !level.is_empty() {
            let visits = level.iter().map(|path| top.children(path)).collect();
            let visited = side_by_side(visits).await?;
            let mut next = Vec::new();
            for (path, Children { found, unusable }) in level.iter().zip(visited) {
                let folder = top.relative(path);
                listing.left_out.extend(unusable.iter().map(|name| joined(&folder, name)));
                next.extend(listing.add(top, path, found));
            }
            next.retain(|path| path.filename().is_some_and(enters));
            level = next;
        }
        Ok(listing)
    }

    /// Takes in one folder, and returns the folders in it.
    fn add(&mut self, top: &Folder, path: &Path, found: ListResult) -> Vec<Path> {
        let is_manifest = |file: &ObjectMeta| file.location.filename() == Some(MANIFEST);
        if *path != top.path && found.objects.iter().any(is_manifest) {
            self.left_out.push(top.relative(path));
            return Vec::new();
        }
        // Some tools mark a folder in a bucket with an empty file of the same name.
        let is_marker = |file: &Path| file == path || found.common_prefixes.contains(file);
        for file in found.objects {
            let name = top.relative(&file.location);
            if name.starts_with(OWN) && !name.contains('/') {
                continue;
            }
            if is_special(top, &file.location) {
                self.left_out.push(name);
            } else if file.size > 0 || !is_marker(&file.location) {
                self.files.insert(name, file);
            }
        }
        let mut folders = Vec::new();
        for folder in found.common_prefixes {
            match folder.filename().unwrap_or_default() {
                holds::FOLDER => self.held.push(path.clone()),
                name if name.starts_with(OWN) && name != catalog::FOLDER => {}
                _ if is_special(top, &folder) => self.left_out.push(top.relative(&folder)),
                LOG => {
                    self.tables.insert(top.relative(path));
                    folders.push(folder);
                }
                _ => folders.push(folder),
            }
        }
        folders
    }
}

pub async fn children(folder: &Folder, path: &Path) -> Result<ListResult> {
    Ok(folder.children(path).await?.found)
}

/// `path` and `name` as one path. Either may be empty.
pub fn joined(path: &str, name: &str) -> String {
    format!("{path}/{name}").trim_matches('/').to_owned()
}

/// `path` from a folder that it lies in.
pub fn inside<'a>(folder: &str, path: &'a str) -> &'a str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

/// The folders that `path` lies in, innermost first, down to the empty path.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash]).chain([""])
}

/// Deletes these files of `folder`, and on a disk the folders that this leaves empty.
pub async fn remove(folder: &Folder, files: &[&str]) -> Result<()> {
    let paths: Vec<Path> = files.iter().map(|file| folder.below(file)).collect::<Result<_>>()?;
    side_by_side(paths.iter().map(|path| folder.delete(path)).collect()).await?;
    for (file, path) in files.iter().zip(&paths) {
        let Some(path) = folder.on_disk(path) else { break };
        // Removing a folder fails unless it is empty.
        let parents = path.ancestors().skip(1).take(file.matches('/').count());
        parents.map_while(|parent| std::fs::remove_dir(parent).ok()).for_each(drop);
    }
    Ok(())
}

/// Deletes a folder with all that is in it.
pub async fn remove_all(folder: &Folder) -> Result<()> {
    // A store's own listing hides the halves of files that a killed process left on a disk.
    if let Some(directory) = folder.on_disk(&folder.path) {
        return match tokio::fs::remove_dir_all(directory).await {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            removed => Ok(removed?),
        };
    }
    let mut files = folder.store.list(Some(&folder.path));
    while let Some(file) = files.next().await {
        folder.delete(&file?.location).await?;
    }
    Ok(())
}

fn is_special(top: &Folder, path: &Path) -> bool {
    let found = top.on_disk(path).and_then(|path| path.symlink_metadata().ok());
    found.is_some_and(|found| !found.is_file() && !found.is_dir())
}

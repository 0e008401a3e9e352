//! What is directly in a folder.
//!
//! On a disk, the store's own listing fails whole on one odd name or on a link that leads in a
//! circle, and hides some files without a word. So a disk is read here.

use std::{fs, io::ErrorKind, os::unix::fs::MetadataExt, time::UNIX_EPOCH};

use object_store::{
    ListResult, ObjectMeta,
    path::{Path, PathPart},
};
use polder_spec::Store;

use crate::{error::Result, stores::Folder};

pub struct Children {
    /// A symbolic link counts as what it leads to.
    pub found: ListResult,
    /// The names that the store cannot work with, and links that lead nowhere.
    pub unusable: Vec<String>,
}

impl Folder {
    /// `path` is in this folder's store. A folder that does not exist is empty.
    pub async fn children(&self, path: &Path) -> Result<Children> {
        if self.location.store != Store::Local {
            let found = self.store.list_with_delimiter(Some(path)).await?;
            return Ok(Children { found, unusable: Vec::new() });
        }
        let path = path.clone();
        tokio::task::spawn_blocking(move || on_disk(&path)).await?
    }
}

fn on_disk(folder: &Path) -> Result<Children> {
    let found = ListResult { common_prefixes: Vec::new(), objects: Vec::new() };
    let mut children = Children { found, unusable: Vec::new() };
    let entries = match fs::read_dir(format!("/{folder}")) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(children);
        }
        entries => entries?,
    };
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name();
        let part = name.to_str().and_then(|name| PathPart::parse(name).ok());
        match (part.map(|part| folder.clone().join(part)), fs::metadata(entry.path())) {
            (Some(path), Ok(it)) if it.is_dir() => children.found.common_prefixes.push(path),
            (Some(path), Ok(it)) if !is_half_written(&path) => {
                children.found.objects.push(file(path, &it)?)
            }
            (_, Err(cause))
                if cause.kind() != ErrorKind::NotFound && !entry.path().is_symlink() =>
            {
                return Err(cause.into());
            }
            _ => children.unusable.push(name.to_string_lossy().into_owned()),
        }
    }
    Ok(children)
}

/// The store calls a file `name#1` while it writes it, and opens no file with such a name.
fn is_half_written(path: &Path) -> bool {
    let number = path.filename().and_then(|name| name.split_once('#')).map(|(_, number)| number);
    number.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))
}

fn file(location: Path, found: &fs::Metadata) -> Result<ObjectMeta> {
    let modified = found.modified()?;
    let microseconds = modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
    // As the store tags a file that it opens. A Sync backup compares the two.
    let e_tag = Some(format!("{:x}-{microseconds:x}-{:x}", found.ino(), found.len()));
    Ok(ObjectMeta {
        location,
        last_modified: modified.into(),
        size: found.len(),
        e_tag,
        version: None,
    })
}

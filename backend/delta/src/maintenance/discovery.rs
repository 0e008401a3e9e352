//! Finding the tables under a folder.

use std::io::ErrorKind;

use futures::{StreamExt, TryStreamExt, stream};
use object_store::{
    ListResult,
    path::{Path, PathPart},
};
use polder_spec::{Location, Store};

use super::backup;
use crate::{
    error::{Result, refuse},
    log::contents::FOLDER as LOG,
    stores::Folder,
};

const LISTINGS_AT_ONCE: usize = 16;

/// Goes level by level, and on below a table too, since one may lie inside another.
pub async fn tables(top: &Folder) -> Result<Vec<Location>> {
    let mut tables = Vec::new();
    let mut level = vec![top.path.clone()];
    while !level.is_empty() {
        let visits = stream::iter(level).map(|path| visit(top, path));
        let visited: Vec<Visited> = visits.buffer_unordered(LISTINGS_AT_ONCE).try_collect().await?;
        level = Vec::new();
        for Visited { table, folders } in visited {
            tables.extend(table);
            level.extend(folders);
        }
    }
    tables.sort();
    Ok(tables)
}

#[derive(Default)]
struct Visited {
    table: Option<Location>,
    folders: Vec<Path>,
}

/// What a folder holds, as far as that matters here.
#[derive(Default)]
struct Inside {
    folders: Vec<Path>,
    is_backup: bool,
}

async fn visit(top: &Folder, path: Path) -> Result<Visited> {
    let listed = match top.location.store {
        Store::Local => {
            let path = path.clone();
            tokio::task::spawn_blocking(move || list_on_disk(&path)).await?
        }
        _ => list_in_store(top, &path).await,
    };
    let inside = match listed {
        Ok(None) if path == top.path => refuse!("there is no folder {}", top.location),
        Ok(inside) => inside.filter(|inside| !inside.is_backup).unwrap_or_default(),
        Err(cause) if path == top.path => return Err(cause),
        // It may be a table. As one, it fails alone and with its own cause.
        Err(_) => return Ok(Visited { table: Some(top.at(path)?.location), folders: Vec::new() }),
    };
    let mut visited = Visited::default();
    for folder in inside.folders {
        match folder.filename() {
            Some(LOG) => visited.table = Some(top.at(path.clone())?.location),
            Some(name) if name.starts_with("_polder.") => {}
            _ => visited.folders.push(folder),
        }
    }
    Ok(visited)
}

/// `None` if there is no such folder.
async fn list_in_store(top: &Folder, path: &Path) -> Result<Option<Inside>> {
    let ListResult { common_prefixes: folders, objects } =
        top.store.list_with_delimiter(Some(path)).await?;
    let is_backup = objects.iter().any(|file| file.location.filename() == Some(backup::MANIFEST));
    Ok((objects.len() + folders.len() > 0).then_some(Inside { folders, is_backup }))
}

/// Follows no link: one may lead out of the path, or in a circle, which the store fails on.
fn list_on_disk(path: &Path) -> Result<Option<Inside>> {
    let entries = match std::fs::read_dir(format!("/{path}")) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        entries => entries?,
    };
    let mut inside = Inside::default();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name();
        inside.is_backup |= name == backup::MANIFEST;
        if entry.file_type()?.is_dir()
            && let Some(name) = name.to_str().and_then(|name| PathPart::parse(name).ok())
        {
            inside.folders.push(path.clone().join(name));
        }
    }
    Ok(Some(inside))
}

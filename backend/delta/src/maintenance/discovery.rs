//! Finding the tables under a folder.

use futures::{StreamExt, TryStreamExt, stream};
use object_store::path::Path;
use polder_spec::{Location, Store};

use super::backup;
use crate::{
    error::{Result, refuse},
    stores::Folder,
};

const LOG: &str = "_delta_log";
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

async fn visit(top: &Folder, path: Path) -> Result<Visited> {
    let listed = top.store.list_with_delimiter(Some(&path)).await?;
    let is_local = top.location.store == Store::Local;
    let on_disk = |path: &Path| std::path::PathBuf::from(format!("/{path}"));
    let is_empty = listed.objects.is_empty() && listed.common_prefixes.is_empty();
    if path == top.path && is_empty && !(is_local && on_disk(&path).is_dir()) {
        refuse!("there is no folder {}", top.location);
    }
    if listed.objects.iter().any(|file| file.location.filename() == Some(backup::MANIFEST)) {
        return Ok(Visited::default());
    }
    let mut visited = Visited::default();
    for folder in listed.common_prefixes {
        match folder.filename() {
            Some(LOG) => visited.table = Some(top.at(path.clone())?.location),
            Some(name) if name.starts_with("_polder.") => {}
            // A link may lead out of the path, or in a circle.
            _ if is_local && on_disk(&folder).is_symlink() => {}
            _ => visited.folders.push(folder),
        }
    }
    Ok(visited)
}

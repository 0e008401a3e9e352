//! Finding the tables under a folder.

use futures::{StreamExt, TryStreamExt, stream};
use object_store::{ObjectStoreExt, path::Path};
use polder_engine::maintenance::WAREHOUSE_MANIFESTS;
use polder_spec::Location;

use super::backup;
use crate::{
    error::{Result, refuse},
    paths::{LOG, OWN},
    stores::Folder,
};

const LISTINGS_AT_ONCE: usize = 16;

/// Goes level by level, and on below a table too, since one may lie inside another.
pub async fn tables(top: &Folder) -> Result<Vec<Location>> {
    for above in std::iter::successors(top.path.parent(), Path::parent) {
        if top.store.head(&above.clone().join(backup::MANIFEST)).await.is_ok() {
            refuse!("{} lies inside the backup {}", top.location, top.at(above)?.location);
        }
    }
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
    let found = match top.children(&path).await {
        Ok(children) => children.found,
        Err(cause) if path == top.path => return Err(cause),
        // It may be a table. As one, it fails alone and with its own cause.
        Err(_) => return Ok(Visited { table: Some(top.at(path)?.location), folders: Vec::new() }),
    };
    let is_empty = found.objects.is_empty() && found.common_prefixes.is_empty();
    if path == top.path && is_empty && !top.on_disk(&path).is_some_and(|it| it.is_dir()) {
        refuse!("there is no folder {}", top.location);
    }
    let mut visited = Visited::default();
    if found.objects.iter().any(|file| file.location.filename() == Some(backup::MANIFEST))
        || found.common_prefixes.iter().any(|folder| folder.filename() == Some(WAREHOUSE_MANIFESTS))
    {
        return Ok(visited);
    }
    for folder in found.common_prefixes {
        match folder.filename() {
            // A link may lead out of the path, or in a circle.
            _ if top.is_link(&folder) => {}
            Some(LOG) => visited.table = Some(top.at(path.clone())?.location),
            Some(name) if name.starts_with(OWN) => {}
            _ => visited.folders.push(folder),
        }
    }
    Ok(visited)
}

//! Holds are files in the folder that they hold, so every Polder that reaches a table sees them.

use object_store::{PutMode, path::Path};
use polder_engine::maintenance::Hold;
use polder_spec::Location;

use crate::{
    error::{Error, Result},
    paths::LOG,
    stores::{Folder, Stores},
};

/// Delta's own vacuum leaves folders that start with `_` alone.
pub const FOLDER: &str = "_polder.holds";

/// The holds on `folder` and on those above it. A hold that cannot be read is an error.
pub async fn covering(folder: &Folder) -> Result<Vec<Hold>> {
    let mut holds = placed_on(folder).await?;
    for path in std::iter::successors(folder.path.parent(), Path::parent) {
        match placed_on(&folder.at(path)?).await {
            // A credential may be good for one prefix only, and cannot have placed holds above it.
            Err(Error::Store(object_store::Error::PermissionDenied { .. })) => break,
            found => holds.extend(found?),
        }
    }
    Ok(holds)
}

/// The holds on exactly this folder.
pub async fn placed_on(folder: &Folder) -> Result<Vec<Hold>> {
    let files = folder.store.list_with_delimiter(Some(&folder.path.clone().join(FOLDER))).await?;
    let mut holds = Vec::new();
    for file in files.objects {
        let hold: Option<Hold> = folder.get_json(&file.location).await?;
        // The folder may have been moved, or be mounted elsewhere on this machine.
        holds.extend(hold.map(|hold| Hold { location: folder.location.clone(), ..hold }));
    }
    Ok(holds)
}

/// The holds on the folders under `top`. A link is not followed, since it may lead in a circle.
pub async fn under(top: &Folder) -> Result<Vec<Hold>> {
    let (mut holds, mut pending) = (Vec::new(), vec![top.path.clone()]);
    while let Some(path) = pending.pop() {
        for child in top.children(&path).await?.found.common_prefixes {
            match child.filename() {
                Some(FOLDER) if path != top.path => {
                    holds.extend(placed_on(&top.at(path.clone())?).await?);
                }
                Some(FOLDER | LOG) => {}
                _ if top.is_link(&child) => {}
                _ => pending.push(child),
            }
        }
    }
    Ok(holds)
}

pub async fn place(stores: &Stores, hold: &Hold) -> Result<()> {
    let (folder, file) = file(stores, &hold.location, &hold.id)?;
    folder.put_json(&file, hold, PutMode::Overwrite).await
}

pub async fn lift(stores: &Stores, hold: &Hold) -> Result<()> {
    let (folder, file) = file(stores, &hold.location, &hold.id)?;
    folder.delete(&file).await
}

fn file(stores: &Stores, location: &Location, id: &str) -> Result<(Folder, Path)> {
    let folder = stores.open(location)?;
    let file = folder.path.clone().join(FOLDER).join(format!("{id}.json"));
    Ok((folder, file))
}

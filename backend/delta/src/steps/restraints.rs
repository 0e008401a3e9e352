//! What keeps a step from a table besides its log: holds, and the store that it lies in.

use polder_engine::maintenance::{Hold, HoldKind};
use polder_planner::Limits;
use polder_spec::Store;

use crate::{
    error::{Result, refuse},
    holds,
    stores::Folder,
};

const NO_MOVES: &str = "a cloud store cannot move a table's folder in one step, and a copy could miss \
    what is written meanwhile; stop its writers, move or delete the folder with the store's own \
    tools, and plan again";

/// The limits that hold right now for the table in `folder`.
pub async fn now(folder: &Folder, limits: Limits) -> Result<Limits> {
    Ok(with(folder, &holds::covering(folder).await?, limits))
}

/// `limits`, and those that follow from the holds on `folder` and above it.
pub fn with(folder: &Folder, holds: &[Hold], limits: Limits) -> Limits {
    // A table is renamed within its schema, so it stays under any hold above it. But a restore
    // that waits would bring it back under its old name.
    let pins = |hold: &&Hold| hold.location == folder.location || hold.kind != HoldKind::Legal;
    let in_cloud = (folder.location.store != Store::Local).then(|| NO_MOVES.to_owned());
    Limits {
        no_losses: holds.first().map(Hold::to_string),
        no_moves: holds.iter().find(pins).map(Hold::to_string).or(in_cloud),
        ..limits
    }
}

/// Only a legal hold stops a restore. The other kind is there for its sake.
pub async fn require_restorable(folder: &Folder) -> Result<()> {
    match holds::covering(folder).await?.iter().find(|hold| hold.kind == HoldKind::Legal) {
        Some(hold) => refuse!("{hold}"),
        None => Ok(()),
    }
}

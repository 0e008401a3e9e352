//! Restoring to a place that holds nothing yet.

use object_store::{PutMode, path::Path};
use serde::{Deserialize, Serialize};

use super::Restoring;
use crate::{
    error::{Result, refuse},
    maintenance::backup::{listing::Listing, manifest::TableFiles, side_by_side},
};

/// Lies in the place while it is being filled, which tells half a restore from someone's files.
const MARKER: &str = "_polder.restoring.json";

#[derive(PartialEq, Serialize, Deserialize)]
struct Marker {
    backup: String,
    table: String,
}

pub async fn require_free(restoring: &Restoring<'_>) -> Result<()> {
    let (target, (file, ours)) = (&restoring.target, marker(restoring));
    let is_free = match target.get_json::<Marker>(&file).await? {
        Some(found) => found == ours,
        None => {
            let Listing { files, left_out, .. } = Listing::of(target).await?;
            files.is_empty() && left_out.is_empty()
        }
    };
    if !is_free {
        refuse!("{} is not empty; restore to a place that holds nothing yet", target.location);
    }
    Ok(())
}

pub async fn restore(restoring: &Restoring<'_>) -> Result<()> {
    let (target, (file, ours)) = (&restoring.target, marker(restoring));
    if let Err(taken) = require_free(restoring).await {
        // An earlier try may have ended just before it could say so.
        let lookups = restoring.inventory.entries().map(|it| restoring.is_there(it)).collect();
        return if side_by_side(lookups).await?.contains(&false) { Err(taken) } else { Ok(()) };
    }
    if target.get_json::<Marker>(&file).await?.is_none() {
        target.put_json(&file, &ours, PutMode::Create).await?;
    }
    restoring.bring_all(&restoring.inventory.loose).await?;
    let tables = restoring.inventory.tables.values();
    side_by_side(tables.map(|files| table(restoring, files)).collect()).await?;
    target.delete(&file).await
}

async fn table(restoring: &Restoring<'_>, files: &TableFiles) -> Result<()> {
    restoring.bring_all(&files.data).await?;
    restoring.bring_log(files).await
}

fn marker(restoring: &Restoring<'_>) -> (Path, Marker) {
    let (backup, table) = (restoring.backup.manifest.id.clone(), restoring.root.clone());
    (restoring.target.path.clone().join(MARKER), Marker { backup, table })
}

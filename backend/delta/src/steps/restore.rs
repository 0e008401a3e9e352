//! Going back to an earlier version, by a new commit.

use futures::{StreamExt, TryStreamExt, stream};
use polder_engine::{Attempt, Effect};
use polder_spec::{ObjectName, Table};

use super::restraints;
use crate::{
    Lake,
    error::{Error, Result, refuse},
    log::{DataFile, Snapshot, WayBack},
    read,
};

pub async fn restorable(lake: &Lake, table: &ObjectName, version: u64) -> Result<Table> {
    let now = lake.log(table).await?.require(None).await?;
    restraints::require_restorable(&now.log.folder).await?;
    let (then, _) = way_back(&now, version).await?;
    read::shape(lake, table, &then).await
}

pub async fn restore(
    lake: &Lake,
    table: &ObjectName,
    version: u64,
    from_version: u64,
    attempt: &Attempt,
) -> Result<Effect> {
    let now = lake.log(table).await?.require(None).await?;
    if now
        .committed_by(&Attempt { started_from: Some(from_version), ..attempt.clone() })
        .await?
        .is_some()
    {
        return Ok(Effect::Changed);
    }
    if now.version != from_version {
        refuse!(
            "the table has gone from version {from_version} to {} since the plan was made, and \
             restoring it would lose writes that nobody reviewed; plan again",
            now.version
        );
    }
    restraints::require_restorable(&now.log.folder).await?;
    let (_, way_back) = way_back(&now, version).await?;
    way_back.commit(&now, attempt).await?;
    Ok(Effect::Changed)
}

/// The table at `version`, and the commit that leads back to it.
async fn way_back(now: &Snapshot, version: u64) -> Result<(Snapshot, WayBack)> {
    if let Some(cause) = now.definition.limits().no_commits {
        refuse!("{cause}");
    }
    let then = now.log.require(Some(version)).await.map_err(|cause| {
        Error::Refused(format!("version {version} is no longer in the table's log ({cause})"))
    })?;
    let way_back = now.way_back_to(&then).await?;
    let gone = count_gone(now, &way_back.returning).await?;
    if gone > 0 {
        refuse!("{gone} of the data files of version {version} are gone, probably by a vacuum");
    }
    Ok((then, way_back))
}

async fn count_gone(table: &Snapshot, files: &[DataFile]) -> Result<usize> {
    let lookups: Vec<_> = files.iter().map(|file| file.exists(&table.log)).collect();
    let found: Vec<bool> = stream::iter(lookups).buffer_unordered(16).try_collect().await?;
    Ok(found.into_iter().filter(|exists| !exists).count())
}

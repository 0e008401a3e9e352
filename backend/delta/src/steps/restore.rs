//! Going back to an earlier version, by a new commit.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt, stream};
use polder_engine::{Attempt, Effect};
use polder_spec::{ObjectName, Table};
use serde_json::Value;

use crate::{
    Lake,
    error::{Error, Result, refuse},
    log::{Change, DataFile, Snapshot},
    read,
};

pub async fn restorable(lake: &Lake, table: &ObjectName, version: u64) -> Result<Table> {
    let now = lake.log(table).await?.require(None).await?;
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
    let (then, files) = way_back(&now, version).await?;
    let definition = now.definition.restored_to(&then.definition);
    now.log
        .commit(
            Some(&now),
            Change { operation: "RESTORE", definition: &definition, files },
            attempt,
        )
        .await?;
    Ok(Effect::Changed)
}

/// The table at `version`, and the `remove` and `add` actions that lead back to it.
async fn way_back(now: &Snapshot, version: u64) -> Result<(Snapshot, Vec<Value>)> {
    let limits = now.definition.limits();
    if let Some(cause) = limits.no_commits {
        refuse!("{cause}");
    }
    let then = now.log.require(Some(version)).await.map_err(|cause| {
        Error::Refused(format!("version {version} is no longer in the table's log ({cause})"))
    })?;
    if !then.is_clustered_like(now) {
        refuse!("the embedded engine cannot restore the clustering that version {version} had");
    }
    let (files_then, files_now) = (then.files().await?, now.files().await?);
    let (returning, leaving) = (without(&files_then, &files_now), without(&files_now, &files_then));
    if let Some(cause) = limits.no_rewrites.filter(|_| returning.len() + leaving.len() > 0) {
        refuse!("{cause}");
    }
    let gone = count_gone(now, &returning).await?;
    if gone > 0 {
        refuse!("{gone} of the data files of version {version} are gone, probably by a vacuum");
    }
    let removes = leaving.into_iter().map(DataFile::remove);
    Ok((then, removes.chain(returning.into_iter().map(DataFile::add)).collect()))
}

fn without<'a>(files: &'a [DataFile], others: &'a [DataFile]) -> Vec<&'a DataFile> {
    let others: HashSet<_> = others.iter().map(DataFile::identity).collect();
    files.iter().filter(|file| !others.contains(&file.identity())).collect()
}

async fn count_gone(table: &Snapshot, files: &[&DataFile]) -> Result<usize> {
    let lookups: Vec<_> = files.iter().map(|file| file.exists(&table.log)).collect();
    let found: Vec<bool> = stream::iter(lookups).buffer_unordered(16).try_collect().await?;
    Ok(found.into_iter().filter(|exists| !exists).count())
}

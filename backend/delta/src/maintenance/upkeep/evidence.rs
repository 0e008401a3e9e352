//! The record of each deletion. Its commit holds it first, and a file beside the log for good.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use object_store::{PutMode, path::Path};
use polder_engine::maintenance::{Evidence, RetentionOutcome, Survivors, Turn};
use polder_spec::Location;
use serde::{Deserialize, Serialize};

use super::{
    expiry::Expiry,
    survivors::{Backups, Depth, Search},
    table::Table,
};
use crate::{
    error::Result,
    log::{Entry, FileAction, Place, Replay},
    stores::{Folder, Stores},
};

const FOLDER: &str = "_polder.evidence";

/// A released format, which may only grow.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deletion {
    /// Of its commit, which need not say so itself.
    #[serde(default)]
    pub version: u64,
    pub deleted_at: DateTime<Utc>,
    pub expiry: Expiry,
    /// Where the run's backups went.
    pub backups: Option<Location>,
    /// The removed files that are in another table's folder, as the log names them.
    pub borrowed: Vec<String>,
    run: String,
    job: String,
    user: String,
    column: String,
    cutoff: DateTime<Utc>,
    rows: u64,
}

/// Each deletion that retention made in a table, oldest first, and where its rows survive now.
pub async fn evidence(
    stores: &Stores,
    table: &Location,
    backups: Option<&Location>,
) -> Result<Vec<Evidence>> {
    let folder = stores.open(table)?;
    let mut replay = Replay::read(folder.log()?).await?;
    replay.read_history().await?;
    let paths: Vec<Path> = filed(&folder).await?.iter().map(|name| file(&folder, name)).collect();
    let reads: Vec<_> = paths.iter().map(|path| folder.get_json::<Deletion>(path)).collect();
    let stored: Vec<Option<Deletion>> = stream::iter(reads).buffered(16).try_collect().await?;
    let committed = replay.commits().iter().map(|entry| Deletion::of(entry));
    let all = committed.collect::<Result<Vec<_>>>()?.into_iter().chain(stored).flatten();
    let by_name: BTreeMap<String, Deletion> = all.map(|it| (it.file_name(), it)).collect();
    let deletions: Vec<Deletion> = by_name.into_values().collect();

    let backups = (&Backups::new(stores.clone()), backups);
    let survivors = Search::new(stores, &deletions, Depth::Rows).run(&replay, backups).await;
    Ok(deletions
        .into_iter()
        .zip(survivors)
        .map(|(it, found)| it.evidence(&folder, found))
        .collect())
}

/// The evidence of the deletion that was just committed as `version`, if that is one.
pub async fn of_commit(table: &Table, version: u64) -> Result<Option<Evidence>> {
    let entry = table.replay.commits().iter().rfind(|entry| entry.version == version);
    let Some(deletion) = entry.map(|it| Deletion::of(it)).transpose()?.flatten() else {
        return Ok(None);
    };
    let search = Search::new(&table.shared.stores, std::slice::from_ref(&deletion), Depth::Log);
    let survivors = search.run(&table.replay, (&table.shared.backups, None)).await;
    Ok(survivors.into_iter().next().map(|found| deletion.evidence(table.folder(), found)))
}

/// Files each deletion that is only in the log, as after a kill, before the log can forget it.
pub async fn file_missing(table: &mut Table) -> Result<()> {
    let committed = table.replay.commits().iter().map(|entry| Deletion::of(entry));
    let deletions: Vec<Deletion> =
        committed.filter_map(Result::transpose).collect::<Result<_>>()?;
    if deletions.is_empty() || table.is_preview() {
        return Ok(());
    }
    let folder = table.folder().clone();
    let mut known = match table.filed.take() {
        Some(known) => known,
        None => filed(&folder).await?,
    };
    for deletion in deletions {
        let name = deletion.file_name();
        if known.insert(name.clone()) {
            folder.put_json(&file(&folder, &name), &deletion, PutMode::Overwrite).await?;
        }
    }
    table.filed = Some(known);
    Ok(())
}

impl Deletion {
    pub fn new(
        table: &Table,
        turn: &Turn,
        column: &str,
        expiry: Expiry,
        outcome: &RetentionOutcome,
        removed: &[Arc<FileAction>],
    ) -> Self {
        let is_borrowed =
            |path: &&String| !matches!(table.replay.log.place(path), Ok(Place::Inside(_)));
        Self {
            version: table.replay.version + 1,
            deleted_at: Utc::now(),
            expiry,
            backups: table.shared.occasion.backups.clone(),
            borrowed: removed.iter().map(|file| &file.path).filter(is_borrowed).cloned().collect(),
            run: turn.attempt.stamp.run.clone(),
            job: turn.job.clone(),
            user: turn.attempt.user.clone(),
            column: column.to_owned(),
            cutoff: outcome.cutoff,
            rows: outcome.rows_deleted,
        }
    }

    /// A commit that had to move past other writers has a later version than it states.
    fn of(entry: &Entry) -> Result<Option<Self>> {
        let stated = Option::<Self>::deserialize(&entry.info.polder_deletion)?;
        Ok(stated.map(|stated| Self { version: entry.version, ..stated }))
    }

    /// The time comes first, since a table that is made anew counts its versions again.
    fn file_name(&self) -> String {
        format!("{}-v{}.json", self.deleted_at.format("%Y%m%dT%H%M%S%.6fZ"), self.version)
    }

    fn evidence(self, table: &Folder, survives_in: Survivors) -> Evidence {
        Evidence {
            table: table.location.clone(),
            run: self.run,
            job: self.job,
            user: self.user,
            deleted_at: self.deleted_at,
            column: self.column,
            cutoff: self.cutoff,
            rows: self.rows,
            version_before: self.version.saturating_sub(1),
            version_after: self.version,
            traced_at: Utc::now(),
            survives_in,
        }
    }
}

async fn filed(table: &Folder) -> Result<HashSet<String>> {
    let listed = table.store.list_with_delimiter(Some(&table.path.clone().join(FOLDER))).await?;
    let names = listed.objects.iter().filter_map(|file| file.location.filename());
    Ok(names.filter(|name| name.ends_with(".json")).map(str::to_owned).collect())
}

fn file(table: &Folder, name: &str) -> Path {
    table.path.clone().join(FOLDER).join(name)
}

//! The files that other tables need: shallow clones, and a table that this one lies inside.
//!
//! They are told by name alone. One file has many paths, through mounts, links and other schemes,
//! while writers make its name unique.

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, TimeDelta, Utc};
use futures::{StreamExt, stream};
use polder_spec::{Location, Store};
use tokio::sync::OnceCell;

use super::window;
use crate::{
    error::{Error, Result},
    holds,
    log::{FileAction, Place, Replay, contents::Contents, properties::FILE_RETENTION},
    paths::file_name,
    stores::{Folder, Stores},
};

const LOGS_AT_ONCE: usize = 8;
pub const FOR_EVER: DateTime<Utc> = DateTime::<Utc>::MAX_UTC;

/// Until when each file is part of a version, by its path or its name.
#[derive(Debug, Default)]
pub struct Needs(HashMap<String, DateTime<Utc>>);

pub struct Neighbours {
    stores: Stores,
    tables: Vec<Location>,
    borrowed: OnceCell<Result<Borrowed, String>>,
}

/// What the tables of a run use outside their own folders.
#[derive(Debug, Default)]
pub struct Borrowed {
    pub names: Needs,
    /// The tables whose logs are damaged. What could be read of those is in `names`.
    pub damaged: Vec<Location>,
}

impl Needs {
    pub fn add(&mut self, key: &str, until: DateTime<Utc>) {
        let known = self.0.entry(key.to_owned()).or_insert(until);
        *known = until.max(*known);
    }

    pub fn until(&self, key: &str) -> Option<DateTime<Utc>> {
        self.0.get(key).copied()
    }
}

impl Neighbours {
    pub fn new(stores: Stores, tables: Vec<Location>) -> Self {
        Self { stores, tables, borrowed: OnceCell::new() }
    }

    /// Reads every neighbour's log, the first time that a vacuum has something to delete.
    pub async fn borrowed(&self) -> Result<&Borrowed> {
        let read = self.borrowed.get_or_init(|| self.read()).await;
        read.as_ref().map_err(|cause| Error::Refused(cause.clone()))
    }

    async fn read(&self) -> Result<Borrowed, String> {
        let reads: Vec<_> = (self.tables.iter())
            .map(|table| async move {
                (table, async { files_of(&self.stores.open(table)?).await }.await)
            })
            .collect();
        let mut reads = stream::iter(reads).buffer_unordered(LOGS_AT_ONCE);
        let mut borrowed = Borrowed::default();
        while let Some((table, read)) = reads.next().await {
            let (files, is_whole) = match read {
                Ok(read) => read,
                // The next run may reach it. A table that is broken must not stop the others for ever.
                Err(Error::Store(cause @ object_store::Error::Generic { .. }))
                    if table.store != Store::Local =>
                {
                    return Err(format!("{table} may use its files, and was not reached: {cause}"));
                }
                Err(_) => (Vec::new(), false),
            };
            for (place, until) in files.iter().filter(|(it, _)| matches!(it, Place::Outside { .. }))
            {
                borrowed.names.add(place.name(), *until);
            }
            borrowed.damaged.extend((!is_whole).then(|| table.clone()));
        }
        borrowed.damaged.sort();
        Ok(borrowed)
    }
}

/// The names of the files of the tables that `table` lies inside. `None` if it lies inside none.
pub async fn enclosing(table: &Folder) -> Result<Option<Needs>> {
    let mut needs = None;
    for path in std::iter::successors(table.path.parent(), |path| path.parent()) {
        let above = table.at(path)?;
        match Contents::list(&above).await {
            // A credential may be good for one prefix only.
            Err(Error::Store(object_store::Error::PermissionDenied { .. })) => break,
            Ok(contents) if contents.newest().is_none() => continue,
            listed => listed?,
        };
        let needs: &mut Needs = needs.get_or_insert_default();
        files_of(&above).await?.0.iter().for_each(|(place, until)| needs.add(place.name(), *until));
    }
    Ok(needs)
}

/// Each file that a table needs and until when, and whether all of its log could be read.
async fn files_of(table: &Folder) -> Result<(Vec<(Place, DateTime<Utc>)>, bool)> {
    let Ok(log) = table.log() else {
        let name = |file: &FileAction| file_name(&file.path).to_owned();
        let borrowed = ever_added(table).await?.into_iter().filter(|file| file.path.contains(":/"));
        let places = borrowed.map(|it| Place::Outside { name: name(&it), location: None });
        return Ok((places.map(|place| (place, FOR_EVER)).collect(), false));
    };
    let read = async {
        let mut replay = Replay::read(log.clone()).await?;
        // Only a table that borrows now, or did lately, is worth its whole history.
        let is_absolute = |path: &str| matches!(log.place(path), Ok(Place::Outside { .. }));
        let mut known = replay.live().chain(replay.departed().map(|(file, _)| file));
        let borrows = known.any(|file| is_absolute(&file.path));
        drop(known);
        if borrows {
            replay.read_history().await?;
        }
        Ok((replay, borrows && !holds::covering(table).await?.is_empty()))
    };
    let (files, is_whole): (Vec<_>, _) = match read.await {
        Ok((replay, is_held)) => {
            let kept_for = window::retention(replay.metadata.property(FILE_RETENTION));
            let kept_for = kept_for.filter(|_| !is_held);
            let until = |left_at: Option<DateTime<Utc>>| {
                left_at?.checked_add_signed(kept_for.unwrap_or(TimeDelta::MAX))
            };
            let departed = replay.departed().map(|(file, left_at)| (file.clone(), until(left_at)));
            (replay.live().map(|file| (file.clone(), None)).chain(departed).collect(), true)
        }
        Err(Error::Refused(_)) => {
            (ever_added(table).await?.into_iter().map(|file| (file, None)).collect(), false)
        }
        Err(cause) => return Err(cause),
    };
    let places = files.iter().flat_map(|(file, until)| {
        log.places(file).into_iter().flatten().map(|place| (place, until.unwrap_or(FOR_EVER)))
    });
    Ok((places.collect(), is_whole))
}

/// Every file that the readable parts of a log add.
async fn ever_added(table: &Folder) -> Result<Vec<Arc<FileAction>>> {
    let (contents, table) = (Contents::list(table).await?, table.clone());
    let added = tokio::task::spawn_blocking(move || {
        let commits = contents.commits.keys().map(|it| contents.read_commits(&table, *it..=*it));
        let entries =
            commits.flatten().flatten().chain(contents.read_checkpoint(&table).ok().flatten());
        entries.flat_map(|entry| entry.added).collect()
    });
    Ok(added.await?)
}

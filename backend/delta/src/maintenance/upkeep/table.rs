//! One table during a run: what its log says, and the way in which rules change it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use chrono::Utc;
use futures::{StreamExt, TryStreamExt, stream};
use polder_engine::maintenance::{Hold, Measure, Outcome, Turn};
use polder_spec::Location;
use serde_json::json;
use uuid::Uuid;

use super::{Shared, budget::Work, expiry::Expiry};
use crate::{
    error::{Error, Result},
    holds,
    log::{Edit, FileAction, Place, Replay},
    rows::FileReader,
    stores::Folder,
};

#[derive(Clone)]
pub struct Table {
    pub shared: Arc<Shared>,
    pub replay: Replay,
    pub imagined: Imagined,
    /// The evidence files that are known to exist, once that was looked up.
    pub filed: Option<HashSet<String>>,
    /// The holds when the table was opened.
    holds: Vec<Hold>,
}

/// What a preview would have done so far. Its commits are in the replay.
#[derive(Debug, Clone, Default)]
pub struct Imagined {
    /// By path, the size of each file that it would have written and the real files behind that.
    pub written: HashMap<String, (u64, Vec<Arc<FileAction>>)>,
    pub deleted: HashSet<String>,
    pub expiries: Vec<Expiry>,
}

/// The files that a piece of work wrote.
#[derive(Debug, Default)]
pub struct Written {
    pub data: Vec<FileAction>,
    pub changes: Vec<FileAction>,
}

impl Table {
    pub async fn open(shared: Arc<Shared>, location: &Location) -> Result<Self> {
        let folder = shared.stores.open(location)?;
        let (replay, holds) =
            tokio::try_join!(Replay::read(folder.log()?), holds::covering(&folder))?;
        Ok(Self { shared, replay, imagined: Imagined::default(), filed: None, holds })
    }

    pub fn folder(&self) -> &Folder {
        &self.replay.log.folder
    }

    pub fn is_preview(&self) -> bool {
        self.shared.occasion.is_preview
    }

    pub fn measure(&self) -> Measure {
        Measure {
            version: self.replay.version,
            files: self.replay.live().len() as u64,
            bytes: self.replay.live().map(|file| file.bytes()).sum(),
            rows: self.replay.live().map(|file| file.rows()).sum(),
        }
    }

    pub fn reader(&self) -> FileReader {
        let (stores, cancel) = (self.shared.stores.clone(), self.shared.occasion.cancel.clone());
        FileReader { stores, log: self.replay.log.clone(), cancel }
    }

    /// Why no rule may touch the table, if none may.
    pub fn unwritable(&self) -> Option<String> {
        let features = self.replay.features_in_the_way().join(", ");
        (!features.is_empty()).then(|| {
            format!(
                "the embedded engine cannot maintain a table that has the Delta feature {features}"
            )
        })
    }

    /// A hold that stops deleting, as of the last look.
    pub fn hold(&self) -> Option<&Hold> {
        self.holds.first()
    }

    /// Looks for holds again: on the table, above it, and on the folders of the files at `paths`.
    pub async fn look_for_holds(&mut self, paths: Vec<String>) -> Result<()> {
        let folders =
            paths.iter().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        let folders: BTreeSet<&str> = folders.collect();
        let folders = folders.into_iter().map(|path| self.folder().subfolder(path));
        let folders: Vec<Folder> = folders.collect::<Result<_>>()?;
        let looks: Vec<_> = folders.iter().map(holds::placed_on).collect();
        let below: Vec<Hold> = stream::iter(looks).buffered(16).try_concat().await?;
        self.holds = [holds::covering(self.folder()).await?, below].concat();
        Ok(())
    }

    /// Looks for holds again, and gives `edit` up if there is one.
    pub async fn held_meanwhile(&mut self, edit: &Edit) -> Result<Option<Outcome>> {
        let paths = self.paths(edit.removed.iter().map(Arc::as_ref));
        let looked = self.look_for_holds(paths).await;
        let skipped = self.hold().map(|hold| Outcome::skipped(hold.to_string()));
        if looked.is_err() || skipped.is_some() {
            self.discard(edit).await;
        }
        looked.map(|()| skipped)
    }

    /// The paths from the table's folder of those of `files` that are in it.
    fn paths<'a>(&self, files: impl IntoIterator<Item = &'a FileAction>) -> Vec<String> {
        let paths = files.into_iter().map(|file| match self.replay.log.place(&file.path) {
            Ok(Place::Inside(path)) => Some(path),
            _ => None,
        });
        paths.flatten().collect()
    }

    /// What an earlier try at this turn committed, and as which version.
    pub async fn earlier_outcome(&mut self, turn: &Turn) -> Result<Option<(u64, Outcome)>> {
        let Some(entry) = self.replay.committed_by(&turn.attempt).await? else { return Ok(None) };
        Ok(Some((entry.version, serde_json::from_value(entry.info.polder_outcome.clone())?)))
    }

    /// Adds what `works` write to `edit`. On a failure, what they wrote is deleted.
    pub async fn write(&self, works: Vec<Work<Written>>, edit: &mut Edit) -> Result<()> {
        let (written, outcome) = self.shared.budget.run(works).await;
        for Written { data, changes } in written {
            edit.added.extend(data);
            edit.changes.extend(changes);
        }
        if outcome.is_err() {
            self.discard(edit).await;
        }
        outcome
    }

    /// Returns the version. The commit holds `outcome`, for a run that is picked up again.
    pub async fn commit(&mut self, mut edit: Edit, outcome: &Outcome, turn: &Turn) -> Result<u64> {
        edit.info.insert("polderOutcome".to_owned(), json!(outcome));
        if self.is_preview() {
            return self.replay.imagine(&edit, &turn.attempt);
        }
        let committed = self.replay.commit(&edit, &turn.attempt).await;
        // After any other error the commit may have landed, and then it needs its files.
        if let Err(Error::Conflict | Error::Cancelled) = committed {
            self.discard(&edit).await;
        }
        committed
    }

    /// Deletes the files of an edit that was not committed. One that stays is left to vacuum.
    async fn discard(&self, edit: &Edit) {
        let written = self.paths(edit.added.iter().chain(&edit.changes));
        for path in written.iter().filter(|_| !self.is_preview()) {
            if let Ok(path) = self.folder().below(path) {
                self.folder().delete(&path).await.ok();
            }
        }
    }
}

impl Imagined {
    pub fn is_changed(&self) -> bool {
        !(self.written.is_empty() && self.deleted.is_empty() && self.expiries.is_empty())
    }

    /// The file that `sources` would become.
    pub fn write(
        &mut self,
        sources: &[Arc<FileAction>],
        rows: Option<u64>,
        bytes: u64,
    ) -> FileAction {
        let path = format!("part-{}.parquet", Uuid::new_v4());
        let real = sources.iter().flat_map(|source| self.real_files(source)).collect();
        self.written.insert(path.clone(), (bytes, real));
        FileAction {
            path,
            size: Some(bytes),
            partition_values: sources.first().and_then(|it| it.partition_values.clone()),
            modification_time: Some(Utc::now().timestamp_millis()),
            stats: rows.map(|rows| json!({ "numRecords": rows }).to_string()),
            ..FileAction::default()
        }
    }

    /// The files that hold the rows of `file` now.
    pub fn real_files(&self, file: &Arc<FileAction>) -> Vec<Arc<FileAction>> {
        self.written.get(&file.path).map_or_else(|| vec![file.clone()], |(_, real)| real.clone())
    }
}

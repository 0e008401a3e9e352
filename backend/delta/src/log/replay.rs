//! A log that is read once and then kept up to date: live files, tombstones and history.
//!
//! The kernel reads a log again for each question, and tells nothing of what left the table.

use std::{collections::BTreeMap, sync::Arc};

use chrono::{DateTime, Utc};
use delta_kernel::table_configuration::TableConfiguration;
use polder_engine::{Attempt, Stamp};
use serde_json::{Map, Value, json};
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::{
    Log,
    actions::{Entry, FileAction, Metadata},
    contents::Contents,
    history,
    protocol::Protocol,
};
use crate::error::{Error, Result, refuse};

/// How often a commit moves past other writers' commits before it gives up.
const COMMIT_TRIES: usize = 20;

#[derive(Debug, Clone)]
pub struct Replay {
    pub log: Log,
    pub version: u64,
    pub metadata: Metadata,
    protocol: Protocol,
    live: BTreeMap<(String, Option<String>), Arc<FileAction>>,
    /// The checkpoint that the replay started from.
    checkpoint: Option<Arc<Entry>>,
    /// Oldest first, and none is missing in between.
    commits: Vec<Arc<Entry>>,
    contents: Arc<Contents>,
}

/// A commit that only adds and removes files.
#[derive(Debug, Default)]
pub struct Edit {
    /// Goes into its `commitInfo`.
    pub info: Map<String, Value>,
    pub operation: &'static str,
    pub changes_rows: bool,
    pub removed: Vec<Arc<FileAction>>,
    pub added: Vec<FileAction>,
    pub changes: Vec<FileAction>,
}

impl Replay {
    pub async fn read(log: Log) -> Result<Self> {
        let contents = Arc::new(Contents::list(&log.folder).await?);
        spawn_blocking(move || Self::from_contents(log, contents)).await?
    }

    /// Takes in what was committed since. Returns whether anything was.
    pub async fn catch_up(&mut self) -> Result<bool> {
        let contents = Arc::new(Contents::list(&self.log.folder).await?);
        let newest = contents.newest().map_or(0, |(version, _)| version);
        let was_replaced = self.contents.newest().is_none_or(|(version, file)| {
            let parts = contents.checkpoints.get(&version).into_iter().flatten();
            !parts.chain(contents.commits.get(&version)).any(|it| it == file)
        });
        if was_replaced
            || newest < self.version
            || contents.unbroken_from(newest) > self.version + 1
        {
            *self = Self::read(self.log.clone()).await?;
            self.read_history().await?;
            return Ok(true);
        }
        let entries = self.read_commits(contents, self.version + 1..newest + 1).await?;
        let has_moved = !entries.is_empty();
        entries.into_iter().for_each(|entry| self.advance(entry));
        Ok(has_moved)
    }

    /// Reads the commits from before the checkpoint too, as far back as none is missing.
    pub async fn read_history(&mut self) -> Result<()> {
        let end = self.commits.first().map_or(self.version + 1, |entry| entry.version);
        let older = match self.read_commits(self.contents.clone(), self.first_commit()..end).await {
            Ok(older) => older,
            // Another writer may have cleaned up the log since it was listed.
            Err(_) => {
                let now = Contents::list(&self.log.folder).await?;
                let then = Arc::make_mut(&mut self.contents);
                then.commits.retain(|version, _| now.commits.contains_key(version));
                self.read_commits(self.contents.clone(), self.first_commit()..end).await?
            }
        };
        self.commits.splice(0..0, older.into_iter().map(Arc::new));
        Ok(())
    }

    /// Commits on top of other writers only if they left the edit's files and the metadata alone.
    ///
    /// Returns the version. After [`Error::Conflict`] and [`Error::Cancelled`] it is certain that nothing was committed.
    pub async fn commit(&mut self, edit: &Edit, attempt: &Attempt) -> Result<u64> {
        let (id, shape) = (Uuid::new_v4(), (self.protocol.clone(), self.metadata.clone()));
        // After a long rewrite the next version may be free only because the log has moved far on.
        self.catch_up().await?;
        for _ in 0..COMMIT_TRIES {
            let is_live = |file: &Arc<FileAction>| self.live.contains_key(&file.identity());
            if (&self.protocol, &self.metadata) != (&shape.0, &shape.1)
                || !edit.removed.iter().all(is_live)
            {
                break;
            }
            let (version, lines) = (self.version + 1, self.lines(edit, id, attempt));
            match self.log.put(version, lines.clone(), attempt).await {
                Err(Error::Conflict) => self.catch_up().await?,
                put => return put.and_then(|()| self.advance_by(&lines)),
            };
            match self.commits.iter().rfind(|entry| entry.version == version) {
                // A request that was sent twice finds its own commit in the way.
                Some(winner) if winner.info.txn_id == id.to_string() => return Ok(version),
                Some(_) => {}
                None => refuse!("commit {version} is taken, and is not in the table's log"),
            }
        }
        Err(Error::Conflict)
    }

    /// Goes on as if `edit` had been committed.
    pub fn imagine(&mut self, edit: &Edit, attempt: &Attempt) -> Result<u64> {
        self.advance_by(&self.lines(edit, Uuid::nil(), attempt))
    }

    pub fn live(&self) -> impl ExactSizeIterator<Item = &Arc<FileAction>> {
        self.live.values()
    }

    pub fn commits(&self) -> &[Arc<Entry>] {
        &self.commits
    }

    /// Each tombstone and change data file, with the time after which no version needs it.
    pub fn departed(&self) -> impl Iterator<Item = (&Arc<FileAction>, Option<DateTime<Utc>>)> {
        let tombstones = self.checkpoint.iter().flat_map(|checkpoint| &checkpoint.removed);
        let committed = self.commits.iter().flat_map(|entry| {
            let files = entry.removed.iter().chain(&entry.changes);
            files.map(|file| (file, file.removed_at().or(Some(entry.at))))
        });
        tombstones.map(|file| (file, file.removed_at())).chain(committed)
    }

    /// Each `add` that was read, of files that have left since too.
    pub fn additions(&self) -> impl Iterator<Item = &Arc<FileAction>> {
        self.checkpoint.iter().chain(&self.commits).flat_map(|entry| &entry.added)
    }

    /// The commit that an earlier try at this step made, if one did.
    pub async fn committed_by(&mut self, attempt: &Attempt) -> Result<Option<Arc<Entry>>> {
        let Some(started_from) = attempt.started_from else { return Ok(None) };
        self.read_history().await?;
        let mut since = self.commits.iter().filter(|entry| entry.version > started_from);
        let Stamp { run, step } = &attempt.stamp;
        Ok(since.find(|it| it.info.polder_run == *run && it.info.polder_step == *step).cloned())
    }

    /// Whatever left the table after this time is in a commit that was read. `None` if all is.
    pub fn forgotten_before(&self) -> Option<DateTime<Utc>> {
        match self.commits.first() {
            Some(first) if first.version == 0 => None,
            first => first.or(self.checkpoint.as_ref()).map(|entry| entry.at),
        }
    }

    /// The oldest version that the log can still put together.
    pub fn oldest_version(&self) -> u64 {
        let Some(before_first) = self.first_commit().checked_sub(1) else { return 0 };
        let checkpoint = self.contents.checkpoints.range(before_first..).next();
        checkpoint.map_or(self.version, |(version, _)| *version)
    }

    /// The table's features that Polder cannot honour when it adds, removes or deletes files.
    pub fn features_in_the_way(&self) -> Vec<&str> {
        self.protocol.in_the_way_of_upkeep()
    }

    pub fn configuration(&self) -> Result<TableConfiguration> {
        let metadata = serde_json::from_value(self.metadata.0.clone())?;
        let protocol = serde_json::from_value(json!(self.protocol))?;
        Ok(TableConfiguration::try_new(metadata, protocol, self.log.url(), self.version)?)
    }

    fn from_contents(log: Log, contents: Arc<Contents>) -> Result<Self> {
        let Some((version, _)) = contents.newest() else {
            refuse!("there is no table at {}", log.folder.location)
        };
        let start = contents.checkpoints.last_key_value().map_or(0, |(version, _)| version + 1);
        let unbroken_from = contents.unbroken_from(version);
        if unbroken_from > start {
            refuse!("its Delta log cannot be read: commit {} is missing", unbroken_from - 1);
        }
        let checkpoint = contents.read_checkpoint(&log.folder)?.map(Arc::new);
        let commits = contents.read_commits(&log.folder, start..)?;
        let newest_first = || commits.iter().rev().chain(checkpoint.as_deref());
        let protocol = newest_first().find_map(|entry| entry.protocol.clone());
        let metadata = newest_first().find_map(|entry| entry.metadata.clone());
        let Some((protocol, metadata)) = protocol.zip(metadata) else {
            refuse!("its Delta log cannot be read: it lacks the table's protocol or metadata")
        };
        let at_checkpoint = checkpoint.iter().flat_map(|checkpoint| &checkpoint.added);
        let live = at_checkpoint.map(|file| (file.identity(), file.clone())).collect();
        let mut replay = Self {
            log,
            version,
            metadata,
            protocol,
            live,
            checkpoint,
            commits: Vec::new(),
            contents,
        };
        commits.into_iter().for_each(|entry| replay.advance(entry));
        Ok(replay)
    }

    fn first_commit(&self) -> u64 {
        self.contents.newest().map_or(0, |(version, _)| self.contents.unbroken_from(version))
    }

    async fn read_commits(
        &self,
        contents: Arc<Contents>,
        versions: std::ops::Range<u64>,
    ) -> Result<Vec<Entry>> {
        if versions.is_empty() {
            return Ok(Vec::new());
        }
        let table = self.log.folder.clone();
        spawn_blocking(move || contents.read_commits(&table, versions)).await?
    }

    fn advance_by(&mut self, lines: &str) -> Result<u64> {
        self.advance(Entry::parse(self.version + 1, Utc::now(), lines.as_bytes())?);
        Ok(self.version)
    }

    fn advance(&mut self, entry: Entry) {
        for file in &entry.removed {
            self.live.remove(&file.identity());
        }
        self.live.extend(entry.added.iter().map(|file| (file.identity(), file.clone())));
        if let Some(protocol) = &entry.protocol {
            self.protocol = protocol.clone();
        }
        if let Some(metadata) = &entry.metadata {
            self.metadata = metadata.clone();
        }
        self.version = entry.version;
        self.commits.push(Arc::new(entry));
    }

    fn lines(&self, edit: &Edit, id: Uuid, attempt: &Attempt) -> String {
        let mut info = history::commit_info(edit.operation, attempt);
        info["readVersion"] = self.version.into();
        info["txnId"] = id.to_string().into();
        for (key, value) in &edit.info {
            info[key] = value.clone();
        }
        let leaving = json!({
            "dataChange": edit.changes_rows,
            "deletionTimestamp": info["timestamp"],
            "extendedFileMetadata": true,
            "modificationTime": null,
            "stats": null,
        });
        let arriving = json!({ "dataChange": edit.changes_rows });
        let change = json!({ "dataChange": false, "modificationTime": null, "stats": null });
        let actions = std::iter::once(json!({ "commitInfo": info }))
            .chain(edit.removed.iter().map(|file| file.line("remove", &leaving)))
            .chain(edit.added.iter().map(|file| file.line("add", &arriving)))
            .chain(edit.changes.iter().map(|file| file.line("cdc", &change)));
        actions.map(|action| format!("{action}\n")).collect()
    }
}

//! The one commit that makes a table what it was at an earlier version, or in a backup.

use std::collections::HashSet;

use polder_engine::Attempt;

use super::{Change, DataFile, Definition, Snapshot};
use crate::error::{Result, refuse};

#[derive(Debug)]
pub struct WayBack {
    /// Whoever commits must see to it that these exist.
    pub returning: Vec<DataFile>,
    leaving: Vec<DataFile>,
    definition: Definition,
    is_same_definition: bool,
}

impl Snapshot {
    /// Fails if the engine may not write what it takes.
    pub async fn way_back_to(&self, then: &Self) -> Result<WayBack> {
        let (files_then, files_now) = (then.files().await?, self.files().await?);
        let mut definition = self.definition.restored_to(&then.definition);
        // A table that was replaced, or has dropped a feature, may lack what the old files need.
        definition.protocol.include(&then.definition.protocol);
        let way_back = WayBack {
            returning: without(&files_then, &files_now),
            leaving: without(&files_now, &files_then),
            is_same_definition: definition == self.definition,
            definition,
        };
        let mut limits = vec![self.definition.limits()];
        if way_back.definition.protocol != self.definition.protocol {
            limits.push(way_back.definition.limits());
        }
        for limits in limits.into_iter().filter(|_| !way_back.is_empty()) {
            let no_rewrites = limits.no_rewrites.filter(|_| way_back.changes_files());
            if let Some(cause) = limits.no_commits.or(no_rewrites) {
                refuse!("{cause}");
            }
        }
        if !then.is_clustered_like(self) {
            let version = then.version;
            refuse!("the embedded engine cannot restore the clustering that version {version} had");
        }
        Ok(way_back)
    }
}

impl WayBack {
    /// Whether the table is as it was already.
    pub fn is_empty(&self) -> bool {
        self.is_same_definition && !self.changes_files()
    }

    /// Fails with a conflict unless `now` is still the table's latest version.
    pub async fn commit(&self, now: &Snapshot, attempt: &Attempt) -> Result<()> {
        let removes = self.leaving.iter().map(DataFile::remove);
        let files = removes.chain(self.returning.iter().map(DataFile::add)).collect();
        let change = Change { operation: "RESTORE", definition: &self.definition, files };
        now.log.commit(Some(now), change, attempt).await
    }

    fn changes_files(&self) -> bool {
        !(self.returning.is_empty() && self.leaving.is_empty())
    }
}

fn without(files: &[DataFile], others: &[DataFile]) -> Vec<DataFile> {
    let others: HashSet<_> = others.iter().map(DataFile::identity).collect();
    files.iter().filter(|file| !others.contains(&file.identity())).cloned().collect()
}

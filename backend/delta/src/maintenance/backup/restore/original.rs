//! Restoring over the original. A live table gets one new commit, so the restore can be undone.

use std::collections::HashSet;

use polder_engine::{
    Attempt,
    maintenance::{BackedUpTable, BackupRestore, Hold, HoldKind, TableRestore},
};

use super::Restoring;
use crate::{
    error::{Error, Result, refuse},
    holds,
    log::{Snapshot, WayBack},
    maintenance::backup::{
        listing::{Listing, joined},
        manifest::{Entry, TableFiles},
        side_by_side,
    },
    paths::LOG,
    stores::Folder,
};

/// How many later writes a review spells out.
const NAMED_WRITES: usize = 50;

/// Fills in what the restore would lose, and what stands in its way.
pub async fn review(restoring: &Restoring<'_>, plan: &mut BackupRestore) -> Result<()> {
    let tables = Original::all(restoring)?;
    let reviews = tables.iter().zip(&mut plan.tables).map(|(table, plan)| table.review(plan));
    side_by_side(reviews.collect()).await?;
    plan.loose_files_replaced = differing(restoring).await?;
    plan.blocked = hold_on_loose_files(restoring).await?;
    Ok(())
}

pub async fn restore(
    restoring: &Restoring<'_>,
    reviewed: &BackupRestore,
    attempt: &Attempt,
) -> Result<()> {
    let tables = Original::all(restoring)?;
    let is_reviewed = |(table, plan): (&Original, &TableRestore)| table.folder.location == plan.to;
    if tables.len() != reviewed.tables.len()
        || !tables.iter().zip(&reviewed.tables).all(is_reviewed)
    {
        refuse!("the tables are no longer where they were reviewed; plan again");
    }
    // Everything is checked before anything is written, and each table again at its turn.
    let pairs = || tables.iter().zip(&reviewed.tables);
    side_by_side(pairs().map(|(table, plan)| table.check(plan, attempt)).collect()).await?;
    require_loose_as_reviewed(restoring, reviewed).await?;

    side_by_side(pairs().map(|(table, plan)| table.restore(plan, attempt)).collect()).await?;
    require_loose_as_reviewed(restoring, reviewed).await?;
    restoring.bring_all(&restoring.inventory.loose).await
}

/// One table of the backup, and the folder that it came from.
struct Original<'a> {
    restoring: &'a Restoring<'a>,
    copy: &'a BackedUpTable,
    files: &'a TableFiles,
    folder: Folder,
}

/// What is left to do for a table.
enum Work {
    Nothing,
    /// There is no table, so the backup's log is put in place.
    Recreate,
    Commit(Box<Snapshot>, Box<WayBack>),
}

impl<'a> Original<'a> {
    fn all(restoring: &'a Restoring<'a>) -> Result<Vec<Self>> {
        let tables = restoring.tables().into_iter().map(|(copy, files)| {
            Ok(Self { restoring, copy, files, folder: restoring.folder(&copy.path)? })
        });
        tables.collect()
    }

    async fn review(&self, plan: &mut TableRestore) -> Result<()> {
        plan.blocked = self.describe(plan).await.err().map(|cause| cause.to_string());
        Ok(())
    }

    async fn describe(&self, plan: &mut TableRestore) -> Result<()> {
        if let Some(now) = self.live().await? {
            plan.live_version = Some(now.version);
            plan.live_id = Some(now.definition.id().to_owned());
            if !self.way_back(&now).await?.is_empty() {
                plan.later_writes = self.later_writes(&now).await?;
            }
        }
        self.require_no_legal_hold().await
    }

    async fn check(&self, reviewed: &TableRestore, attempt: &Attempt) -> Result<()> {
        self.work(reviewed, attempt).await.map(drop).map_err(|cause| self.named(cause))
    }

    async fn restore(&self, reviewed: &TableRestore, attempt: &Attempt) -> Result<()> {
        self.carry_out(reviewed, attempt).await.map_err(|cause| self.named(cause))
    }

    async fn carry_out(&self, reviewed: &TableRestore, attempt: &Attempt) -> Result<()> {
        if let Work::Nothing = self.work(reviewed, attempt).await? {
            return Ok(());
        }
        self.restoring.bring_all(&self.files.data).await?;
        // Copying takes long, and a write or a hold may have come meanwhile.
        match self.work(reviewed, attempt).await? {
            Work::Nothing => {}
            Work::Recreate => self.restoring.bring_log(self.files).await?,
            Work::Commit(_, way_back) if way_back.is_empty() => {}
            Work::Commit(now, way_back) => way_back.commit(&now, attempt).await?,
        }
        // Until the commit, a vacuum could take these files for unused.
        side_by_side(self.files.data.iter().map(|it| self.bring_if_gone(it)).collect()).await?;
        Ok(())
    }

    /// Fails unless the table is as it was reviewed, or as an earlier try left it.
    async fn work(&self, reviewed: &TableRestore, attempt: &Attempt) -> Result<Work> {
        let Some(now) = self.live().await? else {
            if reviewed.live_version.is_some() {
                refuse!("the table was deleted since the restore was reviewed; plan again");
            }
            return self.require_no_legal_hold().await.map(|()| Work::Recreate);
        };
        let (id, started_from) = (now.definition.id(), reviewed.live_version);
        let is_done = match started_from {
            Some(_) => {
                now.committed_by(&Attempt { started_from, ..attempt.clone() }).await?.is_some()
            }
            None => id == self.copy.id && now.version == self.copy.version,
        };
        if is_done {
            return Ok(Work::Nothing);
        }
        if started_from != Some(now.version) || reviewed.live_id.as_deref() != Some(id) {
            refuse!(
                "the table was written to since the restore was reviewed, and is at version {} \
                 now; restoring it would lose writes that nobody reviewed; plan again",
                now.version
            );
        }
        self.require_no_legal_hold().await?;
        let way_back = self.way_back(&now).await?;
        Ok(Work::Commit(Box::new(now), Box::new(way_back)))
    }

    /// `None` if there is no log, or only a part of the backup's, as a killed restore leaves it.
    async fn live(&self) -> Result<Option<Snapshot>> {
        let log = self.folder.at(self.folder.path.clone().join(LOG))?;
        let found = Listing::of(&log).await?.files;
        let in_log = joined(&self.copy.path, LOG);
        let ours = |name: &str| self.files.of_log().find(|it| it.path == joined(&in_log, name));
        let mut is_part = found.len() < self.files.of_log().count();
        for name in found.keys() {
            is_part = is_part
                && match ours(name) {
                    Some(entry) => self.restoring.is_there(entry).await?,
                    None => false,
                };
        }
        // The oldest file comes last. With it, these are the first versions of a real table.
        let has_start = |first: &Entry| found.keys().any(|it| first.path == joined(&in_log, it));
        if is_part && !self.files.log.first().is_some_and(has_start) {
            return Ok(None);
        }
        self.folder.log()?.load(None).await.map_err(|cause| {
            Error::Refused(format!("{cause}; move its {LOG} away, or restore to a new place"))
        })
    }

    async fn way_back(&self, now: &Snapshot) -> Result<WayBack> {
        let Restoring { backup, cancel, .. } = self.restoring;
        let then = backup.place.table(&self.copy.path, self.files, cancel).await?;
        if now.definition.id() != self.copy.id {
            let checks = self.files.data.iter().map(|entry| self.require_no_namesake(entry));
            side_by_side(checks.collect()).await?;
        }
        now.way_back_to(&then).await
    }

    /// Within one table a file that differs is damaged. In another table it holds other rows.
    async fn require_no_namesake(&self, entry: &Entry) -> Result<()> {
        let file = self.restoring.file(entry)?;
        if file.meta().await?.is_some() && !self.restoring.is_there(entry).await? {
            refuse!("another table is there now, whose {file} would be overwritten");
        }
        Ok(())
    }

    async fn later_writes(&self, now: &Snapshot) -> Result<Vec<String>> {
        let since = self.copy.version;
        let is_descendant = now.definition.id() == self.copy.id && now.version > since;
        let count = if is_descendant { now.version - since } else { now.version + 1 };
        let mut commits = now.log.history(Some(now.version + 1), NAMED_WRITES).await?;
        commits.retain(|commit| !is_descendant || commit.version > since);
        let mut writes: Vec<String> = commits.iter().map(ToString::to_string).collect();
        let unnamed = count.saturating_sub(writes.len() as u64);
        writes.extend((unnamed > 0).then(|| format!("and {unnamed} before that")));
        writes.extend((!is_descendant).then(|| "the table was replaced since the backup".into()));
        Ok(writes)
    }

    async fn bring_if_gone(&self, entry: &Entry) -> Result<()> {
        match self.restoring.file(entry)?.meta().await? {
            Some(_) => Ok(()),
            None => self.restoring.bring(entry).await,
        }
    }

    async fn require_no_legal_hold(&self) -> Result<()> {
        legal(holds::covering(&self.folder).await?).map(Error::Refused).map_or(Ok(()), Err)
    }

    fn named(&self, cause: Error) -> Error {
        match cause {
            Error::Cancelled => cause,
            _ => Error::Refused(format!("{}: {cause}", self.folder.location)),
        }
    }
}

async fn require_loose_as_reviewed(
    restoring: &Restoring<'_>,
    reviewed: &BackupRestore,
) -> Result<()> {
    if let Some(hold) = hold_on_loose_files(restoring).await? {
        refuse!("{hold}");
    }
    let named: HashSet<&String> = reviewed.loose_files_replaced.iter().collect();
    match differing(restoring).await?.iter().find(|path| !named.contains(path)) {
        Some(path) => refuse!("{path} has changed since the restore was reviewed; plan again"),
        None => Ok(()),
    }
}

/// The loose files that exist with other content.
async fn differing(restoring: &Restoring<'_>) -> Result<Vec<String>> {
    let loose = &restoring.inventory.loose;
    let found = side_by_side(loose.iter().map(|it| differs(restoring, it)).collect()).await?;
    Ok(loose
        .iter()
        .zip(found)
        .filter(|(_, differs)| *differs)
        .map(|(it, _)| it.path.clone())
        .collect())
}

async fn differs(restoring: &Restoring<'_>, entry: &Entry) -> Result<bool> {
    Ok(restoring.file(entry)?.meta().await?.is_some() && !restoring.is_there(entry).await?)
}

async fn hold_on_loose_files(restoring: &Restoring<'_>) -> Result<Option<String>> {
    if restoring.inventory.loose.is_empty() {
        return Ok(None);
    }
    let target = &restoring.target;
    Ok(legal(Listing::without_logs(target).await?.holds(target).await?))
}

/// A hold for a pending restore is this restore's own, or one like it.
fn legal(holds: Vec<Hold>) -> Option<String> {
    holds.iter().find(|hold| hold.kind == HoldKind::Legal).map(Hold::to_string)
}

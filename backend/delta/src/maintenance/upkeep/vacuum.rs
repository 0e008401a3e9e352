//! Deleting the files that no version within the window needs. It never touches the log.

use std::collections::{BTreeMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use object_store::{PutMode, path::Path};
use polder_engine::maintenance::{Outcome, VacuumOutcome};
use polder_spec::{Store, maintenance::Vacuum};

use super::{
    evidence, files,
    listing::{Listed, Listing, looks_written_by_delta},
    reach,
    sharing::{self, FOR_EVER, Needs},
    table::Table,
    window::{self, Window},
};
use crate::{
    error::{Error, Result, refuse},
    log::{Place, Replay},
    paths::file_name,
};

/// A file that no commit names may belong to a write that is still under way.
const STRAY_FLOOR: TimeDelta = TimeDelta::hours(24);
/// The log and the holds are looked at again after this many files.
const FILES_PER_LOOK: usize = 1000;
const DELETES_AT_ONCE: usize = 16;

/// When each file without a tombstone was first seen to be out of the table, by path.
type Sightings = BTreeMap<String, DateTime<Utc>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fate {
    Stays,
    /// The log says that it left before the window.
    Expired,
    /// The log does not name it, and it cannot have been in the table within the window.
    Stray,
    Doubtful(Doubt),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    NoTombstone,
    Unfamiliar,
    Nested,
    Borrowed,
    Linked,
}

/// What one version of the log says about the files in the table's folder.
struct Judge {
    window: Window,
    now: DateTime<Utc>,
    paths: Needs,
    /// Files named by an absolute path, which may be another way to this folder.
    names: Needs,
    log_covers_window: bool,
}

pub async fn vacuum(table: &mut Table, rule: &Vacuum) -> Result<Outcome> {
    let window = match Window::of(&table.replay, rule.hours) {
        Ok(window) => window,
        Err(cause) => return Ok(Outcome::skipped(cause)),
    };
    if let Some(hold) = table.hold() {
        return Ok(Outcome::Skipped { cause: hold.to_string(), remedy: window.remedy });
    }
    table.replay.read_history().await?;
    evidence::file_missing(table).await?;
    let mut listing = list(table).await?;
    let judge = Judge::new(&table.replay, window)?;
    let sightings =
        if judge.log_covers_window { Sightings::new() } else { sightings(table).await? };
    let fates = listing
        .delta_files()
        .map(|(path, file)| (path.clone(), judge.fate(path, file, &sightings)));
    let mut fates: BTreeMap<String, Fate> =
        fates.filter(|(_, fate)| *fate != Fate::Stays).collect();
    let mut notes = judge.window.notes.clone();
    spare_shared(table, &listing, &judge, &mut fates, &mut notes).await?;
    note_sightings(table, &fates, &sightings).await?;

    let due =
        fates.iter().filter(|(_, fate)| fate.is_due()).map(|(path, _)| path.clone()).collect();
    let deleted = delete(table, rule, due, &listing, &sightings).await?;
    match table.hold() {
        Some(hold) if deleted.is_empty() => return Ok(Outcome::skipped(hold.to_string())),
        hold => notes.extend(hold.map(|hold| format!("It stopped early, because {hold}."))),
    }
    let doubts = count_doubts(&fates);
    notes.extend(
        doubts.iter().map(|(doubt, count)| format!("Kept {}: {}.", files(*count), doubt.why())),
    );
    let bytes_freed =
        deleted.iter().filter_map(|it| listing.files.remove(it)).map(|it| it.bytes).sum();
    Ok(Outcome::Vacuum(VacuumOutcome {
        window_hours: judge.window.hours(),
        window_set_by: judge.window.set_by,
        files_deleted: deleted.len() as u64,
        bytes_freed,
        files_kept_in_doubt: doubts.values().sum::<usize>() as u64,
        time_travel_from: Some(reach::time_travel(&table.replay, &listing)),
        change_feed_from: reach::change_feed(&table.replay, &listing),
        remedy: judge.window.remedy,
        notes,
    }))
}

/// Fails unless it shows every live file: else the log and the listing may spell names differently.
async fn list(table: &mut Table) -> Result<Listing> {
    let mut listing = Listing::of(table.folder()).await?;
    let imagined = table.imagined.written.iter();
    let written_at = Utc::now();
    listing.files.extend(
        imagined.map(|(path, (bytes, _))| (path.clone(), Listed { bytes: *bytes, written_at })),
    );
    listing.files.retain(|path, _| !table.imagined.deleted.contains(path));
    let live = table.replay.live().map(|file| table.replay.log.places(file));
    let is_missing =
        |it: &Place| matches!(it, Place::Inside(it) if !listing.files.contains_key(it));
    let missing = live.collect::<Result<Vec<_>>>()?.into_iter().flatten().find(is_missing);
    let Some(Place::Inside(path)) = missing else { return Ok(listing) };
    if !table.is_preview() && table.replay.catch_up().await? {
        return Err(Error::Conflict);
    }
    refuse!("its live file {path} is not in its folder, so nothing was deleted")
}

impl Judge {
    fn new(table: &Replay, window: Window) -> Result<Self> {
        let now = Utc::now();
        let (mut paths, mut names) = (Needs::default(), Needs::default());
        let live = table.live().map(|file| (file, Some(FOR_EVER)));
        for (file, until) in live.chain(table.departed()) {
            // A tombstone without a time says no more than none at all.
            let Some(until) = until else { continue };
            for place in table.log.places(file)? {
                match &place {
                    Place::Inside(path) => paths.add(path, until),
                    Place::Outside { name, .. } => names.add(name, until),
                }
            }
        }
        let start = window::before(now, window.length);
        let log_covers_window = table.forgotten_before().is_none_or(|at| at <= start);
        Ok(Self { window, now, paths, names, log_covers_window })
    }

    fn start(&self) -> DateTime<Utc> {
        window::before(self.now, self.window.length)
    }

    fn fate(&self, path: &str, file: &Listed, sightings: &Sightings) -> Fate {
        let is_out_long_enough = || sightings.get(path).is_some_and(|seen| *seen <= self.start());
        match self.paths.until(path).max(self.names.until(file_name(path))) {
            Some(until) if until > self.start() => Fate::Stays,
            _ if self.paths.until(path).is_some() => Fate::Expired,
            _ if file.written_at > self.start().min(self.now - STRAY_FLOOR) => Fate::Stays,
            _ if !looks_written_by_delta(path) => Fate::Doubtful(Doubt::Unfamiliar),
            _ if self.log_covers_window || is_out_long_enough() => Fate::Stray,
            _ => Fate::Doubtful(Doubt::NoTombstone),
        }
    }
}

/// Keeps what this table is done with, and another may not be.
async fn spare_shared(
    table: &Table,
    listing: &Listing,
    judge: &Judge,
    fates: &mut BTreeMap<String, Fate>,
    notes: &mut Vec<String>,
) -> Result<()> {
    if !fates.values().any(|fate| fate.is_due()) {
        return Ok(());
    }
    let borrowed = table.shared.neighbours.borrowed().await?;
    let enclosing = sharing::enclosing(table.folder()).await?;
    let linked = linked_names(table, listing);
    let is_nested = enclosing.is_some() || !listing.nested.is_empty();
    for (path, fate) in fates.iter_mut().filter(|(_, fate)| fate.is_due()) {
        let name = file_name(path);
        let until =
            borrowed.names.until(name).max(enclosing.as_ref().and_then(|it| it.until(name)));
        if until.is_some_and(|until| until > judge.start()) {
            *fate = Fate::Doubtful(Doubt::Borrowed);
        } else if linked.contains(name) {
            *fate = Fate::Doubtful(Doubt::Linked);
        } else if is_nested && *fate == Fate::Stray {
            *fate = Fate::Doubtful(Doubt::Nested);
        }
    }
    notes.push(
        "A shallow clone outside the paths that were searched cannot be seen, and is not protected."
            .to_owned(),
    );
    notes.extend(borrowed.damaged.iter().map(|table| {
        format!(
            "The log of {table} cannot be read in full. If it is a clone, it may not be protected."
        )
    }));
    Ok(())
}

/// The names of the files that a symbolic link in the table's folder leads to.
fn linked_names(table: &Table, listing: &Listing) -> HashSet<String> {
    let folder = &table.folder().location;
    let paths = listing.files.keys().filter(|_| folder.store == Store::Local);
    let targets = paths.filter_map(|path| std::fs::read_link(format!("{folder}/{path}")).ok());
    targets.filter_map(|target| Some(target.file_name()?.to_str()?.to_owned())).collect()
}

/// Returns what it deleted, or in a preview would have. Stops at a hold.
async fn delete(
    table: &mut Table,
    rule: &Vacuum,
    due: Vec<String>,
    listing: &Listing,
    sightings: &Sightings,
) -> Result<Vec<String>> {
    let (mut deleted, mut latest) = (Vec::new(), None);
    for paths in due.chunks(FILES_PER_LOOK) {
        if table.shared.occasion.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        table.look_for_holds(paths.to_vec()).await?;
        if table.hold().is_some() {
            break;
        }
        if table.is_preview() {
            table.imagined.deleted.extend(paths.iter().cloned());
            deleted.extend_from_slice(paths);
            continue;
        }
        if table.replay.catch_up().await? {
            let window =
                table.unwritable().map_or_else(|| Window::of(&table.replay, rule.hours), Err);
            latest = Some(Judge::new(&table.replay, window.map_err(Error::Refused)?)?);
        }
        let is_still_due = |path: &&String| {
            let fate = |judge: &Judge| judge.fate(path, &listing.files[*path], sightings);
            latest.as_ref().is_none_or(|judge| fate(judge).is_due())
        };
        let paths: Vec<String> = paths.iter().filter(is_still_due).cloned().collect();
        let folder = table.folder();
        let stored: Vec<Path> = paths.iter().map(|it| folder.below(it)).collect::<Result<_>>()?;
        let deletes: Vec<_> = stored.iter().map(|path| folder.delete(path)).collect();
        stream::iter(deletes).buffer_unordered(DELETES_AT_ONCE).try_collect::<()>().await?;
        deleted.extend(paths);
    }
    Ok(deleted)
}

fn count_doubts(fates: &BTreeMap<String, Fate>) -> BTreeMap<Doubt, usize> {
    let mut doubts = BTreeMap::new();
    for fate in fates.values() {
        if let Fate::Doubtful(doubt) = fate {
            *doubts.entry(*doubt).or_default() += 1;
        }
    }
    doubts
}

async fn sightings(table: &Table) -> Result<Sightings> {
    Ok(table.folder().get_json(&sightings_file(table)).await?.unwrap_or_default())
}

/// A log that never reaches back over the window would otherwise keep these files for ever.
async fn note_sightings(
    table: &Table,
    fates: &BTreeMap<String, Fate>,
    known: &Sightings,
) -> Result<()> {
    let doubtful = fates.iter().filter(|(_, fate)| **fate == Fate::Doubtful(Doubt::NoTombstone));
    let first_seen = |path: &String| known.get(path).copied().unwrap_or_else(Utc::now);
    let sightings: Sightings = doubtful.map(|(path, _)| (path.clone(), first_seen(path))).collect();
    if table.is_preview() || sightings == *known {
        return Ok(());
    }
    table.folder().put_json(&sightings_file(table), &sightings, PutMode::Overwrite).await
}

fn sightings_file(table: &Table) -> Path {
    table.folder().path.clone().join("_polder.vacuum").join("sightings.json")
}

impl Fate {
    fn is_due(self) -> bool {
        matches!(self, Self::Expired | Self::Stray)
    }
}

impl Doubt {
    fn why(self) -> &'static str {
        match self {
            Self::NoTombstone => {
                "the log does not reach back over the window, and has no record of when they left \
                 the table. They go once they have been seen to be out of it for a whole window"
            }
            Self::Unfamiliar => "no commit names them, and no Delta writer would name them so",
            Self::Nested => {
                "no commit names them, and they may belong to a table inside or around this one"
            }
            Self::Borrowed => "another table uses them, as a shallow clone does",
            Self::Linked => "a symbolic link leads to them",
        }
    }
}

//! Looking for deleted rows.
//!
//! A log forgets which file was made from which, so files are judged by their values: any file
//! with a value from before a deletion's cutoff counts, however it came to be there.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use object_store::ObjectStoreExt;
use polder_engine::maintenance::{BackupRecord, Survivors};
use polder_spec::Location;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{
    budget::{Budget, Work},
    evidence::Deletion,
    expiry::{Expiry, Moment},
    listing::{Listing, looks_written_by_delta},
};
use crate::{
    error::{Error, Result},
    log::{FileAction, Place, Replay},
    maintenance::backup,
    rows::{CHANGE_DATA, FileReader, StoredRows},
    stores::Stores,
};

pub struct Search<'a> {
    stores: &'a Stores,
    deletions: &'a [Deletion],
    depth: Depth,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Reads no rows, and counts the old files that the log cannot rule out.
    Log,
    Rows,
}

/// The backups in each destination, listed once.
pub struct Backups {
    stores: Stores,
    listed: Mutex<HashMap<Location, Listed>>,
}

/// The backups, or why they are not known.
type Listed = Result<Arc<[BackupRecord]>, String>;

/// A file that may hold deleted rows.
#[derive(Debug, Clone)]
struct Suspect {
    file: Arc<FileAction>,
    role: Role,
    left_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Live,
    Old,
    Changes,
}

/// What a file holds in one column.
#[derive(Debug, Clone, Copy, Default)]
struct Values {
    earliest: Option<Moment>,
    earliest_hidden: Option<Moment>,
    has_nulls: bool,
}

impl<'a> Search<'a> {
    pub fn new(stores: &'a Stores, deletions: &'a [Deletion], depth: Depth) -> Self {
        Self { stores, deletions, depth }
    }

    /// One answer for each deletion. Backups are looked for where its run put them, and in `also`.
    pub async fn run(
        &self,
        table: &Replay,
        (backups, also): (&Backups, Option<&Location>),
    ) -> Vec<Survivors> {
        if self.deletions.is_empty() {
            return Vec::new();
        }
        let mut found = self.in_table(table).await.unwrap_or_else(|cause| {
            let not_checked = vec![format!("The table's folder could not be searched: {cause}")];
            vec![Survivors { not_checked, ..Survivors::default() }; self.deletions.len()]
        });
        for (deletion, found) in self.deletions.iter().zip(&mut found) {
            for path in &deletion.borrowed {
                found.old_files += u64::from(self.may_exist(table, path).await);
            }
        }
        let recorded = self.deletions.iter().filter_map(|deletion| deletion.backups.as_ref());
        for destination in recorded.chain(also).collect::<BTreeSet<_>>() {
            match backups.under(destination).await {
                Ok(records) => {
                    for record in records.iter() {
                        self.in_backup(table, record, &mut found).await;
                    }
                }
                Err(cause) => {
                    let note = format!("The backups in {destination} could not be listed: {cause}");
                    found.iter_mut().for_each(|found| found.not_checked.push(note.clone()));
                }
            }
        }
        found
    }

    async fn in_table(&self, table: &Replay) -> Result<Vec<Survivors>> {
        let suspects = suspects(table).await?;
        let mut found = vec![Survivors::default(); self.deletions.len()];
        let mut by_column: Vec<(&Expiry, Vec<Values>)> = Vec::new();
        for (deletion, found) in self.deletions.iter().zip(&mut found) {
            let expiry = &deletion.expiry;
            let known = by_column.iter().position(|(it, _)| it.is_on_column_of(expiry));
            if known.is_none() {
                by_column.push((expiry, self.values(table, &suspects, expiry).await?));
            }
            let (_, values) = &by_column[known.unwrap_or(by_column.len() - 1)];
            suspects.iter().zip(values).for_each(|(it, values)| it.count(values, deletion, found));
        }
        Ok(found)
    }

    /// For each suspect, what it holds in the column of `expiry`.
    async fn values(
        &self,
        table: &Replay,
        suspects: &[Suspect],
        expiry: &Expiry,
    ) -> Result<Vec<Values>> {
        let expiries = self.deletions.iter().map(|deletion| &deletion.expiry);
        let expiries: Vec<&Expiry> = expiries.filter(|it| it.is_on_column_of(expiry)).collect();
        let reader = FileReader {
            stores: self.stores.clone(),
            log: table.log.clone(),
            cancel: CancellationToken::new(),
        };
        let (mut values, mut works) = (Vec::new(), Vec::new());
        for (index, suspect) in suspects.iter().enumerate() {
            let stated = suspect.values_in_log(expiry, &expiries);
            values.push(stated.unwrap_or_else(|| suspect.worst_case()));
            if stated.is_none() && self.depth == Depth::Rows && !expiry.is_partition {
                let (reader, expiry, file) = (reader.clone(), expiry.clone(), suspect.file.clone());
                works.push(Work::streaming(0, move || Ok((index, read(&reader, &file, &expiry)))));
            }
        }
        let (read, outcome) = Budget::new().run(works).await;
        for (index, read) in read {
            values[index] = read.unwrap_or(Values::ANY);
        }
        outcome.map(|()| values)
    }

    /// A backup from after a deletion can still hold its rows, behind a deletion vector.
    async fn in_backup(&self, table: &Replay, record: &BackupRecord, found: &mut [Survivors]) {
        let path = record.source.path_to(&table.log.folder.location);
        let Some(copy) = record.tables.iter().find(|it| Some(&it.path) == path.as_ref()) else {
            return;
        };
        let is_older = |deletion: &Deletion| copy.version < deletion.version;
        let searched = async {
            let location =
                record.folder.join(&copy.path).map_err(|it| Error::Refused(it.to_string()))?;
            self.in_table(&Replay::read(self.stores.open(&location)?.log()?).await?).await
        };
        let is_worth_it = self.depth == Depth::Rows && !self.deletions.iter().all(is_older);
        let inside = if is_worth_it { searched.await.ok() } else { None };
        for (index, (deletion, found)) in self.deletions.iter().zip(found).enumerate() {
            let is_clean = inside.as_ref().is_some_and(|it| it[index] == Survivors::default());
            if (is_older(deletion) || !is_clean) && !found.backups.contains(&record.folder) {
                found.backups.push(record.folder.clone());
            }
        }
    }

    async fn may_exist(&self, table: &Replay, path: &str) -> bool {
        let file = table.log.place(path).and_then(|it| self.stores.open(&table.log.locate(&it)?));
        let Ok(file) = file else { return true };
        !matches!(file.store.head(&file.path).await, Err(object_store::Error::NotFound { .. }))
    }
}

impl Backups {
    pub fn new(stores: Stores) -> Self {
        Self { stores, listed: Mutex::default() }
    }

    async fn under(&self, destination: &Location) -> Listed {
        let mut listed = self.listed.lock().await;
        if !listed.contains_key(destination) {
            let records = backup::list(&self.stores, destination, None).await;
            listed.insert(destination.clone(), records.map(Arc::from).map_err(|it| it.to_string()));
        }
        listed[destination].clone()
    }
}

/// The live files, and each other data or change file in the table's folder.
async fn suspects(table: &Replay) -> Result<Vec<Suspect>> {
    let listing = Listing::of(&table.log.folder).await?;
    let path = |file: &FileAction| match table.log.place(&file.path) {
        Ok(Place::Inside(path)) => Some(path),
        _ => None,
    };
    let mut known: HashMap<String, (&Arc<FileAction>, Option<DateTime<Utc>>)> = HashMap::new();
    for (file, left_at) in table.departed() {
        known.extend(path(file).map(|path| (path, (file, left_at))));
    }
    // An `add` has statistics, and one from before any deletion vector covers every row.
    for file in table.additions().filter(|file| file.deletion_vector.is_none()) {
        if let Some(known) = path(file).and_then(|path| known.get_mut(&path)) {
            known.0 = file;
        }
    }
    let live: BTreeSet<String> = table.live().filter_map(|file| path(file)).collect();
    let others = listing.delta_files().map(|(path, _)| path).filter(|path| {
        let is_own = known.contains_key(*path) || looks_written_by_delta(path);
        is_own && path.ends_with(".parquet") && !live.contains(*path)
    });
    let others = others.map(|path| {
        let (file, left_at) = match known.get(path) {
            // Its vector may be vacuumed already, and hides nothing from whoever reads the file.
            Some((file, left_at)) if file.deletion_vector.is_some() => {
                let file =
                    FileAction { deletion_vector: None, stats: None, ..FileAction::clone(file) };
                (Arc::new(file), *left_at)
            }
            Some((file, left_at)) => (Arc::clone(file), *left_at),
            None => (Arc::new(stray(table.log.url(), path)), None),
        };
        let role = if path.starts_with(CHANGE_DATA) { Role::Changes } else { Role::Old };
        Suspect { file, role, left_at }
    });
    let live =
        table.live().map(|file| Suspect { file: file.clone(), role: Role::Live, left_at: None });
    Ok(live.chain(others).collect())
}

fn stray(mut table: Url, path: &str) -> FileAction {
    if let Ok(mut segments) = table.path_segments_mut() {
        segments.pop_if_empty().extend(path.split('/'));
    }
    FileAction { path: table.into(), ..FileAction::default() }
}

fn read(reader: &FileReader, file: &FileAction, expiry: &Expiry) -> Result<Values> {
    let mut values = Values::default();
    for stored in reader.open(file, &Expiry::schema([expiry])?)? {
        let StoredRows { rows, are_live } = stored?;
        for (row, moment) in expiry.moments(file, &rows)?.into_iter().enumerate() {
            let is_live = are_live.as_ref().is_none_or(|live| live.value(row));
            let earliest = if is_live { &mut values.earliest } else { &mut values.earliest_hidden };
            *earliest = earliest.iter().copied().chain(moment).min();
            values.has_nulls |= moment.is_none();
        }
    }
    Ok(values)
}

impl Suspect {
    /// `None` if only its rows can tell whether any of `expiries` covers one of them.
    fn values_in_log(&self, column: &Expiry, expiries: &[&Expiry]) -> Option<Values> {
        let bounds = column.bounds(&self.file).ok().filter(|it| it.covers_hidden_rows)?;
        let is_known = bounds.earliest.is_some() || bounds.has_only_nulls;
        let is_covered = |it| expiries.iter().any(|expiry| expiry.has_expired(it));
        // The bound of a live file may be a row that has been deleted, or be cut off.
        let is_loose = self.role == Role::Live && !column.is_partition;
        if !is_known || (is_loose && bounds.earliest.is_some_and(is_covered)) {
            return None;
        }
        Some(Values {
            earliest: bounds.earliest,
            earliest_hidden: None,
            has_nulls: !bounds.has_no_nulls,
        })
    }

    /// Right after a deletion, no live file shows an expired row.
    fn worst_case(&self) -> Values {
        match self.role {
            Role::Live => Values {
                earliest_hidden: Values::ANY.earliest.filter(|_| self.file.hidden_rows() > 0),
                ..Values::default()
            },
            Role::Old | Role::Changes => Values::ANY,
        }
    }

    fn count(&self, values: &Values, deletion: &Deletion, found: &mut Survivors) {
        let has_expired = |it: Option<Moment>| it.is_some_and(|it| deletion.expiry.has_expired(it));
        // The column may have been filled in, or been given its name, after this file was written.
        let is_undated = values.has_nulls && self.left_at.is_none_or(|at| at < deletion.deleted_at);
        let count = match self.role {
            Role::Live if has_expired(values.earliest) => &mut found.live_files,
            Role::Live if has_expired(values.earliest_hidden) => {
                &mut found.files_behind_deletion_vectors
            }
            Role::Old if has_expired(values.earliest) || is_undated => &mut found.old_files,
            Role::Changes if has_expired(values.earliest) || is_undated => {
                &mut found.change_data_files
            }
            _ => return,
        };
        *count += 1;
    }
}

impl Values {
    /// For a file that cannot be ruled out.
    const ANY: Self =
        Self { earliest: Some(Moment::Exact(i64::MIN)), earliest_hidden: None, has_nulls: true };
}

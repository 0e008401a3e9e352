//! Copying a source into a backup's place, and checking the copy.

use std::collections::{BTreeSet, HashMap, HashSet};

use object_store::{ObjectMeta, ObjectStoreExt};
use polder_engine::maintenance::{BackedUpTable, Missed, Occasion};

use super::{
    blob::{self, Blob},
    listing::{Listing, ancestors, inside},
    manifest::{Entry, Inventory, TableFiles},
    pinned::Pinned,
    side_by_side,
    stored::Place,
};
use crate::{
    error::{Error, Result, refuse},
    maintenance::upkeep::looks_written_by_delta,
    paths::file_name,
    stores::Folder,
};

/// A writer's log cleanup or vacuum may take a pinned file away, and a loose file may be rewritten.
const TRIES: usize = 2;

pub struct Copier<'a> {
    pub source: &'a Folder,
    pub listing: &'a Listing,
    pub place: &'a Place,
    pub previous: &'a Previous,
    /// The previous copies that may be taken over if their originals have not changed.
    pub reusable: HashMap<&'a str, &'a Entry>,
    pub occasion: &'a Occasion,
}

/// The backup that is being replaced. Empty if there is none.
#[derive(Debug, Default)]
pub struct Previous {
    pub tables: Vec<BackedUpTable>,
    pub inventory: Inventory,
}

#[derive(Debug, Default)]
pub struct Copied {
    pub tables: Vec<BackedUpTable>,
    pub inventory: Inventory,
    pub missed: Vec<Missed>,
    /// The tables that were copied now, and did not just keep their previous copy.
    pub tables_copied: u64,
    /// The files that were found unchanged.
    pub unchanged: u64,
    pub notes: Vec<String>,
}

impl Copier<'_> {
    /// What cannot be copied keeps its previous copy, and stops nothing else.
    pub async fn all(&self, tables: &BTreeSet<String>) -> Result<Copied> {
        let tables = &tables.iter().chain(self.with_data_left()).cloned().collect::<BTreeSet<_>>();
        let mut copied = Copied::default();
        let work = tables.iter().map(|path| tried(move || self.table(path))).collect();
        for (path, result) in tables.iter().zip(side_by_side(work).await?) {
            self.add_table(&mut copied, path, result)?;
        }
        let taken: HashSet<&str> = copied.inventory.entries().map(|entry| &*entry.path).collect();
        let is_loose =
            |path: &&String| !taken.contains(path.as_str()) && !is_table_file(path, tables);
        let loose: Vec<&String> = self.listing.files.keys().filter(is_loose).collect();
        let work = loose.iter().map(|path| tried(move || self.loose(path))).collect();
        for (path, result) in loose.iter().zip(side_by_side(work).await?) {
            self.add_loose(&mut copied, path, result)?;
        }
        for gone in self.previous.tables.iter().filter(|table| !tables.contains(&table.path)) {
            let table = self.source.subfolder(&gone.path)?.location;
            copied.notes.push(format!("{table} is no longer a table, so its copy goes too"));
        }
        Ok(copied)
    }

    /// A table that has lost its log and not its data was damaged rather than dropped, so it must
    /// keep its copy.
    fn with_data_left(&self) -> Vec<&String> {
        let is_there = |entry: &Entry| self.listing.files.contains_key(&entry.path);
        let tables = self.previous.inventory.tables.iter();
        tables.filter(|(_, files)| files.data.iter().any(is_there)).map(|(path, _)| path).collect()
    }

    fn add_table(
        &self,
        copied: &mut Copied,
        path: &str,
        result: Result<(BackedUpTable, TableFiles)>,
    ) -> Result<()> {
        let location = self.source.subfolder(path)?.location;
        let before = self.previous.tables.iter().find(|table| table.path == path);
        let (table, files) = match result {
            Ok((table, files)) => {
                if before.is_some_and(|before| before.id != table.id) {
                    copied.notes.push(format!("{location} is a new table, and was copied afresh"));
                }
                copied.tables_copied += 1;
                copied.unchanged += files.entries().filter(|entry| !entry.is_fresh).count() as u64;
                (table, files)
            }
            Err(cause) => {
                copied.missed.push(Missed::new(location, cause));
                let kept = before.zip(self.previous.inventory.tables.get(path));
                let Some((table, files)) = kept else { return Ok(()) };
                (table.clone(), files.taken_over())
            }
        };
        copied.tables.push(table);
        copied.inventory.tables.insert(path.to_owned(), files);
        Ok(())
    }

    fn add_loose(
        &self,
        copied: &mut Copied,
        path: &str,
        result: Result<Option<Entry>>,
    ) -> Result<()> {
        let entry = match result {
            Ok(entry) => entry.inspect(|entry| copied.unchanged += u64::from(!entry.is_fresh)),
            Err(cause) => {
                let table = self.source.subfolder(path)?.location;
                copied.missed.push(Missed::new(table, cause));
                let mut before = self.previous.inventory.loose.iter();
                before.find(|entry| entry.path == path).map(Entry::taken_over)
            }
        };
        copied.inventory.loose.extend(entry);
        Ok(())
    }

    async fn table(&self, path: &str) -> Result<(BackedUpTable, TableFiles)> {
        let log = self.source.subfolder(path)?.log()?;
        let pinned = Pinned::of(log.require(None).await?, path).await?;
        let id = pinned.snapshot.definition.id();
        let may_reuse = self.previous.tables.iter().any(|it| it.path == path && it.id == id);

        let data = pinned.data.iter().map(|(path, size)| self.data_file(path, *size, may_reuse));
        let data = side_by_side(data.collect()).await?;
        let sidecars = self.log_files(&pinned.sidecars, may_reuse).await?;
        let log = self.log_files(&pinned.log, may_reuse).await?;
        let files = TableFiles { data, sidecars, log };

        if !self.occasion.is_preview {
            let copy = self.place.table(path, &files, &self.occasion.cancel).await?;
            if !pinned.is_same_as(&copy).await? {
                refuse!("the copy does not read the same as version {}", pinned.snapshot.version);
            }
        }
        let table = BackedUpTable {
            path: path.to_owned(),
            id: id.to_owned(),
            version: pinned.snapshot.version,
            rows: pinned.rows(),
            taken_at: self.occasion.at,
        };
        Ok((table, files))
    }

    /// A damaged original must not take the place of a good copy.
    async fn data_file(&self, path: &str, size: Option<u64>, may_reuse: bool) -> Result<Entry> {
        let entry = self.file(path, may_reuse).await?;
        let Some(size) = size else { return Ok(entry) };
        let original = Blob::new(self.source, path)?;
        if entry.size != size {
            refuse!("{original} has {} bytes, and the table's log says {size}", entry.size);
        }
        if entry.is_fresh {
            let end = self.source.store.get_range(&original.path, size.saturating_sub(4)..size);
            if !matches!(&end.await?[..], b"PAR1" | b"PARE") {
                refuse!("{original} is damaged: it does not end as a Parquet file does");
            }
        }
        Ok(entry)
    }

    async fn log_files(&self, paths: &[String], may_reuse: bool) -> Result<Vec<Entry>> {
        side_by_side(paths.iter().map(|path| self.file(path, may_reuse)).collect()).await
    }

    /// `None` if it was deleted since it was listed.
    async fn loose(&self, path: &str) -> Result<Option<Entry>> {
        match self.file(path, true).await {
            Err(_) if Blob::new(self.source, path)?.meta().await?.is_none() => Ok(None),
            copied => copied.map(Some),
        }
    }

    async fn file(&self, path: &str, may_reuse: bool) -> Result<Entry> {
        let (original, cancel) = (Blob::new(self.source, path)?, &self.occasion.cancel);
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let meta = match self.listing.files.get(path) {
            Some(listed) => listed.clone(),
            None => {
                original.require_no_link()?;
                original.open(cancel).await?.meta
            }
        };
        let is_unchanged = |before: &&&Entry| {
            may_reuse && before.size == meta.size && before.tag == blob::tag(&meta)
        };
        if let Some(before) = self.reusable.get(path).filter(is_unchanged) {
            return Ok(before.taken_over());
        }
        if self.occasion.is_preview {
            return Ok(fresh(path, &meta, String::new()));
        }
        let copy = Blob::new(self.place.inbox(), path)?;
        let mut reader = original.open(cancel).await?;
        reader.copy_to(&copy).await?;
        let entry = fresh(path, &reader.meta, reader.sha256());
        if !copy.holds(&entry, cancel).await? {
            refuse!("{copy} does not read back as it was written");
        }
        Ok(entry)
    }
}

/// The outer error ends the backup. The inner one is this piece of work's own.
async fn tried<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> Result<Result<T>> {
    let mut tries = 1;
    loop {
        match work().await {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(_) if tries < TRIES => tries += 1,
            result => return Ok(result),
        }
    }
}

fn fresh(path: &str, original: &ObjectMeta, sha256: String) -> Entry {
    let (size, tag) = (original.size, blob::tag(original));
    Entry { path: path.to_owned(), size, sha256, tag, is_fresh: true }
}

/// Whether this is a file of some version of a table. Those of other versions than the pinned one
/// stay behind: they hold rows that were deleted. Any file that may be someone's own is loose.
fn is_table_file(path: &str, tables: &BTreeSet<String>) -> bool {
    let Some(table) = ancestors(path).find(|folder| tables.contains(*folder)) else { return false };
    let inside = inside(table, path);
    let name = file_name(inside).trim_end_matches(".crc");
    let is_vector = name.contains("deletion_vector_") && name.ends_with(".bin");
    (name.ends_with(".parquet") || is_vector) && looks_written_by_delta(inside)
}

//! How far back a table can be read, given which files exist.

use std::sync::Arc;

use polder_engine::maintenance::Reach;

use super::listing::Listing;
use crate::log::{Entry, FileAction, Place, Replay, properties::CHANGE_FEED};

/// The oldest version from which on every version can be read.
pub fn time_travel(table: &Replay, listing: &Listing) -> Reach {
    let lost_a_file = |entry: &&Arc<Entry>| !all_exist(table, listing, &entry.removed);
    let last_loss = table.commits().iter().rfind(lost_a_file).map_or(0, |entry| entry.version);
    reach(table, last_loss)
}

/// The oldest version from which on every change can be read. `None` without a change feed.
pub fn change_feed(table: &Replay, listing: &Listing) -> Option<Reach> {
    if !table.metadata.is_on(CHANGE_FEED) {
        return None;
    }
    let is_lost = |entry: &&Arc<Entry>| {
        let files = entry.added.iter().chain(&entry.removed);
        let changed =
            files.filter(|file| entry.changes.is_empty() && file.data_change != Some(false));
        !all_exist(table, listing, changed.chain(&entry.changes))
    };
    let first_commit = table.commits().first().map_or(table.version + 1, |entry| entry.version);
    let after_loss = table.commits().iter().rfind(is_lost).map(|entry| entry.version + 1);
    // What the feed was before the oldest commit that speaks of it is not known.
    let settings =
        table.commits().iter().rev().filter_map(|it| Some((it.version, it.sets_change_feed()?)));
    let on_since = settings.take_while(|(_, is_on)| *is_on).last().map(|(version, _)| version);
    Some(reach(table, after_loss.max(on_since).unwrap_or(0).max(first_commit)))
}

fn reach(table: &Replay, version: u64) -> Reach {
    let version = version.max(table.oldest_version());
    let entry = table.commits().iter().find(|entry| entry.version == version);
    Reach { version, at: entry.map(|entry| entry.at) }
}

/// Files outside the table's folder are another table's to keep.
fn all_exist<'a>(
    table: &Replay,
    listing: &Listing,
    files: impl IntoIterator<Item = &'a Arc<FileAction>>,
) -> bool {
    let exists = |place: &Place| match place {
        Place::Inside(path) => listing.files.contains_key(path),
        Place::Outside { .. } => true,
    };
    files.into_iter().all(|file| table.log.places(file).is_ok_and(|it| it.iter().all(exists)))
}

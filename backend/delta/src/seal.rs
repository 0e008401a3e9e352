//! Telling that a table's shape is as it was, without opening its log.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use futures::{StreamExt, TryStreamExt};
use object_store::ObjectMeta;

use crate::{lake::catalog::Recorded, paths::LOG, stores::Folder};

/// One page of a store's listing. A longer log is quicker to read from its checkpoint.
const TOO_MANY_FILES: usize = 1000;

/// Changes with any file of the log, and with what is recorded beside it.
pub async fn seal(table: &Folder, recorded: &Recorded) -> Option<String> {
    let listing = table.store.list(Some(&table.path.clone().join(LOG)));
    let files: Vec<ObjectMeta> = listing.take(TOO_MANY_FILES).try_collect().await.ok()?;
    if files.len() == TOO_MANY_FILES {
        return None;
    }
    let mut files =
        Vec::from_iter(files.iter().map(|it| (&it.location, it.last_modified, &it.e_tag)));
    files.sort();
    let sealed = (files, serde_json::to_string(recorded).ok()?);
    // Another compiler may hash otherwise, which costs one read.
    Some(format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(sealed)))
}

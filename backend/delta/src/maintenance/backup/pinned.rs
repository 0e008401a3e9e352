//! One version of a table, and the files that it takes to open it.

use std::collections::{BTreeMap, HashSet};

use object_store::path::Path;
use url::Url;

use super::listing::joined;
use crate::{
    error::{Result, refuse},
    log::{DataFile, Snapshot},
    paths::LOG,
};

/// Paths are from the backup's source.
#[derive(Debug)]
pub struct Pinned {
    pub snapshot: Snapshot,
    files: Vec<DataFile>,
    /// With the size that the log states. It states none for a deletion vector.
    pub data: BTreeMap<String, Option<u64>>,
    pub sidecars: Vec<String>,
    pub log: Vec<String>,
}

impl Pinned {
    /// `path` leads from the source to the table.
    pub async fn of(snapshot: Snapshot, path: &str) -> Result<Self> {
        let files = snapshot.files().await?;
        let mut data = BTreeMap::new();
        for file in &files {
            let (name, size, vector) = file.stored_as()?;
            data.insert(joined(path, &relative_path(name)?), Some(size));
            if let Some(vector) = vector {
                data.insert(joined(path, &relative_path(&vector)?), None);
            }
        }
        let in_log = |name: &str| joined(path, &format!("{LOG}/{name}"));
        let mut sidecars = Vec::new();
        for name in snapshot.sidecars().await? {
            sidecars.push(in_log(&format!("_sidecars/{}", relative_path(&name)?)));
        }
        let log = snapshot.log_files().iter().map(|name| in_log(name)).collect();
        Ok(Self { snapshot, files, data, sidecars, log })
    }

    pub fn rows(&self) -> Option<u64> {
        self.files.iter().map(DataFile::rows).sum()
    }

    pub async fn is_same_as(&self, copy: &Snapshot) -> Result<bool> {
        let files = copy.files().await?;
        let ours: HashSet<_> = self.files.iter().map(DataFile::identity).collect();
        Ok(copy.version == self.snapshot.version
            && copy.definition == self.snapshot.definition
            && ours == files.iter().map(DataFile::identity).collect())
    }
}

/// The file that the log means by `name`, which is decoded exactly once.
fn relative_path(name: &str) -> Result<String> {
    if name.starts_with('/') || Url::parse(name).is_ok() {
        refuse!(
            "its log names {name} by an absolute path, as a shallow clone's does, so a copy would \
             still depend on the original; rewrite the table to give it files of its own"
        );
    }
    match Path::from_url_path(name.trim_start_matches("./")) {
        Ok(path) => Ok(path.to_string()),
        Err(_) => refuse!("its log names {name}, which is no file inside the table's folder"),
    }
}

//! Paths within a folder, and the names in it that mean something.

use std::path::PathBuf;

use object_store::path::Path;
use polder_spec::Store;

use crate::{error::Result, stores::Folder};

pub const LOG: &str = "_delta_log";
/// How the names of Polder's own files and folders start.
pub const OWN: &str = "_polder.";

impl Folder {
    /// The path at `relative`, which is taken as written and cannot lead out of this folder.
    pub fn below(&self, relative: &str) -> Result<Path> {
        let relative = Path::parse(relative).map_err(object_store::Error::from)?;
        Ok(self.path.parts().chain(relative.parts()).collect())
    }

    pub fn subfolder(&self, relative: &str) -> Result<Self> {
        self.at(self.below(relative)?)
    }

    /// The way from this folder to `path`, which lies in it.
    pub fn relative(&self, path: &Path) -> String {
        let below = path.as_ref().strip_prefix(self.path.as_ref()).unwrap_or_default();
        below.trim_start_matches('/').to_owned()
    }

    /// `path` is in this folder's store. `None` in a bucket.
    pub fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        (self.location.store == Store::Local).then(|| format!("/{path}").into())
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.on_disk(path).is_some_and(|it| it.is_symlink())
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

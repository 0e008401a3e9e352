//! How the files of a project reach this crate.

use std::collections::BTreeMap;

/// A tree of files: a checkout, or a stored revision.
///
/// Paths are separated by `/` and are relative to the tree's root, which is `""`. They hold no
/// `.`, and `..` only at the start. Whether a path may leave the root is for the tree to decide.
pub trait Files {
    /// Refuses a file of more than `limit` bytes, without reading it.
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError>;

    /// The paths of all files under the folder `path`, at any depth, or `path` itself if it is a file.
    fn walk(&self, path: &str) -> Result<Vec<String>, FileError>;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("it does not exist")]
    Missing,
    #[error("it has {size} bytes, and the limit is {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("{0}")]
    Unreadable(String),
}

/// Contents by path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MemoryFiles(pub BTreeMap<String, Vec<u8>>);

impl Files for MemoryFiles {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        let content = self.0.get(path).ok_or(FileError::Missing)?;
        match content.len() as u64 {
            size if size > limit => Err(FileError::TooLarge { size, limit }),
            _ => Ok(content.clone()),
        }
    }

    fn walk(&self, path: &str) -> Result<Vec<String>, FileError> {
        let is_under = |file: &&String| {
            let rest = file.strip_prefix(path);
            path.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let from_path = self.0.range(path.to_owned()..).map(|(file, _)| file);
        let candidates = from_path.take_while(|file| file.starts_with(path));
        let found: Vec<String> = candidates.filter(is_under).cloned().collect();
        if found.is_empty() { Err(FileError::Missing) } else { Ok(found) }
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, content)| (path.into(), content.into())).collect())
    }
}

//! A folder on disk, as the files of a project.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result};
use polder_spec::{FileError, Files};
use walkdir::WalkDir;

/// Paths may leave the folder: in a terminal, whoever wrote them can read those files anyway.
pub struct Disk {
    /// As the user reaches it, so that the paths in messages can be opened.
    pub root: PathBuf,
}

impl Disk {
    pub fn locate(&self, path: &str) -> PathBuf {
        let located = self.root.join(path);
        if located.as_os_str().is_empty() { ".".into() } else { located }
    }

    pub fn relatives(&self, paths: &[PathBuf]) -> Result<Vec<String>> {
        paths.iter().map(|path| self.relative(path)).collect()
    }

    /// How a project file in the root would name `path`.
    pub fn relative(&self, path: &Path) -> Result<String> {
        let root = self.locate("").canonicalize()?;
        let path =
            path.canonicalize().with_context(|| format!("{} cannot be read", path.display()))?;
        let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
        let up = root.components().skip(shared).map(|_| Component::ParentDir);
        Ok(up
            .chain(path.components().skip(shared))
            .collect::<PathBuf>()
            .to_string_lossy()
            .into_owned())
    }
}

impl Files for Disk {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        let path = self.locate(path);
        let found = fs::metadata(&path).map_err(file_error)?;
        match found.len() {
            _ if !found.is_file() => Err(FileError::Unreadable("it is not a file".to_owned())),
            size if size > limit => Err(FileError::TooLarge { size, limit }),
            _ => fs::read(path).map_err(file_error),
        }
    }

    fn walk(&self, path: &str) -> Result<Vec<String>, FileError> {
        let start = self.locate(path);
        if !fs::metadata(&start).map_err(file_error)?.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut files = Vec::new();
        for entry in WalkDir::new(&start).follow_links(true) {
            let file = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                // A broken link matters only if it is named like a spec, and reading will say so.
                Err(error) => match error.path() {
                    Some(link) if link.is_symlink() && !link.exists() => link.to_owned(),
                    _ => return Err(FileError::Unreadable(error.to_string())),
                },
            };
            let inside = file.strip_prefix(&start).unwrap_or(&file);
            files.push(Path::new(path).join(inside).to_string_lossy().into_owned());
        }
        Ok(files)
    }
}

fn file_error(error: io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound => FileError::Missing,
        _ => FileError::Unreadable(error.to_string()),
    }
}

//! The files of one commit. Links are never followed, so nothing outside the commit can be read.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, ChildStdout},
    sync::Mutex,
};

use anyhow::Context as _;
use polder_spec::{FileError, Files};

use super::Git;

/// Reading from it blocks.
pub(crate) struct Tree {
    entries: BTreeMap<String, Entry>,
    blobs: Mutex<Blobs>,
}

enum Entry {
    File {
        id: String,
        size: u64,
        is_executable: bool,
    },
    /// A symbolic link or a submodule.
    Link,
}

/// A running `git cat-file --batch`.
struct Blobs {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Tree {
    /// `listing` is the output of `git ls-tree -r -z --long`.
    pub(super) fn new(listing: &[u8], cat_file: Git) -> anyhow::Result<Self> {
        let entries = String::from_utf8_lossy(listing)
            .split_terminator('\0')
            .map(parse_entry)
            .collect::<Option<_>>();
        let entries = entries.context("git lists the files in an unknown way")?;
        let mut process = cat_file.converse()?;
        let answers = BufReader::new(process.stdout.take().context("git has no output")?);
        Ok(Self { entries, blobs: Mutex::new(Blobs { process, answers }) })
    }

    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    pub(super) fn is_executable(&self, path: &str) -> bool {
        matches!(self.entries.get(path), Some(Entry::File { is_executable: true, .. }))
    }

    /// Why there is no file at `path`.
    fn absence(&self, path: &str) -> FileError {
        if path == ".." || path.starts_with("../") || path.starts_with('/') {
            return FileError::Unreadable("it lies outside the repository".to_owned());
        }
        let mut ancestors = Path::new(path).ancestors().filter_map(Path::to_str);
        let link = ancestors.find(|path| matches!(self.entries.get(*path), Some(Entry::Link)));
        link.map_or(FileError::Missing, not_followed)
    }
}

impl Files for Tree {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        let Some(Entry::File { id, size, .. }) = self.entries.get(path) else {
            return Err(self.absence(path));
        };
        if *size > limit {
            return Err(FileError::TooLarge { size: *size, limit });
        }
        let mut blobs = self.blobs.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        blobs.read(id, *size).map_err(|cause| FileError::Unreadable(format!("git failed: {cause}")))
    }

    fn walk(&self, path: &str) -> Result<Vec<String>, FileError> {
        if let Some(Entry::File { .. }) = self.entries.get(path) {
            return Ok(vec![path.to_owned()]);
        }
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let under =
            self.entries.range(prefix.clone()..).take_while(|(file, _)| file.starts_with(&prefix));
        let mut found = Vec::new();
        for (file, entry) in under {
            // What may be a linked folder of specs must not pass for an empty one.
            if matches!(entry, Entry::Link) && Path::new(file).extension().is_none() {
                return Err(not_followed(file));
            }
            found.push(file.clone());
        }
        if found.is_empty() { Err(self.absence(path)) } else { Ok(found) }
    }
}

impl Blobs {
    /// Each answer is a line about the object, its content, and a newline.
    fn read(&mut self, id: &str, size: u64) -> io::Result<Vec<u8>> {
        let requests = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(requests, "{id}")?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        if header != format!("{id} blob {size}\n") {
            return Err(io::Error::other(header.trim().to_owned()));
        }
        let mut content = vec![0; size as usize + 1];
        self.answers.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// `<mode> <type> <id> <size>\t<path>`
fn parse_entry(line: &str) -> Option<(String, Entry)> {
    let (facts, path) = line.split_once('\t')?;
    let entry = match facts.split_whitespace().collect::<Vec<_>>()[..] {
        [mode, "blob", id, size] if mode.starts_with("100") => Entry::File {
            id: id.to_owned(),
            size: size.parse().ok()?,
            is_executable: mode == "100755",
        },
        _ => Entry::Link,
    };
    Some((path.to_owned(), entry))
}

fn not_followed(link: &str) -> FileError {
    FileError::Unreadable(format!(
        "{link} is a symbolic link or a submodule, and the server follows neither"
    ))
}

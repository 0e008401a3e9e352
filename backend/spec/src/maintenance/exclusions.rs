//! The tables that a job's `exclude` leaves alone.

use globset::{GlobBuilder, GlobSet};

use crate::Location;

/// A pattern is a whole path, or the last parts of a path or a name. `*` stays within one part.
///
/// One that can be read in several ways is read in all of them, since that deletes least.
#[derive(Debug, Clone)]
pub struct Exclusions {
    whole: GlobSet,
    tails: GlobSet,
}

impl Exclusions {
    /// Fails with a sentence about the first pattern that is not valid.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let (mut whole, mut tails) = (Vec::new(), Vec::new());
        // Whoever spares all that is in a folder means a table that is that folder, too.
        let folders =
            patterns.iter().filter_map(|it| it.strip_suffix("/**").or(it.strip_suffix("/*")));
        for pattern in patterns.iter().map(String::as_str).chain(folders) {
            match pattern.parse::<Location>() {
                Ok(path) => whole.extend([path.to_string(), literal(&path.to_string())]),
                Err(_) => {
                    let tail = pattern.trim_start_matches(['.', '/']).trim_end_matches('/');
                    let as_written = pattern.trim_end_matches('/').to_owned();
                    let readings =
                        [as_written, tail.to_owned(), tail.replace('.', "/"), literal(tail)];
                    tails.extend(readings.map(|reading| format!("**/{reading}")));
                }
            }
        }
        Ok(Self { whole: compile(&whole)?, tails: compile(&tails)? })
    }

    /// Excluding a folder excludes what is under it. But the folders above `tops` are no part of
    /// the job, so `tmp` does not exclude a whole lake that lies in `/tmp`.
    pub fn covers(&self, table: &Location, tops: &[&Location]) -> bool {
        std::iter::successors(Some(table.clone()), Location::parent).any(|folder| {
            let path = folder.to_string();
            let is_in_job = folder == *table || tops.iter().any(|top| top.contains(&folder));
            self.whole.is_match(&path) || (is_in_job && self.tails.is_match(&path))
        })
    }
}

/// The pattern that matches only `text`. The library leaves backslashes as they are.
fn literal(text: &str) -> String {
    globset::escape(text).replace('\\', r"\\")
}

fn compile(patterns: &[String]) -> Result<GlobSet, String> {
    let invalid = |error: globset::Error| format!("this is not a valid pattern: {}", error.kind());
    let mut globs = GlobSet::builder();
    for pattern in patterns {
        let glob = GlobBuilder::new(pattern).case_insensitive(true).literal_separator(true).build();
        globs.add(glob.map_err(invalid)?);
    }
    globs.build().map_err(invalid)
}

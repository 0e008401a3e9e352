//! Which tables a job works on.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet};
use polder_spec::{Location, ObjectName, maintenance::Job};

use super::Maintainer;
use crate::EngineError;

#[derive(Debug)]
pub struct Selection {
    /// One for each path and each named table: what a backup copies.
    pub sources: Vec<Source>,
    /// The tables that are not excluded, each with its name if the job gave one.
    pub tables: BTreeMap<Location, Option<ObjectName>>,
}

#[derive(Debug)]
pub struct Source {
    pub location: Location,
    /// All the tables under it, or why they are not known.
    pub tables: Result<Vec<Location>, EngineError>,
}

impl Selection {
    /// Fails only if the job itself is at fault. A path that cannot be searched stops no other.
    pub async fn of(
        job: &Job,
        base: &Location,
        maintainer: &dyn Maintainer,
    ) -> Result<Self, EngineError> {
        let excluded = Exclusions::new(&job.exclude)?;
        let mut selection = Self { sources: Vec::new(), tables: BTreeMap::new() };
        for path in &job.paths {
            let written = base.resolve(path).map_err(EngineError::failed)?;
            let source = Source::search(written, maintainer).await;
            let kept = source
                .tables
                .iter()
                .flatten()
                .filter(|table| !excluded.covers(table, &source.location));
            selection.tables.extend(kept.map(|table| (table.clone(), None)));
            selection.add(source);
        }
        for name in &job.tables {
            let mut source = Source::search(maintainer.locate(name).await?, maintainer).await;
            if excluded.covers(&source.location, &source.location) {
                selection.tables.remove(&source.location);
                continue;
            }
            match &source.tables {
                Ok(found) if found.contains(&source.location) => {
                    selection.tables.insert(source.location.clone(), Some(name.clone()));
                }
                _ => source.tables = Err(EngineError::failed(format!("there is no table {name}"))),
            }
            selection.add(source);
        }
        Ok(selection)
    }

    fn add(&mut self, source: Source) {
        if self.sources.iter().all(|known| known.location != source.location) {
            self.sources.push(source);
        }
    }
}

impl Source {
    async fn search(written: Location, maintainer: &dyn Maintainer) -> Self {
        match maintainer.resolve(&written).await {
            Ok(location) => Self { tables: maintainer.discover(&location).await, location },
            Err(cause) => Self { location: written, tables: Err(cause) },
        }
    }
}

/// A pattern is a path or a name, whole or its last parts. `*` stays within one part.
struct Exclusions(GlobSet);

impl Exclusions {
    fn new(patterns: &[String]) -> Result<Self, EngineError> {
        let mut globs = GlobSet::builder();
        for pattern in patterns {
            let readings = match pattern.parse::<Location>() {
                Ok(whole) => vec![whole.to_string()],
                Err(_) => {
                    let tail = pattern.trim_start_matches("./").trim_end_matches('/');
                    vec![format!("**/{tail}"), format!("**/{}", tail.replace('.', "/"))]
                }
            };
            for reading in readings {
                let glob = GlobBuilder::new(&reading)
                    .case_insensitive(true)
                    .literal_separator(true)
                    .build();
                globs.add(glob.map_err(EngineError::failed)?);
            }
        }
        globs.build().map(Self).map_err(EngineError::failed)
    }

    /// Excluding a folder of `source` excludes what is under it.
    fn covers(&self, table: &Location, source: &Location) -> bool {
        let folders = std::iter::successors(Some(table.clone()), Location::parent);
        folders.take_while(|it| source.contains(it)).any(|it| self.0.is_match(it.to_string()))
    }
}

//! A stored revision, loaded for one target.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, anyhow};
use polder_api::RevisionId;
use polder_spec::{
    Diagnostic, FileError, Files, MemoryFiles, Project, Severity, SpecSet, Surroundings,
};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QuerySelect, Select};

use super::{file, revision};

pub(crate) struct Source {
    pub files: RevisionFiles,
    pub project: Project,
    pub specs: SpecSet,
}

#[derive(Clone)]
pub(crate) struct RevisionFiles {
    contents: MemoryFiles,
    folders: BTreeSet<String>,
}

impl Source {
    pub async fn load(
        db: &impl ConnectionTrait,
        id: RevisionId,
        target: &str,
    ) -> anyhow::Result<Self> {
        let (files, path) = RevisionFiles::load(db, id).await?;
        let target = target.to_owned();
        tokio::task::spawn_blocking(move || Self::parse(files, &path, &target)).await?
    }

    /// The same project with more files, or why that would not load.
    pub fn with_files(
        mut self,
        more: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> anyhow::Result<Self> {
        self.files.contents.0.extend(more);
        Self::parse(self.files, &self.project.path, &self.specs.target.name)
    }

    pub fn parse(files: RevisionFiles, path: &str, target: &str) -> anyhow::Result<Self> {
        let project = Project::read(&files, path).map_err(|problems| first_error(&problems))?;
        // With no surroundings, a bundle is read from its files and no program runs.
        let loaded = project.load(&files, project.target(Some(target))?, &Surroundings::default());
        let specs = loaded.specs.ok_or_else(|| first_error(&loaded.diagnostics))?;
        Ok(Self { files, project, specs })
    }
}

impl RevisionFiles {
    /// With the path of the project file.
    pub async fn load(db: &impl ConnectionTrait, id: RevisionId) -> anyhow::Result<(Self, String)> {
        let (path, folders) = layout(db, id).await?;
        let contents = file::contents(db, files_of(id)).await?;
        Ok((Self::new(contents.into_iter().collect(), folders), path))
    }

    /// Like [`Self::load`], but every file is empty except the project file and the wanted one.
    pub async fn load_for(
        db: &impl ConnectionTrait,
        id: RevisionId,
        wanted: &str,
    ) -> anyhow::Result<(Self, String)> {
        let (path, folders) = layout(db, id).await?;
        let paths = files_of(id).select_only().column(file::Column::Path);
        let paths = paths.into_tuple::<String>().all(db).await?;
        let mut contents = BTreeMap::from_iter(paths.into_iter().map(|it| (it, Vec::<u8>::new())));
        let both = files_of(id).filter(file::Column::Path.is_in([path.as_str(), wanted]));
        contents.extend(file::contents(db, both).await?);
        Ok((Self::new(contents, folders), path))
    }

    pub(super) fn new(contents: BTreeMap<String, Vec<u8>>, folders: BTreeSet<String>) -> Self {
        Self { contents: MemoryFiles(contents), folders }
    }

    pub fn insert(&mut self, path: String, content: Vec<u8>) {
        self.contents.0.insert(path, content);
    }

    pub fn contains(&self, path: &str) -> bool {
        self.contents.0.contains_key(path)
    }
}

impl Files for RevisionFiles {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        self.contents.read(path, limit)
    }

    fn walk(&self, path: &str) -> Result<Vec<String>, FileError> {
        self.contents
            .walk(path)
            .or_else(|error| self.folders.contains(path).then(Vec::new).ok_or(error))
    }
}

/// The path of the project file, and the folders that were listed.
async fn layout(
    db: &impl ConnectionTrait,
    id: RevisionId,
) -> anyhow::Result<(String, BTreeSet<String>)> {
    let row = revision::Entity::find_by_id(id).one(db).await?.context("the revision is gone")?;
    Ok((row.project_file.context("the revision has no project file")?, row.folders.0))
}

fn files_of(id: RevisionId) -> Select<file::Entity> {
    file::Entity::find().filter(file::Column::RevisionId.eq(id))
}

fn first_error(diagnostics: &[Diagnostic]) -> anyhow::Error {
    match diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(Diagnostic { path, position, message, .. }) => {
            anyhow!("{path}:{}:{}: {message}", position.line, position.column)
        }
        None => anyhow!("the specs do not load"),
    }
}

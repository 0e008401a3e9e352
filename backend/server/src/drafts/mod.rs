//! Drafts: one file of a revision as someone has typed it, and what would follow from it.

mod forecast;
mod line_endings;
mod place;
mod routes;

use polder_api::{self as api, FileRole, RevisionId, SpecProblem};
use polder_spec::{Diagnostic, Files, Project, SpecSet, Surroundings, limits};
pub(crate) use routes::routes;
use sea_orm::ConnectionTrait;

use crate::{
    environments::Environment,
    error::{Error, Result},
    revisions::{self, RevisionFiles},
    wording::sentence,
};

/// A file of a revision, or a place for a new one.
struct Original {
    files: RevisionFiles,
    project_file: String,
    path: String,
    role: FileRole,
    text: Option<String>,
}

pub(crate) struct Draft {
    original: Original,
    /// As it would be committed.
    pub text: String,
    pub problems: Vec<SpecProblem>,
    /// `None` if a problem is an error.
    specs: Option<SpecSet>,
}

impl Original {
    async fn open(db: &impl ConnectionTrait, revision: RevisionId, path: &str) -> Result<Self> {
        place::require_plain(path)?;
        let (files, project_file) =
            RevisionFiles::load(db, revision).await.map_err(Error::internal)?;
        Self::among(files, project_file, path)
    }

    /// For showing the file. The other files may lack their contents, so no draft can follow.
    async fn glance(db: &impl ConnectionTrait, revision: RevisionId, path: &str) -> Result<Self> {
        place::require_plain(path)?;
        let (files, project_file) =
            RevisionFiles::load_for(db, revision, path).await.map_err(Error::internal)?;
        // A project file that names a bundle is read together with the bundle's files.
        if Project::read(&files, &project_file).is_err() {
            return Self::open(db, revision, path).await;
        }
        Self::among(files, project_file, path)
    }

    fn among(files: RevisionFiles, project_file: String, path: &str) -> Result<Self> {
        let project = Project::read(&files, &project_file).map_err(|_| {
            Error::conflict("not_editable", "The revision's project file has errors.")
        })?;
        let role = place::role(&project, &files, path)?;
        let text = files.contains(path).then(|| text_of(&files, path)).transpose()?;
        Ok(Self { files, project_file, path: path.to_owned(), role, text })
    }
}

impl Draft {
    pub async fn load(
        db: &impl ConnectionTrait,
        environment: &Environment,
        typed: api::Draft,
    ) -> Result<Self> {
        if revisions::summary(db, typed.revision_id).await?.project_id != environment.project_id {
            return Err(Error::not_found("revision"));
        }
        let original = Original::open(db, typed.revision_id, &typed.path).await?;
        let target = environment.target.clone();
        let read = tokio::task::spawn_blocking(move || Self::read(original, &typed.text, &target));
        read.await.map_err(Error::internal)?
    }

    pub fn path(&self) -> &str {
        &self.original.path
    }

    /// `None` for a new file.
    pub fn text_before(&self) -> Option<&str> {
        self.original.text.as_deref()
    }

    fn read(original: Original, typed: &str, target: &str) -> Result<Self> {
        let text = line_endings::like(original.text.as_deref().unwrap_or_default(), typed);
        let mut files = original.files.clone();
        files.insert(original.path.clone(), text.clone().into_bytes());
        let (specs, mut diagnostics) = match Project::read(&files, &original.project_file) {
            Ok(project) => {
                let target = project.target(Some(target));
                let target = target.map_err(|cause| Error::invalid("text", sentence(cause)))?;
                let loaded = project.load(&files, target, &Surroundings::default());
                (loaded.specs, loaded.diagnostics)
            }
            Err(diagnostics) => (None, diagnostics),
        };
        diagnostics.retain(|it: &Diagnostic| it.is_error() || it.path == original.path);
        let problems = diagnostics.into_iter().map(revisions::problem).collect();
        Ok(Self { original, text, problems, specs })
    }
}

fn text_of(files: &RevisionFiles, path: &str) -> Result<String> {
    let refusal =
        |cause: String| Error::invalid("path", format!("{path} cannot be edited: {cause}."));
    let bytes =
        files.read(path, limits::FILE_BYTES as u64).map_err(|it| refusal(it.to_string()))?;
    String::from_utf8(bytes).map_err(|_| refusal("it is not UTF-8 text".to_owned()))
}

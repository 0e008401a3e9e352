//! A revision on its way from git into the database.

use std::collections::{BTreeMap, BTreeSet};

use chrono::Utc;
use polder_api::{RevisionId, Severity};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DbErr, EntityTrait, IntoActiveModel, QueryFilter,
    sea_query::OnConflict,
};
use sha2::{Digest, Sha256};

use super::{Inspection, blob, file, revision};
use crate::{
    db::{self, Change, Stored},
    git::{Commit, Repository},
    projects::Project,
};

pub(super) struct Draft {
    pub row: revision::Model,
    files: Vec<file::Model>,
}

impl Draft {
    /// Stores the files' contents already. They are harmless without their revision, so they need
    /// not hold up its transaction.
    pub async fn prepare(
        db: &impl ConnectionTrait,
        mirror: &Repository,
        project: &Project,
        branch: &str,
        commit: Commit,
        previous: Option<&revision::Model>,
    ) -> anyhow::Result<Self> {
        let found = Inspection::of(mirror, &commit.id, project).await?;
        let since = previous.map(|previous| previous.commit.as_str());
        let commits = mirror.authorships(since, &commit.id, &found.extent()).await?;
        let id = RevisionId(db::new_id());
        let with = |severity| {
            found.problems.iter().filter(|problem| problem.severity == severity).count() as i32
        };
        let row = revision::Model {
            id,
            project_id: project.id,
            branch: branch.to_owned(),
            commit: commit.id,
            commits: Stored(commits),
            subfolder: project.subfolder.clone(),
            subject: commit.subject,
            author: commit.author,
            committed_at: commit.at,
            synced_at: Utc::now(),
            errors: with(Severity::Error),
            warnings: with(Severity::Warning),
            project_file: found.project_file,
            folders: Stored(found.used.folders),
            targets: Stored(found.targets),
            problems: Stored(found.problems),
        };
        Ok(Self { row, files: store_blobs(db, id, found.used.files).await? })
    }

    pub async fn has_files_of(
        &self,
        db: &impl ConnectionTrait,
        other: &revision::Model,
    ) -> Result<bool, DbErr> {
        let contents = |files: &[file::Model]| {
            BTreeSet::from_iter(files.iter().map(|it| (it.path.clone(), it.blob_sha256.clone())))
        };
        let theirs = file::Entity::find().filter(file::Column::RevisionId.eq(other.id));
        Ok(self.row.subfolder == other.subfolder
            && self.row.problems == other.problems
            && contents(&self.files) == contents(&theirs.all(db).await?))
    }

    pub async fn store(&self, change: &Change) -> Result<(), DbErr> {
        change.insert(&self.row).await?;
        let files = Vec::from_iter(self.files.iter().cloned().map(file::ActiveModel::from));
        db::upsert(&**change, files, OnConflict::new().do_nothing()).await
    }
}

/// Returns the rows that will tie the contents to the revision.
async fn store_blobs(
    db: &impl ConnectionTrait,
    revision_id: RevisionId,
    contents: BTreeMap<String, Vec<u8>>,
) -> Result<Vec<file::Model>, DbErr> {
    let (mut files, mut blobs) = (Vec::new(), BTreeMap::new());
    for (path, content) in contents {
        let (sha256, bytes) = (hex::encode(Sha256::digest(&content)), content.len() as i64);
        files.push(file::Model { revision_id, path, blob_sha256: sha256.clone(), bytes });
        blobs.insert(sha256.clone(), blob::Model { sha256, content }.into_active_model());
    }
    // In sorted order, so that two syncs that share contents cannot deadlock.
    db::upsert(db, Vec::from_iter(blobs.into_values()), OnConflict::new().do_nothing()).await?;
    Ok(files)
}

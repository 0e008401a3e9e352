//! The repository of a project without a remote. It is a git bundle in the database, so that every
//! worker has it, and a team can take its history along to a forge.

use actix_web::{
    HttpResponse, get,
    http::header::ContentDisposition,
    web::{Data, Path},
};
use chrono::Utc;
use polder_api::{GitBundle, ProjectId};
use sea_orm::{IntoActiveModel, entity::prelude::*, sea_query::OnConflict};

use super::Project;
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{self, Change, Stored},
    error::{Error, Result},
    git::BUNDLE_BRANCH,
};

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "kept_repositories")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub project_id: ProjectId,
    pub bundle: Vec<u8>,
}

impl Project {
    /// It is not stored yet, and has no repository.
    pub(crate) fn kept(name: String) -> Self {
        Self {
            id: ProjectId(db::new_id()),
            name,
            git_url: String::new(),
            branch: BUNDLE_BRANCH.to_owned(),
            subfolder: None,
            sealed_token: None,
            deploy_key: None,
            sealed_deploy_key: None,
            host_keys: Stored(Vec::new()),
            forge: None,
            forge_error: None,
            polder_origin: None,
            sealed_webhook_secret: None,
            last_delivery_at: None,
            poll_seconds: None,
            next_poll_at: None,
            last_poll_digest: None,
            latest_revision_id: None,
            last_sync_id: None,
            created_at: Utc::now(),
        }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.git_url.is_empty()
    }

    /// The project is locked.
    pub(crate) async fn keep(&self, change: &Change, bundle: Vec<u8>) -> Result<(), DbErr> {
        let row = Model { project_id: self.id, bundle }.into_active_model();
        let mut replace = OnConflict::column(Column::ProjectId);
        db::upsert(&**change, vec![row], replace.update_column(Column::Bundle)).await
    }

    /// It outlasts a move to a remote, whose first push may have gone wrong.
    pub(super) async fn bundle(&self, db: &impl ConnectionTrait) -> Result<Vec<u8>> {
        let row = Entity::find_by_id(self.id).one(db).await?;
        let absent = || Error::conflict("not_kept", "This project has always had a remote.");
        row.map(|row| row.bundle).ok_or_else(absent)
    }
}

/// Download the repository that Polder keeps for a project, for `git clone`
#[utoipa::path(tag = "projects", responses((status = OK, body = GitBundle, content_type = "application/octet-stream")))]
#[get("/projects/{id}/bundle")]
pub(super) async fn get_bundle(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProjectId>,
) -> Result<HttpResponse> {
    let project = Project::find(&context.db, *id).await?;
    caller.require(Permission::Read, project.subject())?;
    Ok(HttpResponse::Ok()
        .content_type("application/octet-stream")
        .insert_header(ContentDisposition::attachment("specs.bundle"))
        .body(project.bundle(&context.db).await?))
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

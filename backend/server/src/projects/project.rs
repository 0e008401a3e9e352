use polder_api::{ProjectId, RevisionId, TaskId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "projects")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: ProjectId,
    pub name: String,
    pub git_url: String,
    pub branch: String,
    pub subfolder: Option<String>,
    pub sealed_token: Option<Vec<u8>>,
    pub latest_revision_id: Option<RevisionId>,
    pub last_sync_id: Option<TaskId>,
    pub created_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

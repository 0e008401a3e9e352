use polder_api::{EnvironmentId, RunId};
use polder_engine::maintenance::Evidence;
use sea_orm::entity::prelude::*;

use crate::db::Stored;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "evidence")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: Uuid,
    pub environment_id: EnvironmentId,
    pub location: String,
    /// The commit that deleted.
    pub version: i64,
    /// As that commit names it.
    pub run: String,
    /// `None` if the run was not one of this environment's.
    pub run_id: Option<RunId>,
    pub deleted_at: DateTimeUtc,
    pub is_final: bool,
    pub evidence: Stored<Evidence>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

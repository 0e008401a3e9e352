use polder_api::TaskId;
use sea_orm::{Set, entity::prelude::*};

use crate::db::storable;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "task_log_lines")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub task_id: TaskId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub sequence: i64,
    pub at: DateTimeUtc,
    pub text: String,
}

/// Only a task's holder writes, so lines commit in order and a reader's cursor skips none.
pub(super) async fn add(db: &impl ConnectionTrait, task: TaskId, text: &str) -> Result<(), DbErr> {
    let line = ActiveModel { task_id: Set(task), text: Set(storable(text)), ..Default::default() };
    Entity::insert(line).exec_without_returning(db).await.map(drop)
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

use polder_api::PlanId;
use polder_engine::StepRecord;
use sea_orm::{QueryOrder, entity::prelude::*};

use crate::db::Stored;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "step_runs")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub plan_id: PlanId,
    /// From 0.
    #[sea_orm(primary_key, auto_increment = false)]
    pub step: i32,
    pub record: Stored<StepRecord>,
    pub started_at: DateTimeUtc,
    pub finished_at: Option<DateTimeUtc>,
}

pub(super) async fn of_plan(db: &impl ConnectionTrait, plan: PlanId) -> Result<Vec<Model>, DbErr> {
    Entity::find().filter(Column::PlanId.eq(plan)).order_by_asc(Column::Step).all(db).await
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

use polder_api::{Actor, PlanId, Stamp, UserId};
use sea_orm::entity::prelude::*;

/// A person's word on the plan that had this hash.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "plan_reviews")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub plan_id: PlanId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub kind: Kind,
    #[sea_orm(primary_key, auto_increment = false)]
    pub user_id: UserId,
    pub user_name: String,
    pub hash: String,
    pub at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum Kind {
    Approval,
    LossConfirmation,
}

impl Model {
    pub fn stamp(&self) -> Stamp {
        Stamp { by: Actor { id: Some(self.user_id), name: self.user_name.clone() }, at: self.at }
    }
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

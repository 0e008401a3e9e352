use polder_api::{EnvironmentId, HoldId, HoldKind, InterventionId, PlanId, Stamp};
use polder_spec::Location;
use sea_orm::entity::prelude::*;

use crate::db::Stored;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "holds")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: HoldId,
    pub environment_id: EnvironmentId,
    pub kind: HoldKind,
    pub location: Stored<Location>,
    pub label: String,
    pub reason: String,
    pub state: State,
    /// Why the last try at placing or lifting it failed.
    pub trouble: Option<String>,
    pub retry_at: DateTimeUtc,
    pub placed: Stored<Stamp>,
    /// Set from the moment that it is to be lifted.
    pub lifted: Option<Stored<Stamp>>,
    pub lift_reason: Option<String>,
    pub plan_id: Option<PlanId>,
    pub intervention_id: Option<InterventionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, DeriveValueType)]
#[strum(serialize_all = "snake_case")]
#[sea_orm(value_type = "String")]
pub enum State {
    Placing,
    Placed,
    Lifting,
    Lifted,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

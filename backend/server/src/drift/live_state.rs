use polder_api::EnvironmentId;
use polder_planner::LiveState;
use sea_orm::entity::prelude::*;

use crate::db::{Stored, sql};

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "live_states")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub environment_id: EnvironmentId,
    pub state: Stored<LiveState>,
}

/// Not through a [`Model`], which would need its own copy of a large state.
pub(super) async fn store(
    db: &impl ConnectionTrait,
    id: EnvironmentId,
    state: &LiveState,
) -> Result<(), DbErr> {
    const STORE: &str = "
        INSERT INTO live_states (environment_id, state) VALUES ($1, $2)
        ON CONFLICT (environment_id) DO UPDATE SET state = excluded.state";
    db.execute_raw(sql(STORE, [id.into(), Stored(state).into()])).await.map(drop)
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

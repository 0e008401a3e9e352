use polder_api::EnvironmentId;
use polder_planner::LiveState;
use sea_orm::entity::prelude::*;

use crate::db::{Stored, sql};

const THIS_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "live_states")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub environment_id: EnvironmentId,
    pub state: Stored<LiveState>,
    /// Polder's version.
    pub read_by: Option<String>,
}

/// Empty if another version stored it, which may have seen less in the same tables.
pub(super) async fn to_build_on(
    db: &impl ConnectionTrait,
    id: EnvironmentId,
) -> Result<LiveState, DbErr> {
    let stored = Entity::find_by_id(id).filter(Column::ReadBy.eq(THIS_VERSION)).one(db).await?;
    Ok(stored.map(|stored| stored.state.0).unwrap_or_default())
}

/// Not through a [`Model`], which would need its own copy of a large state.
pub(super) async fn store(
    db: &impl ConnectionTrait,
    id: EnvironmentId,
    state: &LiveState,
) -> Result<(), DbErr> {
    const STORE: &str = "
        INSERT INTO live_states (environment_id, state, read_by) VALUES ($1, $2, $3)
        ON CONFLICT (environment_id) DO UPDATE SET state = $2, read_by = $3";
    db.execute_raw(sql(STORE, [id.into(), Stored(state).into(), THIS_VERSION.into()]))
        .await
        .map(drop)
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

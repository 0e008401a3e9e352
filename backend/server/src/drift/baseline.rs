use polder_api::EnvironmentId;
use polder_planner::{Baseline, Baselines, Difference, LiveState};
use polder_spec::{Name, SpecSet};
use sea_orm::{IntoActiveModel, entity::prelude::*, sea_query::OnConflict};

use crate::{
    db::{self, Stored},
    error::{self, Error},
};

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "baselines")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub environment_id: EnvironmentId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub object: String,
    pub baseline: Stored<Baseline>,
}

pub(super) async fn all(db: &impl ConnectionTrait, id: EnvironmentId) -> error::Result<Baselines> {
    gather(Entity::find().filter(Column::EnvironmentId.eq(id)).all(db).await?)
}

/// Only those that tell the origins of these differences.
pub(super) async fn behind(
    db: &impl ConnectionTrait,
    id: EnvironmentId,
    differences: &[Difference],
) -> error::Result<Baselines> {
    let objects = Column::Object.eq_any(differences.iter().map(|it| it.object.to_string()));
    gather(Entity::find().filter(Column::EnvironmentId.eq(id)).filter(objects).all(db).await?)
}

/// Moves the stored baselines up to a read, and returns them.
pub(super) async fn advance(
    db: &impl ConnectionTrait,
    environment_id: EnvironmentId,
    specs: &SpecSet,
    live: &LiveState,
) -> error::Result<Baselines> {
    let before = all(db, environment_id).await?;
    let mut after = before.clone();
    after.advance(specs, live);

    let gone = before.0.keys().filter(|name| !after.0.contains_key(name)).map(Name::to_string);
    let own = Entity::delete_many().filter(Column::EnvironmentId.eq(environment_id));
    own.filter(Column::Object.eq_any(gone)).exec(db).await?;
    let moved = after.0.iter().filter(|(name, baseline)| before.0.get(name) != Some(baseline));
    let moved = moved.map(|(name, baseline)| {
        Model { environment_id, object: name.to_string(), baseline: Stored(baseline.clone()) }
            .into_active_model()
    });
    let mut replace = OnConflict::columns([Column::EnvironmentId, Column::Object]);
    db::upsert(db, moved, replace.update_column(Column::Baseline)).await?;
    Ok(after)
}

fn gather(rows: Vec<Model>) -> error::Result<Baselines> {
    let entry = |row: Model| Ok((row.object.parse().map_err(Error::internal)?, row.baseline.0));
    Ok(Baselines(rows.into_iter().map(entry).collect::<error::Result<_>>()?))
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

//! The stretches of time in which every read found the same holders of an object.

use std::collections::BTreeMap;

use polder_api::EnvironmentId;
use polder_planner::Difference;
use polder_spec::Name;
use sea_orm::{Condition, IntoActiveModel, entity::prelude::*, sea_query::OnConflict};

use super::{Reading, holdings::Holdings};
use crate::db::{self, Stored, storable};

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "access_periods")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub environment_id: EnvironmentId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub object: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub since: DateTimeUtc,
    pub until: Option<DateTimeUtc>,
    pub holdings: Stored<Holdings>,
}

pub(crate) async fn at(
    db: &impl ConnectionTrait,
    environment: EnvironmentId,
    object: &Name,
    time: DateTimeUtc,
) -> Result<Option<Model>, DbErr> {
    let lasts = Condition::any().add(Column::Until.is_null()).add(Column::Until.gt(time));
    let own = Entity::find().filter(Column::EnvironmentId.eq(environment));
    let own = own.filter(Column::Object.eq(object.to_string()));
    own.filter(Column::Since.lte(time)).filter(lasts).one(db).await
}

/// Ends and starts periods as the reading asks, and returns the unexpected grants. An object whose
/// grants were not read stays as it was.
pub(super) async fn advance(
    db: &impl ConnectionTrait,
    reading: &Reading,
) -> Result<Vec<Difference>, DbErr> {
    let (environment_id, now) = (reading.environment.id, reading.started_at);
    let open = Entity::find().filter(is_open(environment_id)).all(db).await?;
    let mut open: BTreeMap<Name, Model> =
        open.into_iter().filter_map(|row| Some((row.object.parse().ok()?, row))).collect();
    let specs = reading.specs_by_name();
    let (mut rows, mut surprises) = (Vec::new(), Vec::new());
    let ended = |row: Model| Model { until: Some(now), ..row };
    for name in reading.live.objects.keys() {
        let Some(live) = reading.live.get(name) else { continue };
        let before = open.remove(name);
        let known = before.as_ref().map(|row| &row.holdings.0);
        let holdings = match live.hidden_grants {
            None => Holdings::new(&live.shape, specs.get(name).copied(), known),
            Some(_) => {
                surprises.extend(known.into_iter().flat_map(|it| it.surprises(&live.shape)));
                continue;
            }
        };
        surprises.extend(holdings.surprises(&live.shape));
        if known != Some(&holdings) {
            rows.extend(before.filter(|row| row.since < now).map(ended));
            let (object, holdings) = (storable(&name.to_string()), Stored(holdings));
            rows.push(Model { environment_id, object, since: now, until: None, holdings });
        }
    }
    open.retain(|name, _| reading.live.not_read(name).is_none());
    rows.extend(open.into_values().map(ended));
    let mut replace = OnConflict::columns([Column::EnvironmentId, Column::Object, Column::Since]);
    replace.update_columns([Column::Until, Column::Holdings]);
    db::upsert(db, rows.into_iter().map(Model::into_active_model), &replace).await?;
    Ok(surprises)
}

/// For an environment that now has other tables.
pub(super) async fn end_all(db: &impl ConnectionTrait, id: EnvironmentId) -> Result<(), DbErr> {
    let end = Entity::update_many().col_expr(Column::Until, Expr::value(chrono::Utc::now()));
    end.filter(is_open(id)).exec(db).await.map(drop)
}

fn is_open(environment: EnvironmentId) -> Condition {
    Condition::all().add(Column::EnvironmentId.eq(environment)).add(Column::Until.is_null())
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

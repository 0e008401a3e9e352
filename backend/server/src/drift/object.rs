use polder_api::{EnvironmentId, EstateCell, ObjectState, ObjectStatus};
use polder_spec::Object;
use sea_orm::entity::prelude::*;

use crate::db::Stored;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "objects")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub environment_id: EnvironmentId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub name: String,
    pub kind: Option<String>,
    pub state: ObjectState,
    pub spec_path: Option<String>,
    pub cause: Option<String>,
    /// Of the read that wrote the row. Later ones that found the same shapes leave it.
    pub read_at: DateTimeUtc,
    /// The same for the objects that stand for each other in different environments.
    pub counterpart: String,
    /// `None` if it does not exist, or was not read.
    pub shape: Option<Stored<Object>>,
    /// The same for counterparts whose shapes are alike.
    pub likeness: Option<String>,
    /// These three repeat parts of the name and the shape, for filters.
    pub schema_name: String,
    pub owner: Option<String>,
    pub tags: Vec<String>,
}

impl Model {
    pub fn status(self, last_read_at: Option<DateTimeUtc>) -> ObjectStatus {
        let Self { name, kind, state, spec_path, cause, read_at, .. } = self;
        let read_at = last_read_at.unwrap_or(read_at);
        ObjectStatus { name, kind, state, spec_path, cause, read_at }
    }

    pub fn cell(self) -> EstateCell {
        let Self { environment_id, name, kind, state, owner, .. } = self;
        EstateCell { environment_id, name, kind, state, owner }
    }
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

use polder_api::{Actor, User, UserId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "users")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: UserId,
    pub name: String,
    /// In lower case.
    pub email: String,
    pub password_hash: String,
    pub is_administrator: bool,
    pub created_at: DateTimeUtc,
}

impl Model {
    pub fn actor(&self) -> Actor {
        Actor { id: Some(self.id), name: self.name.clone() }
    }

    pub fn view(&self) -> User {
        User { id: self.id, name: self.name.clone(), email: self.email.clone() }
    }
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

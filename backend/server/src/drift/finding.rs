use polder_api::{Availability, EnvironmentId, FindingId, Origin};
use polder_planner::Difference;
use sea_orm::entity::prelude::*;

use crate::{db::Stored, environments::Environment, error::refused};

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "findings")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: FindingId,
    pub environment_id: EnvironmentId,
    pub object: String,
    pub subject: String,
    pub difference: Stored<Difference>,
    pub origin: Origin,
    /// Why no edit of its spec can take it in.
    pub not_adoptable: Option<String>,
    pub first_seen_at: DateTimeUtc,
    pub last_seen_at: DateTimeUtc,
}

impl Model {
    pub(crate) fn can_adopt(&self, environment: &Environment) -> Availability {
        if let Some(reason) = &self.not_adoptable {
            refused("not_adoptable", reason)
        } else if self.origin == Origin::Pending {
            refused(
                "pending",
                "This change is merged and not yet applied. Adopting would take it out of the spec again.",
            )
        } else if self.origin == Origin::Both {
            refused(
                "pending",
                "The spec has changed too, and adopting would overwrite that. Settle it in git, or apply the spec.",
            )
        } else if environment.read_revision_id != environment.revision_id {
            refused("outdated", "The specs have changed since this was found. Scan again.")
        } else if environment.read_at != Some(self.last_seen_at) {
            refused("not_read", "The object could not be read the last time. Scan again.")
        } else {
            Availability::Available
        }
    }
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

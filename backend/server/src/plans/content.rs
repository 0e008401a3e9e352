use std::collections::BTreeSet;

use polder_api::{Impact, PlanId, ReplacedPlan};
use polder_engine::RowCheck;
use polder_planner::{Fingerprint, Plan};
use polder_spec::Name;
use sea_orm::entity::prelude::*;

use super::gist::Gist;
use crate::db::{Stored, sql};

/// Read it with [`whole`] or [`without_fingerprint`].
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "plan_contents")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub plan_id: PlanId,
    pub plan: Stored<Plan>,
    /// Stored apart from its plan, since it has an entry for every object, changed or not. A plan
    /// of an earlier release has it inside.
    pub fingerprint: Option<Stored<Fingerprint>>,
    pub gist: Option<Stored<Gist>>,
    /// The objects that had no spec.
    pub unmanaged: Stored<BTreeSet<Name>>,
    pub checks: Stored<Vec<RowCheck>>,
    pub checked_at: Option<DateTimeUtc>,
    pub replaces: Option<Stored<ReplacedPlan>>,
    pub impact: Option<Stored<Impact>>,
}

/// With the plan as it was made.
pub(super) async fn whole(db: &impl ConnectionTrait, id: PlanId) -> Result<Option<Model>, DbErr> {
    let Some(mut content) = Entity::find_by_id(id).one(db).await? else { return Ok(None) };
    if let Some(Stored(fingerprint)) = content.fingerprint.take() {
        content.plan.0.fingerprint = fingerprint;
    }
    Ok(Some(content))
}

/// Its plan is for reading only: it does not fit its hash, and cannot tell whether it is stale.
pub(super) async fn without_fingerprint(
    db: &impl ConnectionTrait,
    id: PlanId,
) -> Result<Option<Model>, DbErr> {
    const CONTENT: &str = "
        SELECT plan_id, plan, NULL::text AS fingerprint, gist, unmanaged, checks, checked_at,
            replaces, impact
        FROM plan_contents WHERE plan_id = $1";
    Entity::find().from_raw_sql(sql(CONTENT, [id.into()])).one(db).await
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

//! Each environment's policy, and the review of all that it covers.
//!
//! [`judge`] and [`loosenings`] are pure, and decide everything. A `Hearing` gathers what `judge`
//! needs about one plan, intervention or request, for buttons, routes and starting tasks alike.
//! The environment's lock guards its policy and its reviews, so nothing changes between a judgement
//! and what follows from it.

mod concerns;
mod freezes;
mod hearing;
mod judgement;
mod loosening;
mod panel;
mod remark;
pub(crate) mod requests;
mod review;
mod routes;
mod row;
mod rules;
mod settings;
mod testimony;
mod validation;

use std::collections::{BTreeSet, HashMap};

pub use concerns::concerns_of;
pub(crate) use hearing::{Hearing, Matter};
pub use judgement::{Approval, Authors, Bar, Case, Judgement, Person, Shortfall, judge};
pub use loosening::{loosenings, settings_loosenings};
pub(crate) use panel::Panel;
use polder_api::{Actor, AuditAction, EnvironmentId, GroupId, Policy, Stamp, Wish};
pub(crate) use remark::Kind as RemarkKind;
pub(crate) use routes::routes;
pub use rules::rule_is_approved;
use sea_orm::{ConnectionTrait, EntityTrait};
pub(crate) use settings::guard_settings;

use crate::{
    Context,
    audit::Event,
    db::{self, Change, Stored, sql},
    environments::Environment,
    error::{Error, Result},
    maintenance::{clearance, interventions},
    plans,
};

/// Catches up with what changes unannounced: approvals that expire, and approvers who leave.
pub(crate) async fn reconsider_all(context: &Context) -> Result<()> {
    const UNDER_REVIEW: &str = "
        SELECT environment_id FROM plans WHERE status IN ('awaiting_approval', 'approved')
        UNION SELECT environment_id FROM interventions WHERE status IN ('awaiting_approval', 'approved')
        UNION SELECT environment_id FROM requests WHERE status IN ('awaiting_approval', 'approved')";
    for row in context.db.query_all_raw(sql(UNDER_REVIEW, [])).await? {
        let mut change = Change::begin(&context.db).await?;
        let environment = Environment::lock(&change, row.try_get_by_index(0)?).await?;
        reconsider(&mut change, &environment).await?;
        requests::reconsider(&mut change, &environment).await?;
        change.commit().await?;
    }
    Ok(())
}

/// A quorum of a group that is gone could never be met, and neither could the one for mending that.
pub(crate) async fn require_unnamed(change: &Change, group: GroupId) -> Result<()> {
    for row in row::Entity::find().all(&**change).await? {
        if named_groups(&row.policy).contains(&group) {
            let name = Environment::find(&**change, row.environment_id).await?.name;
            let detail = format!("The policy of {name} names this group. Change that first.");
            return Err(Error::conflict("in_use", detail));
        }
    }
    Ok(())
}

/// With its version.
async fn current(db: &impl ConnectionTrait, environment: EnvironmentId) -> Result<(Policy, u32)> {
    let row = row::Entity::find_by_id(environment).one(db).await?;
    Ok(row.map(|row| (row.policy.0, row.version.unsigned_abs())).unwrap_or_default())
}

/// Has an entry for each of the environments.
async fn current_of_each(
    db: &impl ConnectionTrait,
    environments: &[Environment],
) -> Result<HashMap<EnvironmentId, Policy>> {
    let ids = Vec::from_iter(environments.iter().map(|it| Some(it.id)));
    let rows = db::by_id::<row::Entity, _>(db, row::Column::EnvironmentId, ids).await?;
    let entry = |it: &Environment| {
        (it.id, rows.get(&it.id).map(|row| row.policy.0.clone()).unwrap_or_default())
    };
    Ok(environments.iter().map(entry).collect())
}

/// Gives the locked environment another policy, to which all that is under review there now answers.
pub(crate) async fn replace(
    change: &mut Change,
    environment: &Environment,
    policy: Policy,
    by: &Actor,
) -> Result<()> {
    let (before, version) = current(&**change, environment.id).await?;
    let summary = format!("changed the policy of {}", environment.name);
    let event = Event::new(by, AuditAction::PolicyChanged, environment.subject(), summary);
    change.audit(event.changed(&before, &policy));
    let row = row::Model {
        environment_id: environment.id,
        policy: Stored(policy),
        version: version.cast_signed() + 1,
        changed: Stored(Stamp { by: by.clone(), at: chrono::Utc::now() }),
    };
    match version {
        0 => change.insert(&row).await?,
        _ => change.save(&row).await?,
    }
    let is_policy = |wish: &Wish| matches!(wish, Wish::Policy { .. });
    requests::overtake(change, environment, is_policy, "The policy has been changed since.")
        .await?;
    clearance::follow(change, environment).await?;
    reconsider(change, environment).await
}

async fn reconsider(change: &mut Change, environment: &Environment) -> Result<()> {
    plans::reconsider(change, environment).await?;
    interventions::reconsider(change, environment).await
}

fn named_groups(policy: &Policy) -> BTreeSet<GroupId> {
    policy.quorums.values().flat_map(|quorum| quorum.groups.iter().copied()).collect()
}

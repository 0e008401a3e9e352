//! What a plan follows on from: whose commits it holds, and which plan it replaces.

use std::collections::BTreeSet;

use polder_api::{PlanStatus, Purpose, ReplacedPlan};
use polder_planner::Plan;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, Select};

use super::{Column, Entity, PlanRow, content, step_changes};
use crate::{db::Stored, error::Result, revisions};

/// By email. A restore holds no commits.
pub(super) async fn authors(db: &impl ConnectionTrait, row: &PlanRow) -> Result<BTreeSet<String>> {
    if !row.purpose.follows_specs() {
        return Ok(BTreeSet::new());
    }
    let since = last_applied(db, row).await?.map(|applied| applied.revision_id);
    revisions::author_emails(db, since, row.revision_id).await
}

/// The plan for the specs that came before, unless that left nothing to do.
pub(super) async fn replaced(
    db: &impl ConnectionTrait,
    row: &PlanRow,
    plan: &Plan,
) -> Result<Option<ReplacedPlan>> {
    let is_replaced = |older: &PlanRow| {
        *row.purpose == Purpose::Specs
            && !matches!(
                older.status,
                PlanStatus::Applied | PlanStatus::Applying | PlanStatus::Empty
            )
    };
    let older = earlier(row).filter(Column::Hash.is_not_null()).one(db).await?;
    let Some(older) = older.filter(is_replaced) else { return Ok(None) };
    let content = content::without_fingerprint(db, older.id).await?;
    Ok(content.map(|content| ReplacedPlan {
        plan_id: older.id,
        number: older.number.unsigned_abs(),
        rejection: older.status_reason.filter(|_| older.status == PlanStatus::Rejected),
        changes: step_changes(&content.plan.steps, &plan.steps),
    }))
}

/// Whether it may still hold commits that were rejected, however many plans have come between.
pub(super) async fn follows_rejection(db: &impl ConnectionTrait, row: &PlanRow) -> Result<bool> {
    let rejected = earlier(row).filter(Column::Status.eq(PlanStatus::Rejected)).one(db).await?;
    let Some(rejected) = rejected else { return Ok(false) };
    Ok(last_applied(db, row).await?.is_none_or(|applied| applied.number < rejected.number))
}

/// The plan by which these tables last matched their specs in full: by an apply, or with nothing to do.
async fn last_applied(db: &impl ConnectionTrait, row: &PlanRow) -> Result<Option<PlanRow>> {
    let done = earlier(row).filter(Column::Status.is_in([PlanStatus::Applied, PlanStatus::Empty]));
    for older in done.filter(Column::Connection.eq(row.connection.clone())).all(db).await? {
        // What could not be read was left out, and its commits are still to come.
        let content = content::without_fingerprint(db, older.id).await?;
        if content.is_some_and(|it| it.plan.not_read.is_empty()) {
            return Ok(Some(older));
        }
    }
    Ok(None)
}

/// The environment's earlier plans for the specs, newest first.
fn earlier(row: &PlanRow) -> Select<Entity> {
    Entity::find()
        .filter(Column::EnvironmentId.eq(row.environment_id))
        .filter(Column::Number.lt(row.number))
        .filter(Column::Purpose.eq(Stored(Purpose::Specs)))
        .order_by_desc(Column::Number)
}

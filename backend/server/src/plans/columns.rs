//! The objects that plans are about to change, and the columns that they will take away.

use polder_api::{PlanId, PlanStatus};
use polder_spec::{Name, ObjectName};
use sea_orm::ConnectionTrait;

use super::{PlanRow, content, gist};
use crate::{environments::Environment, error::Result};

pub(crate) struct LeavingColumn {
    pub plan_id: PlanId,
    pub number: i32,
    pub table: ObjectName,
    pub column: String,
}

/// Those that a plan drops or renames, if it is under review, is running, or can be resumed.
pub(crate) async fn leaving_columns(
    db: &impl ConnectionTrait,
    environment: &Environment,
) -> Result<Vec<LeavingColumn>> {
    use PlanStatus::{ApplyFailed, Applying, Approved, AwaitingApproval};
    let statuses = [AwaitingApproval, Approved, Applying, ApplyFailed];
    let mut plans = PlanRow::with_status(db, environment.id, &statuses).await?;
    plans.retain(|plan| plan.status != ApplyFailed || plan.overtaken.is_none());
    let mut gists = gist::of_plans(db, &plans).await?;
    let mut leaving = Vec::new();
    for PlanRow { id: plan_id, number, .. } in plans {
        let Some(gist) = gists.remove(&plan_id) else { continue };
        for (table, column) in gist.leaving {
            leaving.push(LeavingColumn { plan_id, number, table, column });
        }
    }
    Ok(leaving)
}

pub(crate) async fn changed_objects(db: &impl ConnectionTrait, id: PlanId) -> Result<Vec<Name>> {
    let content = content::without_fingerprint(db, id).await?;
    Ok(content.iter().flat_map(|it| &it.plan.steps).map(|step| step.object.clone()).collect())
}

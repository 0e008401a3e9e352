//! What holds a plan back besides its environment's policy.

use polder_api::{Availability, Purpose};
use sea_orm::ConnectionTrait;

use super::PlanRow;
use crate::{
    environments::Environment,
    error::Result,
    promotion::{self, Precondition},
};

/// For each of the plans. The buttons, the routes, a scheduled apply and a starting task all ask
/// here. Only an emergency override gets past a refusal.
pub(super) async fn held_back(
    db: &impl ConnectionTrait,
    plans: &[(&PlanRow, &Environment)],
) -> Result<Vec<Option<Availability>>> {
    let wanted = Vec::from_iter(plans.iter().map(|(plan, place)| precondition(plan, place)));
    let all = Vec::from_iter(wanted.iter().flatten().copied());
    let unmet = promotion::unmet(db, all).await?;
    Ok(wanted.into_iter().map(|it| it.and_then(|it| unmet.get(&it).cloned())).collect())
}

fn precondition(plan: &PlanRow, environment: &Environment) -> Option<Precondition> {
    match *plan.purpose {
        Purpose::Specs | Purpose::Revert { .. } => {
            promotion::precondition(environment, plan.revision_id)
        }
        Purpose::Undo { .. } | Purpose::Restore { .. } => None,
    }
}

//! Promotion: how a revision gets from a branch to each environment in turn.

pub(crate) mod arrival;
mod moving;
mod pipeline;
mod routes;
mod stages;

use std::collections::HashMap;

pub(crate) use moving::{first_revision, follow_branches, plan_put_off, promote_due};
use polder_api::{Availability, EnvironmentId, RevisionId, RevisionSummary, Stage, StandingState};
pub(crate) use routes::routes;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};
pub(crate) use stages::Stages;

use crate::{
    environments::Environment,
    error::{Error, Result, refused},
    revisions,
};

/// That a revision has succeeded in an environment.
pub(crate) type Precondition = (EnvironmentId, RevisionId);

/// What it takes to apply the revision here, if the environment before this one has a say.
pub(crate) fn precondition(
    environment: &Environment,
    revision: RevisionId,
) -> Option<Precondition> {
    match *environment.stage {
        Stage::Promotion { after, requires_success: true, .. } => Some((after, revision)),
        _ => None,
    }
}

/// Those that do not hold yet, each with its refusal.
pub(crate) async fn unmet(
    db: &impl ConnectionTrait,
    preconditions: Vec<Precondition>,
) -> Result<HashMap<Precondition, Availability>> {
    let mut unmet = HashMap::new();
    if preconditions.is_empty() {
        return Ok(unmet);
    }
    let (places, revisions): (Vec<EnvironmentId>, Vec<RevisionId>) =
        preconditions.iter().copied().unzip();
    let environments = Environment::find_all(db, places).await?;
    let successes = arrival::Entity::find()
        .filter(arrival::Column::RevisionId.eq_any(revisions))
        .filter(arrival::Column::HasSucceeded.eq(true));
    let successes = successes.all(db).await?;
    for (place, revision) in preconditions {
        if !successes.iter().any(|it| it.environment_id == place && it.revision_id == revision) {
            let before = environments.get(&place).ok_or_else(|| Error::not_found("environment"))?;
            unmet.insert((place, revision), not_succeeded(before));
        }
    }
    Ok(unmet)
}

/// The button and the route both ask here. `there` is how the revision stands in `before`.
fn can_promote(
    environment: &Environment,
    revision: &RevisionSummary,
    before: &Environment,
    there: StandingState,
) -> Availability {
    let needs_success =
        matches!(*environment.stage, Stage::Promotion { requires_success: true, .. });
    let target = &environment.target;
    match there {
        _ if environment.revision_id == Some(revision.id) => Availability::NotApplicable,
        StandingState::NotReached | StandingState::Invalid => {
            refused("out_of_order", format!("This revision has not reached {} yet.", before.name))
        }
        _ if !revisions::is_valid_for(&revision.targets, target) => refused(
            "invalid_revision",
            format!("This revision is not valid for the target {target}."),
        ),
        StandingState::Arrived if needs_success => not_succeeded(before),
        StandingState::Arrived | StandingState::Succeeded => Availability::Available,
    }
}

fn standing(
    environment: &Environment,
    revision: &RevisionSummary,
    arrival: Option<&arrival::Model>,
) -> StandingState {
    match arrival {
        Some(arrival) if arrival.has_succeeded => StandingState::Succeeded,
        _ if arrival.is_some() || environment.revision_id == Some(revision.id) => {
            StandingState::Arrived
        }
        _ if revisions::is_valid_for(&revision.targets, &environment.target) => {
            StandingState::NotReached
        }
        _ => StandingState::Invalid,
    }
}

fn not_succeeded(before: &Environment) -> Availability {
    refused("not_succeeded", format!("This revision has not succeeded in {} yet.", before.name))
}

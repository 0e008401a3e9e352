//! The findings that someone has picked, and the plan that would revert them.

use std::collections::BTreeSet;

use polder_api::{FindingId, Origin, Purpose};
use polder_planner::Subject;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder};

use super::finding::{Column, Entity, Model};
use crate::{
    environments::Environment,
    error::{Error, Result, require_available},
};

/// Fails unless all of them are still the environment's.
pub(crate) async fn pick(
    db: &impl ConnectionTrait,
    environment: &Environment,
    ids: &[FindingId],
) -> Result<Vec<Model>> {
    let ids: BTreeSet<FindingId> = ids.iter().copied().collect();
    if ids.is_empty() {
        return Err(Error::invalid("findings", "Pick at least one finding."));
    }
    let own = Entity::find().filter(Column::EnvironmentId.eq(environment.id));
    let own = own.order_by_asc(Column::Object).order_by_asc(Column::Subject);
    let findings = own.filter(Column::Id.eq_any(ids.iter().copied())).all(db).await?;
    if findings.len() < ids.len() {
        let detail = "A picked finding is no longer there. Look at the list again.";
        return Err(Error::conflict("outdated", detail));
    }
    Ok(findings)
}

/// A plan brings a whole object in line, so it may have nothing pending that would come along.
pub(crate) async fn reversion(
    db: &impl ConnectionTrait,
    environment: &Environment,
    ids: &[FindingId],
) -> Result<Purpose> {
    let picked = pick(db, environment, ids).await?;
    for finding in &picked {
        require_available(finding.can_revert(environment), "That finding cannot be reverted.")?;
    }
    let grants = picked.iter().filter_map(Model::unnamed_grant).collect();
    let drift = picked.into_iter().filter(|finding| finding.is_drift);
    let objects = BTreeSet::from_iter(drift.map(|finding| finding.object));
    let pending = Entity::find()
        .filter(Column::EnvironmentId.eq(environment.id))
        .filter(Column::Object.is_in(objects.clone()))
        .filter(Column::Origin.ne(Origin::Drift))
        // Claiming a table is no change of its spec.
        .filter(Column::Subject.ne(Subject::Marker.key()));
    match pending.one(db).await? {
        None => Ok(Purpose::Revert { objects: objects.into_iter().collect(), grants }),
        Some(Model { object, .. }) => Err(Error::conflict(
            "pending",
            format!(
                "The spec of {object} has changes that are not yet applied. Plan the whole environment."
            ),
        )),
    }
}

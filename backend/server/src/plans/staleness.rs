//! A plan is stale once the revision, the settings or a live shape that it was made for has changed.

use polder_api::{AuditAction, PlanId, PlanStatus, Purpose};
use polder_engine::{Engine, stale_objects};
use polder_planner::LiveState;
use polder_spec::Name;
use sea_orm::ConnectionTrait;

use super::{PlanRow, content};
use crate::{audit, db::Change, environments::Environment, error::Result, wording::name_or_count};

pub(super) const OPEN: [PlanStatus; 2] = [PlanStatus::AwaitingApproval, PlanStatus::Approved];

/// No plan that the locked environment has now may start, or start again.
pub(crate) async fn overtake(
    change: &mut Change,
    environment: &Environment,
    reason: &str,
) -> Result<()> {
    for mut plan in PlanRow::with_status(&**change, environment.id, &OPEN).await? {
        plan.turn_stale(change, environment, reason).await?;
    }
    let unsettled = [PlanStatus::Planning, PlanStatus::Applying, PlanStatus::ApplyFailed];
    mark_overtaken(change, environment, &unsettled, reason).await
}

pub(super) async fn mark_overtaken(
    change: &Change,
    environment: &Environment,
    statuses: &[PlanStatus],
    reason: &str,
) -> Result<()> {
    for plan in PlanRow::with_status(&**change, environment.id, statuses).await? {
        if plan.overtaken.is_none() {
            change.save(&PlanRow { overtaken: Some(reason.to_owned()), ..plan }).await?;
        }
    }
    Ok(())
}

/// The plans that were open before a read began. A later one may know newer shapes than the read.
pub(crate) struct OpenPlans(Vec<PlanRow>);

/// Those of the [`OpenPlans`] that the read has shown to be stale, each with the reason.
pub(crate) struct StalePlans(Vec<(PlanId, String)>);

impl OpenPlans {
    pub async fn of(db: &impl ConnectionTrait, environment: &Environment) -> Result<Self> {
        Ok(Self(PlanRow::with_status(db, environment.id, &OPEN).await?))
    }

    /// `live` is what the specs of `revision` made Polder read.
    pub async fn compare(
        self,
        db: &impl ConnectionTrait,
        engine: &dyn Engine,
        revision: polder_api::RevisionId,
        live: &LiveState,
    ) -> anyhow::Result<StalePlans> {
        let mut stale = Vec::new();
        for row in self.0 {
            let Some(content) = content::whole(db, row.id).await? else {
                continue;
            };
            let changed = match *row.purpose == Purpose::Specs && row.revision_id == revision {
                true => content.plan.fingerprint.changed(live),
                // It may name tables that these specs do not.
                false => stale_objects(engine, &content.plan).await?,
            };
            if !changed.is_empty() {
                stale.push((row.id, shapes_changed(&changed)));
            }
        }
        Ok(StalePlans(stale))
    }
}

impl StalePlans {
    pub async fn mark(&self, change: &mut Change, environment: &Environment) -> Result<()> {
        for (id, reason) in &self.0 {
            let mut plan = PlanRow::find(&**change, *id).await?;
            if OPEN.contains(&plan.status) {
                plan.turn_stale(change, environment, reason).await?;
            }
        }
        Ok(())
    }
}

impl PlanRow {
    pub(super) async fn turn_stale(
        &mut self,
        change: &mut Change,
        environment: &Environment,
        reason: &str,
    ) -> Result<()> {
        let summary = format!("found {} stale: {reason}", self.title(environment));
        change.audit(self.event(&audit::polder(), AuditAction::PlanStale, summary));
        self.enter(change, PlanStatus::Stale, Some(reason)).await
    }
}

pub(super) fn shapes_changed(objects: &[Name]) -> String {
    format!(
        "The shape of {} has changed since this plan was made.",
        name_or_count(objects, "object")
    )
}

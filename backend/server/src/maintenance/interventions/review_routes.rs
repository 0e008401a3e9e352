//! What people do with an intervention: approve, confirm, apply, discard.
//!
//! Each takes the environment's lock first, so the second of two clicks finds the first one's work.

use actix_web::{
    HttpResponse,
    http::StatusCode,
    post,
    web::{Data, Json, Path},
};
use polder_api::{
    AuditAction, Intervention, InterventionActions, InterventionId, PlanStatus, Reviewed, TaskKind,
};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{InterventionRow, Review, routes::view};
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{Change, Stored},
    environments::Environment,
    error::{Error, Result, require_available},
};

pub(super) fn routes(config: &mut ServiceConfig) {
    config.service(approve_intervention).service(confirm_intervention_loss);
    config.service(apply_intervention).service(discard_intervention);
}

/// Approve the intervention that has this hash
#[utoipa::path(tag = "interventions", responses((status = OK, body = Intervention)))]
#[post("/interventions/{id}/approval")]
async fn approve_intervention(
    context: Data<Context>,
    caller: Caller,
    id: Path<InterventionId>,
    body: Json<Reviewed>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Approve).await?;
    if !act.is_repeat(act.row.approval.as_deref(), &body) {
        require_available(act.actions().approve, "It is not waiting for an approval.")?;
        act.row.approval = Some(act.review(&body)?);
        act.row.status = PlanStatus::Approved;
        act.save(AuditAction::Approved, "approved").await?;
    }
    act.answer(StatusCode::OK).await
}

/// Confirm that the intervention with this hash may lose data
#[utoipa::path(tag = "interventions", responses((status = OK, body = Intervention)))]
#[post("/interventions/{id}/loss-confirmation")]
async fn confirm_intervention_loss(
    context: Data<Context>,
    caller: Caller,
    id: Path<InterventionId>,
    body: Json<Reviewed>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::ConfirmLoss).await?;
    if !act.is_repeat(act.row.loss_confirmation.as_deref(), &body) {
        let can_confirm = act.actions().confirm_loss;
        require_available(can_confirm, "It has no loss that is waiting to be confirmed.")?;
        act.row.loss_confirmation = Some(act.review(&body)?);
        act.save(AuditAction::LossConfirmed, "confirmed the loss of data in").await?;
    }
    act.answer(StatusCode::OK).await
}

/// Apply an approved intervention, or try one again whose apply failed
///
/// Asking again starts nothing new.
#[utoipa::path(tag = "interventions", responses((status = ACCEPTED, body = Intervention)))]
#[post("/interventions/{id}/apply")]
async fn apply_intervention(
    context: Data<Context>,
    caller: Caller,
    id: Path<InterventionId>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Apply).await?;
    if !matches!(act.row.status, PlanStatus::Applying | PlanStatus::Applied) {
        require_available(act.actions().apply, "It has nothing that can be applied.")?;
        let Act { change, environment, row, .. } = &mut act;
        let actor = caller.actor();
        row.task_id =
            environment.enqueue(change, TaskKind::Intervene, row.subject(), &actor).await?.id;
        (row.status, row.status_reason) = (PlanStatus::Applying, None);
        row.applied = Some(Stored(caller.stamp()));
        act.save(AuditAction::ApplyRequested, "started the apply of").await?;
    }
    act.answer(StatusCode::ACCEPTED).await
}

/// Set an intervention aside, so that nobody can apply it
#[utoipa::path(tag = "interventions", responses((status = OK, body = Intervention)))]
#[post("/interventions/{id}/discard")]
async fn discard_intervention(
    context: Data<Context>,
    caller: Caller,
    id: Path<InterventionId>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Plan).await?;
    if act.row.status != PlanStatus::Discarded {
        require_available(act.actions().discard, "It is not under review, and has not failed.")?;
        let actor = caller.actor();
        let reason = format!("{} has set it aside.", actor.name);
        act.row.discard(&mut act.change, &act.environment, &actor, &reason).await?;
    }
    act.answer(StatusCode::OK).await
}

/// A permitted person's act on a locked intervention.
struct Act<'a> {
    context: &'a Context,
    caller: &'a Caller,
    change: Change,
    environment: Environment,
    row: InterventionRow,
}

impl<'a> Act<'a> {
    async fn begin(
        context: &'a Context,
        caller: &'a Caller,
        id: InterventionId,
        permission: Permission,
    ) -> Result<Self> {
        let change = Change::begin(&context.db).await?;
        let (environment, row) = InterventionRow::lock(&change, id).await?;
        caller.require(permission, row.subject())?;
        Ok(Self { context, caller, change, environment, row })
    }

    fn actions(&self) -> InterventionActions {
        self.row.actions(&self.environment)
    }

    fn is_repeat(&self, earlier: Option<&Review>, seen: &Reviewed) -> bool {
        let is_same = |review: &Review| {
            review.stamp.by.id == Some(self.caller.id()) && review.hash == seen.hash
        };
        matches!(self.row.status, PlanStatus::AwaitingApproval | PlanStatus::Approved)
            && earlier.is_some_and(is_same)
    }

    fn review(&self, seen: &Reviewed) -> Result<Stored<Review>> {
        if self.row.hash().as_ref() != Some(&seen.hash) {
            let detail = "That is not this intervention's hash. Read it again.";
            return Err(Error::conflict("other_hash", detail));
        }
        Ok(Stored(Review { stamp: self.caller.stamp(), hash: seen.hash.clone() }))
    }

    async fn save(&mut self, action: AuditAction, verb: &str) -> Result<()> {
        self.change.audit(self.row.event(&self.environment, &self.caller.actor(), action, verb));
        Ok(self.change.save(&self.row).await?)
    }

    async fn answer(self, status: StatusCode) -> Result<HttpResponse> {
        self.change.commit().await?;
        Ok(HttpResponse::build(status).json(view(self.context, self.caller, self.row.id).await?))
    }
}

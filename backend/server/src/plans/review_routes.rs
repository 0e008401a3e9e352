//! What people do with a plan: check, approve, confirm, apply, resume, discard.
//!
//! Each takes the environment's lock first, so the second of two clicks finds the first one's work.

use actix_web::{
    HttpResponse,
    http::StatusCode,
    post,
    web::{Data, Json, Path},
};
use chrono::Utc;
use polder_api::{AuditAction, Plan, PlanId, PlanStatus, Reviewed, TaskKind};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    dossier::Dossier,
    planning,
    review::{self, Kind},
    staleness::{OPEN, mark_overtaken},
    view::view,
};
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{Change, Stored},
    error::{Error, Result, require_available},
    wording::count,
};

pub(super) fn routes(config: &mut ServiceConfig) {
    config.service(check_plan).service(approve_plan).service(confirm_loss);
    config.service(apply_plan).service(resume_apply).service(discard_plan);
}

/// Count the rows that the plan would break, and the values that it would lose
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/plans/{id}/checks")]
async fn check_plan(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::CheckRows).await?;
    require_available(act.dossier.can_check(), "Only a plan that is under review can be checked.")?;
    act.enqueue(TaskKind::Check).await?;
    act.audit(AuditAction::CheckRequested, "asked for the row counts of");
    act.answer(StatusCode::ACCEPTED).await
}

/// Approve the plan that has this hash
#[utoipa::path(tag = "plans", responses((status = OK, body = Plan)))]
#[post("/plans/{id}/approval")]
async fn approve_plan(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
    body: Json<Reviewed>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Approve).await?;
    if !act.is_repeat(Kind::Approval, &body) {
        require_available(act.dossier.can_approve(), "The plan is not waiting for an approval.")?;
        act.review(Kind::Approval, &body).await?;
        act.dossier.row.enter(&act.change, PlanStatus::Approved, None).await?;
        act.audit(AuditAction::Approved, "approved");
    }
    act.answer(StatusCode::OK).await
}

/// Confirm that the plan with this hash may lose data
#[utoipa::path(tag = "plans", responses((status = OK, body = Plan)))]
#[post("/plans/{id}/loss-confirmation")]
async fn confirm_loss(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
    body: Json<Reviewed>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::ConfirmLoss).await?;
    if !act.is_repeat(Kind::LossConfirmation, &body) {
        require_available(
            act.dossier.can_confirm_loss(),
            "The plan has no loss that is waiting to be confirmed.",
        )?;
        act.review(Kind::LossConfirmation, &body).await?;
        let steps = count(act.dossier.row.step_counts.destructive as usize, "step");
        act.audit(AuditAction::LossConfirmed, &format!("confirmed the loss of data in {steps} of"));
    }
    act.answer(StatusCode::OK).await
}

/// Apply an approved plan
///
/// Asking again starts nothing new.
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/plans/{id}/apply")]
async fn apply_plan(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Apply).await?;
    if act.dossier.row.applied.is_none() {
        require_available(act.dossier.can_apply(), "The plan has nothing that can be applied.")?;
        act.dossier.row.applied = Some(Stored(caller.stamp()));
        act.start_applying("started the apply of").await?;
    }
    act.answer(StatusCode::ACCEPTED).await
}

/// Run the steps that a failed or cancelled apply has left
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/plans/{id}/resume")]
async fn resume_apply(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Apply).await?;
    if !matches!(act.dossier.row.status, PlanStatus::Applying | PlanStatus::Applied) {
        require_available(act.dossier.can_resume(), "Only an apply that failed can be resumed.")?;
        act.start_applying("resumed the apply of").await?;
    }
    act.answer(StatusCode::ACCEPTED).await
}

/// Set a plan aside, so that nobody can apply it
#[utoipa::path(tag = "plans", responses((status = OK, body = Plan)))]
#[post("/plans/{id}/discard")]
async fn discard_plan(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
) -> Result<HttpResponse> {
    let mut act = Act::begin(&context, &caller, *id, Permission::Plan).await?;
    if act.dossier.row.status != PlanStatus::Discarded {
        require_available(
            act.dossier.can_discard(),
            "Only a plan that is under review can be discarded.",
        )?;
        let (actor, Dossier { environment, row, .. }) = (caller.actor(), &mut act.dossier);
        let reason = format!("{} has set it aside.", actor.name);
        planning::discard(&mut act.change, environment, row, &actor, &reason).await?;
    }
    act.answer(StatusCode::OK).await
}

/// A permitted person's act on a locked plan.
struct Act<'a> {
    context: &'a Context,
    caller: &'a Caller,
    change: Change,
    dossier: Dossier,
}

impl<'a> Act<'a> {
    async fn begin(
        context: &'a Context,
        caller: &'a Caller,
        id: PlanId,
        permission: Permission,
    ) -> Result<Self> {
        let change = Change::begin(&context.db).await?;
        let dossier = Dossier::lock(&change, id).await?;
        caller.require(permission, dossier.row.subject())?;
        Ok(Self { context, caller, change, dossier })
    }

    fn is_repeat(&self, kind: Kind, seen: &Reviewed) -> bool {
        let is_same =
            |review: &review::Model| review.user_id == self.caller.id() && review.hash == seen.hash;
        OPEN.contains(&self.dossier.row.status) && self.dossier.reviews(kind).any(is_same)
    }

    async fn review(&self, kind: Kind, seen: &Reviewed) -> Result<()> {
        if self.dossier.row.hash.as_ref() != Some(&seen.hash) {
            return Err(Error::conflict(
                "other_hash",
                "That is not this plan's hash. Read the plan again.",
            ));
        }
        let review = review::Model {
            plan_id: self.dossier.row.id,
            kind,
            user_id: self.caller.id(),
            user_name: self.caller.actor().name,
            hash: seen.hash.clone(),
            at: Utc::now(),
        };
        Ok(self.change.insert(&review).await?)
    }

    async fn start_applying(&mut self, verb: &str) -> Result<()> {
        self.dossier.row.enter(&self.change, PlanStatus::Applying, None).await?;
        // A resume does not look for changed shapes, so it may not follow another plan's steps.
        let reason = format!("Plan {} has been started since.", self.dossier.row.number);
        let failed = [PlanStatus::ApplyFailed];
        mark_overtaken(&self.change, &self.dossier.environment, &failed, &reason).await?;
        self.audit(AuditAction::ApplyRequested, verb);
        self.enqueue(TaskKind::Apply).await
    }

    async fn enqueue(&self, kind: TaskKind) -> Result<()> {
        let Dossier { environment, row, .. } = &self.dossier;
        environment.enqueue(&self.change, kind, row.subject(), &self.caller.actor()).await.map(drop)
    }

    /// The plan's title follows the verb.
    fn audit(&mut self, action: AuditAction, verb: &str) {
        let summary = format!("{verb} {}", self.dossier.title());
        self.change.audit(self.dossier.row.event(&self.caller.actor(), action, summary));
    }

    async fn answer(self, status: StatusCode) -> Result<HttpResponse> {
        self.change.commit().await?;
        Ok(HttpResponse::build(status)
            .json(view(self.context, self.caller, self.dossier.row.id).await?))
    }
}

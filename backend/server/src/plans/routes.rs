//! Asking for plans, and reading them.

use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Query},
};
use polder_api::{
    EnvironmentId, Page, Paging, Plan, PlanExtent, PlanId, PlanSummary, Purpose, Restore,
    RestorePoint, Revert,
};
use polder_spec::ObjectName;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    Column, Entity, apply_routes,
    dossier::Dossier,
    planning, review_routes,
    view::{view, view_to},
};
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{self, Change},
    drift,
    environments::Environment,
    error::{Result, require_available},
    input,
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config
        .service(list_plans)
        .service(create_plan)
        .service(plan_restore)
        .service(plan_reversion)
        .service(get_plan)
        .service(plan_undo);
    config.service(super::document::get_plan_document);
    review_routes::routes(config);
    apply_routes::routes(config);
}

/// List an environment's plans, newest first
#[utoipa::path(tag = "plans", params(Paging), responses((status = OK, body = Page<PlanSummary>)))]
#[get("/environments/{id}/plans")]
async fn list_plans(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    paging: Query<Paging>,
) -> Result<Json<Page<PlanSummary>>> {
    caller.require(Permission::Read, Environment::find(&context.db, *id).await?.subject())?;
    let mut plans = Entity::find().filter(Column::EnvironmentId.eq(*id)).cursor_by(Column::Number);
    let page = db::page(&context.db, plans.desc(), &paging, |plan| plan.number).await?;
    Ok(Json(page.map(|plan| plan.summary())))
}

/// Plan what would make the live objects match the specs
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/environments/{id}/plans")]
async fn create_plan(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
) -> Result<HttpResponse> {
    let change = Change::begin(&context.db).await?;
    let environment = Environment::lock(&change, *id).await?;
    caller.require(Permission::Plan, environment.subject())?;
    request(&context, &caller, change, environment, Purpose::Specs).await
}

/// Plan to take a table back to a version or a time
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/environments/{id}/restores")]
async fn plan_restore(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Restore>,
) -> Result<HttpResponse> {
    let change = Change::begin(&context.db).await?;
    let environment = Environment::lock(&change, *id).await?;
    caller.require(Permission::Plan, environment.subject())?;
    require_available(environment.can_write(), "Nothing can be restored here.")?;
    let table = input::parsed::<ObjectName>("table", &body.table)?.to_string();
    if let RestorePoint::Time(time) = body.to {
        input::require_ordinary("to", time)?;
    }
    request(&context, &caller, change, environment, Purpose::Restore { table, to: body.to }).await
}

/// Plan to undo what was changed outside, on the objects of the picked findings only
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/environments/{id}/reversions")]
async fn plan_reversion(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Revert>,
) -> Result<HttpResponse> {
    let change = Change::begin(&context.db).await?;
    let environment = Environment::lock(&change, *id).await?;
    caller.require(Permission::Plan, environment.subject())?;
    let purpose = drift::reversion(&*change, &environment, &body.findings).await?;
    request(&context, &caller, change, environment, purpose).await
}

/// Get a plan
#[utoipa::path(tag = "plans", params(PlanExtent), responses((status = OK, body = Plan)))]
#[get("/plans/{id}")]
async fn get_plan(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
    extent: Query<PlanExtent>,
) -> Result<Json<Plan>> {
    Ok(Json(view_to(extent.into_inner(), &context, &caller, *id).await?))
}

/// Plan to take the tables that an apply changed back to its restore points
#[utoipa::path(tag = "plans", responses((status = ACCEPTED, body = Plan)))]
#[post("/plans/{id}/undo")]
async fn plan_undo(
    context: Data<Context>,
    caller: Caller,
    id: Path<PlanId>,
) -> Result<HttpResponse> {
    let change = Change::begin(&context.db).await?;
    let dossier = Dossier::lock(&change, *id).await?;
    caller.require(Permission::Plan, dossier.row.subject())?;
    require_available(dossier.can_undo(), "Only an apply that has ended can be undone.")?;
    let purpose = Purpose::Undo { plan_id: *id, number: dossier.row.number.unsigned_abs() };
    request(&context, &caller, change, dossier.environment, purpose).await
}

async fn request(
    context: &Context,
    caller: &Caller,
    mut change: Change,
    environment: Environment,
    purpose: Purpose,
) -> Result<HttpResponse> {
    let id = planning::request(&mut change, environment, purpose, caller.stamp()).await?;
    change.commit().await?;
    Ok(HttpResponse::Accepted().json(view(context, caller, id).await?))
}

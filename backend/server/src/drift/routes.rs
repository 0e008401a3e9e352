use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Query},
};
use polder_api::{
    EnvironmentId, Finding, FindingFilter, ObjectFilter, ObjectStatus, Page, Paging, Scan, ScanId,
};
use sea_orm::{ColumnTrait, Condition, EntityTrait, QueryFilter};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{finding, object, request_scan, scan, scan_views, scanning};
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{self, Change},
    environments::Environment,
    error::{Error, Result},
    input,
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(list_scans).service(create_scan).service(get_scan);
    config.service(list_objects).service(list_findings);
    config.service(super::comparison::get_comparison);
    super::triage::routes(config);
}

/// List an environment's scans, newest first
#[utoipa::path(tag = "drift", params(Paging), responses((status = OK, body = Page<Scan>)))]
#[get("/environments/{id}/scans")]
async fn list_scans(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    paging: Query<Paging>,
) -> Result<Json<Page<Scan>>> {
    let db = db::snapshot(&context.db).await?;
    caller.require(Permission::Read, Environment::find(&db, *id).await?.subject())?;
    let mut scans = scan::Entity::find()
        .filter(scan::Column::EnvironmentId.eq(*id))
        .cursor_by(scan::Column::Id);
    let page = db::page(&db, scans.desc(), &paging, |scan| scan.id).await?;
    Ok(Json(page.view(async |rows| scanning::views(&db, rows).await).await?))
}

/// Scan for drift
#[utoipa::path(tag = "drift", responses((status = ACCEPTED, body = Scan)))]
#[post("/environments/{id}/scans")]
async fn create_scan(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
) -> Result<HttpResponse> {
    let mut change = Change::begin(&context.db).await?;
    let mut environment = Environment::lock(&change, *id).await?;
    caller.require(Permission::Scan, environment.subject())?;
    environment.revision()?;
    let scan = request_scan(&mut change, &mut environment, &caller.actor()).await?;
    change.commit().await?;
    Ok(HttpResponse::Accepted().json(scan_view(&context, &caller, scan).await?))
}

/// Get a scan
#[utoipa::path(tag = "drift", responses((status = OK, body = Scan)))]
#[get("/scans/{id}")]
async fn get_scan(context: Data<Context>, caller: Caller, id: Path<ScanId>) -> Result<Json<Scan>> {
    Ok(Json(scan_view(&context, &caller, *id).await?))
}

/// List an environment's objects as last read, by name
#[utoipa::path(tag = "drift", params(ObjectFilter, Paging), responses((status = OK, body = Page<ObjectStatus>)))]
#[get("/environments/{id}/objects")]
async fn list_objects(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    filter: Query<ObjectFilter>,
    paging: Query<Paging>,
) -> Result<Json<Page<ObjectStatus>>> {
    use object::{Column, Entity};
    let environment = Environment::find(&context.db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let wanted = Condition::all()
        .add(Column::EnvironmentId.eq(*id))
        .add_option(filter.state.map(|state| Column::State.eq(state)))
        .add_option(input::filled(filter.search.as_deref()).map(|it| db::holds(Column::Name, it)));
    let mut objects = Entity::find().filter(wanted).cursor_by(Column::Name);
    let page = db::page(&context.db, &mut objects, &paging, |object| object.name.clone()).await?;
    Ok(Json(page.map(|object| object.status(environment.read_at))))
}

/// List how an environment's objects differ from their specs, by object
#[utoipa::path(tag = "drift", params(FindingFilter, Paging), responses((status = OK, body = Page<Finding>)))]
#[get("/environments/{id}/findings")]
async fn list_findings(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    filter: Query<FindingFilter>,
    paging: Query<Paging>,
) -> Result<Json<Page<Finding>>> {
    use finding::{Column, Entity};
    let db = db::snapshot(&context.db).await?;
    let environment = Environment::find(&db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let wanted = Condition::all()
        .add(Column::EnvironmentId.eq(*id))
        .add(Column::IsDrift.eq(true))
        .add_option(filter.origin.map(|origin| Column::Origin.eq(origin)))
        .add_option(filter.object.as_ref().map(|name| Column::Object.eq(name.to_lowercase())));
    let mut findings = Entity::find().filter(wanted).cursor_by((Column::Object, Column::Subject));
    let page =
        db::page(&db, &mut findings, &paging, |row| (row.object.clone(), row.subject.clone()))
            .await?;
    Ok(Json(page.map(|row| row.view(&environment))))
}

async fn scan_view(context: &Context, caller: &Caller, id: ScanId) -> Result<Scan> {
    let db = db::snapshot(&context.db).await?;
    let scan =
        scan_views(&db, [Some(id)]).await?.remove(&id).ok_or_else(|| Error::not_found("scan"))?;
    caller
        .require(Permission::Read, Environment::find(&db, scan.environment_id).await?.subject())?;
    Ok(scan)
}

use actix_web::{
    HttpResponse, get,
    http::header::ContentDisposition,
    web::{Bytes, Data, Json, Query},
};
use futures::TryStreamExt as _;
use polder_api::{
    Actor, AuditAction, AuditEvent, AuditExtent, AuditFilter, ExportFormat, Page, Paging,
    Verification, VerificationQuery,
};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde_json::json;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{Event, Subject, filter, row, row::Column};
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{self, Change},
    error::{Error, Result},
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(list_audit_events).service(list_audit_actors).service(verify_audit_chain);
    config.service(export_audit_csv).service(export_audit_jsonl);
}

/// List audit events, newest first
#[utoipa::path(tag = "audit", params(AuditFilter, AuditExtent, Paging), responses((status = OK, body = Page<AuditEvent>)))]
#[get("/audit")]
async fn list_audit_events(
    context: Data<Context>,
    caller: Caller,
    filter: Query<AuditFilter>,
    extent: Query<AuditExtent>,
    paging: Query<Paging>,
) -> Result<Json<Page<AuditEvent>>> {
    let wanted = filter::condition(&filter)?.add(caller.visible(Column::ProjectId));
    let wanted = wanted.add_option(extent.sequence.map(|number| Column::Sequence.eq(number)));
    let view = |row| view(row, extent.brief == Some(true));
    let mut events = row::Entity::find().filter(wanted).cursor_by(Column::Sequence);
    let page = db::page(&context.db, events.desc(), &paging, |event| event.sequence).await?;
    Ok(Json(page.view(async |rows| rows.into_iter().map(view).collect()).await?))
}

/// List the people behind the events, each by their latest name
#[utoipa::path(tag = "audit", responses((status = OK, body = Vec<Actor>)))]
#[get("/audit/actors")]
async fn list_audit_actors(context: Data<Context>, caller: Caller) -> Result<Json<Vec<Actor>>> {
    let latest = row::Entity::find()
        .select_only()
        .columns([Column::ActorId, Column::ActorName])
        .distinct_on([Column::ActorId])
        .filter(caller.visible(Column::ProjectId).add(filter::newest_of_actors()))
        .order_by_desc(Column::ActorId)
        .order_by_desc(Column::Sequence);
    let rows = latest.into_tuple().all(&context.db).await?;
    let mut actors = Vec::from_iter(rows.into_iter().map(|(id, name)| Actor { id, name }));
    actors.sort_by_cached_key(|actor| actor.name.to_lowercase());
    Ok(Json(actors))
}

/// Check the whole hash chain
#[utoipa::path(tag = "audit", params(VerificationQuery), responses((status = OK, body = Verification)))]
#[get("/audit/verification")]
async fn verify_audit_chain(
    context: Data<Context>,
    caller: Caller,
    query: Query<VerificationQuery>,
) -> Result<Json<Verification>> {
    caller.require(Permission::ReadAudit, Subject::default())?;
    Ok(Json(super::verify(&context.db, query.into_inner().head).await?))
}

/// Download audit events as CSV, oldest first
#[utoipa::path(tag = "audit", params(AuditFilter), responses((status = OK, body = String, content_type = "text/csv")))]
#[get("/audit.csv")]
async fn export_audit_csv(
    context: Data<Context>,
    caller: Caller,
    filter: Query<AuditFilter>,
) -> Result<HttpResponse> {
    download(&context, &caller, filter.into_inner(), ExportFormat::Csv).await
}

/// Download audit events as JSON Lines, oldest first
#[utoipa::path(tag = "audit", params(AuditFilter), responses((status = OK, body = String, content_type = "application/jsonl")))]
#[get("/audit.jsonl")]
async fn export_audit_jsonl(
    context: Data<Context>,
    caller: Caller,
    filter: Query<AuditFilter>,
) -> Result<HttpResponse> {
    download(&context, &caller, filter.into_inner(), ExportFormat::Jsonl).await
}

async fn download(
    context: &Context,
    caller: &Caller,
    filter: AuditFilter,
    format: ExportFormat,
) -> Result<HttpResponse> {
    filter::require_valid(&filter)?;
    let summary = "exported the audit log";
    let event =
        Event::new(&caller.actor(), AuditAction::AuditExported, Subject::default(), summary);
    let mut change = Change::begin(&context.db).await?;
    change.audit(event.details(json!({ "format": format, "filter": filter })));
    change.commit().await?;
    let parts =
        super::export(context.db.clone(), filter, caller.visible(Column::ProjectId), format);
    let parts = parts.await.map_err(Error::internal)?;
    Ok(HttpResponse::Ok()
        .content_type(match format {
            ExportFormat::Csv => "text/csv; charset=utf-8",
            ExportFormat::Jsonl => "application/jsonl",
        })
        .insert_header(ContentDisposition::attachment(format!("polder-audit.{format}")))
        .streaming(parts.map_ok(Bytes::from).map_err(Error::internal)))
}

fn view(row: row::Model, is_brief: bool) -> Result<AuditEvent> {
    Ok(AuditEvent {
        sequence: row.sequence,
        at: row.at,
        actor: Actor { id: row.actor_id, name: row.actor_name },
        origin: row::origin_in(&row.details),
        action: row.action.parse().map_err(Error::internal)?,
        summary: row.summary,
        project_id: row.project_id,
        environment_id: row.environment_id,
        plan_id: row.plan_id,
        proposal_id: row.proposal_id,
        details: if is_brief {
            json!({})
        } else {
            serde_json::from_str(&row.details).map_err(Error::internal)?
        },
        hash: row.hash,
    })
}

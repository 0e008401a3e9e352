//! Asking for interventions, and reading them.

use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Query},
};
use polder_api::{
    EnvironmentId, Intervention, InterventionEffect, InterventionId, InterventionRequest, Page,
    Paging, TableRestore,
};
use polder_engine::maintenance as engine;
use sea_orm::{ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{Column, Dossier, Entity, InterventionRow, requesting, review_routes};
use crate::{
    Context,
    auth::{Caller, Permission},
    db,
    environments::Environment,
    error::{Error, Result, require_available},
    maintenance::{backups, runs},
    policy::RemarkKind,
    tasks::task,
    wording::sentence,
};

pub(in crate::maintenance) fn routes(config: &mut ServiceConfig) {
    config.service(list_interventions).service(plan_intervention).service(get_intervention);
    review_routes::routes(config);
}

/// List an environment's interventions, newest first
#[utoipa::path(tag = "interventions", params(Paging), responses((status = OK, body = Page<Intervention>)))]
#[get("/environments/{id}/interventions")]
async fn list_interventions(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    paging: Query<Paging>,
) -> Result<Json<Page<Intervention>>> {
    let db = db::snapshot(&context.db).await?;
    let environment = Environment::find(&db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let mut all = Entity::find().filter(Column::EnvironmentId.eq(*id)).cursor_by(Column::Number);
    let page = db::page(&db, all.desc(), &paging, |row| row.number).await?;
    Ok(Json(page.view(async |rows| views(&db, &caller, rows).await).await?))
}

/// Plan to restore a backup, or to apply the remedy that a rule offered
#[utoipa::path(tag = "interventions", responses((status = ACCEPTED, body = Intervention)))]
#[post("/environments/{id}/interventions")]
async fn plan_intervention(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<InterventionRequest>,
) -> Result<HttpResponse> {
    let environment = Environment::find(&context.db, *id).await?;
    caller.require(Permission::Plan, environment.subject())?;
    require_available(environment.can_write(), "Nothing can be changed here.")?;
    let id = requesting::request(&context, &environment, body.into_inner(), caller.stamp()).await?;
    Ok(HttpResponse::Accepted().json(view(&context, &caller, id).await?))
}

/// Get an intervention
#[utoipa::path(tag = "interventions", responses((status = OK, body = Intervention)))]
#[get("/interventions/{id}")]
async fn get_intervention(
    context: Data<Context>,
    caller: Caller,
    id: Path<InterventionId>,
) -> Result<Json<Intervention>> {
    Ok(Json(view(&context, &caller, *id).await?))
}

pub(super) async fn view(
    context: &Context,
    caller: &Caller,
    id: InterventionId,
) -> Result<Intervention> {
    let db = db::snapshot(&context.db).await?;
    let row = InterventionRow::find(&db, id).await?;
    caller.require(Permission::Read, row.subject())?;
    Ok(views(&db, caller, vec![row]).await?.remove(0))
}

async fn views(
    db: &DatabaseTransaction,
    caller: &Caller,
    rows: Vec<InterventionRow>,
) -> Result<Vec<Intervention>> {
    let tasks = task::find_all(db, rows.iter().map(|row| Some(row.task_id))).await?;
    let mut views = Vec::new();
    for dossier in Dossier::of_each(db, rows).await? {
        let (actions, review) = (dossier.actions(caller), dossier.review(caller));
        let Dossier { row, hearing, .. } = dossier;
        views.push(Intervention {
            task: tasks.get(&row.task_id).ok_or_else(|| Error::not_found("task"))?.view(),
            actions,
            hash: row.hash(),
            loses_data: row.loses_data(),
            id: row.id,
            project_id: row.project_id,
            environment_id: row.environment_id,
            number: row.number.unsigned_abs(),
            title: row.title,
            request: row.request.0,
            status: hearing.status(row.status),
            status_reason: row.status_reason,
            effect: row.effect.map(|effect| effect_view(effect.0)),
            planned: row.planned.0,
            approved: hearing
                .stamp_of(RemarkKind::Approval)
                .filter(|_| review.still_needed.is_none()),
            review,
            loss_confirmed: hearing.stamp_of(RemarkKind::LossConfirmation),
            applied: row.applied.map(|stamp| stamp.0),
        });
    }
    Ok(views)
}

fn effect_view(effect: engine::Intervention) -> InterventionEffect {
    let table = |table: engine::TableRestore| TableRestore {
        from: backups::table_view(table.from),
        to: table.to.to_string(),
        live_version: table.live_version,
        later_writes: table.later_writes,
        blocked: table.blocked.map(sentence),
    };
    match effect {
        engine::Intervention::RestoreBackup(restore) => InterventionEffect::RestoreBackup {
            taken_at: restore.taken_at,
            tables: restore.tables.into_iter().map(table).collect(),
            loose_files: restore.loose_files,
            loose_files_replaced: restore.loose_files_replaced,
        },
        engine::Intervention::SetProperty(remedy) => {
            InterventionEffect::SetProperty { remedy: runs::remedy_view(&remedy) }
        }
    }
}

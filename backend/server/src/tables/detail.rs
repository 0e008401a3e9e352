//! A table as it was last read.

use actix_web::{
    get,
    web::{Data, Json, Path, Query},
};
use chrono::Utc;
use polder_api::{
    AccessQuery, EnvironmentId, HistoryQuery, LiveColumn, LiveFact, LiveShape, TableAccess,
    TableDetail,
};
use polder_planner::{Subject, facts};
use polder_spec::{Column, Name, Object, same_name};
use sea_orm::EntityTrait;

use crate::{
    Context,
    auth::{Caller, Permission},
    db,
    drift::{access_period, finding, object},
    environments::Environment,
    error::{Error, Result},
    estate, input,
};

/// Get an object's live shape and findings, as last read
#[utoipa::path(tag = "tables", params(HistoryQuery), responses((status = OK, body = TableDetail)))]
#[get("/environments/{id}/table")]
pub(super) async fn get_table(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    query: Query<HistoryQuery>,
) -> Result<Json<TableDetail>> {
    let db = db::snapshot(&context.db).await?;
    let environment = Environment::find(&db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let name = input::parsed::<Name>("table", &query.table)?.to_string();
    let row = object::Entity::find_by_id((*id, name.clone())).one(&db).await?;
    let row = row.ok_or_else(|| Error::not_found("object among those that were last read"))?;
    let findings = finding::of_object(&db, *id, &name).await?;
    let all = Environment::of_project(&db, environment.project_id).await?;
    let all = Vec::from_iter(all.iter().map(|it| it.id));
    let counterparts = estate::objects_of(&db, all, vec![row.counterpart.clone()]).await?;
    Ok(Json(TableDetail {
        revision_id: environment.read_revision_id,
        live: row.shape.as_deref().map(|shape| live_shape(shape, &findings)),
        findings: findings.iter().map(|finding| finding.view(&environment)).collect(),
        counterparts: counterparts.into_iter().map(object::Model::cell).collect(),
        status: row.status(environment.read_at),
    }))
}

/// List who has access to an object, or had at a time
#[utoipa::path(tag = "tables", params(AccessQuery), responses((status = OK, body = TableAccess)))]
#[get("/environments/{id}/access")]
pub(super) async fn get_access(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    query: Query<AccessQuery>,
) -> Result<Json<TableAccess>> {
    let db = db::snapshot(&context.db).await?;
    let environment = Environment::find(&db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let name: Name = input::parsed("table", &query.table)?;
    let at = query.at.unwrap_or_else(Utc::now);
    let own = access_period::at(&db, *id, &name, at).await?;
    let mut inherited = None;
    if own.is_some() && name.as_object().is_some() {
        inherited = access_period::at(&db, *id, &name.schema().clone().into(), at).await?;
    }
    let holders = own.iter().chain(&inherited).flat_map(|it| it.holdings.holders(&it.object));
    Ok(Json(TableAccess {
        holders: holders.collect(),
        since: own.as_ref().map(|period| period.since),
        until: own.and_then(|period| period.until),
        is_enforced: environment.connection.is_warehouse(),
    }))
}

fn live_shape(shape: &Object, findings: &[finding::Model]) -> LiveShape {
    let paths = findings.iter().flat_map(|finding| finding.difference.subject.fields());
    let differing = Vec::from_iter(paths.map(|path| path.column));
    let column = |Column { field, .. }: &Column| LiveColumn {
        name: field.name.clone(),
        data_type: field.data_type.to_string(),
        nullable: field.nullable,
        comment: field.comment.clone(),
        differs: differing.iter().any(|name| same_name(name, &field.name)),
    };
    let facts = facts(shape).into_iter().filter(|(subject, _)| !is_shown_elsewhere(subject));
    LiveShape {
        columns: shape.as_table().iter().flat_map(|table| &table.columns).map(column).collect(),
        facts: facts.map(|(it, value)| LiveFact { label: it.to_string(), value }).collect(),
    }
}

fn is_shown_elsewhere(subject: &Subject) -> bool {
    use Subject::*;
    matches!(
        subject,
        Existence | Marker | Grant(_) | ColumnOrder | Field(_) | Nullability(_) | FieldComment(_)
    )
}

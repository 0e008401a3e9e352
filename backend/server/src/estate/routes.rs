use actix_web::{
    get,
    web::{Data, Json, Path, Query},
};
use polder_api::{
    EnvironmentId, EstateCell, EstateFilter, EstateRow, Facets, ObjectState, Page, Paging,
    ProjectId,
};
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, EntityTrait, FromQueryResult, QueryFilter, QueryOrder,
    QuerySelect, Select, sea_query::Expr,
};
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{
    Context,
    auth::{Caller, Permission},
    db::{self, PageRequest, sql},
    drift::object::{Column, Entity},
    environments::Environment,
    error::Result,
    input::filled,
    projects::Project,
};

/// One pass over the objects. Most of them share all three values with others.
const FACETS: &str = "
    WITH sorts AS (
        SELECT DISTINCT schema_name, owner, tags FROM objects WHERE environment_id = ANY($1)
    )
    SELECT ARRAY(SELECT DISTINCT schema_name FROM sorts ORDER BY 1 LIMIT 1000) AS schemas,
        ARRAY(SELECT DISTINCT owner FROM sorts WHERE owner IS NOT NULL ORDER BY 1 LIMIT 1000)
            AS owners,
        ARRAY(SELECT DISTINCT unnest(tags) FROM sorts ORDER BY 1 LIMIT 1000) AS tags";

#[derive(Default, FromQueryResult)]
struct Choices {
    schemas: Vec<String>,
    owners: Vec<String>,
    tags: Vec<String>,
}

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(list_estate).service(get_facets).service(super::contrast::list_contrasts);
}

/// List a project's objects, each with its state in every environment
#[utoipa::path(tag = "estate", params(EstateFilter, Paging), responses((status = OK, body = Page<EstateRow>)))]
#[get("/projects/{id}/estate")]
async fn list_estate(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProjectId>,
    filter: Query<EstateFilter>,
    paging: Query<Paging>,
) -> Result<Json<Page<EstateRow>>> {
    let db = db::snapshot(&context.db).await?;
    let environments = readable_environments(&db, &caller, *id).await?;
    let request = PageRequest::<String>::new(&paging)?;
    let after = request.after.as_ref().map(|last| Column::Counterpart.gt(last));
    let names = objects(&environments).select_only().column(Column::Counterpart);
    let names = names.distinct().order_by_asc(Column::Counterpart);
    let names = names.filter(condition(&filter).add_option(after)).limit(request.rows_needed());
    let page = request.cut(names.into_tuple::<String>().all(&db).await?, String::clone)?;
    let mut cells = cells(&db, &environments, page.rows.clone()).await?;
    Ok(Json(page.map(|counterpart| {
        let own = cells.extract_if(.., |(of, _)| *of == counterpart);
        EstateRow { cells: own.map(|(_, cell)| cell).collect(), counterpart }
    })))
}

/// List the schemas, owners and tags of a project's objects
#[utoipa::path(tag = "estate", responses((status = OK, body = Facets)))]
#[get("/projects/{id}/estate/facets")]
async fn get_facets(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProjectId>,
) -> Result<Json<Facets>> {
    let environments = readable_environments(&context.db, &caller, *id).await?;
    let ids = Vec::from_iter(environments.into_iter().map(|id| id.0));
    let choices = Choices::find_by_statement(sql(FACETS, [ids.into()])).one(&context.db).await?;
    let Choices { schemas, owners, tags } = choices.unwrap_or_default();
    Ok(Json(Facets { schemas, owners, tags }))
}

async fn readable_environments(
    db: &impl ConnectionTrait,
    caller: &Caller,
    project: ProjectId,
) -> Result<Vec<EnvironmentId>> {
    caller.require(Permission::Read, Project::find(db, project).await?.subject())?;
    Ok(Environment::of_project(db, project).await?.iter().map(|it| it.id).collect())
}

fn objects(environments: &[EnvironmentId]) -> Select<Entity> {
    Entity::find().filter(Column::EnvironmentId.eq_any(environments.iter().copied()))
}

/// Each with its counterpart, by environment. It leaves the objects' shapes unread.
async fn cells(
    db: &impl ConnectionTrait,
    environments: &[EnvironmentId],
    counterparts: Vec<String>,
) -> Result<Vec<(String, EstateCell)>> {
    type Row = (String, EnvironmentId, String, Option<String>, ObjectState, Option<String>);
    let wanted = objects(environments)
        .filter(Column::Counterpart.eq_any(counterparts))
        .select_only()
        .columns([Column::Counterpart, Column::EnvironmentId, Column::Name])
        .columns([Column::Kind, Column::State, Column::Owner])
        .order_by_asc(Column::EnvironmentId);
    let cell = |(counterpart, environment_id, name, kind, state, owner): Row| {
        (counterpart, EstateCell { environment_id, name, kind, state, owner })
    };
    Ok(wanted.into_tuple::<Row>().all(db).await?.into_iter().map(cell).collect())
}

fn condition(filter: &EstateFilter) -> Condition {
    let EstateFilter { search, schema, owner, tag, state } = filter;
    let has_tag = |tag: &str| Expr::cust_with_values("$1 = ANY(tags)", [tag]);
    Condition::all()
        .add_option(filled(search.as_deref()).map(|part| db::holds(Column::Name, part)))
        .add_option(filled(schema.as_deref()).map(|it| Column::SchemaName.eq(it.to_lowercase())))
        .add_option(filled(owner.as_deref()).map(|owner| Column::Owner.eq(owner)))
        .add_option(filled(tag.as_deref()).map(has_tag))
        .add_option(state.map(|state| Column::State.eq(state)))
}

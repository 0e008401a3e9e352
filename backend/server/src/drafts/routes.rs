use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use polder_api::{Draft, DraftCheck, EnvironmentId, FileQuery, OpenedFile};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{Original, forecast::forecast, line_endings, place};
use crate::{
    Context,
    auth::{Caller, Permission},
    environments::Environment,
    error::Result,
    revisions,
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(open_draft).service(check_draft);
}

/// Get a file of an environment's revision for editing, or the start of a new one
#[utoipa::path(tag = "proposals", params(FileQuery), responses((status = OK, body = OpenedFile)))]
#[get("/environments/{id}/draft")]
async fn open_draft(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    query: Query<FileQuery>,
) -> Result<Json<OpenedFile>> {
    let environment = Environment::find(&context.db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let revision = environment.revision()?;
    let Original { path, role, text, .. } =
        Original::glance(&context.db, revision, &query.path).await?;
    Ok(Json(OpenedFile {
        revision: revisions::summary(&context.db, revision).await?,
        text: text.as_deref().map(line_endings::plain),
        schema: place::schema(role, &path),
        path,
        role,
    }))
}

/// Show a draft's problems, and the plan or the jobs that it would give
///
/// It stores nothing, and reads no table.
#[utoipa::path(tag = "proposals", responses((status = OK, body = DraftCheck)))]
#[post("/environments/{id}/draft-checks")]
async fn check_draft(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Draft>,
) -> Result<Json<DraftCheck>> {
    let environment = Environment::find(&context.db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let draft = super::Draft::load(&context.db, &environment, body.into_inner()).await?;
    let problems = draft.problems.clone();
    Ok(Json(DraftCheck { problems, forecast: forecast(&context, environment, draft).await }))
}

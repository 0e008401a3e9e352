use actix_web::{
    get, post,
    web::{Data, Json},
};
use polder_api::{Demo, DemoOutcome, MergeBranch, RunNotebook};
use utoipa_actix_web::service_config::ServiceConfig;

use super::BRANCH;
use crate::{
    Context,
    audit::Subject,
    auth::{Caller, Permission},
    error::{Error, Result},
    git,
    wording::sentence,
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(get_demo).service(run_notebook).service(merge_branch);
}

/// Tell where the demo's repository and lake are
#[utoipa::path(tag = "demo", responses((status = OK, body = Demo)))]
#[get("/demo")]
async fn get_demo(context: Data<Context>, caller: Caller) -> Result<Json<Demo>> {
    let demo = permitted(&context, &caller)?;
    Ok(Json(Demo {
        project_name: demo.example.name.clone(),
        git_url: demo.repository.to_string_lossy().into_owned(),
        branch: BRANCH.to_owned(),
        target: demo.example.target.clone(),
        lake_path: demo.lake.to_string_lossy().into_owned(),
        table: demo.example.table.clone(),
    }))
}

/// Write to the demo's table from outside Polder
#[utoipa::path(tag = "demo", responses((status = OK, body = DemoOutcome)))]
#[post("/demo/notebook")]
async fn run_notebook(
    context: Data<Context>,
    caller: Caller,
    body: Json<RunNotebook>,
) -> Result<Json<DemoOutcome>> {
    let demo = permitted(&context, &caller)?;
    let message = demo.example.notebook.run(&demo.lake, body.action).await.map_err(failed)?;
    Ok(Json(DemoOutcome { message }))
}

/// Merge a branch of the demo's repository
#[utoipa::path(tag = "demo", responses((status = OK, body = DemoOutcome)))]
#[post("/demo/merges")]
async fn merge_branch(
    context: Data<Context>,
    caller: Caller,
    body: Json<MergeBranch>,
) -> Result<Json<DemoOutcome>> {
    let demo = permitted(&context, &caller)?;
    let branch = git::valid_branch(&body.branch)?;
    demo.merge(&branch).await.map_err(failed)?;
    Ok(Json(DemoOutcome { message: format!("Merged {branch} into {BRANCH}.") }))
}

fn permitted<'a>(context: &'a Context, caller: &Caller) -> Result<&'a super::Demo> {
    caller.require(Permission::RunDemo, Subject::default())?;
    context.demo.as_deref().ok_or_else(|| Error::not_found("route outside `polder demo`"))
}

fn failed(cause: anyhow::Error) -> Error {
    Error::conflict("demo_failed", sentence(format!("{cause:#}")))
}

use actix_web::{
    HttpResponse, get,
    http::header::ContentDisposition,
    post,
    web::{Data, Json, Path, Query},
};
use polder_api::{
    Adopt, AuditAction, Draft, Effects, EnvironmentId, Export, Import, Page, Paging, Proposal,
    ProposalId, ProposalStatus, ProposalSummary, TaskKind,
};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use serde_json::json;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    adopting,
    diff::Edit,
    editing,
    effects::effects,
    importing,
    proposal::{Column, Entity, ExportOrder, Model, Source},
};
use crate::{
    Context,
    audit::Event,
    auth::{Caller, Permission},
    db::{self, Change, Stored},
    environments::Environment,
    error::{Error, Result, require_available},
    git, input,
    projects::{self, Project},
    revisions,
    tasks::{self, NewTask, Task, task},
    wording::{count, name_or_count},
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config
        .service(adopt_findings)
        .service(import_schema)
        .service(propose_edit)
        .service(list_proposals);
    config.service(get_proposal).service(export_proposal).service(get_patch).service(get_effects);
}

/// Edit the specs until they take in the picked findings
#[utoipa::path(tag = "proposals", responses((status = CREATED, body = Proposal)))]
#[post("/environments/{id}/adoptions")]
async fn adopt_findings(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Adopt>,
) -> Result<HttpResponse> {
    let proposal = adopting::prepare(&context, &caller, *id, &body.findings).await?;
    let mut change = Change::begin(&context.db).await?;
    change.insert(&proposal).await?;
    let summary = format!(
        "adopted {} into {}",
        count(body.findings.len(), "finding"),
        name_or_count(&proposal.paths(), "file")
    );
    let event = Event::new(&caller.actor(), AuditAction::Adopted, proposal.subject(), summary);
    change.audit(event.details(json!({ "findings": body.findings, "files": proposal.paths() })));
    change.commit().await?;
    Ok(HttpResponse::Created().json(view(&context, &caller, proposal.id).await?))
}

/// Write specs for the objects of a schema that have none
#[utoipa::path(tag = "proposals", responses((status = ACCEPTED, body = Proposal)))]
#[post("/environments/{id}/imports")]
async fn import_schema(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Import>,
) -> Result<HttpResponse> {
    let mut change = Change::begin(&context.db).await?;
    let environment = Environment::lock(&change, *id).await?;
    caller.require(Permission::Propose, environment.subject())?;
    let schema = input::parsed("schema", &body.schema)?;
    let proposal =
        importing::request(&mut change, &caller, &environment, Source::Import { schema }).await?;
    change.commit().await?;
    Ok(HttpResponse::Accepted().json(view(&context, &caller, proposal).await?))
}

/// Turn a draft into a proposal, unless it has errors
#[utoipa::path(tag = "proposals", responses((status = CREATED, body = Proposal)))]
#[post("/environments/{id}/edits")]
async fn propose_edit(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Draft>,
) -> Result<HttpResponse> {
    let proposal = editing::prepare(&context, &caller, *id, body.into_inner()).await?;
    let mut change = Change::begin(&context.db).await?;
    change.insert(&proposal).await?;
    let summary = format!("edited {}", name_or_count(&proposal.paths(), "file"));
    let event = Event::new(&caller.actor(), AuditAction::Edited, proposal.subject(), summary);
    change.audit(event.details(json!({ "files": proposal.paths() })));
    change.commit().await?;
    Ok(HttpResponse::Created().json(view(&context, &caller, proposal.id).await?))
}

/// List an environment's proposals, newest first
#[utoipa::path(tag = "proposals", params(Paging), responses((status = OK, body = Page<ProposalSummary>)))]
#[get("/environments/{id}/proposals")]
async fn list_proposals(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    paging: Query<Paging>,
) -> Result<Json<Page<ProposalSummary>>> {
    caller.require(Permission::Read, Environment::find(&context.db, *id).await?.subject())?;
    let mut proposals = Entity::find().filter(Column::EnvironmentId.eq(*id)).cursor_by(Column::Id);
    let page = db::page(&context.db, proposals.desc(), &paging, |proposal| proposal.id).await?;
    Ok(Json(page.map(|proposal| proposal.summary())))
}

/// Get a proposal with its diff
#[utoipa::path(tag = "proposals", responses((status = OK, body = Proposal)))]
#[get("/proposals/{id}")]
async fn get_proposal(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProposalId>,
) -> Result<Json<Proposal>> {
    Ok(Json(view(&context, &caller, *id).await?))
}

/// Show what a proposal's edits would do to the project's other environments
#[utoipa::path(tag = "proposals", responses((status = OK, body = Effects)))]
#[get("/proposals/{id}/effects")]
async fn get_effects(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProposalId>,
) -> Result<Json<Effects>> {
    let proposal = Model::find(&context.db, *id).await?;
    caller.require(Permission::Read, proposal.subject())?;
    Ok(Json(effects(&context, &proposal).await?))
}

/// Push a proposal to a new branch, or to a pull request
///
/// Asking again starts nothing new, but makes the edits of an open pull request again.
#[utoipa::path(tag = "proposals", responses((status = ACCEPTED, body = Proposal)))]
#[post("/proposals/{id}/export")]
async fn export_proposal(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProposalId>,
    body: Json<Export>,
) -> Result<HttpResponse> {
    let mut change = Change::begin(&context.db).await?;
    let (_, proposal) = Model::lock(&change, *id).await?;
    caller.require(Permission::Export, proposal.subject())?;
    let verdict = proposal.can_export(proposal.pull_request(&*change).await?.as_ref());
    let is_done = matches!(proposal.status, ProposalStatus::Exporting | ProposalStatus::Exported);
    if verdict.is_available() || !is_done {
        require_available(verdict, "The proposal is not ready to be exported.")?;
        queue_export(&mut change, &caller, proposal, &body).await?;
    }
    change.commit().await?;
    Ok(HttpResponse::Accepted().json(view(&context, &caller, *id).await?))
}

/// Download a proposal as a patch, for `git apply` in the repository's root
#[utoipa::path(tag = "proposals", responses((status = OK, body = String, content_type = "text/x-diff")))]
#[get("/proposals/{id}/patch")]
async fn get_patch(
    context: Data<Context>,
    caller: Caller,
    id: Path<ProposalId>,
) -> Result<HttpResponse> {
    let proposal = Model::find(&context.db, *id).await?;
    caller.require(Permission::Read, proposal.subject())?;
    Ok(HttpResponse::Ok()
        .content_type("text/x-diff; charset=utf-8")
        .insert_header(ContentDisposition::attachment(format!("polder-{}.patch", proposal.id)))
        .body(proposal.files.iter().map(Edit::patch).collect::<String>()))
}

async fn queue_export(
    change: &mut Change,
    caller: &Caller,
    mut proposal: Model,
    wish: &Export,
) -> Result<()> {
    input::require_short("message", wish.message.as_deref().unwrap_or_default())?;
    let branch = input::filled(wish.branch.as_deref());
    let project = Project::find(&**change, proposal.project_id).await?;
    let has_forge = project.forge.is_some();
    let pull_request = proposal.pull_request_id.is_some()
        || wish.pull_request.unwrap_or(has_forge && branch.is_none());
    if pull_request && !has_forge {
        let detail = "The project has no forge to open a pull request on.";
        return Err(Error::invalid("pull_request", detail));
    }
    if project.is_kept() {
        // With no merge in between, the commit reaches the other environments too.
        caller.require(Permission::Export, project.subject())?;
        if branch.is_some_and(|branch| branch != project.branch) {
            let detail = format!("Without a remote, edits go straight to {}.", project.branch);
            return Err(Error::invalid("branch", detail));
        }
        proposal.branch = project.branch;
    } else if let Some(branch) = branch.filter(|_| proposal.commit.is_none()) {
        proposal.branch = git::valid_branch(branch)?;
    }
    let message =
        db::storable(input::filled(wish.message.as_deref()).unwrap_or(proposal.message()));
    let export = NewTask {
        kind: TaskKind::Export,
        project: proposal.project_id,
        subject: proposal.subject(),
        requested_by: &caller.actor(),
        exclusive_key: Some(projects::mirror_key(proposal.project_id)),
        places: Vec::new(),
    };
    proposal.task_id = Some(tasks::enqueue(change, export).await?.id);
    proposal.export = Some(Stored(ExportOrder {
        stamp: caller.stamp(),
        email: caller.email().to_owned(),
        message,
        pull_request,
    }));
    (proposal.status, proposal.status_reason) = (ProposalStatus::Exporting, None);
    let summary = format!("asked for an export to the branch {}", proposal.branch);
    change.audit(Event::new(
        &caller.actor(),
        AuditAction::ExportRequested,
        proposal.subject(),
        summary,
    ));
    Ok(change.save(&proposal).await?)
}

pub(crate) async fn view(context: &Context, caller: &Caller, id: ProposalId) -> Result<Proposal> {
    let db = db::snapshot(&context.db).await?;
    let proposal = Model::find(&db, id).await?;
    caller.require(Permission::Read, proposal.subject())?;
    let pull_request = proposal.pull_request(&db).await?;
    Ok(Proposal {
        summary: proposal.summary(),
        revision: revisions::summary(&db, proposal.revision_id).await?,
        files: proposal.files.iter().map(Edit::view).collect(),
        task: task::find_all(&db, [proposal.task_id]).await?.values().next().map(Task::view),
        export: proposal.can_export(pull_request.as_ref()),
        pull_request: pull_request.map(|it| it.summary()),
        outside_changes: proposal.outside_changes.0,
        notes: proposal.notes.0,
    })
}

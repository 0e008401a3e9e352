//! What a proposal's edits would do to the other environments, from the shapes that were last read.

use anyhow::Context as _;
use futures::future::join_all;
use polder_api::{Effects, EnvironmentEffect, StepChange};
use polder_planner::{Databricks, Platform, Untried};

use super::Proposal;
use crate::{
    Context, drift,
    environments::Environment,
    error::{Error, Result},
    plans::step_changes,
    projects::Project,
    promotion::Stages,
    revisions::{RevisionFiles, Source},
    wording::sentence,
};

pub(super) async fn effects(context: &Context, proposal: &Proposal) -> Result<Effects> {
    let project = Project::find(&context.db, proposal.project_id).await?;
    let stages = Stages::of(&context.db, &project).await?;
    let others = stages.in_order().into_iter().filter(|it| it.id != proposal.environment_id);
    let others = Vec::from_iter(others);
    if others.is_empty() {
        return Ok(Effects { environments: Vec::new() });
    }
    let revision = RevisionFiles::load(&context.db, proposal.revision_id).await;
    let revision = revision.map_err(Error::internal)?;
    let effects = others.into_iter().map(|it| effect(context, proposal, revision.clone(), it));
    Ok(Effects { environments: join_all(effects).await })
}

async fn effect(
    context: &Context,
    proposal: &Proposal,
    revision: (RevisionFiles, String),
    environment: &Environment,
) -> EnvironmentEffect {
    let changes = changes(context, proposal, revision, environment).await;
    EnvironmentEffect {
        environment_id: environment.id,
        environment: environment.name.clone(),
        read_at: environment.read_at,
        error: changes.as_ref().err().map(|cause| sentence(format!("{cause:#}"))),
        changes: changes.unwrap_or_default(),
    }
}

async fn changes(
    context: &Context,
    proposal: &Proposal,
    (files, project_file): (RevisionFiles, String),
    environment: &Environment,
) -> anyhow::Result<Vec<StepChange>> {
    let target = environment.target.clone();
    let parse = move || Source::parse(files, &project_file, &target);
    let source = tokio::task::spawn_blocking(parse).await??;
    let read = drift::last_read(context, environment).await?;
    let options = environment.planner_options();
    let edits = proposal.files.iter().map(|it| (it.path.clone(), it.after.clone().into_bytes()));
    let edits = Vec::from_iter(edits);
    let compare = move || {
        let (platform, live): (&dyn Platform, _) = match &read {
            Some((engine, live)) => (engine.platform(), live),
            None => (&Databricks, &polder_planner::simulate(&source.specs)?),
        };
        let platform = &Untried(platform);
        let before = polder_planner::plan(&source.specs, live, platform, &options)?;
        let edited = source.with_files(edits).context("the edits would break its specs")?;
        let after = polder_planner::plan(&edited.specs, live, platform, &options)?;
        Ok(step_changes(&before.steps, &after.steps))
    };
    tokio::task::spawn_blocking(compare).await?
}

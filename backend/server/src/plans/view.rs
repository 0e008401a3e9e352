//! A plan as the API shows it.

use std::collections::BTreeMap;

use polder_api as api;
use polder_api::{PlanId, PlanStatus, TaskKind};
use polder_engine::{Consequence, RowCheck, StepStatus};
use polder_planner::{
    Difference, Plan, Remark, Risk,
    review::{self, Line},
};

use super::{abridging::abridge, content, dossier::Dossier, step_run};
use crate::{
    Context,
    auth::{Caller, Permission},
    db, drift,
    error::{Error, Result},
    policy::RemarkKind,
    revisions,
    tasks::Task,
};

pub(super) async fn view(context: &Context, caller: &Caller, id: PlanId) -> Result<api::Plan> {
    view_to(api::PlanExtent::default(), context, caller, id).await
}

pub(super) async fn view_to(
    extent: api::PlanExtent,
    context: &Context,
    caller: &Caller,
    id: PlanId,
) -> Result<api::Plan> {
    let db = db::snapshot(&context.db).await?;
    let dossier = Dossier::skim(&db, id).await?;
    caller.require(Permission::Read, dossier.row.subject())?;
    let content = dossier.content.as_ref();
    let plan = content.map(|content| &*content.plan);
    let (hearing, review) = (&dossier.hearing, review(&dossier, caller));
    let counted = review.approvals.iter().filter(|approval| approval.void.is_none());
    let mut view = api::Plan {
        summary: api::PlanSummary {
            status: hearing.status(dossier.row.status),
            ..dossier.row.summary()
        },
        revision: revisions::summary(&db, dossier.row.revision_id).await?,
        merge: crate::pull_requests::comparison_of(&db, id).await?,
        hash: dossier.row.hash.clone(),
        steps: plan.map(|plan| steps(plan, &dossier)).unwrap_or_default(),
        diffs: plan.map(|plan| diffs(&plan.differences)).unwrap_or_default(),
        groups: plan.map(groups).unwrap_or_default(),
        impact: content.and_then(|it| it.impact.as_deref().cloned()).unwrap_or_default(),
        notes: content.map(notes).unwrap_or_default(),
        unmanaged: content
            .iter()
            .flat_map(|content| content.unmanaged.iter())
            .map(ToString::to_string)
            .collect(),
        not_read: plan.iter().flat_map(|plan| &plan.not_read).map(not_read).collect(),
        checks: content
            .zip(dossier.latest_task(TaskKind::Check))
            .map(|(content, task)| checks(content, task)),
        approvals: counted.map(|approval| approval.given.clone()).collect(),
        review,
        replaces: content.and_then(|content| content.replaces.as_deref().cloned()),
        waits_for_person: dossier.row.waits_for_person.clone(),
        schedule: dossier.row.schedule().filter(|_| dossier.is_open()),
        loss_confirmed: hearing.stamp_of(RemarkKind::LossConfirmation),
        applied: dossier.row.applied.as_deref().cloned(),
        plan_task: dossier
            .latest_task(TaskKind::Plan)
            .ok_or_else(|| Error::not_found("task"))?
            .view(),
        apply_task: dossier.latest_task(TaskKind::Apply).map(Task::view),
        actions: dossier.actions(caller),
        abridged: None,
    };
    if let Some(plan) = plan.filter(|_| extent.abridge == Some(true)) {
        abridge(&mut view, &plan.steps);
    }
    Ok(view)
}

pub(crate) fn risk(risk: Risk) -> api::Risk {
    match risk {
        Risk::Meta => api::Risk::Meta,
        Risk::Feature => api::Risk::Feature,
        Risk::Rewrite => api::Risk::Rewrite,
        Risk::Destructive => api::Risk::Destructive,
    }
}

pub(crate) fn note(remark: &Remark) -> api::Note {
    api::Note { object: Some(remark.object.to_string()), text: remark.text.clone() }
}

fn review(dossier: &Dossier, caller: &Caller) -> api::Review {
    match dossier.is_live() {
        true => api::Review {
            can_reject: dossier.can_reject(caller),
            can_override: dossier.can_override(caller),
            ..dossier.hearing.review_for(caller)
        },
        false => dossier.hearing.record_for(caller),
    }
}

fn steps(plan: &Plan, dossier: &Dossier) -> Vec<api::Step> {
    let runs: BTreeMap<usize, _> = dossier.runs.iter().map(|run| (run.record.step, run)).collect();
    let view = |(index, planned)| api::Step {
        run: runs.get(&index).and_then(|stored| run(stored, dossier.row.status)),
        ..step(index, planned)
    };
    plan.steps.iter().enumerate().map(view).collect()
}

pub(crate) fn step(index: usize, step: &polder_planner::Step) -> api::Step {
    api::Step {
        number: index as u32 + 1,
        object: step.object.to_string(),
        risk: risk(step.risk),
        summary: step.summary.clone(),
        cost: step.cost.clone(),
        sql: step.sql.clone(),
        blocked: step.blocked.clone(),
        recorded_only: step.recorded_only,
        run: None,
    }
}

fn run(run: &step_run::Model, plan: PlanStatus) -> Option<api::StepRun> {
    const CUT_OFF: &str =
        "It was cut off, and may or may not have made its change. A resume looks first.";
    let (status, error) = match run.record.status {
        StepStatus::Started if plan == PlanStatus::Applying => (api::StepStatus::Running, None),
        StepStatus::Started => (api::StepStatus::Failed, Some(CUT_OFF.to_owned())),
        StepStatus::Done => (api::StepStatus::Done, None),
        StepStatus::Skipped => (api::StepStatus::Skipped, None),
        StepStatus::Failed => (api::StepStatus::Failed, run.record.error.clone()),
        // It changed nothing, so it is as if it had not been reached.
        StepStatus::Cancelled => return None,
    };
    let (started_at, finished_at) = (run.started_at, run.finished_at);
    Some(api::StepRun {
        status,
        started_at,
        finished_at,
        error,
        restore_point: run.record.version_before,
    })
}

pub(crate) fn diffs(differences: &[Difference]) -> Vec<api::ObjectDiff> {
    let by_object = differences.chunk_by(|a, b| a.object == b.object);
    let view = |differences: &[Difference]| api::ObjectDiff {
        object: differences[0].object.to_string(),
        kind: differences[0].kind.to_string(),
        differences: differences.iter().map(drift::difference_view).collect(),
        outline: review::outline(differences).into_iter().map(line).collect(),
    };
    by_object.map(view).collect()
}

fn line(Line { depth, field, aspect, live, declared }: Line) -> api::OutlineLine {
    api::OutlineLine { depth: depth as u32, field, aspect, live, declared }
}

fn groups(plan: &Plan) -> Vec<Vec<u32>> {
    let numbers = |group: Vec<usize>| group.into_iter().map(|at| at as u32 + 1).collect();
    review::groups(&plan.steps).into_iter().map(numbers).collect()
}

/// What is left alone on an object that has a spec, such as a stranger's tag, is a note.
fn notes(content: &content::Model) -> Vec<api::Note> {
    let left_alone =
        content.plan.unmanaged.iter().filter(|remark| !content.unmanaged.contains(&remark.object));
    let left_alone = left_alone
        .map(|remark| api::Note { text: format!("Left alone: {}.", remark.text), ..note(remark) });
    content.plan.notes.iter().map(note).chain(left_alone).collect()
}

pub(crate) fn not_read(remark: &Remark) -> api::NotRead {
    api::NotRead { object: remark.object.to_string(), cause: remark.text.clone() }
}

fn checks(content: &content::Model, task: &Task) -> api::RowChecks {
    let view = |check: &RowCheck| api::RowCheck {
        step: check.step as u32 + 1,
        object: content
            .plan
            .steps
            .get(check.step)
            .map(|step| step.object.to_string())
            .unwrap_or_default(),
        description: check.subject.clone(),
        fails_step: check.consequence == Consequence::StepFails,
        rows: check.count.clone().ok(),
        error: check.count.clone().err(),
    };
    api::RowChecks {
        task: task.view(),
        checked_at: content.checked_at,
        results: content.checks.iter().map(view).collect(),
    }
}

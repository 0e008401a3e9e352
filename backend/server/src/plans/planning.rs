//! Asking for a plan, and the task that makes it.

use std::collections::BTreeSet;

use polder_api::{
    Actor, AuditAction, Impact, PlanId, PlanStatus, Purpose, RestorePoint, Stamp, StepCounts,
    TaskKind,
};
use polder_engine::{RestoreTo, plan_restore};
use polder_planner::{Plan, Risk};

use super::{
    PlanRow, content, dossier::Dossier, gist::Gist, impact, lineage, plan_of, reversion,
    staleness::OPEN, view,
};
use crate::{
    Context, audit,
    db::{self, Change, Stored},
    drift::Reading,
    environments::Environment,
    error::Result,
    maintenance::holds,
    policy::RemarkKind,
    tasks::{Attempt, Finished, Task},
    wording::{count, name_or_count},
};

/// Adds a plan to the locked environment, and queues the task that makes it.
pub(super) async fn request(
    change: &mut Change,
    mut environment: Environment,
    purpose: Purpose,
    planned: Stamp,
) -> Result<PlanId> {
    let previous = match environment.last_plan_id {
        Some(last) => PlanRow::find(&**change, last).await?.number,
        None => 0,
    };
    let plan = PlanRow {
        id: PlanId(db::new_id()),
        project_id: environment.project_id,
        environment_id: environment.id,
        revision_id: environment.revision()?,
        connection: environment.connection.clone(),
        number: previous + 1,
        purpose: Stored(purpose),
        status: PlanStatus::Planning,
        status_reason: None,
        overtaken: None,
        hash: None,
        risk: None,
        step_counts: Stored(StepCounts::default()),
        planned: Stored(planned),
        applied: None,
        authors: Stored(BTreeSet::new()),
        waits_for_person: None,
        apply_at: None,
        scheduled: None,
    };
    change.insert(&plan).await?;
    let actor = &plan.planned.by;
    environment.enqueue(change, TaskKind::Plan, plan.subject(), actor).await?;
    environment.last_plan_id = Some(plan.id);
    change.save(&environment).await?;
    let summary = format!("asked for {}{}", plan.title(&environment), describe(&plan.purpose));
    change.audit(plan.event(actor, AuditAction::PlanRequested, summary));
    Ok(plan.id)
}

pub(crate) async fn make(context: &Context, attempt: &Attempt) -> anyhow::Result<Finished> {
    let Dossier { row, environment, .. } =
        Dossier::read(&context.db, plan_of(&attempt.task)?).await?;
    let points = match &*row.purpose {
        Purpose::Specs => return plan_specs(context, attempt, &environment, &row).await,
        Purpose::Revert { objects, grants } => {
            return reversion::plan(context, attempt, &environment, &row, objects, grants).await;
        }
        Purpose::Undo { plan_id, .. } => {
            Dossier::read(&context.db, *plan_id).await?.restore_points()
        }
        Purpose::Restore { table, to: RestorePoint::Version(version) } => {
            vec![(table.parse()?, RestoreTo::Version(*version))]
        }
        Purpose::Restore { table, to: RestorePoint::Time(time) } => {
            vec![(table.parse()?, RestoreTo::Time(*time))]
        }
    };
    attempt.log(&format!("Reading the history of {}.", count(points.len(), "table"))).await?;
    let plan =
        plan_restore(&*environment.engine(context).await?, &environment.target, &points).await?;
    hold_tables(context, attempt, &environment, &row, &plan).await?;
    let mut change = attempt.begin().await?;
    let (environment, row) = PlanRow::lock(&change, row.id).await?;
    let outcome = store(&mut change, &environment, row, plan, BTreeSet::new(), None).await?;
    attempt.finish(change, &outcome).await
}

pub(crate) async fn planning_stopped(change: &mut Change, task: &Task, reason: &str) -> Result<()> {
    let (_, mut plan) = PlanRow::lock(change, plan_of(task)?).await?;
    plan.enter(change, PlanStatus::PlanningFailed, Some(reason)).await
}

pub(super) async fn discard(
    change: &mut Change,
    environment: &Environment,
    plan: &mut PlanRow,
    actor: &Actor,
    reason: &str,
) -> Result<()> {
    change.audit(plan.event(
        actor,
        AuditAction::PlanDiscarded,
        format!("discarded {}", plan.title(environment)),
    ));
    plan.enter(change, PlanStatus::Discarded, Some(reason)).await
}

/// A vacuum must not take the files that a restore is waiting to bring back.
async fn hold_tables(
    context: &Context,
    attempt: &Attempt,
    environment: &Environment,
    row: &PlanRow,
    plan: &Plan,
) -> anyhow::Result<()> {
    if plan.steps.iter().any(|step| step.blocked.is_some()) {
        return Ok(());
    }
    let maintainer = environment.maintainer(context).await?;
    let mut tables = Vec::new();
    for step in &plan.steps {
        if let Some(table) = step.object.as_object() {
            tables.push(maintainer.locate(table).await?);
        }
    }
    holds::hold_for_restore(context, attempt, environment, tables, &row.title(environment)).await
}

async fn plan_specs(
    context: &Context,
    attempt: &Attempt,
    environment: &Environment,
    row: &PlanRow,
) -> anyhow::Result<Finished> {
    let reading = Reading::take(context, attempt, environment, row.revision_id).await?;
    let impact = Some(
        impact::assess(context, attempt, environment, &reading.plan, &reading.specs, &reading.live)
            .await?,
    );
    let mut change = attempt.begin().await?;
    let (mut environment, row) = PlanRow::lock(&change, row.id).await?;
    // Planning takes no lock, so what it saw may be the middle of an apply.
    if row.overtaken.is_none() && !super::is_applying(&*change, environment.id).await? {
        reading.record(&mut change, &mut environment).await?;
        discard_unapproved_before(&mut change, &environment, &row).await?;
    }
    let unmanaged = reading.unmanaged().cloned().collect();
    let id = row.id;
    let outcome = store(&mut change, &environment, row, reading.plan, unmanaged, impact).await?;
    super::merges::planned(&mut change, id).await?;
    attempt.finish(change, &outcome).await
}

/// A plan with an approval or a time stays: someone else's look at the environment must not cost
/// it those.
async fn discard_unapproved_before(
    change: &mut Change,
    environment: &Environment,
    newer: &PlanRow,
) -> Result<()> {
    let reason = format!("Plan {} has replaced it.", newer.number);
    for older in PlanRow::with_status(&**change, environment.id, &OPEN).await? {
        let Dossier { row: mut older, hearing, .. } = Dossier::read(&**change, older.id).await?;
        let is_wanted =
            hearing.stamp_of(RemarkKind::Approval).is_some() || older.apply_at.is_some();
        if *older.purpose == Purpose::Specs && older.number < newer.number && !is_wanted {
            discard(change, environment, &mut older, &audit::polder(), &reason).await?;
        }
    }
    Ok(())
}

/// Returns the task's last line.
pub(super) async fn store(
    change: &mut Change,
    environment: &Environment,
    mut row: PlanRow,
    mut plan: Plan,
    unmanaged: BTreeSet<polder_spec::Name>,
    impact: Option<Impact>,
) -> Result<String> {
    let steps = count(plan.steps.len(), "step");
    let status =
        if plan.steps.is_empty() { PlanStatus::Empty } else { PlanStatus::AwaitingApproval };
    row.hash = Some(plan.hash());
    row.risk = plan.risk().map(view::risk);
    row.step_counts = Stored(step_counts(&plan));
    row.authors = Stored(lineage::authors(&**change, &row).await?);
    let summary = format!("made {}, with {steps}", row.title(environment));
    let made = row.event(&row.planned.by, AuditAction::Planned, summary);
    change.audit(made.about(plan.steps.iter().map(|step| &step.object)));
    match row.overtaken.clone() {
        Some(reason) => row.turn_stale(change, environment, &reason).await?,
        None => row.enter(change, status, None).await?,
    }
    let content = content::Model {
        plan_id: row.id,
        replaces: lineage::replaced(&**change, &row, &plan).await?.map(Stored),
        gist: Some(Stored(Gist::of(&plan.steps))),
        fingerprint: Some(Stored(std::mem::take(&mut plan.fingerprint))),
        plan: Stored(plan),
        unmanaged: Stored(unmanaged),
        checks: Stored(Vec::new()),
        checked_at: None,
        impact: impact.map(Stored),
    };
    change.insert(&content).await?;
    if row.status == PlanStatus::AwaitingApproval {
        open_review(change, row.id).await?;
    }
    Ok(format!("The plan has {steps}."))
}

/// A plan that needs no approval is approved at once. Nobody is asked to approve one that cannot run.
async fn open_review(change: &mut Change, id: PlanId) -> Result<()> {
    let mut dossier = Dossier::read(&**change, id).await?;
    let status = match dossier.can_ever_run().is_available() {
        true => dossier.hearing.restate(change, PlanStatus::Planning),
        false => dossier.hearing.status(dossier.row.status),
    };
    dossier.row.enter(change, status, None).await
}

pub(crate) fn step_counts(plan: &Plan) -> StepCounts {
    let with = |risk| plan.steps.iter().filter(|step| step.risk == risk).count() as u32;
    StepCounts {
        total: plan.steps.len() as u32,
        meta: with(Risk::Meta),
        feature: with(Risk::Feature),
        rewrite: with(Risk::Rewrite),
        destructive: with(Risk::Destructive),
        blocked: plan.steps.iter().filter(|step| step.blocked.is_some()).count() as u32,
    }
}

fn describe(purpose: &Purpose) -> String {
    match purpose {
        Purpose::Specs => String::new(),
        Purpose::Revert { .. } => {
            format!(", to revert {}", name_or_count(&purpose.reverted(), "object"))
        }
        Purpose::Undo { number, .. } => format!(", to undo plan {number}"),
        Purpose::Restore { table, to: RestorePoint::Version(version) } => {
            format!(", to restore {table} to version {version}")
        }
        Purpose::Restore { table, to: RestorePoint::Time(time) } => {
            format!(", to restore {table} to {time}")
        }
    }
}

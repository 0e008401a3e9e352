//! The moves of a task from state to state. Leases run on the database's clock.

use std::time::Duration;

use chrono::Utc;
use polder_api::{Actor, AuditAction, ProjectId, TaskId, TaskKind, TaskState};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, DatabaseConnection, DbErr, EntityTrait,
    QueryFilter, QuerySelect, Set, SqlErr,
    sea_query::{Expr, ExprTrait, LockBehavior, LockType},
};
use serde_json::json;

use super::{
    Task, log_line,
    task::{ActiveModel, Column, Entity},
};
use crate::{
    audit::{self, Event, Subject},
    db::{self, Change, Stored, sql, storable},
    error::Result,
    jobs,
};

pub(super) const CHANNEL: &str = "polder_tasks";
pub(super) const CANCELLED: &str = "It was cancelled.";

/// A task that takes down this many workers would take down the next one too.
const MAX_LOST_ATTEMPTS: i32 = 5;

pub(crate) struct NewTask<'a> {
    pub kind: TaskKind,
    pub project: ProjectId,
    pub subject: Subject,
    pub requested_by: &'a Actor,
    pub exclusive_key: Option<String>,
    pub places: Vec<String>,
}

/// Workers hear of the task when the change commits, and never if it does not.
pub(crate) async fn enqueue(change: &Change, new: NewTask<'_>) -> Result<Task, DbErr> {
    let task = ActiveModel {
        id: Set(TaskId(db::new_id())),
        kind: Set(new.kind),
        state: Set(TaskState::Queued),
        exclusive_key: Set(new.exclusive_key),
        places: Set(new.places),
        project_id: Set(new.project),
        environment_id: Set(new.subject.environment),
        plan_id: Set(new.subject.plan),
        proposal_id: Set(new.subject.proposal),
        run_id: Set(new.subject.run),
        intervention_id: Set(new.subject.intervention),
        requested_by: Set(Stored(new.requested_by.clone())),
        ..Default::default()
    };
    wake_workers(change).await?;
    task.insert(&**change).await
}

/// Takes a task of these kinds that may run now: the oldest, of the projects with fewest running.
pub(super) async fn claim(
    db: &DatabaseConnection,
    kinds: &[TaskKind],
    lease: Duration,
) -> Result<Option<Task>, DbErr> {
    const CLAIM: &str = "
        UPDATE tasks SET
            state = 'running',
            attempt = attempt + 1,
            started_at = coalesce(started_at, now()),
            lease_expires_at = now() + make_interval(secs => $1)
        WHERE id = (
            SELECT id FROM tasks AS waiting
            WHERE state = 'queued' AND kind = ANY($2) AND NOT EXISTS (
                SELECT FROM tasks WHERE state = 'running' AND exclusive_key = waiting.exclusive_key
            ) AND (places = '{}' OR are_free(places))
            ORDER BY (
                SELECT count(*) FROM tasks WHERE state = 'running' AND project_id = waiting.project_id
            ), id LIMIT 1
            FOR NO KEY UPDATE SKIP LOCKED
        )
        RETURNING *";
    let kinds = Vec::from_iter(kinds.iter().map(TaskKind::to_string));
    let claim = sql(CLAIM, [lease.as_secs_f64().into(), kinds.into()]);
    loop {
        match Entity::find().from_raw_sql(claim.clone()).one(db).await {
            // Another worker took the same key in the same moment. Now we can see that.
            Err(error) if matches!(error.sql_err(), Some(SqlErr::UniqueConstraintViolation(_))) => {
            }
            outcome => return outcome,
        }
    }
}

/// Returns the task as it is now, or `None` if the attempt no longer holds it.
pub(super) async fn renew(
    db: &impl ConnectionTrait,
    task: &Task,
    lease: Duration,
) -> Result<Option<Task>, DbErr> {
    const RENEW: &str = "
        UPDATE tasks SET lease_expires_at = clock_timestamp() + make_interval(secs => $3)
        WHERE id = $1 AND attempt = $2 AND state = 'running'
        RETURNING *";
    let values = [task.id.into(), task.attempt.into(), lease.as_secs_f64().into()];
    Entity::find().from_raw_sql(sql(RENEW, values)).one(db).await
}

/// Keeps the sweep off a task until the change ends. `None` if the attempt no longer holds it.
///
/// This weakest of locks lets the heartbeat through, however long the change takes.
pub(super) async fn pin(
    change: &Change,
    task: &Task,
    lease: Duration,
) -> Result<Option<Task>, DbErr> {
    // A worker that freezes in the middle of the change must not keep the task for ever.
    const LIMIT_IDLING: &str = "SELECT set_config('idle_in_transaction_session_timeout', $1, true)";
    change.execute_raw(sql(LIMIT_IDLING, [(lease * 3).as_millis().to_string().into()])).await?;
    let held = Entity::find_by_id(task.id)
        .filter(Column::Attempt.eq(task.attempt))
        .filter(Column::State.eq(TaskState::Running));
    held.lock(LockType::KeyShare).one(&**change).await
}

/// Takes tasks away from workers that have fallen silent.
pub(super) async fn sweep(db: &DatabaseConnection) -> Result<()> {
    loop {
        let mut change = Change::begin(db).await?;
        let expired = Entity::find()
            .filter(Column::State.eq(TaskState::Running))
            .filter(Expr::col(Column::LeaseExpiresAt).lt(Expr::current_timestamp()))
            .lock_with_behavior(LockType::Update, LockBehavior::SkipLocked);
        let Some(mut task) = expired.one(&*change).await? else { return Ok(()) };
        task.lost_attempts += 1;
        if task.lost_attempts < MAX_LOST_ATTEMPTS {
            requeue(&mut change, task, "Its worker was lost. Another will pick it up.").await?;
        } else {
            let reason = format!("Its worker was lost {MAX_LOST_ATTEMPTS} times.");
            stop(&mut change, task, TaskState::Failed, &reason).await?;
        }
        change.commit().await?;
    }
}

/// Puts a locked task back in its old place in the queue, unless someone has cancelled it.
pub(super) async fn requeue(change: &mut Change, task: Task, why: &str) -> Result<()> {
    if task.cancel_requested {
        return stop(change, task, TaskState::Cancelled, CANCELLED).await.map(drop);
    }
    log_line::add(&**change, task.id, why).await?;
    let task = Task { state: TaskState::Queued, lease_expires_at: None, ..task };
    change.save(&task).await?;
    Ok(wake_workers(change).await?)
}

/// Ends a locked task that did not succeed, and tells its subject.
pub(super) async fn stop(
    change: &mut Change,
    mut task: Task,
    state: TaskState,
    reason: &str,
) -> Result<Task> {
    let reason = storable(reason);
    task.error = (state == TaskState::Failed).then(|| reason.clone());
    log_line::add(&**change, task.id, &reason).await?;
    let before = json!({ "task": task.state });
    let task = end(change, task, state).await?;
    let asker = &task.requested_by.name;
    let summary = format!("stopped the {} that {asker} asked for: {reason}", task.noun());
    let event = Event::new(&audit::polder(), AuditAction::TaskStopped, task.subject(), summary);
    change.audit(event.changed(before, json!({ "task": state })).details(json!({
        "task": task.id,
        "kind": task.kind,
        "state": state,
        "run": task.run_id,
        "intervention": task.intervention_id,
    })));
    jobs::stopped(change, &task, &reason).await?;
    Ok(task)
}

pub(super) async fn end(change: &Change, task: Task, state: TaskState) -> Result<Task, DbErr> {
    // The task's key is free again, which another may be waiting for.
    wake_workers(change).await?;
    let task = Task { state, lease_expires_at: None, finished_at: Some(Utc::now()), ..task };
    change.save(&task).await?;
    Ok(task)
}

async fn wake_workers(change: &Change) -> Result<(), DbErr> {
    change.execute_raw(sql("SELECT pg_notify($1, '')", [CHANNEL.into()])).await.map(drop)
}

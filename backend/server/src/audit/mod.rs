//! The audit log: append-only, and chained by hash so that a changed or missing event shows.

mod routes;
mod row;

use chrono::{SubsecRound, Utc};
use polder_api::{
    Actor, AuditAction, EnvironmentId, InterventionId, PlanId, ProjectId, ProposalId, RunId,
    Verification,
};
pub(crate) use routes::routes;
use sea_orm::{
    ConnectionTrait, DatabaseTransaction, DbErr, EntityTrait, IntoActiveModel, QueryOrder,
};

use crate::db::storable;

const VERIFY_BATCH: u64 = 2000;

/// Something that happened, on its way into the log. See [`crate::db::Change::audit`].
pub(crate) struct Event {
    actor: Actor,
    action: AuditAction,
    subject: Subject,
    summary: String,
    details: serde_json::Value,
}

/// What an event, a task or a permission is about. The default is the server as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Subject {
    pub project: Option<ProjectId>,
    pub environment: Option<EnvironmentId>,
    pub plan: Option<PlanId>,
    pub proposal: Option<ProposalId>,
    /// An event has these two in its details.
    pub run: Option<RunId>,
    pub intervention: Option<InterventionId>,
}

impl Event {
    /// The summary reads on from the actor's name.
    pub fn new(
        actor: &Actor,
        action: AuditAction,
        subject: Subject,
        summary: impl Into<String>,
    ) -> Self {
        let details = serde_json::json!({});
        Self { actor: actor.clone(), action, subject, summary: summary.into(), details }
    }

    pub fn details(self, details: serde_json::Value) -> Self {
        Self { details, ..self }
    }
}

/// The actor of what nobody asked for.
pub(crate) fn polder() -> Actor {
    Actor { id: None, name: "Polder".to_owned() }
}

pub(crate) async fn append(db: &DatabaseTransaction, events: Vec<Event>) -> Result<(), DbErr> {
    if events.is_empty() {
        return Ok(());
    }
    // Held until the commit, so that no two events follow the same one.
    db.execute_unprepared("SELECT pg_advisory_xact_lock('audit_events'::regclass::bigint)").await?;
    let mut last = row::Entity::find().order_by_desc(row::Column::Sequence).one(db).await?;
    for event in events {
        let next = link(event, last.as_ref());
        row::Entity::insert(next.clone().into_active_model()).exec_without_returning(db).await?;
        last = Some(next);
    }
    Ok(())
}

async fn verify(db: &impl ConnectionTrait) -> Result<Verification, DbErr> {
    let mut chain = Verification { verified: 0, head: None, first_broken: None };
    loop {
        let mut unread = row::Entity::find().cursor_by(row::Column::Sequence);
        let batch = unread.after(chain.verified).first(VERIFY_BATCH).all(db).await?;
        if batch.is_empty() {
            return Ok(chain);
        }
        for event in batch {
            let expected = chain.verified + 1;
            if event.sequence != expected || event.hash != event.digest(chain.head.as_deref()) {
                return Ok(Verification { first_broken: Some(expected), ..chain });
            }
            chain.verified = expected;
            chain.head = Some(event.hash);
        }
    }
}

fn link(event: Event, previous: Option<&row::Model>) -> row::Model {
    let mut row = row::Model {
        sequence: previous.map_or(1, |previous| previous.sequence + 1),
        // Postgres keeps microseconds, and the hash must cover what is kept.
        at: Utc::now().trunc_subsecs(6),
        actor_id: event.actor.id,
        actor_name: event.actor.name,
        action: event.action.to_string(),
        summary: storable(&event.summary),
        project_id: event.subject.project,
        environment_id: event.subject.environment,
        plan_id: event.subject.plan,
        proposal_id: event.subject.proposal,
        details: event.details.to_string(),
        hash: String::new(),
    };
    row.hash = row.digest(previous.map(|previous| previous.hash.as_str()));
    row
}

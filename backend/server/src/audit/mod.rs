//! The audit log: append-only, and chained by hash so that a changed or missing event shows.

mod chain;
mod export;
mod file;
mod filter;
mod origin;
mod routes;
pub(crate) mod row;
mod transitions;

use std::{collections::BTreeSet, fmt::Display};

pub(crate) use chain::verify;
use chrono::{SubsecRound, Utc};
pub(crate) use export::export;
pub use file::AuditExport;
pub(crate) use filter::naming;
pub(crate) use origin::Origin;
use polder_api::{
    Actor, AuditAction, EnvironmentId, InterventionId, PlanId, ProjectId, ProposalId, RunId,
};
pub(crate) use routes::routes;
use sea_orm::{ConnectionTrait, DatabaseTransaction, DbErr, EntityTrait, IntoActiveModel};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
pub(crate) use transitions::Transitions;

use crate::db::storable;

/// Something that happened, on its way into the log. See [`crate::db::Change::audit`].
pub(crate) struct Event {
    pub actor: Actor,
    pub action: AuditAction,
    pub subject: Subject,
    pub summary: String,
    details: Map<String, Value>,
    tables: BTreeSet<String>,
}

/// What an event, a task or a permission is about. The default is the server as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
        let (details, tables) = Default::default();
        Self { actor: actor.clone(), action, subject, summary: summary.into(), details, tables }
    }

    /// Adds the fields of a JSON object to those that the event has.
    pub fn details(mut self, details: Value) -> Self {
        if let Value::Object(fields) = details {
            self.details.extend(fields);
        }
        self
    }

    /// The state on either side of the change, without secrets. `()` stands for "did not exist".
    pub fn changed(self, before: impl Serialize, after: impl Serialize) -> Self {
        self.details(json!({ "before": before, "after": after }))
    }

    /// Names tables that the event is about: by full name, or by path if they have none.
    pub fn about(mut self, tables: impl IntoIterator<Item: Display>) -> Self {
        // The index on them refuses a longer entry, and with it the event and what that records.
        const MAX_BYTES: usize = 2000;
        let names = tables.into_iter().map(|table| storable(&table.to_string()));
        self.tables.extend(names.map(|it| it[..it.floor_char_boundary(MAX_BYTES)].to_owned()));
        self
    }

    pub fn detail<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.details.get(name)?).ok()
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
    let mut last = row::newest(db).await?;
    for event in events {
        let next = link(event, last.as_ref());
        row::Entity::insert(next.clone().into_active_model()).exec_without_returning(db).await?;
        last = Some(next);
    }
    Ok(())
}

fn link(mut event: Event, previous: Option<&row::Model>) -> row::Model {
    event.details.insert("origin".to_owned(), json!(Origin::current().view()));
    if !event.tables.is_empty() {
        event.details.insert("tables".to_owned(), json!(event.tables));
    }
    let details = Value::Object(event.details).to_string();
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
        tables: row::tables_in(&details),
        details,
        hash: String::new(),
    };
    row.hash = row.digest(previous.map(|previous| previous.hash.as_str()));
    row
}

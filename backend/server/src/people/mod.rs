//! People and service accounts, with their groups, roles and API tokens.

pub(crate) mod grants;
pub(crate) mod groups;
mod link;
mod rights;
mod routes;
pub(crate) mod tokens;
pub(crate) mod user;
pub(crate) mod welcome;

use polder_api::{Actor, AuditAction, UserId};
pub(crate) use rights::Rights;
use sea_orm::{ColumnTrait, ConnectionTrait, DatabaseConnection, DbErr, EntityTrait, QueryFilter};
use serde::Serialize;
pub(crate) use user::Model as User;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{
    audit::{Event, Subject},
    db::Change,
    error::{Error, Result},
    input,
};

/// The longest address that mail can be sent to.
const MAX_EMAIL_BYTES: usize = 254;

pub(crate) fn routes(config: &mut ServiceConfig) {
    routes::routes(config);
    groups::routes(config);
    grants::routes(config);
    tokens::routes(config);
}

/// Changes to people take turns, so that two administrators cannot remove each other, and nobody
/// gets a session or a token just after being deactivated. This lock comes before all others.
pub(crate) async fn begin_change(db: &DatabaseConnection) -> Result<Change, DbErr> {
    let change = Change::begin(db).await?;
    change.execute_unprepared("SELECT pg_advisory_xact_lock('users'::regclass::bigint)").await?;
    Ok(change)
}

/// An event about the server as a whole. What is new has no `before`, and what is gone no `after`.
pub(crate) fn event<T: Serialize>(
    actor: &Actor,
    action: AuditAction,
    summary: impl Into<String>,
    before: Option<T>,
    after: Option<T>,
) -> Event {
    Event::new(actor, action, Subject::default(), summary).changed(before, after)
}

pub(crate) fn valid_email(text: &str) -> Result<String> {
    let email = input::line("email", text)?.to_lowercase();
    if email.len() > MAX_EMAIL_BYTES {
        let detail = format!("An email address may have at most {MAX_EMAIL_BYTES} bytes.");
        return Err(Error::invalid("email", detail));
    }
    let is_whole = |(person, domain): (&str, &str)| !person.is_empty() && !domain.is_empty();
    match email.split_once('@').is_some_and(is_whole) && !email.contains([' ', '<', '>']) {
        true => Ok(email),
        false => Err(Error::invalid("email", "An email address looks like admin@example.com.")),
    }
}

impl User {
    pub(crate) async fn find(db: &impl ConnectionTrait, id: UserId) -> Result<Self> {
        user::Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("person"))
    }

    pub(crate) async fn with_email(
        db: &impl ConnectionTrait,
        email: &str,
    ) -> Result<Option<Self>, DbErr> {
        let people = user::Entity::find().filter(user::Column::Email.eq(email));
        Ok(people.one(db).await?.filter(Self::is_person))
    }

    pub(crate) async fn create(
        &self,
        change: &mut Change,
        by: &Actor,
        summary: impl Into<String>,
    ) -> Result<(), DbErr> {
        change.insert(self).await?;
        change.audit(event(by, AuditAction::UserCreated, summary, None, Some(self.audited())));
        Ok(())
    }

    /// Stores `after` in this account's place, if it differs.
    pub(crate) async fn replace(
        &self,
        change: &mut Change,
        after: &Self,
        by: &Actor,
        summary: impl Into<String>,
    ) -> Result<(), DbErr> {
        if after != self {
            change.save(after).await?;
            let (before, after) = (Some(self.audited()), Some(after.audited()));
            change.audit(event(by, AuditAction::UserChanged, summary, before, after));
        }
        Ok(())
    }

    pub(crate) fn require_active(&self) -> Result<()> {
        match self.is_active() {
            true => Ok(()),
            false => Err(Error::conflict("deactivated", format!("{} is deactivated.", self.name))),
        }
    }
}

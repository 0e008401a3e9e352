//! The first administrator. There is no default password: only a link in the server's output.

use actix_web::{
    HttpRequest, HttpResponse, get, post,
    web::{Data, Json},
};
use chrono::Utc;
use polder_api::{AuditAction, Session, Setup, SetupStatus, UserId};
use sea_orm::{ConnectionTrait, DbErr, EntityTrait};

use super::{passwords, routes::start_session, user};
use crate::{
    Context,
    audit::{Event, Subject},
    db::{self, Change},
    error::{Error, Result},
    input,
    keys::tokens_match,
};

/// The token of the one-time link, until it has been used.
///
/// It is derived from the key, so every server of an installation accepts it, restarted or not.
pub(crate) async fn pending_setup_token(
    context: &Context,
    db: &impl ConnectionTrait,
) -> Result<Option<String>, DbErr> {
    let is_pending = user::Entity::find().one(db).await?.is_none();
    Ok(is_pending.then(|| hex::encode(context.keys.derive("setup"))))
}

/// Tell whether the first administrator is still to be created
#[utoipa::path(tag = "auth", responses((status = OK, body = SetupStatus)))]
#[get("/setup")]
pub(super) async fn get_setup_status(context: Data<Context>) -> Result<Json<SetupStatus>> {
    Ok(Json(SetupStatus { needed: pending_setup_token(&context, &context.db).await?.is_some() }))
}

/// Create the first administrator, and sign in
#[utoipa::path(tag = "auth", responses((status = OK, body = Session)))]
#[post("/setup")]
pub(super) async fn set_up(
    context: Data<Context>,
    request: HttpRequest,
    body: Json<Setup>,
) -> Result<HttpResponse> {
    let Setup { token, name, email, password } = body.into_inner();
    let mut change = Change::begin(&context.db).await?;
    // Of two people with the link, the second must find the first's row.
    change.execute_unprepared("SELECT pg_advisory_xact_lock('users'::regclass::bigint)").await?;
    let expected = pending_setup_token(&context, &*change).await?.ok_or_else(|| {
        Error::conflict("already_set_up", "This link has been used. Sign in instead.")
    })?;
    if !tokens_match(token.expose(), &expected) {
        let advice = "This link is not valid. Use the one that the server printed when it started.";
        return Err(Error::forbidden("invalid_token", advice));
    }
    let user = user::Model {
        id: UserId(db::new_id()),
        name: input::name("name", &name)?,
        email: valid_email(&email)?,
        password_hash: passwords::hash_new(password).await?,
        is_administrator: true,
        created_at: Utc::now(),
    };
    change.insert(&user).await?;
    let summary = "became the first administrator";
    change.audit(Event::new(&user.actor(), AuditAction::UserCreated, Subject::default(), summary));
    start_session(&context, &request, change, user).await
}

fn valid_email(text: &str) -> Result<String> {
    let email = input::line("email", text)?.to_lowercase();
    match email.split_once('@') {
        Some((person, domain)) if !person.is_empty() && !domain.is_empty() => Ok(email),
        _ => Err(Error::invalid("email", "An email address looks like admin@example.com.")),
    }
}

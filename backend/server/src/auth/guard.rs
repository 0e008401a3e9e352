//! What a request must pass before a route sees it.

use std::future::{Ready, ready};

use actix_web::{
    FromRequest, HttpMessage, HttpRequest,
    body::BoxBody,
    dev::{Payload, ServiceRequest, ServiceResponse},
    middleware::Next,
    web::Data,
};
use chrono::Utc;
use polder_api::{Actor, CSRF_HEADER, Stamp, UserId};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, sea_query::Expr};
use uuid::Uuid;

use super::{session, tokens, user};
use crate::{
    Context,
    error::{Error, Result},
    keys::tokens_match,
};

/// The signed-in person behind a request.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(super) user: user::Model,
    pub(super) session: Uuid,
}

impl Caller {
    pub fn id(&self) -> UserId {
        self.user.id
    }

    pub fn actor(&self) -> Actor {
        self.user.actor()
    }

    pub fn stamp(&self) -> Stamp {
        Stamp { by: self.actor(), at: Utc::now() }
    }

    pub fn email(&self) -> &str {
        &self.user.email
    }

    /// The owner of the live session that meets the condition.
    pub(super) async fn find(db: &impl ConnectionTrait, session: Expr) -> Result<Self> {
        let live = session::Entity::find().filter(session::Column::ExpiresAt.gt(Utc::now()));
        match live.filter(session).find_also_related(user::Entity).one(db).await? {
            Some((session, Some(user))) => Ok(Self { user, session: session.id }),
            _ => Err(Error::unauthenticated()),
        }
    }
}

impl FromRequest for Caller {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(request.extensions().get().cloned().ok_or_else(Error::unauthenticated))
    }
}

/// Whether a route answers without credentials.
pub(crate) fn is_open(path: &str) -> bool {
    let route = path.strip_prefix(polder_api::BASE_PATH);
    matches!(route, Some("/setup" | "/auth/sign-in" | "/auth/refresh" | "/openapi.json"))
}

/// Wraps the whole API, so that a new route is closed unless [`is_open`] lists it.
pub(crate) async fn authenticate(
    context: Data<Context>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    if !is_open(request.path()) {
        match identify(&context, request.request()).await {
            Ok(caller) => request.extensions_mut().insert(caller),
            Err(refusal) => return Ok(request.error_response(refusal)),
        };
    }
    next.call(request).await
}

/// Covers the routes that have no session, and so no CSRF token, yet. A browser always sends this
/// header over HTTPS and on loopback, and a page cannot forge it.
pub(crate) async fn refuse_other_sites(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let site = request.headers().get("sec-fetch-site");
    if !request.method().is_safe() && site.is_some_and(|site| site != "same-origin") {
        let refusal = Error::forbidden("csrf", "Polder takes no requests from other sites.");
        return Ok(request.error_response(refusal));
    }
    next.call(request).await
}

async fn identify(context: &Context, request: &HttpRequest) -> Result<Caller> {
    let session = request
        .cookie(tokens::ACCESS_COOKIE)
        .and_then(|cookie| tokens::session_of(&context.keys, cookie.value()))
        .ok_or_else(Error::unauthenticated)?;
    let caller = Caller::find(&context.db, session::Column::Id.eq(session)).await?;
    let given = request.headers().get(CSRF_HEADER).and_then(|value| value.to_str().ok());
    let expected = tokens::csrf_token(&context.keys, session);
    if request.method().is_safe() || given.is_some_and(|given| tokens_match(given, &expected)) {
        Ok(caller)
    } else {
        Err(Error::forbidden(
            "csrf",
            "The header X-CSRF-Token is missing or wrong. Reload the page.",
        ))
    }
}

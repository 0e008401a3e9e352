use actix_web::{
    HttpRequest, HttpResponse, HttpResponseBuilder, get,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use chrono::Utc;
use polder_api::{AuditAction, Session, SignIn};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use serde_json::json;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{Caller, passwords, session, setup, tokens, user};
use crate::{
    Context,
    audit::{self, Event, Subject},
    db::{self, Change},
    error::{Error, Result},
    keys::random_token,
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(setup::get_setup_status).service(setup::set_up);
    config.service(sign_in).service(get_session).service(refresh_session).service(sign_out);
}

/// Sign in with a password
#[utoipa::path(tag = "auth", responses((status = OK, body = Session)))]
#[post("/auth/sign-in")]
async fn sign_in(
    context: Data<Context>,
    request: HttpRequest,
    body: Json<SignIn>,
) -> Result<HttpResponse> {
    let SignIn { email, password } = body.into_inner();
    let by_email = user::Column::Email.eq(email.trim().to_lowercase());
    let user = user::Entity::find().filter(by_email).one(&context.db).await?;
    let stored = user.as_ref().map(|user| user.password_hash.clone());
    let is_right = passwords::matches(password, stored).await?;
    let mut change = Change::begin(&context.db).await?;
    let summary = match user {
        Some(user) if is_right => return start_session(&context, &request, change, user).await,
        Some(user) => format!("refused a wrong password for {}", user.email),
        // What was typed is left out: it may be a password in the wrong field.
        None => "refused a sign-in to an unknown account".to_owned(),
    };
    let event =
        Event::new(&audit::polder(), AuditAction::SignInRefused, Subject::default(), summary);
    change.audit(event.details(origin(&request)));
    change.commit().await?;
    let detail = "The email address or the password is wrong.";
    Err(Error::new(StatusCode::UNAUTHORIZED, "wrong_credentials", detail))
}

/// Tell who is signed in
#[utoipa::path(tag = "auth", responses((status = OK, body = Session)))]
#[get("/auth/session")]
async fn get_session(context: Data<Context>, caller: Caller) -> Json<Session> {
    Json(view(&context, &caller))
}

/// Trade the refresh cookie for a new access cookie
#[utoipa::path(tag = "auth", responses((status = OK, body = Session)))]
#[post("/auth/refresh")]
async fn refresh_session(context: Data<Context>, request: HttpRequest) -> Result<HttpResponse> {
    let cookie = request.cookie(tokens::REFRESH_COOKIE).ok_or_else(Error::unauthenticated)?;
    let hash = tokens::refresh_token_hash(cookie.value());
    let caller = Caller::find(&context.db, session::Column::RefreshTokenHash.eq(hash)).await?;
    grant_access(&context, &request, &caller, &mut HttpResponse::Ok())
}

/// End the session, and with it all its tokens
#[utoipa::path(tag = "auth", responses((status = NO_CONTENT)))]
#[post("/auth/sign-out")]
async fn sign_out(
    context: Data<Context>,
    request: HttpRequest,
    caller: Caller,
) -> Result<HttpResponse> {
    let mut change = Change::begin(&context.db).await?;
    session::Entity::delete_by_id(caller.session).exec(&*change).await?;
    change.audit(Event::new(
        &caller.actor(),
        AuditAction::SignedOut,
        Subject::default(),
        "signed out",
    ));
    change.commit().await?;
    let mut response = HttpResponse::NoContent();
    for make_cookie in [tokens::access_cookie, tokens::refresh_cookie] {
        let mut cookie = make_cookie(&request, String::new());
        cookie.make_removal();
        response.cookie(cookie);
    }
    Ok(response.finish())
}

/// Commits the change together with a new session for the user.
pub(super) async fn start_session(
    context: &Context,
    request: &HttpRequest,
    mut change: Change,
    user: user::Model,
) -> Result<HttpResponse> {
    let (refresh_token, now) = (random_token(), Utc::now());
    let expired = session::Column::ExpiresAt.lt(now);
    session::Entity::delete_many().filter(expired).exec(&*change).await?;
    let session = session::Model {
        id: db::new_id(),
        user_id: user.id,
        refresh_token_hash: tokens::refresh_token_hash(&refresh_token),
        created_at: now,
        expires_at: now + tokens::SESSION_LIFETIME,
    };
    change.insert(&session).await?;
    let event = Event::new(&user.actor(), AuditAction::SignedIn, Subject::default(), "signed in");
    change.audit(event.details(origin(request)));
    change.commit().await?;
    let mut response = HttpResponse::Ok();
    response.cookie(tokens::refresh_cookie(request, refresh_token));
    grant_access(context, request, &Caller { user, session: session.id }, &mut response)
}

fn grant_access(
    context: &Context,
    request: &HttpRequest,
    caller: &Caller,
    response: &mut HttpResponseBuilder,
) -> Result<HttpResponse> {
    let token = tokens::access_token(&context.keys, caller.user.id, caller.session)?;
    Ok(response.cookie(tokens::access_cookie(request, token)).json(view(context, caller)))
}

fn view(context: &Context, caller: &Caller) -> Session {
    Session {
        user: caller.user.view(),
        csrf_token: tokens::csrf_token(&context.keys, caller.session),
        demo: context.demo.is_some(),
    }
}

fn origin(request: &HttpRequest) -> serde_json::Value {
    json!({ "address": request.peer_addr().map(|address| address.ip()) })
}

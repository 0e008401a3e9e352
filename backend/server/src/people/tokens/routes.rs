use std::collections::HashSet;

use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json, Path, Query},
};
use chrono::TimeDelta;
use polder_api::{
    ApiToken, IssuedToken, MAX_TOKEN_DAYS, NewToken, Page, Paging, TokenId, TokenScope, UserId,
};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use utoipa_actix_web::service_config::ServiceConfig;

use super::{Column, Entity, Token, issue};
use crate::{
    Context,
    auth::{Caller, Permission},
    db::{self, Change},
    error::{Error, Result},
    input,
    people::{User, begin_change, grants},
    projects::Project,
};

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(list_tokens).service(create_token).service(revoke_token);
}

/// List the tokens of a person or a service account, newest first
#[utoipa::path(tag = "tokens", params(Paging), responses((status = OK, body = Page<ApiToken>)))]
#[get("/people/{id}/tokens")]
async fn list_tokens(
    context: Data<Context>,
    caller: Caller,
    id: Path<UserId>,
    paging: Query<Paging>,
) -> Result<Json<Page<ApiToken>>> {
    caller.require_self_or_administrator(*id)?;
    let owner = User::find(&context.db, *id).await?;
    let mut tokens = Entity::find().filter(Column::UserId.eq(owner.id)).cursor_by(Column::Id);
    let page = db::page(&context.db, tokens.desc(), &paging, |token| token.id).await?;
    Ok(Json(page.map(Token::view)))
}

/// Make a token for yourself or for a service account
#[utoipa::path(tag = "tokens", responses((status = CREATED, body = IssuedToken)))]
#[post("/people/{id}/tokens")]
async fn create_token(
    context: Data<Context>,
    caller: Caller,
    id: Path<UserId>,
    body: Json<NewToken>,
) -> Result<HttpResponse> {
    caller.require_self_or_administrator(*id)?;
    let NewToken { name, scope, expires_in_days } = body.into_inner();
    let mut change = begin_change(&context.db).await?;
    let owner = User::find(&*change, *id).await?;
    if owner.is_person() && owner.id != caller.id() {
        return Err(Error::forbidden("forbidden", "Only its owner may make a person's token."));
    }
    owner.require_active()?;
    let (name, scope) = (input::name("name", &name)?, valid_scope(&change, &caller, scope).await?);
    let lifetime = valid_lifetime(expires_in_days)?;
    let issued = issue(&mut change, &owner, &caller.actor(), name, scope, lifetime).await?;
    change.commit().await?;
    Ok(HttpResponse::Created().json(issued))
}

/// Revoke a token
#[utoipa::path(tag = "tokens", responses((status = NO_CONTENT)))]
#[delete("/tokens/{id}")]
async fn revoke_token(
    context: Data<Context>,
    caller: Caller,
    id: Path<TokenId>,
) -> Result<HttpResponse> {
    let mut change = begin_change(&context.db).await?;
    let token = Entity::find_by_id(*id).one(&*change).await?;
    let token = token.ok_or_else(|| Error::not_found("token"))?;
    caller.require_self_or_administrator(token.user_id)?;
    let owner = User::find(&*change, token.user_id).await?;
    token.revoke(&mut change, &owner, &caller.actor()).await?;
    change.commit().await?;
    Ok(HttpResponse::NoContent().finish())
}

async fn valid_scope(
    change: &Change,
    caller: &Caller,
    mut scope: TokenScope,
) -> Result<TokenScope> {
    if scope.roles.is_empty() {
        return Err(Error::invalid("roles", "A token needs at least one role."));
    }
    // Every request with the token reads its scope, so repeats must not make that long.
    let mut seen = HashSet::new();
    scope.roles.retain(|role| seen.insert(*role));
    if let Some(id) = scope.project_id
        && !caller.may(Permission::Read, Project::find(&**change, id).await?.subject())
    {
        return Err(Error::not_found("project"));
    }
    grants::require_environment_of(&**change, scope.project_id, scope.environment_id).await?;
    Ok(scope)
}

fn valid_lifetime(days: u32) -> Result<TimeDelta> {
    match days {
        1..=MAX_TOKEN_DAYS => Ok(TimeDelta::days(days.into())),
        _ => Err(Error::invalid(
            "expires_in_days",
            format!("A token lasts from 1 to {MAX_TOKEN_DAYS} days."),
        )),
    }
}

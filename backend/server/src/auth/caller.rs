//! Who is behind a request.

use std::{
    future::{Ready, ready},
    sync::Arc,
};

use actix_web::{FromRequest, HttpMessage, HttpRequest, dev::Payload, http::StatusCode};
use chrono::Utc;
use polder_api::{Access, Actor, GroupName, ProjectId, Stamp, UserId};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, sea_query::Expr};
use uuid::Uuid;

use super::{refusals::LastCheck, session};
use crate::{
    error::{Error, Result},
    people::{Rights, User, tokens::Token},
};

/// A person or a service account, with the roles that they had when the request began.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(super) user: User,
    pub(super) proof: Proof,
    pub(super) access: Access,
    pub(super) last_check: Arc<LastCheck>,
    groups: Vec<GroupName>,
}

#[derive(Clone)]
pub(super) enum Proof {
    Session(Uuid),
    Token(Token),
    /// There is no request: Polder asks what they could do.
    Absent,
}

impl Caller {
    /// What someone who acted earlier may do now. `None` once they are deactivated.
    pub async fn stored(db: &impl ConnectionTrait, id: UserId) -> Result<Option<Self>> {
        Self::load(db, id, Proof::Absent).await
    }

    /// Everyone who may read any of the projects now, with what they could do.
    pub async fn members(db: &impl ConnectionTrait, projects: &[ProjectId]) -> Result<Vec<Self>> {
        let members = Rights::of_members(db, projects).await?;
        Ok(members.into_iter().map(|rights| Self::new(rights, Proof::Absent)).collect())
    }

    pub fn is_person(&self) -> bool {
        self.user.is_person()
    }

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

    pub fn groups(&self) -> &[GroupName] {
        &self.groups
    }

    pub fn is_token(&self) -> bool {
        self.token().is_some()
    }

    pub(super) fn token(&self) -> Option<&Token> {
        match &self.proof {
            Proof::Token(token) => Some(token),
            Proof::Session(_) | Proof::Absent => None,
        }
    }

    /// A token could otherwise outlive itself, by making another token or a new person.
    pub(super) fn session(&self) -> Result<Uuid> {
        match self.proof {
            Proof::Session(id) => Ok(id),
            Proof::Token(_) | Proof::Absent => Err(Error::forbidden(
                "needs_session",
                "A token cannot manage people, roles, tokens or sign-ins. Use the browser.",
            )),
        }
    }

    /// The owner of the live session that meets the condition.
    pub(super) async fn by_session(db: &impl ConnectionTrait, session: Expr) -> Result<Self> {
        let live = session::Entity::find().filter(session::Column::ExpiresAt.gt(Utc::now()));
        let session = live.filter(session).one(db).await?.ok_or_else(Error::unauthenticated)?;
        let caller = Self::load(db, session.user_id, Proof::Session(session.id)).await?;
        caller.ok_or_else(Error::unauthenticated)
    }

    pub(super) async fn by_token(db: &impl ConnectionTrait, secret: &str) -> Result<Self> {
        let refusal = || {
            let detail = "The token is wrong, has expired, or was revoked.";
            Error::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail)
        };
        let token = Token::presented(db, secret).await?.ok_or_else(refusal)?;
        Self::load(db, token.user_id, Proof::Token(token)).await?.ok_or_else(refusal)
    }

    async fn load(db: &impl ConnectionTrait, id: UserId, proof: Proof) -> Result<Option<Self>> {
        Ok(Rights::of(db, id).await?.map(|rights| Self::new(rights, proof)))
    }

    fn new(Rights { user, groups, access }: Rights, proof: Proof) -> Self {
        Self { user, proof, access, groups, last_check: Arc::default() }
    }
}

impl FromRequest for Caller {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(request.extensions().get().cloned().ok_or_else(Error::unauthenticated))
    }
}

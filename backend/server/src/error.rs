//! The one error type of the routes. Tasks and start-up use `anyhow`, since their failures are only
//! ever read, never matched on.

use actix_web::{HttpResponse, ResponseError, http::StatusCode};
use polder_api::{Availability, Problem};
use sea_orm::{DbErr, RuntimeErr, SqlErr, sqlx};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A request that cannot be answered. It is sent as a [`Problem`].
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub(crate) struct Error {
    status: StatusCode,
    code: String,
    detail: String,
    field: Option<&'static str>,
}

const DATABASE_LOST: &str = "database_unavailable";

impl Error {
    pub fn new(status: StatusCode, code: &str, detail: impl Into<String>) -> Self {
        Self { status, code: code.to_owned(), detail: detail.into(), field: None }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", detail)
    }

    pub fn unauthenticated() -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthenticated", "Sign in first.")
    }

    pub fn forbidden(code: &str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, code, detail)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", format!("There is no such {what}."))
    }

    pub fn conflict(code: &str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    pub fn invalid(field: &'static str, detail: impl Into<String>) -> Self {
        Self {
            field: Some(field),
            ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", detail)
        }
    }

    /// A fault of Polder's own. The cause goes to the log, under an id that the caller can quote.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        let id = uuid::Uuid::now_v7();
        tracing::error!(%id, "{cause:#}");
        let detail = format!("Something went wrong in Polder. The server's log has it as {id}.");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail)
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn is_database_lost(&self) -> bool {
        self.code == DATABASE_LOST
    }
}

pub(crate) fn refused(code: &str, reason: impl Into<String>) -> Availability {
    Availability::Refused { code: code.to_owned(), reason: reason.into() }
}

/// Refuses a request for the same reason that its button is disabled.
pub(crate) fn require_available(action: Availability, not_applicable: &str) -> Result<()> {
    match action {
        Availability::Available => Ok(()),
        Availability::Refused { code, reason } => Err(Error::conflict(&code, reason)),
        Availability::NotApplicable => Err(Error::conflict("not_applicable", not_applicable)),
    }
}

/// For a write whose only unique column, besides the id, is the name.
pub(crate) fn name_taken(error: DbErr) -> Error {
    match error.sql_err() {
        Some(SqlErr::UniqueConstraintViolation(_)) => Error::invalid("name", "That name is taken."),
        _ => error.into(),
    }
}

/// Whether the database could not be reached, as opposed to refusing a statement.
pub(crate) fn is_outage(error: &DbErr) -> bool {
    match (error, driver_error(error)) {
        (DbErr::ConnectionAcquire(_) | DbErr::Conn(_), _) => true,
        (_, Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed)) => true,
        // Class 08 is a broken connection, 57P a shutdown, and 25P03 a change that idled too long.
        _ => sql_state(error)
            .is_some_and(|code| ["08", "57P", "25P03"].iter().any(|it| code.starts_with(it))),
    }
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        if is_outage(&error) {
            let detail = "Polder cannot reach its database. Try again once that is back.";
            Self::new(StatusCode::SERVICE_UNAVAILABLE, DATABASE_LOST, detail)
        } else if sql_state(&error).as_deref() == Some("22021") {
            Self::bad_request("Text may not contain the character U+0000.")
        } else if sql_state(&error).as_deref() == Some("22008") {
            Self::bad_request("A time is too far in the past or the future.")
        } else if sql_state(&error).as_deref() == Some("54000") {
            // An index takes entries of about 2,700 bytes.
            Self::bad_request("A name or a path is too long to be stored.")
        } else {
            Self::internal(error)
        }
    }
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        self.status
    }

    fn error_response(&self) -> HttpResponse {
        HttpResponse::build(self.status).content_type("application/problem+json").json(Problem {
            title: self.status.canonical_reason().unwrap_or_default().to_owned(),
            status: self.status.as_u16(),
            code: self.code.clone(),
            detail: self.detail.clone(),
            field: self.field.map(str::to_owned),
        })
    }
}

fn driver_error(error: &DbErr) -> Option<&sqlx::Error> {
    match error {
        DbErr::Exec(RuntimeErr::SqlxError(cause)) | DbErr::Query(RuntimeErr::SqlxError(cause)) => {
            Some(cause)
        }
        _ => None,
    }
}

fn sql_state(error: &DbErr) -> Option<String> {
    Some(driver_error(error)?.as_database_error()?.code()?.into_owned())
}

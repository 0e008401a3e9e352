//! Types that every subject uses.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::UserId;

/// The body of every failure, sent as `application/problem+json` (RFC 9457).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    /// The HTTP status's name.
    pub title: String,
    pub status: u16,
    /// A stable name for programs, such as `not_found`, `stale` or `loss_not_confirmed`.
    pub code: String,
    /// A sentence for people.
    pub detail: String,
    /// The request's field that is wrong, if one is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

/// A part of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass this as `cursor` for the next part. Null on the last.
    pub next_cursor: Option<String>,
}

/// The query parameters that every list takes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next_cursor` of the part before.
    pub cursor: Option<String>,
    /// From 1 to 500; 50 if left out.
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u64>,
}

/// Who did something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Actor {
    /// Null when Polder acted by itself, as on a schedule.
    pub id: Option<UserId>,
    pub name: String,
}

/// Who did something, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Stamp {
    pub by: Actor,
    pub at: DateTime<Utc>,
}

/// Whether an action would be accepted now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Availability {
    Available,
    /// The action belongs here but would be refused: show it disabled, with the reason.
    Refused {
        code: String,
        reason: String,
    },
    /// The action makes no sense here, or is done already: do not show it.
    NotApplicable,
}

impl Availability {
    pub fn is_available(&self) -> bool {
        *self == Self::Available
    }

    /// The first of the two that is not available.
    pub fn and(self, next: Self) -> Self {
        if self.is_available() { next } else { self }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Refused { reason, .. } => Some(reason),
            Self::Available | Self::NotApplicable => None,
        }
    }
}

/// A password or token on its way to the server. Only the response that makes a token holds one,
/// and `Debug` hides it.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(format = Password)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl<T: Into<String>> From<T> for Secret {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

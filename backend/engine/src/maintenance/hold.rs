//! A reason to lose nothing at or under a folder.

use std::fmt;

use chrono::{DateTime, Utc};
use polder_spec::Location;
use serde::{Deserialize, Serialize};

/// Stops retention, optimize, vacuum, drops, rewrites and the replacing of backups.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    pub id: String,
    pub location: Location,
    pub kind: HoldKind,
    pub reason: String,
    pub placed_by: String,
    pub placed_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HoldKind {
    /// Stops restores too.
    Legal,
    /// A restore waits for approval.
    PendingRestore,
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { location, reason, placed_by, .. } = self;
        match self.kind {
            HoldKind::Legal => write!(f, "{placed_by} put a legal hold on {location}: {reason}"),
            HoldKind::PendingRestore => {
                write!(f, "a restore of {location} waits for approval: {reason}")
            }
        }
    }
}

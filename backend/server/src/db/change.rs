//! The transaction in which state changes.

use std::ops::Deref;

use sea_orm::{DatabaseConnection, DatabaseTransaction, DbErr, TransactionTrait};

use crate::audit::{self, Event};

/// A change of state, with its audit events and the tasks it causes: all commit, or none.
///
/// To rule out deadlocks, rows are locked in one order: task, project, environment. An
/// environment's lock also guards its plans, findings and proposals. The audit chain comes last,
/// which is why events wait here until the commit.
pub(crate) struct Change {
    transaction: DatabaseTransaction,
    events: Vec<Event>,
}

impl Change {
    pub async fn begin(db: &DatabaseConnection) -> Result<Self, DbErr> {
        Ok(Self { transaction: db.begin().await?, events: Vec::new() })
    }

    pub fn audit(&mut self, event: Event) {
        self.events.push(event);
    }

    pub async fn commit(self) -> Result<(), DbErr> {
        audit::append(&self.transaction, self.events).await?;
        self.transaction.commit().await
    }
}

impl Deref for Change {
    type Target = DatabaseTransaction;

    fn deref(&self) -> &DatabaseTransaction {
        &self.transaction
    }
}

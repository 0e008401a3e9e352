//! The transaction in which state changes.

use std::ops::Deref;

use sea_orm::{
    ActiveModelTrait, ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbErr, EntityTrait,
    IntoActiveModel, ModelTrait, TransactionTrait,
};

use crate::{
    audit::{self, Event, Transitions},
    notices,
};

/// A process that freezes in a change would keep its locks, and the audit chain's stops everyone.
const LIMIT_IDLING: &str = "SET LOCAL idle_in_transaction_session_timeout = '1min'";

/// A change of state, with its audit events and the tasks and notices it causes: all commit, or none.
///
/// To rule out deadlocks, rows are locked in one order: task, project, environment. An
/// environment's lock also guards its plans, findings and proposals. The audit chain comes last,
/// which is why events wait here until the commit.
pub(crate) struct Change {
    transaction: DatabaseTransaction,
    events: Vec<Event>,
    pub transitions: Transitions,
}

/// The model of any table.
pub(crate) trait Row:
    ModelTrait + IntoActiveModel<<Self::Entity as EntityTrait>::ActiveModel>
{
}

impl<M: ModelTrait + IntoActiveModel<<M::Entity as EntityTrait>::ActiveModel>> Row for M {}

impl Change {
    pub async fn begin(db: &DatabaseConnection) -> Result<Self, DbErr> {
        let (events, transitions) = Default::default();
        let transaction = db.begin().await?;
        transaction.execute_unprepared(LIMIT_IDLING).await?;
        Ok(Self { transaction, events, transitions })
    }

    pub async fn insert<M: Row>(&self, row: &M) -> Result<(), DbErr> {
        let insert = M::Entity::insert(row.clone().into_active_model());
        insert.exec_without_returning(&self.transaction).await.map(drop)
    }

    /// Writes every column, so the row must have been read under the lock that guards it.
    pub async fn save<M: Row>(&self, row: &M) -> Result<(), DbErr> {
        let update = M::Entity::update(row.clone().into_active_model().reset_all());
        update.exec_without_returning(&self.transaction).await.map(drop)
    }

    pub fn audit(&mut self, event: Event) {
        self.events.push(event);
    }

    pub async fn commit(self) -> Result<(), DbErr> {
        let events = self.transitions.complete(self.events);
        notices::queue(&self.transaction, &events).await?;
        audit::append(&self.transaction, events).await?;
        self.transaction.commit().await
    }
}

impl Deref for Change {
    type Target = DatabaseTransaction;

    fn deref(&self) -> &DatabaseTransaction {
        &self.transaction
    }
}

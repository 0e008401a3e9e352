//! What every subject needs from the database.

mod change;
mod paging;
mod stored;

use std::{collections::HashMap, hash::Hash, time::Duration};

use anyhow::{Context as _, anyhow, bail};
pub(crate) use change::Change;
pub(crate) use paging::{PageRequest, page};
use polder_api::Secret;
use sea_orm::{
    AccessMode, ActiveModelTrait, ColumnTrait, ConnectionTrait, DatabaseConnection,
    DatabaseTransaction, DbBackend, DbErr, EntityTrait, IsolationLevel, ModelTrait, QueryFilter,
    SqlxPostgresConnector, Statement, TransactionTrait, Value,
    sea_query::{Expr, OnConflict, ValueType, postgres_array::NotU8},
    sqlx::{
        ConnectOptions as _, Connection as _, Executor as _,
        postgres::{PgConnectOptions, PgPoolOptions},
    },
};
pub(crate) use stored::Stored;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// A connection that worked this recently is used without a test, which saves a round trip.
const TRUSTED_REST: Duration = Duration::from_millis(250);

/// Postgres takes 65,535 parameters in one statement.
const ROWS_PER_INSERT: usize = 1000;

/// Opens a pool, having made sure that the database answers.
pub(crate) async fn connect(url: &Secret, size: u32) -> anyhow::Result<DatabaseConnection> {
    // The parser's own message may quote the password.
    let options = Some(url.expose())
        .filter(|url| url.starts_with("postgres://") || url.starts_with("postgresql://"))
        .and_then(|url| url.parse::<PgConnectOptions>().ok())
        .context("DATABASE_URL is not of the form postgres://user:password@host:port/database")?
        .disable_statement_logging();
    let place = format!("{}:{}", options.get_host(), options.get_port());
    // A pool would hide the cause behind a timeout.
    match tokio::time::timeout(CONNECT_TIMEOUT, options.connect()).await {
        Ok(Ok(connection)) => connection.close().await?,
        Ok(Err(cause)) => bail!("cannot connect to the database at {place}: {cause}"),
        Err(_) => bail!("cannot connect to the database at {place}: it does not answer"),
    }
    let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(CONNECT_TIMEOUT);
    // Compiling a query takes longer than any of Polder's should.
    let pool = pool.after_connect(|connection, _| {
        Box::pin(async { connection.execute("SET jit = off").await.map(drop) })
    });
    let pool = pool.test_before_acquire(false).before_acquire(|connection, rest| {
        Box::pin(async move {
            if rest.idle_for > TRUSTED_REST {
                connection.ping().await?;
            }
            Ok(true)
        })
    });
    // Or each connection keeps room for the largest row that it ever carried.
    let pool = pool.after_release(|connection, _| {
        connection.shrink_buffers();
        Box::pin(async { Ok(true) })
    });
    Ok(SqlxPostgresConnector::from_sqlx_postgres_pool(pool.connect_lazy_with(options)))
}

/// Brings the schema up to date. Processes that start together take turns.
pub(crate) async fn migrate(db: &DatabaseConnection) -> anyhow::Result<()> {
    let transaction = db.begin().await?;
    transaction.execute_unprepared("SELECT pg_advisory_xact_lock(hashtext('migrate'))").await?;
    polder_migrations::run(&transaction)
        .await
        .map_err(|cause| anyhow!("cannot bring the database up to date: {cause}"))?;
    Ok(transaction.commit().await?)
}

/// For a response made of several queries. Without it, a task could show as finished beside the
/// state of its subject from before that.
pub(crate) async fn snapshot(db: &DatabaseConnection) -> Result<DatabaseTransaction, DbErr> {
    db.begin_with_config(Some(IsolationLevel::RepeatableRead), Some(AccessMode::ReadOnly)).await
}

/// An id that sorts by the time it was made.
pub(crate) fn new_id() -> uuid::Uuid {
    uuid::Uuid::now_v7()
}

pub(crate) fn sql<const N: usize>(text: &str, values: [Value; N]) -> Statement {
    Statement::from_sql_and_values(DbBackend::Postgres, text, values)
}

/// For a column of names, which are kept in lower case. Unlike LIKE, it gives `_` and `%` no meaning.
pub(crate) fn holds(column: impl ColumnTrait, part: &str) -> Expr {
    Expr::cust_with_exprs(
        "strpos($1, $2) > 0",
        [column.into_expr(), Expr::val(part.to_lowercase())],
    )
}

/// Text from outside, such as a program's message, as a `text` column can hold it.
pub(crate) fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// Inserts any number of rows, of which only one batch exists at a time.
// Of an `async fn`, the compiler cannot prove that it is `Send` with a closure in its iterator.
pub(crate) fn upsert<A: ActiveModelTrait + Send>(
    db: &impl ConnectionTrait,
    rows: impl IntoIterator<Item = A, IntoIter: Send>,
    on_conflict: &OnConflict,
) -> impl Future<Output = Result<(), DbErr>> + Send {
    let mut rows = rows.into_iter().peekable();
    async move {
        while rows.peek().is_some() {
            let batch: Vec<A> = rows.by_ref().take(ROWS_PER_INSERT).collect();
            let insert = A::Entity::insert_many(batch).on_conflict(on_conflict.clone());
            insert.exec_without_returning(db).await?;
        }
        Ok(())
    }
}

/// The rows with these ids, in one query. Absent ids are skipped.
pub(crate) async fn by_id<E, K>(
    db: &impl ConnectionTrait,
    id: E::Column,
    ids: impl IntoIterator<Item = Option<K>>,
) -> Result<HashMap<K, E::Model>, DbErr>
where
    E: EntityTrait,
    K: Into<Value> + ValueType + NotU8 + Eq + Hash,
{
    let rows = E::find().filter(id.eq_any(ids.into_iter().flatten())).all(db).await?;
    Ok(rows.into_iter().map(|row| (K::unwrap(row.get(id)), row)).collect())
}

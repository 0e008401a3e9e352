//! Sealing every stored secret anew, under one key.
//!
//! Each value names its key and is replaced on its own, and no key is ever deleted. So a rotation
//! that dies halfway leaves everything readable, and the next one finishes the work.

use std::{collections::BTreeSet, path::Path, time::Duration};

use anyhow::{Context as _, ensure};
use polder_api::AuditAction;
use sea_orm::{
    ConnectionTrait, DatabaseConnection, FromQueryResult,
    sqlx::{self, Connection as _},
};
use serde_json::json;
use uuid::Uuid;

use super::{GivenKeys, KEY_ID_LENGTH, Key, Keys, files};
use crate::{
    audit::{self, Event, Subject},
    db::{Change, sql},
    wording::count,
};

const PING_PAUSE: Duration = Duration::from_secs(5);

/// A running process holds this lock, whose second number tells which key it seals with.
const ANNOUNCE: &str = "SELECT pg_advisory_lock_shared('audit_events'::regclass::int, $1)";

const OTHER_SEALERS: &str = "
    SELECT count(*) FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND classid = 'audit_events'::regclass
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND objid::bigint IS DISTINCT FROM $1";

/// The names come quoted, ready for a statement.
const SEALED_COLUMNS: &str = r"
    SELECT sealed.attrelid::regclass::text AS table, quote_ident(sealed.attname) AS name,
        quote_ident(id.attname) AS id
    FROM pg_attribute sealed
    JOIN pg_class ON pg_class.oid = sealed.attrelid AND relkind = 'r'
    LEFT JOIN pg_index ON indrelid = sealed.attrelid AND indisprimary AND indnatts = 1
    LEFT JOIN pg_attribute id ON id.attrelid = indrelid AND id.attnum = indkey[0]
        AND id.atttypid = 'uuid'::regtype AND sealed.atttypid = 'bytea'::regtype
    WHERE sealed.attname LIKE 'sealed\_%' AND relnamespace = to_regnamespace(quote_ident(current_schema()))
    ORDER BY 1, 2";

#[derive(Debug, Default)]
pub struct Rotation {
    /// The id of the key that seals now.
    pub key: String,
    pub resealed: usize,
    /// The secrets that no key at hand opens, each by its place. They were left as they are.
    pub unreadable: Vec<String>,
    earlier_keys: BTreeSet<String>,
}

#[derive(FromQueryResult)]
struct SealedColumn {
    table: String,
    name: String,
    id: Option<String>,
}

/// A given key is the operator's to change. The data folder's is replaced here.
pub(crate) async fn rotate(
    db: &DatabaseConnection,
    given: &GivenKeys,
    data_dir: &Path,
) -> anyhow::Result<Rotation> {
    let columns = SealedColumn::find_by_statement(sql(SEALED_COLUMNS, [])).all(db).await?;
    columns.iter().try_for_each(|column| column.id().map(drop))?;
    if given.current.is_none() {
        let running = other_sealers(db, None).await?;
        ensure!(running == 0, "stop the server and its workers first, since they have the old key");
        files::replace_current(data_dir)
            .with_context(|| format!("cannot replace the key in {}", data_dir.display()))?;
    }
    let keys = Keys::load(given, data_dir)?;
    let behind = other_sealers(db, Some(mark(&keys))).await?;
    ensure!(behind == 0, "a running server or worker has another POLDER_SECRET_KEY; restart it");
    let mut rotation = Rotation { key: hex::encode(keys.current.id()), ..Rotation::default() };
    for column in &columns {
        column.reseal(db, &keys, &mut rotation).await?;
    }
    let mut change = Change::begin(db).await?;
    change.audit(rotation.event());
    change.commit().await?;
    Ok(rotation)
}

/// A database that was restored without its key works until a secret is needed, so say it now.
pub(crate) async fn report_missing(db: &DatabaseConnection, keys: &Keys) -> anyhow::Result<()> {
    let at_hand = Vec::from_iter([&keys.current].into_iter().chain(&*keys.others).map(Key::id));
    let mut unreadable = 0;
    for column in SealedColumn::find_by_statement(sql(SEALED_COLUMNS, [])).all(db).await? {
        let SealedColumn { table, name, .. } = column;
        let select = format!("SELECT {name} FROM {table} WHERE {name} IS NOT NULL");
        for row in db.query_all_raw(sql(&select, [])).await? {
            let sealed: Vec<u8> = row.try_get_by_index(0)?;
            unreadable += usize::from(!at_hand.iter().any(|id| sealed.starts_with(id)));
        }
    }
    if unreadable > 0 {
        tracing::warn!(
            "this process lacks the key to {}: give it the POLDER_SECRET_KEY or the secret.key \
             that belongs to this database, or enter each secret again",
            count(unreadable, "stored secret")
        );
    }
    Ok(())
}

/// Lets a rotation see this process for as long as it runs. Never returns.
pub(crate) async fn announce(db: &DatabaseConnection, keys: &Keys) {
    loop {
        // A lost database is reported elsewhere.
        let _ = hold_lock(db, keys).await;
        tokio::time::sleep(PING_PAUSE).await;
    }
}

async fn hold_lock(db: &DatabaseConnection, keys: &Keys) -> sqlx::Result<()> {
    let mut connection = db.get_postgres_connection_pool().acquire().await?.detach();
    sqlx::query(ANNOUNCE).bind(mark(keys)).execute(&mut connection).await?;
    loop {
        tokio::time::sleep(PING_PAUSE).await;
        connection.ping().await?;
    }
}

/// How many running processes seal with a key that has another mark.
async fn other_sealers(db: &DatabaseConnection, mark: Option<i32>) -> anyhow::Result<i64> {
    let row = db.query_one_raw(sql(OTHER_SEALERS, [mark.map(i64::from).into()])).await?;
    Ok(row.context("a count has a row")?.try_get_by_index(0)?)
}

/// As much of the current key's id as a lock's number holds.
fn mark(keys: &Keys) -> i32 {
    let [a, b, c, d, ..] = keys.current.id();
    i32::from_be_bytes([a, b, c, d]) & i32::MAX
}

impl SealedColumn {
    fn id(&self) -> anyhow::Result<&str> {
        let Self { table, name, id } = self;
        let fault = || format!("{table}.{name} must be bytea, with one uuid as primary key");
        id.as_deref().with_context(fault)
    }

    async fn reseal(
        &self,
        db: &DatabaseConnection,
        keys: &Keys,
        rotation: &mut Rotation,
    ) -> anyhow::Result<()> {
        let (Self { table, name, .. }, id) = (self, self.id()?);
        let select = format!("SELECT {id}, {name} FROM {table} WHERE position($1 IN {name}) <> 1");
        // A value that someone has replaced meanwhile is under the new key already.
        let update = format!("UPDATE {table} SET {name} = $3 WHERE {id} = $1 AND {name} = $2");
        for row in db.query_all_raw(sql(&select, [keys.current.id().to_vec().into()])).await? {
            let (id, old): (Uuid, Vec<u8>) = (row.try_get_by_index(0)?, row.try_get_by_index(1)?);
            match keys.unseal(&old, id) {
                Ok(secret) => {
                    rotation.earlier_keys.insert(hex::encode(&old[..KEY_ID_LENGTH]));
                    let values = [id.into(), old.into(), keys.seal(&secret, id).into()];
                    db.execute_raw(sql(&update, values)).await?;
                    rotation.resealed += 1;
                }
                Err(cause) => rotation.unreadable.push(format!("{table}.{name} of {id}: {cause}")),
            }
        }
        Ok(())
    }
}

impl Rotation {
    fn event(&self) -> Event {
        let summary = format!("sealed {} under a new key", count(self.resealed, "secret"));
        Event::new(&audit::polder(), AuditAction::KeyRotated, Subject::default(), summary)
            .changed(json!({ "keys": self.earlier_keys }), json!({ "keys": [self.key] }))
            .details(json!({ "unreadable": self.unreadable }))
    }
}

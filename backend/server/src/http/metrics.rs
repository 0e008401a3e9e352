//! The state of the installation, for Prometheus. Every server reports the same gauges.
//!
//! Anyone may read them, so they name an environment by its id and nothing else by any name.

use std::sync::atomic::AtomicU64;

use polder_api::{TaskKind, TaskState};
use prometheus_client::{
    encoding::text::encode,
    metrics::{family::Family, gauge::Gauge},
    registry::Registry,
};
use sea_orm::{ConnectionTrait, DatabaseConnection, DbErr};
use strum::IntoEnumIterator;

use super::requests::Durations;
use crate::{
    db::sql,
    error::{Error, Result},
};

type Labels = Vec<(&'static str, String)>;

/// Its query gives a text column for each label, and then the value.
struct Measure {
    name: &'static str,
    help: &'static str,
    labels: &'static [&'static str],
    query: &'static str,
}

const UNFINISHED: &str = "
    SELECT kind, state, count(*) FROM tasks WHERE state IN ('queued', 'running') GROUP BY 1, 2";

const MEASURES: [Measure; 6] = [
    Measure {
        name: "queue_wait_seconds",
        help: "How long ago the oldest waiting task was asked for",
        labels: &["kind"],
        query: "SELECT kind, extract(epoch FROM now() - min(created_at))::float8
            FROM tasks WHERE state = 'queued' GROUP BY kind",
    },
    Measure {
        name: "objects",
        help: "Objects as last read",
        labels: &["environment", "state"],
        query: "SELECT id::text, key, value::float8 FROM environments, json_each_text(counts::json)",
    },
    Measure {
        name: "read_age_seconds",
        help: "Time since a scan, a plan or an apply last read the tables",
        labels: &["environment"],
        query: "SELECT id::text, extract(epoch FROM now() - coalesce(read_at, created_at))::float8
            FROM environments",
    },
    Measure {
        name: "last_scan_seconds",
        help: "How long the last scan took, by how it ended",
        labels: &["environment", "state"],
        query: "SELECT environments.id::text, state, seconds FROM environments, LATERAL (
                SELECT state, extract(epoch FROM finished_at - started_at)::float8 AS seconds
                FROM scans JOIN tasks ON tasks.id = task_id
                WHERE scans.environment_id = environments.id AND state IN ('succeeded', 'failed')
                ORDER BY scans.id DESC LIMIT 1
            ) AS last",
    },
    Measure {
        name: "drift_age_seconds",
        help: "Time since the oldest drift that still stands was first seen",
        labels: &["environment"],
        query: "SELECT environment_id::text, extract(epoch FROM now() - min(first_seen_at))::float8
            FROM findings WHERE is_drift AND origin <> 'pending' GROUP BY environment_id",
    },
    Measure {
        name: "backup_age_seconds",
        help: "Time since the last complete backup, of the job and path that have waited longest",
        labels: &["environment"],
        query: include_str!("backup_age.sql"),
    },
];

pub(super) async fn report(db: &DatabaseConnection, durations: &Durations) -> Result<String> {
    let mut registry = Registry::with_prefix("polder");
    registry.register("http_request_seconds", "Time to answer a request", durations.clone());
    let database_up: Gauge = Gauge::default();
    match measure(db, &mut registry).await.map_err(Error::from) {
        Err(error) if error.is_database_lost() => {}
        outcome => {
            outcome?;
            database_up.set(1);
        }
    }
    registry.register("database_up", "Whether the database answers", database_up);
    let mut text = String::new();
    encode(&mut text, &registry).map_err(Error::internal)?;
    Ok(text)
}

async fn measure(db: &DatabaseConnection, registry: &mut Registry) -> Result<(), DbErr> {
    registry.register("tasks", "Tasks that wait or run", unfinished(db).await?);
    for Measure { name, help, labels, query } in MEASURES {
        let gauges = Family::<Labels, Gauge<f64, AtomicU64>>::default();
        for row in db.query_all_raw(sql(query, [])).await? {
            let label =
                |(index, name): (usize, &&'static str)| Ok((*name, row.try_get_by_index(index)?));
            let series = labels.iter().enumerate().map(label).collect::<Result<_, DbErr>>()?;
            gauges.get_or_create(&series).set(row.try_get_by_index(labels.len())?);
        }
        registry.register(name, help, gauges);
    }
    Ok(())
}

/// With a zero for each kind that has none, so that no series comes and goes.
async fn unfinished(db: &DatabaseConnection) -> Result<Family<Labels, Gauge>, DbErr> {
    let gauges = Family::<Labels, Gauge>::default();
    let set = |kind: TaskKind, state: TaskState, count: i64| {
        let labels = vec![("kind", kind.to_string()), ("state", state.to_string())];
        gauges.get_or_create(&labels).set(count);
    };
    for kind in TaskKind::iter() {
        set(kind, TaskState::Queued, 0);
        set(kind, TaskState::Running, 0);
    }
    for row in db.query_all_raw(sql(UNFINISHED, [])).await? {
        let (kind, state, count) = row.try_get_many_by_index()?;
        set(kind, state, count);
    }
    Ok(gauges)
}

//! How a table is kept: read from its log now, and from what Polder has done to it.

use actix_web::{
    get,
    web::{Data, Json, Path, Query},
};
use chrono::Utc;
use polder_api::{EnvironmentId, HistoryQuery, Measure, SizePoint, Upkeep};
use polder_engine::{
    Commit, EngineError, Growth,
    maintenance::{self as engine, Occasion, Outcome},
};
use polder_spec::{Location, ObjectName};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::{advice::Condition, timeline};
use crate::{
    Context, audit,
    auth::{Caller, Permission},
    drift::finding,
    environments::Environment,
    error::{Error, Result},
    input,
    maintenance::{jobs, runs},
    wording::sentence,
};

/// Of each source.
const MOST_ENTRIES: u64 = 200;

/// Get a table's size, its timeline, and advice on its upkeep
#[utoipa::path(tag = "tables", params(HistoryQuery), responses((status = OK, body = Upkeep)))]
#[get("/environments/{id}/upkeep")]
pub(super) async fn get_upkeep(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    query: Query<HistoryQuery>,
) -> Result<Json<Upkeep>> {
    let db = &context.db;
    let environment = Environment::find(db, *id).await?;
    caller.require(Permission::Read, environment.subject())?;
    let table: ObjectName = input::parsed("table", &query.table)?;
    let Sight { location, measure, commits, sizes } = (look_at(&context, &environment, &table)
        .await)
        .map_err(|cause| Error::conflict("not_read", sentence(cause)))?;
    let (name, jobs) = (table.to_string(), jobs::covering(db, &environment, &table).await?);
    let deeds = runs::deeds(db, *id, &location, MOST_ENTRIES).await?;

    let is_vacuum = |it: &Commit| it.operation.iter().any(|name| name.starts_with("VACUUM"));
    let newest = |is_meant: fn(&Outcome) -> bool| deeds.iter().find(|it| is_meant(&it.outcome));
    let condition = Condition {
        table: &table,
        measure,
        jobs: &jobs,
        known_since: commits.last().map(|oldest| oldest.at),
        was_vacuumed: commits.iter().any(is_vacuum)
            || newest(|it| matches!(it, Outcome::Vacuum(_))).is_some(),
        last_backup: newest(|it| matches!(it, Outcome::Backup(_))).map(|it| it.requested.at),
        now: Utc::now(),
    };
    let sources = timeline::Sources {
        environment: *id,
        table: &name,
        commits: &commits,
        events: &events(db, *id, &name).await?,
        deeds: &deeds,
        findings: &finding::of_object(db, *id, &name).await?,
    };
    Ok(Json(Upkeep {
        location: location.to_string(),
        measure,
        advice: condition.advice(),
        timeline: sources.timeline(),
        sizes,
        jobs: jobs.into_iter().map(|job| job.name).collect(),
    }))
}

struct Sight {
    location: Location,
    measure: Option<Measure>,
    commits: Vec<Commit>,
    sizes: Vec<SizePoint>,
}

async fn look_at(
    context: &Context,
    environment: &Environment,
    table: &ObjectName,
) -> Result<Sight, EngineError> {
    let engine = environment.engine(context).await?;
    let commits = engine.history(table, None, MOST_ENTRIES as usize).await?;
    let maintainer = environment.maintainer(context).await?;
    let location = maintainer.locate(table).await?;
    let occasion = Occasion {
        run: String::new(),
        at: Utc::now(),
        environment: environment.target.clone(),
        user: audit::polder().name,
        is_preview: true,
        backups: None,
        cancel: Default::default(),
    };
    let opened = maintainer.sweep(occasion, Vec::new()).open(&location).await;
    let measure = opened.ok().map(|opened| {
        let engine::Measure { version, files, bytes, rows } = opened.measure();
        Measure { version, files, bytes, rows }
    });
    let mut sizes = Vec::new();
    if let Some(now) = measure {
        sizes = count_back(now, &engine.growth(table, now.version, commits.len()).await?, &commits);
    }
    Ok(Sight { location, measure, commits, sizes })
}

/// `growth` starts at the measured version, which may be newer than the first of `commits`.
fn count_back(now: Measure, growth: &[Growth], commits: &[Commit]) -> Vec<SizePoint> {
    let earlier = growth.iter().scan((now.files, now.bytes), |size, growth| {
        *size =
            (size.0.checked_sub_signed(growth.files)?, size.1.checked_sub_signed(growth.bytes)?);
        Some(*size)
    });
    let sizes = [(now.files, now.bytes)].into_iter().chain(earlier).zip((0..=now.version).rev());
    let point = |((files, bytes), version)| {
        let commit = commits.iter().find(|commit| commit.version == version)?;
        Some(SizePoint { at: commit.at, files, bytes })
    };
    sizes.filter_map(point).collect()
}

async fn events(
    db: &impl ConnectionTrait,
    environment: EnvironmentId,
    table: &str,
) -> Result<Vec<audit::row::Model>> {
    use audit::row::{Column, Entity};
    let events = Entity::find()
        .filter(Column::EnvironmentId.eq(environment))
        .filter(Column::Action.is_in(timeline::ACTIONS))
        .filter(audit::naming(table));
    Ok(events.order_by_desc(Column::Sequence).limit(MOST_ENTRIES).all(db).await?)
}

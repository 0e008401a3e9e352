//! Drift: how the live objects differ from their specs, and which side moved.

pub(crate) mod access_period;
mod attribution;
mod baseline;
mod comparison;
pub(crate) mod finding;
mod holdings;
mod live_state;
mod news;
mod novelty;
pub(crate) mod object;
mod picking;
mod reading;
mod routes;
mod scan;
mod scanning;
mod survey;
mod triage;

use std::{sync::Arc, time::Duration};

use anyhow::Context as _;
pub(crate) use picking::{pick, reversion};
use polder_api::{EnvironmentId, ObjectCounts};
use polder_engine::Engine;
use polder_planner::{Difference, LiveState};
pub(crate) use reading::Reading;
pub(crate) use routes::routes;
pub(crate) use scanning::{queue_scan, request_scan, scan, scan_views};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};
pub(crate) use triage::is_awake;

use crate::{
    Context,
    db::{Change, Stored},
    environments::Environment,
    error::Result,
};

/// The shapes that the environment's findings were made from.
pub(crate) async fn last_live_state(
    db: &impl ConnectionTrait,
    id: EnvironmentId,
) -> Result<LiveState> {
    let stored = live_state::Entity::find_by_id(id).one(db).await?;
    Ok(stored.map(|stored| stored.state.0).unwrap_or_default())
}

/// All that it takes to plan without reading a table: only the engine knows what a step costs.
/// `None` if the environment was never read.
pub(crate) async fn last_read(
    context: &Context,
    environment: &Environment,
) -> anyhow::Result<Option<(Arc<dyn Engine>, LiveState)>> {
    const PATIENCE: Duration = Duration::from_secs(30);
    if environment.read_at.is_none() {
        return Ok(None);
    }
    let engine = tokio::time::timeout(PATIENCE, environment.engine(context)).await;
    let engine = engine.ok().context("it does not answer")??;
    Ok(Some((engine, last_live_state(&context.db, environment.id).await?)))
}

/// For a locked environment that now has other tables. The caller saves it.
pub(crate) async fn forget(change: &Change, environment: &mut Environment) -> Result<()> {
    let (db, id) = (&**change, environment.id);
    baseline::Entity::delete_many().filter(baseline::Column::EnvironmentId.eq(id)).exec(db).await?;
    finding::Entity::delete_many().filter(finding::Column::EnvironmentId.eq(id)).exec(db).await?;
    object::Entity::delete_many().filter(object::Column::EnvironmentId.eq(id)).exec(db).await?;
    access_period::end_all(db, id).await?;
    live_state::Entity::delete_by_id(id).exec(db).await?;
    environment.counts = Stored(ObjectCounts::default());
    (environment.read_at, environment.read_revision_id, environment.last_scan_id) =
        (None, None, None);
    Ok(())
}

pub(crate) fn difference_view(difference: &Difference) -> polder_api::Difference {
    polder_api::Difference {
        subject: difference.subject.key(),
        label: difference.subject.to_string(),
        declared: difference.declared.clone(),
        live: difference.live.clone(),
    }
}

//! The private networks that addresses entered by people may lead to.

use actix_web::{
    get, put,
    web::{Data, Json},
};
use polder_api::{AuditAction, NetworkAccess, NetworkSettings};
use polder_engine::{Allowance, Network};
use sea_orm::{ConnectionTrait, DbErr};
use serde_json::json;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{
    Context,
    audit::{Event, Subject},
    auth::{Caller, Permission},
    db::{Change, sql},
    error::{Error, Result},
    input,
    wording::sentence,
};

const MAX_ALLOWED: usize = 500;

pub(crate) fn routes(config: &mut ServiceConfig) {
    config.service(get_network).service(put_network);
}

impl Context {
    /// Where requests to addresses that people entered may go.
    pub async fn network(&self) -> Result<Network, DbErr> {
        self.network_in(&self.db).await
    }

    /// For a caller that holds a connection already.
    pub async fn network_in(&self, db: &impl ConnectionTrait) -> Result<Network, DbErr> {
        let stored = stored(db).await?;
        let stored = stored.iter().filter_map(|text| text.parse().ok());
        Ok(Network::allowing(stored.chain(self.allowed_networks.iter().cloned())))
    }
}

/// List the private networks that Polder may reach
#[utoipa::path(tag = "network", responses((status = OK, body = NetworkAccess)))]
#[get("/network")]
async fn get_network(context: Data<Context>, caller: Caller) -> Result<Json<NetworkAccess>> {
    caller.require(Permission::Administer, Subject::default())?;
    Ok(Json(view(&context, stored(&context.db).await?)))
}

/// Choose the private networks that Polder may reach
#[utoipa::path(tag = "network", responses((status = OK, body = NetworkAccess)))]
#[put("/network")]
async fn put_network(
    context: Data<Context>,
    caller: Caller,
    body: Json<NetworkSettings>,
) -> Result<Json<NetworkAccess>> {
    caller.require(Permission::Administer, Subject::default())?;
    let after = tidy(&body.allowed)?;
    let mut change = Change::begin(&context.db).await?;
    change.execute_unprepared("SELECT FROM network FOR UPDATE").await?;
    let before = stored(&*change).await?;
    if before != after {
        change.execute_raw(sql("UPDATE network SET allowed = $1", [after.clone().into()])).await?;
        let summary = "changed the private networks that Polder may reach";
        let event =
            Event::new(&caller.actor(), AuditAction::NetworkChanged, Subject::default(), summary);
        change.audit(event.changed(json!({ "allowed": before }), json!({ "allowed": after })));
    }
    change.commit().await?;
    Ok(Json(view(&context, after)))
}

async fn stored(db: &impl ConnectionTrait) -> Result<Vec<String>, DbErr> {
    let row = db.query_one_raw(sql("SELECT allowed FROM network", [])).await?;
    row.map_or(Ok(Vec::new()), |row| row.try_get_by_index(0))
}

/// In one spelling, and without blanks or repeats.
fn tidy(entries: &[String]) -> Result<Vec<String>> {
    if entries.len() > MAX_ALLOWED {
        let detail = format!("The list may have at most {MAX_ALLOWED} entries.");
        return Err(Error::invalid("allowed", detail));
    }
    let mut tidy = Vec::new();
    for entry in entries.iter().filter_map(|entry| input::filled(Some(entry))) {
        let allowance = entry.parse::<Allowance>();
        let text = allowance.map_err(|it| Error::invalid("allowed", sentence(it)))?.to_string();
        if !tidy.contains(&text) {
            tidy.push(text);
        }
    }
    Ok(tidy)
}

fn view(context: &Context, allowed: Vec<String>) -> NetworkAccess {
    let allowed_at_start = context.allowed_networks.iter().map(ToString::to_string).collect();
    NetworkAccess { allowed, allowed_at_start }
}

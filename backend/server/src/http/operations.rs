//! What an operator's tools ask: is it alive, is it ready, and how is it doing.

use actix_web::{
    HttpResponse, get,
    web::{Data, ServiceConfig},
};

use super::{metrics, requests::Durations};
use crate::{Context, error::Result};

pub(super) fn routes(config: &mut ServiceConfig) {
    config.service(health).service(readiness).service(get_metrics);
}

#[get("/healthz")]
async fn health() -> &'static str {
    "ok\n"
}

#[get("/readyz")]
async fn readiness(context: Data<Context>) -> Result<&'static str> {
    context.db.ping().await?;
    Ok("ready\n")
}

#[get("/metrics")]
async fn get_metrics(context: Data<Context>, durations: Data<Durations>) -> Result<HttpResponse> {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let text = metrics::report(&context.db, &durations).await?;
    Ok(HttpResponse::Ok().content_type(format).body(text))
}

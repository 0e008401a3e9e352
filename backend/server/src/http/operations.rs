//! What an operator's tools ask: is it alive, is it ready, and how is it doing.

use std::time::Instant;

use actix_web::{
    HttpResponse,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    get,
    middleware::Next,
    web::{Data, ServiceConfig},
};
use polder_api::{TaskKind, TaskState};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use strum::IntoEnumIterator;

use crate::{
    Context,
    error::{Error, Result},
    tasks,
};

type Labels = [(&'static str, String); 2];

pub(super) struct Metrics {
    registry: Registry,
    requests: Family<Labels, Histogram>,
    tasks: Family<Labels, Gauge>,
    database_up: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let requests: Family<Labels, Histogram> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.005, 2.0, 12)));
        let (tasks, database_up) = (Family::default(), Gauge::default());
        let mut registry = Registry::with_prefix("polder");
        registry.register("http_request_seconds", "Time to answer a request", requests.clone());
        registry.register("tasks", "Tasks that wait or run", tasks.clone());
        registry.register("database_up", "Whether the database answers", database_up.clone());
        Self { registry, requests, tasks, database_up }
    }
}

pub(super) fn routes(config: &mut ServiceConfig) {
    config.service(health).service(readiness).service(get_metrics);
}

pub(super) async fn measure(
    metrics: Data<Metrics>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let start = Instant::now();
    // The pattern, never the path, so that the number of series stays fixed.
    let route = request.match_pattern().unwrap_or_else(|| "other".to_owned());
    let response = next.call(request).await?;
    let labels = [("route", route), ("status", response.status().as_str().to_owned())];
    metrics.requests.get_or_create(&labels).observe(start.elapsed().as_secs_f64());
    Ok(response)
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
async fn get_metrics(context: Data<Context>, metrics: Data<Metrics>) -> Result<HttpResponse> {
    let counts = tasks::count_unfinished(&context.db).await;
    metrics.database_up.set(counts.is_ok().into());
    if let Ok(counts) = counts {
        for kind in TaskKind::iter() {
            for state in [TaskState::Queued, TaskState::Running] {
                let labels = [("kind", kind.to_string()), ("state", state.to_string())];
                let count = counts.get(&(kind, state)).copied().unwrap_or(0);
                metrics.tasks.get_or_create(&labels).set(count);
            }
        }
    }
    let mut text = String::new();
    encode(&mut text, &metrics.registry).map_err(Error::internal)?;
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(HttpResponse::Ok().content_type(format).body(text))
}

//! Each request gets an id, a line in the log and a place in the metrics.

use std::time::Instant;

use actix_web::{
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::header::{HeaderName, HeaderValue},
    middleware::Next,
    web::Data,
};
use prometheus_client::metrics::{
    family::Family,
    histogram::{Histogram, exponential_buckets},
};
use tracing::Instrument;

use crate::db;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 64;

pub(super) type Durations = Family<[(&'static str, String); 2], Histogram>;

pub(super) fn durations() -> Durations {
    Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.005, 2.0, 12)))
}

pub(super) async fn observe(
    durations: Data<Durations>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let start = Instant::now();
    let id = given_id(&request).map_or_else(|| db::new_id().to_string(), str::to_owned);
    // Without the query, which may hold a sign-in's code.
    let span =
        tracing::info_span!("request", id, method = %request.method(), path = request.path());
    // The pattern, never the path, so that the number of series stays fixed.
    let route = request.match_pattern().unwrap_or_else(|| "other".to_owned());
    let answer = next.call(request).instrument(span.clone()).await;
    // A handler that panics ends as an error.
    let status = answer.as_ref().map_or_else(|it| it.error_response().status(), |it| it.status());

    let (status, seconds) = (status.as_u16(), start.elapsed().as_secs_f64());
    span.in_scope(|| tracing::info!(target: "requests", status, seconds, "answered"));
    durations.get_or_create(&[("route", route), ("status", status.to_string())]).observe(seconds);
    let mut response = answer?;
    response.headers_mut().insert(REQUEST_ID, HeaderValue::try_from(id)?);
    Ok(response)
}

/// A proxy's own id joins its log to this one.
fn given_id(request: &ServiceRequest) -> Option<&str> {
    let id = request.headers().get(REQUEST_ID)?.to_str().ok()?;
    let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_plain && (1..=LONGEST_ID).contains(&id.len())).then_some(id)
}

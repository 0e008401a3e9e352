//! Putting the routes together into a server.

mod clients;
mod headers;
mod metrics;
mod openapi;
mod operations;
mod requests;
mod web_app;

use std::{io, net::TcpListener};

use actix_web::{
    App, HttpResponse, HttpServer,
    dev::Server,
    error::{JsonPayloadError, PathError, QueryPayloadError},
    http::{StatusCode, header},
    middleware::{Compress, DefaultHeaders, from_fn},
    web::{self, Data, JsonConfig, PathConfig, QueryConfig},
};
use actix_web_lab::middleware::CatchPanic;
pub use clients::Clients;
use clients::Door;
pub(crate) use clients::subscriber;
use utoipa_actix_web::service_config::ServiceConfig;
pub use web_app::WebApp;

use crate::{
    Context, audit, auth, demo, drift, environments,
    error::{Error, Result},
    maintenance, network, notices, people, plans, projects, proposals, revisions, tasks,
};

const MAX_BODY_BYTES: usize = 2 << 20;

/// Idle keep-alive connections hold up a shutdown for this long.
const SHUTDOWN_SECONDS: u64 = 2;

pub(crate) fn server(
    context: Context,
    clients: Clients,
    app: WebApp,
    listener: TcpListener,
) -> io::Result<Server> {
    let is_https = context.is_behind_tls();
    let (context, web_app) = (Data::new(context), Data::new(app));
    let door = Data::new(Door::new(clients));
    let durations = Data::new(requests::durations());
    let description = Data::new(openapi::describe(api_routes));
    let server = HttpServer::new(move || {
        let api = web::scope(polder_api::BASE_PATH)
            .service(openapi::get_description)
            .configure(|config| api_routes(&mut ServiceConfig::new(config)))
            .default_service(web::to(no_such_route))
            .wrap(from_fn(auth::authenticate))
            .wrap(from_fn(auth::refuse_other_sites))
            .wrap(from_fn(clients::admit))
            .wrap(DefaultHeaders::new().add((header::CACHE_CONTROL, "no-store")));
        App::new()
            .app_data(context.clone())
            .app_data(web_app.clone())
            .app_data(door.clone())
            .app_data(durations.clone())
            .app_data(description.clone())
            .app_data(
                JsonConfig::default()
                    .limit(MAX_BODY_BYTES)
                    .error_handler(|e, _| bad_body(e).into()),
            )
            .app_data(QueryConfig::default().error_handler(|error, _| bad_query(error).into()))
            .app_data(PathConfig::default().error_handler(|error, _| bad_path(error).into()))
            .service(api)
            .configure(openapi::browser)
            .configure(operations::routes)
            .default_service(web::to(web_app::serve))
            .wrap(CatchPanic::default())
            .wrap(from_fn(requests::observe))
            .wrap(headers::security(is_https))
            .wrap(Compress::default())
    });
    Ok(server.disable_signals().shutdown_timeout(SHUTDOWN_SECONDS).listen(listener)?.run())
}

fn api_routes(config: &mut ServiceConfig) {
    auth::routes(config);
    people::routes(config);
    projects::routes(config);
    crate::first_run::routes(config);
    revisions::routes(config);
    environments::routes(config);
    plans::routes(config);
    crate::policy::routes(config);
    crate::inbox::routes(config);
    drift::routes(config);
    crate::estate::routes(config);
    crate::tables::routes(config);
    crate::overview::routes(config);
    proposals::routes(config);
    crate::drafts::routes(config);
    crate::promotion::routes(config);
    crate::pull_requests::routes(config);
    crate::watching::routes(config);
    maintenance::routes(config);
    tasks::routes(config);
    audit::routes(config);
    network::routes(config);
    notices::routes(config);
    demo::routes(config);
}

async fn no_such_route() -> Result<HttpResponse> {
    Err(Error::not_found("route"))
}

fn bad_body(error: JsonPayloadError) -> Error {
    match error {
        JsonPayloadError::Overflow { .. } | JsonPayloadError::OverflowKnownLength { .. } => {
            let detail = format!("A request's body may have at most {MAX_BODY_BYTES} bytes.");
            Error::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail)
        }
        JsonPayloadError::ContentType => {
            let detail = "Send the body as JSON, with `Content-Type: application/json`.";
            Error::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "not_json", detail)
        }
        JsonPayloadError::Deserialize(cause) => {
            Error::bad_request(format!("The body cannot be read: {}.", without_value(&cause)))
        }
        other => Error::bad_request(format!("The body cannot be read: {other}.")),
    }
}

/// The parser quotes a value of the wrong type, and that may be a secret.
fn without_value(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    match message.rsplit_once(", expected ") {
        Some((_, wanted)) if message.starts_with("invalid type: ") => {
            format!("invalid type, expected {wanted}")
        }
        _ => message,
    }
}

fn bad_query(error: QueryPayloadError) -> Error {
    Error::bad_request(format!("The query cannot be read: {error}."))
}

fn bad_path(_: PathError) -> Error {
    Error::not_found("id")
}

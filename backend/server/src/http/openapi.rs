//! The API's description, and a page to browse it.

use actix_web::{
    App, get,
    http::StatusCode,
    web::{self, Data, Json},
};
use polder_api::{
    AuditAction, BASE_PATH, CSRF_HEADER, CellStatus, ObjectState, Origin, Problem, RunMode,
    TaskKind, TaskState, Tray,
};
use utoipa::{
    OpenApi as _,
    openapi::{
        Content, KnownFormat, ObjectBuilder, OpenApi, Ref, RefOr, Required, ResponseBuilder,
        SchemaFormat, Type,
        path::{Operation, ParameterBuilder, ParameterIn},
        security::{
            ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityRequirement, SecurityScheme,
        },
    },
};
use utoipa_actix_web::{AppExt, scope, service_config::ServiceConfig};
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::auth::{ACCESS_COOKIE, is_open};

/// Routes bring their own schemas, except those that only a query parameter uses.
#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "Polder", description = "Plan, approve and apply changes to Delta tables."),
    components(schemas(
        Problem,
        AuditAction,
        CellStatus,
        ObjectState,
        Origin,
        RunMode,
        TaskKind,
        TaskState,
        Tray
    ))
)]
struct Outline;

pub(super) fn describe(routes: fn(&mut ServiceConfig)) -> OpenApi {
    let app = App::new().into_utoipa_app().openapi(Outline::openapi());
    let (_, mut api) = app.service(scope(BASE_PATH).configure(routes)).split_for_parts();
    let components = api.components.get_or_insert_default();
    let cookie = ApiKey::Cookie(ApiKeyValue::new(ACCESS_COOKIE));
    components.add_security_scheme("session", SecurityScheme::ApiKey(cookie));
    let header = ApiKey::Header(ApiKeyValue::new(CSRF_HEADER));
    components.add_security_scheme("csrf", SecurityScheme::ApiKey(header));
    let bearer = Http::new(HttpAuthScheme::Bearer);
    components.add_security_scheme("token", SecurityScheme::Http(bearer));

    let token = SecurityRequirement::new("token", [""; 0]);
    let session = SecurityRequirement::new("session", [""; 0]);
    let session_and_csrf = session.clone().add("csrf", [""; 0]);
    for (path, item) in &mut api.paths.paths {
        let reads = item.get.iter_mut().map(|operation| (operation, &session));
        let writes = [&mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        let writes = writes.into_iter().flatten().map(|operation| (operation, &session_and_csrf));
        for (operation, credentials) in reads.chain(writes) {
            operation.security = (!is_open(path)).then(|| vec![credentials.clone(), token.clone()]);
            name_responses(operation);
            add_problem(operation);
            if path.contains("{id}") {
                add_id(operation);
            }
        }
    }
    api
}

#[get("/openapi.json")]
pub(super) async fn get_description(description: Data<OpenApi>) -> Json<OpenApi> {
    Json(description.get_ref().clone())
}

/// The page's files are inside the binary, and its online validator is off.
pub(super) fn browser(config: &mut web::ServiceConfig) {
    let settings = Config::new([format!("{BASE_PATH}/openapi.json")]).validator_url("none");
    config.service(web::redirect("/api/docs", "/api/docs/"));
    config.service(SwaggerUi::new("/api/docs/{_:.*}").config(settings.use_base_layout()));
}

fn add_problem(operation: &mut Operation) {
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let response = ResponseBuilder::new()
        .description("A failure")
        .content("application/problem+json", problem);
    operation.responses.responses.insert("default".to_owned(), response.into());
}

/// OpenAPI 3.1 demands a description of each.
fn name_responses(operation: &mut Operation) {
    for (status, response) in &mut operation.responses.responses {
        if let (Ok(status), RefOr::T(response)) = (status.parse::<StatusCode>(), response)
            && response.description.is_empty()
        {
            response.description = status.canonical_reason().unwrap_or_default().to_owned();
        }
    }
}

/// utoipa finds a path's parameter only where it has a type of the standard library.
fn add_id(operation: &mut Operation) {
    let format = SchemaFormat::KnownFormat(KnownFormat::Uuid);
    let uuid = ObjectBuilder::new().schema_type(Type::String).format(Some(format));
    let id = ParameterBuilder::new().name("id").parameter_in(ParameterIn::Path);
    let id = id.required(Required::True).schema(Some(uuid)).build();
    let parameters = operation.parameters.get_or_insert_default();
    if !parameters.iter().any(|it| matches!(it, RefOr::T(it) if it.name == id.name)) {
        parameters.insert(0, RefOr::T(id));
    }
}

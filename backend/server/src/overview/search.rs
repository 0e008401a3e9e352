//! Finding a table, a plan or a job by a few typed words.

use actix_web::{
    get,
    web::{Data, Json, Query},
};
use polder_api::{EnvironmentId, Hit, HitKind, ProjectId, SearchQuery};
use sea_orm::FromQueryResult;
use url::form_urlencoded::byte_serialize;

use crate::{Context, auth::Caller, db::sql, environments::Environment, error::Result, input};

/// Each has a `title`, a `key` for its page, and a `rank` by which the likeliest come first.
const SOURCES: [(HitKind, &str); 3] = [
    (
        HitKind::Table,
        "SELECT environment_id, name AS title, name AS key, length(name) AS rank FROM objects",
    ),
    (
        HitKind::Plan,
        "SELECT environment_id, 'Plan ' || number AS title, id::text AS key, -number AS rank FROM plans",
    ),
    (HitKind::Job, "SELECT environment_id, name AS title, name AS key, position AS rank FROM jobs"),
];

const MATCHING: &str = "
    JOIN environments ON environments.id = environment_id
    WHERE environment_id = ANY($1) AND lower(title || ' ' || environments.name) LIKE ALL($2)
    ORDER BY rank, title, environment_id LIMIT 8";

#[derive(FromQueryResult)]
struct Found {
    project_id: ProjectId,
    environment_id: EnvironmentId,
    title: String,
    key: String,
}

/// Find tables, plans and jobs
#[utoipa::path(tag = "overview", params(SearchQuery), responses((status = OK, body = Vec<Hit>)))]
#[get("/search")]
pub(super) async fn search(
    context: Data<Context>,
    caller: Caller,
    query: Query<SearchQuery>,
) -> Result<Json<Vec<Hit>>> {
    let text = input::line("text", &query.text)?.to_lowercase();
    let patterns = Vec::from_iter(text.split_whitespace().map(containing));
    let environments = Environment::visible_to(&context.db, &caller).await?;
    let environments = Vec::from_iter(environments.keys().map(|id| id.0));
    let mut hits = Vec::new();
    for (kind, source) in SOURCES {
        let text = format!("SELECT project_id, found.* FROM ({source}) AS found {MATCHING}");
        let statement = sql(&text, [environments.clone().into(), patterns.clone().into()]);
        let found = Found::find_by_statement(statement).all(&context.db).await?;
        hits.extend(found.into_iter().map(|found| found.hit(kind)));
    }
    Ok(Json(hits))
}

/// A pattern for LIKE in which no character of the word has a meaning.
fn containing(word: &str) -> String {
    format!("%{}%", word.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_"))
}

impl Found {
    fn hit(self, kind: HitKind) -> Hit {
        let Self { project_id, environment_id, title, key } = self;
        let key: String = byte_serialize(key.as_bytes()).collect();
        let page = match kind {
            HitKind::Table => format!("/environments/{environment_id}/table?table={key}"),
            HitKind::Plan => format!("/environments/{environment_id}/plans/{key}"),
            HitKind::Job => format!("/environments/{environment_id}/maintenance"),
        };
        Hit { kind, title, project_id, environment_id, page }
    }
}

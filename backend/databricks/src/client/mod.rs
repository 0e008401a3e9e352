//! The workspace's REST API: requests, paging, and when to try again.

mod error;
mod login;
mod rows;
mod statement;
mod write;

use std::{sync::Arc, time::Duration};

pub use error::{Error, Result};
use login::Passes;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use polder_engine::{Login, Workspace, is_confidential};
use reqwest::{Method, RequestBuilder, StatusCode, Url, header::RETRY_AFTER};
pub use rows::{Lenient, ResultColumn, Row, Rows};
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use statement::Statement;
use tokio::time::{Instant, sleep};
pub use write::Written;

pub(crate) const WAREHOUSES: &str = "/api/2.0/sql/warehouses";
/// Longer than the 50 seconds for which the workspace may hold on to a statement's answer.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(70);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long one request waits in all for a workspace that asks it to slow down.
const PATIENCE: Duration = Duration::from_secs(300);
/// How often a request is sent again after any other failure.
const RETRIES: usize = 4;

#[derive(Debug, Clone)]
pub struct Client(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    workspace: Workspace,
    http: reqwest::Client,
    passes: Passes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Repeat {
    Freely,
    /// Only where it is certain that the workspace did nothing.
    IfNothingRan,
}

impl Client {
    /// Sends nothing yet.
    pub async fn new(workspace: Workspace) -> Result<Self> {
        require_private_channel(&workspace.host)?;
        workspace.network.check(&workspace.host).await.map_err(Error::other)?;
        let http = (workspace.network.client())
            .user_agent(concat!("polder/", env!("CARGO_PKG_VERSION")))
            .timeout(REQUEST_TIMEOUT)
            .connect_timeout(CONNECT_TIMEOUT)
            .build()?;
        Ok(Self(Arc::new(Shared { workspace, http, passes: Passes::default() })))
    }

    pub fn workspace(&self) -> &Workspace {
        &self.0.workspace
    }

    /// `path` starts with `/api`. A name in it must have been through [`segment`].
    pub async fn get<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T> {
        self.send(Repeat::Freely, self.request(Method::GET, path)?.query(query)).await
    }

    /// Every item under `field`, on all pages. A page may be empty and still lead to another.
    pub async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
        field: &str,
    ) -> Result<Vec<T>> {
        let (mut items, mut token) = (Vec::new(), String::new());
        loop {
            let mut query = query.to_vec();
            // Without this a long list is refused. Zero lets the workspace choose the size.
            query.push(("max_results", "0"));
            query.extend((!token.is_empty()).then_some(("page_token", token.as_str())));
            let mut page: Page = self.get(path, &query).await?;
            if let Some(found) = page.remove(field).filter(|found| !found.is_null()) {
                items.extend(serde_json::from_value::<Vec<T>>(found).map_err(unexpected)?);
            }
            match page.get("next_page_token").and_then(Value::as_str) {
                None | Some("") => return Ok(items),
                Some(next) if next == token => return Err(unexpected("a page leads to itself")),
                Some(next) => token = next.to_owned(),
            }
        }
    }

    fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        Ok(self.0.http.request(method, self.workspace().host.join(path).map_err(Error::other)?))
    }

    async fn send<T: DeserializeOwned>(
        &self,
        repeat: Repeat,
        request: RequestBuilder,
    ) -> Result<T> {
        let Shared { workspace, http, passes } = &*self.0;
        let gives_up_at = Instant::now() + PATIENCE;
        let mut pauses = backoff().take(RETRIES);
        let mut can_renew = !matches!(workspace.login, Login::Token(_));
        loop {
            let headers = passes.headers(http, workspace).await?;
            let copy = request.try_clone().ok_or_else(|| unexpected("the request is malformed"))?;
            let (error, asked_pause) = match exchange(copy.headers(headers.clone())).await {
                Ok(body) if body.trim().is_empty() => return parse("{}"),
                Ok(body) => return parse(&body),
                Err(setback) => setback,
            };
            let is_free = repeat == Repeat::Freely;
            let slowed = Some(asked_pause).filter(|pause| Instant::now() + *pause < gives_up_at);
            let pause = match &error {
                _ if error.is_asleep() => None,
                Error::Refused { status, .. } => match *status {
                    StatusCode::UNAUTHORIZED if std::mem::take(&mut can_renew) => {
                        passes.discard(&headers).await;
                        Some(Duration::ZERO)
                    }
                    StatusCode::TOO_MANY_REQUESTS => slowed,
                    StatusCode::SERVICE_UNAVAILABLE if is_free => slowed,
                    status if status.is_server_error() && is_free => pauses.next(),
                    _ => None,
                },
                Error::Unreachable(_) => pauses.next(),
                _ => pauses.next().filter(|_| is_free),
            };
            sleep(pause.ok_or(error)?).await;
        }
    }
}

type Page = serde_json::Map<String, Value>;

/// A name as one part of a path.
pub fn segment(name: impl std::fmt::Display) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-');
    utf8_percent_encode(&name.to_string(), RESERVED).to_string()
}

/// Pauses that grow from a quarter of a second to five.
pub fn backoff() -> impl Iterator<Item = Duration> {
    let longer = |pause: &Duration| Some(pause.mul_f32(1.5).min(Duration::from_secs(5)));
    std::iter::successors(Some(Duration::from_millis(250)), longer)
}

/// The body, or the failure with the pause that the workspace would like before another try.
async fn exchange(request: RequestBuilder) -> Result<String, (Error, Duration)> {
    let lost = |error: reqwest::Error| (error.into(), Duration::ZERO);
    let response = request.send().await.map_err(lost)?;
    let asked = response.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
    let (status, body) = (response.status(), response.text().await.map_err(lost)?);
    if status.is_success() {
        return Ok(body);
    }
    let jitter = Duration::from_millis(rand::random_range(0..1000));
    let asked = Duration::from_secs(asked.unwrap_or(1)).min(PATIENCE);
    Err((Error::refused(status, &body), asked + jitter))
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T> {
    serde_json::from_str(body).map_err(unexpected)
}

fn unexpected(cause: impl std::fmt::Display) -> Error {
    Error::Other(format!("the answer is not that of a Databricks workspace: {cause}"))
}

/// Credentials cross no network in the clear.
fn require_private_channel(url: &Url) -> Result<()> {
    if is_confidential(url) {
        return Ok(());
    }
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    Err(Error::Other(format!("the address of {host} must start with https://")))
}

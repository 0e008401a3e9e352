//! Requests to a server's REST API, which outlast a short outage.

use std::time::{Duration, Instant};
use std::{fmt::Display, sync::OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use polder_api::{BASE_PATH, Page, Problem};
use polder_engine::Network;
use reqwest::{Method, RequestBuilder, Response, header::RETRY_AFTER};
use serde::{Serialize, de::DeserializeOwned};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::stop::{Refusal, Stop};
use crate::{credentials, output};

/// A server that has answered is probably restarting. One that never has may be a typing error.
const OUTAGE: Duration = Duration::from_secs(120);
const OUTAGE_AT_FIRST: Duration = Duration::from_secs(3);
const SILENCE: Duration = Duration::from_secs(60);

pub struct Client {
    http: reqwest::Client,
    /// With no slash at its end.
    address: String,
    token: String,
    has_answered: OnceLock<()>,
    /// Ctrl-C. From then on nothing new is asked for.
    pub(super) interrupt: CancellationToken,
}

/// A failure that may pass.
struct Setback {
    cause: anyhow::Error,
    pause: Duration,
}

impl Client {
    pub(super) fn new(address: &str) -> Result<Self> {
        let url = Url::parse(address).ok().filter(is_plain).context(
            "--server must be an address such as https://polder.example.com, with no user or query",
        )?;
        let token = credentials::variable(&["POLDER_TOKEN"]).unwrap_or_default().trim().to_owned();
        ensure!(!token.is_empty(), "set POLDER_TOKEN to an API token of {url}");
        ensure!(token.bytes().all(|it| it.is_ascii_graphic()), "POLDER_TOKEN is no API token");
        if !polder_engine::is_confidential(&url) {
            output::warning("the token travels unencrypted, because --server is not https");
        }
        Self::with_token(url.as_str(), &token)
    }

    pub fn with_token(address: &str, token: &str) -> Result<Self> {
        let http = Network::unrestricted().client().connect_timeout(Duration::from_secs(10));
        Ok(Self {
            http: http.read_timeout(SILENCE).build()?,
            address: address.trim_end_matches('/').trim_end_matches(BASE_PATH).to_owned(),
            token: token.to_owned(),
            has_answered: OnceLock::new(),
            interrupt: CancellationToken::new(),
        })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.get_with(path, &()).await
    }

    pub async fn get_with<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &impl Serialize,
    ) -> Result<T> {
        self.json(Method::GET, path, |request| request.query(query)).await
    }

    /// Every page.
    pub async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &impl Serialize,
    ) -> Result<Vec<T>> {
        let (mut items, mut cursor) = (Vec::new(), None);
        loop {
            let paging = [("limit", Some("500".to_owned())), ("cursor", cursor)];
            let paged = |request: RequestBuilder| request.query(query).query(&paging);
            let page: Page<T> = self.json(Method::GET, path, paged).await?;
            items.extend(page.items);
            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok(items);
            }
        }
    }

    /// The first page, which is the newest in most lists.
    pub(super) async fn newest<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>> {
        Ok(self.get::<Page<T>>(path).await?.items)
    }

    pub async fn download(&self, path: &str, query: &impl Serialize) -> Result<Response> {
        self.exchange(Method::GET, path, |request| request.query(query), async |it| Ok(it)).await
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        self.write(Method::POST, path, body).await
    }

    pub async fn write<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        ensure!(!self.interrupt.is_cancelled(), Stop::interrupted());
        self.json(method, path, |request| request.json(body)).await
    }

    /// A POST that is sent even after Ctrl-C.
    pub(super) async fn clean_up<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.json(Method::POST, path, |request| request).await
    }

    /// The address of a page in the web app.
    pub(super) fn page(&self, path: impl Display) -> String {
        format!("{}{path}", self.address)
    }

    async fn json<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<T> {
        let body = self.exchange(method, path, fill, Response::bytes).await?;
        serde_json::from_slice(&body).with_context(|| {
            format!("{} is not Polder, or is newer than this program", self.address)
        })
    }

    async fn exchange<T>(
        &self,
        method: Method,
        path: &str,
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
        read: impl AsyncFn(Response) -> reqwest::Result<T>,
    ) -> Result<T> {
        let url = format!("{}{BASE_PATH}{path}", self.address);
        let mut down_since = None;
        loop {
            let request = fill(self.http.request(method.clone(), &url).bearer_auth(&self.token));
            let setback = match request.send().await {
                Ok(response) if response.status().is_success() => match read(response).await {
                    Ok(answer) => {
                        self.has_answered.get_or_init(|| ());
                        return Ok(answer);
                    }
                    Err(error) => self.lost(&method, error)?,
                },
                Ok(response) => self.refused(&method, response).await?,
                Err(error) => self.lost(&method, error)?,
            };
            self.sit_out(setback, &mut down_since).await?;
        }
    }

    async fn sit_out(&self, setback: Setback, down_since: &mut Option<Instant>) -> Result<()> {
        let Setback { cause, pause } = setback;
        let patience = if self.has_answered.get().is_some() { OUTAGE } else { OUTAGE_AT_FIRST };
        if down_since.is_none() && patience == OUTAGE {
            output::warning(format_args!("{cause:#}; trying again"));
        }
        if down_since.get_or_insert_with(Instant::now).elapsed() + pause > patience {
            return Err(cause);
        }
        self.pause(pause).await
    }

    /// A write is sent again only if it cannot have arrived.
    fn lost(&self, method: &Method, error: reqwest::Error) -> Result<Setback> {
        let may_repeat = method == Method::GET || error.is_connect();
        let cause = anyhow!(error).root_cause().to_string();
        ensure!(may_repeat, "the server's answer was lost, so it may have done this: {cause}");
        Ok(Setback::new(anyhow!("cannot reach {}: {cause}", self.address)))
    }

    async fn refused(&self, method: &Method, response: Response) -> Result<Setback> {
        let status = response.status();
        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after = retry_after.and_then(|it| it.to_str().ok()?.parse::<u32>().ok());
        let cause = match response.json::<Problem>().await {
            Ok(_) if status == 401 => {
                bail!("{} does not accept POLDER_TOKEN: it is wrong, or has ended", self.address)
            }
            Ok(problem) => anyhow!(Refusal(problem)),
            Err(_) if status.is_redirection() => {
                bail!("{} redirects: pass the address that it leads to", self.address)
            }
            Err(_) => anyhow!("{} answered {status}, and not as Polder does", self.address),
        };
        let pause = Duration::from_secs(retry_after.unwrap_or(1).max(1).into());
        match status.as_u16() {
            429 | 503 => Ok(Setback { cause, pause }),
            502 | 504 if method == Method::GET => Ok(Setback::new(cause)),
            _ => Err(cause),
        }
    }

    pub(super) async fn pause(&self, duration: Duration) -> Result<()> {
        let slept = self.interrupt.run_until_cancelled(tokio::time::sleep(duration)).await;
        slept.ok_or_else(|| Stop::interrupted().into())
    }
}

impl Setback {
    fn new(cause: anyhow::Error) -> Self {
        Self { cause, pause: Duration::from_secs(1) }
    }
}

fn is_plain(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && !url.authority().contains('@')
        && url.query().or(url.fragment()).is_none()
}

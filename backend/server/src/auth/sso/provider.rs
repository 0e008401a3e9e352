//! Talking to the identity provider. Sign-ins are rare, so nothing is cached, and a new signing key
//! counts at once.

use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation, jwk::Jwk};
use polder_api::{IdentityProvider, Secret};
use polder_engine::Network;
use reqwest::{Client, RequestBuilder, header::CONTENT_TYPE};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::{
    attempt::Ticket,
    identity::{Claims, Identity, text},
};
use polder_engine::is_confidential;

const PATIENCE: Duration = Duration::from_secs(20);
const MAX_ANSWER_BYTES: usize = 1 << 20;

pub(in crate::auth) struct Provider {
    settings: IdentityProvider,
    metadata: Metadata,
    line: Line,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    userinfo_endpoint: Option<String>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: Secret,
    access_token: Secret,
}

/// Its keys stay unread until one is needed, since it may hold kinds that are of no use here.
#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

struct Line {
    network: Network,
    client: Client,
}

impl Provider {
    pub async fn discover(network: Network, settings: IdentityProvider) -> Result<Self> {
        let line = Line { client: network.client().timeout(PATIENCE).build()?, network };
        let issuer = settings.issuer.trim_end_matches('/');
        let url = format!("{issuer}/.well-known/openid-configuration");
        let metadata: Metadata = line.ask(&url, |client, url| client.get(url)).await?;
        let stated = &metadata.issuer;
        ensure!(stated.trim_end_matches('/') == issuer, "it says that its issuer is {stated}");
        Ok(Self { settings, metadata, line })
    }

    /// As the provider spells it.
    pub fn issuer(&self) -> &str {
        &self.metadata.issuer
    }

    pub(super) fn departure(&self, ticket: &Ticket) -> Result<Url> {
        let mut url = secure_url(&self.metadata.authorization_endpoint)?;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", self.settings.client_id.as_str()),
            ("redirect_uri", &self.settings.redirect_url),
            ("scope", &self.settings.scopes),
            ("state", &ticket.state()),
            ("nonce", &ticket.nonce()),
            ("code_challenge", &ticket.code_challenge()),
            ("code_challenge_method", "S256"),
        ]);
        Ok(url)
    }

    pub(super) async fn identify(
        &self,
        code: &Secret,
        ticket: &Ticket,
        client_secret: Option<&Secret>,
    ) -> Result<Identity> {
        let tokens = self.redeem(code, ticket, client_secret).await?;
        let identity = self.read(&self.verify(&tokens.id_token, ticket).await?)?;
        let endpoint = self.metadata.userinfo_endpoint.as_ref();
        let Some(url) = endpoint.filter(|_| !identity.is_complete()) else { return Ok(identity) };
        let token = tokens.access_token.expose();
        let claims = self.line.ask(url, |client, url| client.get(url).bearer_auth(token)).await;
        // Without the extra claims a person only has fewer roles.
        match claims.and_then(|claims| self.read(&claims)) {
            Ok(more) => Ok(identity.or(more)),
            Err(cause) => {
                tracing::warn!("cannot read the identity provider's user info: {cause:#}");
                Ok(identity)
            }
        }
    }

    async fn redeem(
        &self,
        code: &Secret,
        ticket: &Ticket,
        secret: Option<&Secret>,
    ) -> Result<Tokens> {
        let (client_id, verifier) = (self.settings.client_id.as_str(), ticket.code_verifier());
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code.expose()),
            ("code_verifier", verifier.as_str()),
            ("redirect_uri", self.settings.redirect_url.as_str()),
        ];
        let methods = self.metadata.token_endpoint_auth_methods_supported.as_ref();
        let takes_basic =
            methods.is_none_or(|all| all.iter().any(|it| it == "client_secret_basic"));
        let basic = secret.filter(|_| takes_basic);
        if basic.is_none() {
            form.push(("client_id", client_id));
            form.extend(secret.map(|secret| ("client_secret", secret.expose())));
        }
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
        let post = |client: &Client, url: Url| {
            let request =
                client.post(url).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
            match basic {
                Some(secret) => {
                    request.basic_auth(escaped(client_id), Some(escaped(secret.expose())))
                }
                None => request,
            }
        };
        self.line
            .ask(&self.metadata.token_endpoint, |client, url| post(client, url).body(body))
            .await
    }

    async fn verify(&self, id_token: &Secret, ticket: &Ticket) -> Result<Claims> {
        let header = jsonwebtoken::decode_header(id_token.expose()).context("its ID token")?;
        let is_shared = header.alg.family() == AlgorithmFamily::Hmac;
        ensure!(!is_shared, "its ID token is signed with a shared secret, and not with a key pair");
        let set: KeySet = self.line.ask(&self.metadata.jwks_uri, |it, url| it.get(url)).await?;
        let key = (set.keys.into_iter())
            .filter_map(|key| serde_json::from_value::<Jwk>(key).ok())
            .find(|key| header.kid.is_none() || key.common.key_id == header.kid)
            .context("its ID token is signed with a key that it does not publish")?;

        let client_id = self.settings.client_id.as_str();
        let mut rules = Validation::new(header.alg);
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        rules.set_issuer(&[self.issuer()]);
        rules.set_audience(&[client_id]);
        rules.validate_nbf = true;
        let token = jsonwebtoken::decode(id_token.expose(), &DecodingKey::from_jwk(&key)?, &rules);
        let claims: Claims = token.map_err(|cause| anyhow!("its ID token fails: {cause}"))?.claims;
        let is_ours = text(&claims, "azp").is_none_or(|party| party == client_id);
        ensure!(is_ours, "its ID token is for another application");
        let is_fresh = text(&claims, "nonce") == Some(ticket.nonce().as_str());
        ensure!(is_fresh, "its ID token is for another sign-in");
        Ok(claims)
    }

    fn read(&self, claims: &Claims) -> Result<Identity> {
        Identity::read(self.issuer(), claims, &self.settings.groups_claim)
            .context("it names nobody")
    }
}

impl Line {
    async fn ask<T: DeserializeOwned>(
        &self,
        url: &str,
        request: impl FnOnce(&Client, Url) -> RequestBuilder,
    ) -> Result<T> {
        let url = secure_url(url)?;
        self.network.check(&url).await?;
        let mut response = request(&self.client, url.clone()).send().await?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            ensure!(body.len() <= MAX_ANSWER_BYTES, "{url} sent over {MAX_ANSWER_BYTES} bytes");
        }
        if !response.status().is_success() {
            let answer: Claims = serde_json::from_slice(&body).unwrap_or_default();
            let code = text(&answer, "error").map(|code| format!(" ({code:.100})"));
            bail!("{url} answered {}{}", response.status(), code.unwrap_or_default());
        }
        // The parser's own message may quote a token.
        serde_json::from_slice(&body).map_err(|_| anyhow!("{url} does not speak OpenID Connect"))
    }
}

pub(in crate::auth) fn secure_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).map_err(|_| anyhow!("an address must start with https://"))?;
    ensure!(url.username().is_empty() && url.password().is_none(), "an address may name no user");
    ensure!(is_confidential(&url), "an address must start with https://");
    Ok(url)
}

/// OAuth wants both halves of a Basic header encoded as in a form.
fn escaped(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

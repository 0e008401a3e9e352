//! Where requests may go: the public internet, and the private networks that were allowed.

mod address;

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::{Arc, LazyLock},
};

pub use address::{Allowance, AllowanceError};
use reqwest::{
    ClientBuilder, Url,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};

use crate::EngineError;

/// The hosts of the proxies that the process's environment names.
static PROXIES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let host = |variable| {
        let text = std::env::var(variable).ok()?;
        let place = text.split_once("://").map_or(&*text, |(_scheme, place)| place);
        Some(Url::parse(&format!("http://{place}")).ok()?.host_str()?.to_owned())
    };
    let variables =
        ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
    variables.into_iter().filter_map(host).collect()
});

/// Every client for an address that a person entered is made from this. The default reaches the
/// public internet only.
#[derive(Debug, Clone, Default)]
pub struct Network {
    allowed: Arc<[Allowance]>,
    is_unrestricted: bool,
}

impl Network {
    /// For the command line, which acts for the person who runs it.
    pub fn unrestricted() -> Self {
        Self { is_unrestricted: true, ..Self::default() }
    }

    pub fn allowing(allowed: impl IntoIterator<Item = Allowance>) -> Self {
        Self { allowed: allowed.into_iter().collect(), is_unrestricted: false }
    }

    /// Whether the process's environment names an HTTP proxy.
    pub fn has_proxy() -> bool {
        !PROXIES.is_empty()
    }

    pub fn is_unrestricted(&self) -> bool {
        self.is_unrestricted
    }

    pub fn permits(&self, address: IpAddr) -> bool {
        self.is_unrestricted || address::is_reachable(address, &self.allowed)
    }

    /// Checks each name as it connects, and follows no redirects. Call [`Self::check`] first: the
    /// client resolves neither a host that is a number, nor one that it reaches through a proxy.
    pub fn client(&self) -> ClientBuilder {
        ClientBuilder::new().redirect(redirect::Policy::none()).dns_resolver(self.clone())
    }

    /// Fails, with the cause, if the URL's host may not be reached.
    pub async fn check(&self, url: &Url) -> Result<(), EngineError> {
        match self.pin(url.host_str().unwrap_or_default()).await {
            Err(refusal) if refusal.kind() == io::ErrorKind::PermissionDenied => {
                Err(EngineError::failed(refusal))
            }
            // The client asks again about a name that is unknown now, or leaves it to a proxy.
            _ => Ok(()),
        }
    }

    /// The addresses to which another program must keep when it connects to `host`, or `None` if
    /// any will do. The error's kind is `PermissionDenied` if the host is known, but private.
    pub async fn pin(&self, host: &str) -> io::Result<Option<Vec<IpAddr>>> {
        let is_named = |it: &Allowance| matches!(it, Allowance::Host(it) if it == host);
        if self.is_unrestricted || self.allowed.iter().any(is_named) {
            return Ok(None);
        }
        let mut addresses = look_up(host).await?;
        addresses.retain(|address| self.permits(*address));
        if addresses.is_empty() {
            let refusal = format!(
                "{host} is in a private network that no administrator has allowed under Network"
            );
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, refusal));
        }
        Ok(Some(addresses))
    }

    /// For the resolver of an HTTP client, which is also asked for the operator's own proxy.
    pub async fn resolve_name(&self, name: &str) -> io::Result<Addrs> {
        let is_proxy = PROXIES.iter().any(|proxy| proxy == name);
        let pinned = if is_proxy { None } else { self.pin(name).await? };
        let addresses = match pinned {
            Some(addresses) => addresses,
            None => look_up(name).await?,
        };
        Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))))
    }
}

impl Resolve for Network {
    fn resolve(&self, name: Name) -> Resolving {
        let network = self.clone();
        Box::pin(async move { Ok(network.resolve_name(name.as_str()).await?) })
    }
}

/// Whether a secret may be sent there. Plain HTTP will do only where it never leaves the machine.
pub fn is_confidential(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

/// A host that is a number gives that number.
async fn look_up(host: &str) -> io::Result<Vec<IpAddr>> {
    let found = tokio::net::lookup_host((host.trim_matches(['[', ']']), 0)).await;
    let found = found.map_err(|cause| io::Error::other(format!("{host} is unknown: {cause}")))?;
    Ok(found.map(|socket| socket.ip()).collect())
}

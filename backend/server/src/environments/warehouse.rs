//! Checking a Databricks connection, and keeping its secret.

use polder_api::{Connection, Secret, WarehouseLogin};
use polder_engine::{EngineError, Login};
use url::Url;

use super::{Environment, storage::optional_secret};
use crate::{
    error::{Error, Result},
    input,
    keys::Keys,
};

/// Gives each part one spelling. An address or an HTTP path may be pasted whole.
pub(super) fn connection(
    host: &str,
    warehouse_id: &str,
    login: &WarehouseLogin,
) -> Result<Connection> {
    let warehouse_id = warehouse_id.trim().trim_end_matches('/').rsplit('/').next();
    Ok(Connection::Databricks {
        host: origin("host", host)?,
        warehouse_id: word("warehouse_id", warehouse_id.unwrap_or_default())?,
        login: match login {
            WarehouseLogin::Token {} => WarehouseLogin::Token {},
            WarehouseLogin::Oauth { client_id } => {
                WarehouseLogin::Oauth { client_id: word("client_id", client_id)? }
            }
            WarehouseLogin::Azure { tenant_id, client_id, authority, resource_id } => {
                WarehouseLogin::Azure {
                    tenant_id: word("tenant_id", tenant_id)?,
                    client_id: word("client_id", client_id)?,
                    authority: input::filled(authority.as_deref())
                        .map(|url| origin("authority", url))
                        .transpose()?,
                    resource_id: input::filled(resource_id.as_deref())
                        .map(|id| input::line("resource_id", id))
                        .transpose()?,
                }
            }
        },
    })
}

/// The secret that was entered, or else that of `before`. One that followed a changed address
/// could be read by pointing that at one's own server.
pub(super) fn secret(
    connection: &Connection,
    entered: Option<&Secret>,
    before: Option<&Environment>,
    keys: &Keys,
) -> Result<Option<Secret>> {
    let entered = entered.map(|secret| optional_secret("secret", secret)).transpose()?.flatten();
    let Some((_, login)) = account(connection) else {
        return match entered {
            Some(_) => Err(Error::invalid("secret", "A lake takes no secret.")),
            None => Ok(None),
        };
    };
    let same = before.filter(|before| account(&before.connection) == account(connection));
    let secret = entered.or_else(|| same?.login_secret(keys).ok()).ok_or_else(|| {
        let noun = if *login == (WarehouseLogin::Token {}) { "token" } else { "client secret" };
        let detail = format!("Enter the {noun}. None is stored for that workspace and login.");
        Error::invalid("secret", detail)
    })?;
    Ok(Some(secret))
}

impl Environment {
    /// Whether both sign in as the same principal. Only its secret says whose a token is.
    pub(super) fn signs_in_like(&self, other: &Self, keys: &Keys) -> bool {
        match account(&self.connection) {
            own if own != account(&other.connection) => false,
            Some((_, WarehouseLogin::Token {})) => {
                self.login_secret(keys).ok() == other.login_secret(keys).ok()
            }
            _ => true,
        }
    }

    pub(super) fn login(&self, login: &WarehouseLogin, keys: &Keys) -> Result<Login, EngineError> {
        let secret = self.login_secret(keys).map_err(|cause| {
            EngineError::failed(format!("enter the workspace's token or secret again: {cause}"))
        })?;
        let secret = secret.expose().into();
        Ok(match login.clone() {
            WarehouseLogin::Token {} => Login::Token(secret),
            WarehouseLogin::Oauth { client_id } => Login::OAuth { client_id, secret },
            WarehouseLogin::Azure { tenant_id, client_id, authority, resource_id } => {
                let authority = authority.map(|url| url.parse()).transpose();
                let authority = authority.map_err(EngineError::failed)?;
                Login::Azure { tenant_id, client_id, secret, authority, resource_id }
            }
        })
    }

    fn login_secret(&self, keys: &Keys) -> anyhow::Result<Secret> {
        keys.unseal(self.sealed_login.as_deref().unwrap_or_default(), self.id.0)
    }
}

/// All that decides where a secret is sent, and whose it is.
fn account(connection: &Connection) -> Option<(&str, &WarehouseLogin)> {
    match connection {
        Connection::Databricks { host, login, .. } => Some((host, login)),
        Connection::Lake { .. } => None,
    }
}

/// A secret is sent there, so only this machine may be spoken to without TLS.
fn origin(field: &'static str, text: &str) -> Result<String> {
    let text = input::line(field, text)?;
    let url = Url::parse(&if text.contains("://") { text } else { format!("https://{text}") });
    let is_safe = |url: &Url| {
        let has_user = !url.username().is_empty() || url.password().is_some();
        !has_user && polder_engine::is_confidential(url)
    };
    let url = url.ok().filter(is_safe).ok_or_else(|| {
        Error::invalid(field, format!("The {field} must be an https:// address, with no user."))
    })?;
    Ok(url.origin().ascii_serialization())
}

/// It may become part of a URL's path.
fn word(field: &'static str, text: &str) -> Result<String> {
    let text = input::name(field, text)?;
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
    match text.chars().all(is_allowed) && !text.starts_with('.') {
        true => Ok(text),
        false => Err(Error::invalid(
            field,
            format!("The {} may hold only letters, digits and dashes.", field.replace('_', " ")),
        )),
    }
}

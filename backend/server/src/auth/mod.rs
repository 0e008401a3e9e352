//! Who is calling, and what they may do.

mod guard;
mod passwords;
mod permissions;
mod routes;
mod session;
mod setup;
mod tokens;
mod user;

pub(crate) use guard::{Caller, authenticate, is_open, refuse_other_sites};
pub(crate) use permissions::Permission;
pub(crate) use routes::routes;
pub(crate) use setup::pending_setup_token;
pub(crate) use tokens::ACCESS_COOKIE;

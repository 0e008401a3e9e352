//! Password hashes. They are slow on purpose, so they run off the threads that serve requests.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use polder_api::{MIN_PASSWORD_LENGTH, Secret};
use tokio::sync::Semaphore;

use crate::error::{Error, Result};

/// Each hash takes 19 MiB, and anyone may ask for one by trying to sign in.
static HASHERS: Semaphore = Semaphore::const_new(4);

pub(super) async fn hash_new(password: Secret) -> Result<String> {
    if password.expose().chars().count() < MIN_PASSWORD_LENGTH {
        let rule = format!("The password needs at least {MIN_PASSWORD_LENGTH} characters.");
        return Err(Error::invalid("password", rule));
    }
    let hash =
        slowly(move || Argon2::default().hash_password(password.expose().as_bytes())).await?;
    Ok(hash.map_err(Error::internal)?.to_string())
}

/// Takes as long without a stored hash, so that the time does not tell who has an account.
pub(super) async fn matches(password: Secret, stored: Option<String>) -> Result<bool> {
    slowly(move || {
        let password = password.expose().as_bytes();
        match stored.and_then(|stored| PasswordHash::new(&stored).ok()) {
            Some(hash) => Argon2::default().verify_password(password, &hash).is_ok(),
            None => {
                std::hint::black_box(Argon2::default().hash_password(password).is_ok());
                false
            }
        }
    })
    .await
}

async fn slowly<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let _turn = HASHERS.acquire().await.map_err(Error::internal)?;
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)
}

//! The server's secret key, and everything that is derived from it. It is never in the database.
//!
//! Rotation finds sealed values by itself. Name the column `sealed_*`, give its table one `uuid`
//! as primary key, and seal for that id: rotation refuses to run if a table is otherwise, and so
//! its test fails. Store nothing that comes from [`Keys::derive`], which changes with the key.

mod files;
mod rotation;

use std::{path::Path, sync::Arc};

use anyhow::{Context as _, anyhow, ensure};
use chacha20poly1305::{
    XChaCha20Poly1305, XNonce,
    aead::{Aead, KeyInit, Payload},
};
use polder_api::Secret;
pub use rotation::Rotation;
pub(crate) use rotation::{announce, report_missing, rotate};
use secrecy::{ExposeSecret, SecretSlice};
use sha2::{Digest, Sha256};
use uuid::Uuid;

const MIN_KEY_LENGTH: usize = 32;
const KEY_ID_LENGTH: usize = 8;
const NONCE_LENGTH: usize = 24;

/// The keys that a process was given. Without them, it has those in its data folder.
#[derive(Clone, Default)]
pub struct GivenKeys {
    pub current: Option<Secret>,
    /// These open secrets and seal none: the one before a rotation, or the one to come.
    pub others: Vec<Secret>,
}

#[derive(Clone)]
pub(crate) struct Keys {
    current: Key,
    others: Arc<[Key]>,
}

#[derive(Clone)]
struct Key(SecretSlice<u8>);

impl Keys {
    /// The data folder's key is made on first use.
    pub fn load(given: &GivenKeys, data_dir: &Path) -> anyhow::Result<Self> {
        let current = match &given.current {
            Some(key) => Key::new(key.expose()).context("POLDER_SECRET_KEY cannot be used")?,
            None => files::current(data_dir)?,
        };
        let mut others = files::all(data_dir)?;
        for key in &given.others {
            others.push(Key::new(key.expose()).context("POLDER_OTHER_SECRET_KEYS cannot be used")?);
        }
        Ok(Self { current, others: others.into() })
    }

    /// A key of its own for each purpose, none of which gives away another.
    pub fn derive(&self, purpose: &str) -> [u8; 32] {
        self.current.derive(purpose)
    }

    /// Encrypts a secret for one row, so that it cannot be copied to another.
    ///
    /// The result is the key's id, a nonce and the ciphertext.
    pub fn seal(&self, secret: &Secret, row: Uuid) -> Vec<u8> {
        let nonce: [u8; NONCE_LENGTH] = rand::random();
        let payload = Payload { msg: secret.expose().as_bytes(), aad: row.as_bytes() };
        let ciphertext = (self.current.cipher())
            .encrypt(&XNonce::from(nonce), payload)
            .expect("a request's body is far below the cipher's limit");
        [&self.current.id()[..], &nonce, &ciphertext].concat()
    }

    pub fn unseal(&self, sealed: &[u8], row: Uuid) -> anyhow::Result<Secret> {
        let mut keys = [&self.current].into_iter().chain(&*self.others);
        let fitting = keys.find_map(|key| Some((key, sealed.strip_prefix(&key.id())?)));
        let (key, rest) = fitting.context("it was stored under another key")?;
        let damaged = || anyhow!("it is damaged");
        let (nonce, msg) = rest.split_first_chunk::<NONCE_LENGTH>().ok_or_else(damaged)?;
        let payload = Payload { msg, aad: row.as_bytes() };
        let bytes = key.cipher().decrypt(&XNonce::from(*nonce), payload).map_err(|_| damaged())?;
        Ok(String::from_utf8(bytes)?.into())
    }
}

impl Key {
    fn new(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        ensure!(text.len() >= MIN_KEY_LENGTH, "it needs at least {MIN_KEY_LENGTH} characters");
        Ok(Self(Sha256::digest(text).to_vec().into()))
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        // Hashing twice keeps one purpose's key from being extended into that of a longer one.
        let once = Sha256::new_with_prefix(self.0.expose_secret()).chain_update(purpose);
        Sha256::digest(once.finalize()).into()
    }

    fn id(&self) -> [u8; KEY_ID_LENGTH] {
        let hash = self.derive("key id");
        std::array::from_fn(|index| hash[index])
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.derive("secrets").into())
    }
}

pub(crate) fn random_token() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

/// Compares digests, so that the time it takes says nothing about the expected token.
pub(crate) fn tokens_match(given: &str, expected: &str) -> bool {
    Sha256::digest(given) == Sha256::digest(expected)
}

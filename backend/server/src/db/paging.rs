//! Lists, paged by the key of their last row.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use polder_api::{Page, Paging};
use sea_orm::{ConnectionTrait, Cursor, FromQueryResult, SelectModel, sea_query::IntoValueTuple};
use serde::{Serialize, de::DeserializeOwned};

use crate::error::{Error, Result};

const DEFAULT_SIZE: u64 = 50;
const MAX_SIZE: u64 = 500;

/// One page of rows, not yet turned into a response.
pub(crate) struct Rows<M> {
    pub rows: Vec<M>,
    next_cursor: Option<String>,
}

impl<M> Rows<M> {
    pub fn map<T>(self, view: impl FnMut(M) -> T) -> Page<T> {
        Page { items: self.rows.into_iter().map(view).collect(), next_cursor: self.next_cursor }
    }

    /// For views that are made for all rows at once, to keep the number of queries fixed.
    pub async fn view<T>(
        self,
        views: impl AsyncFnOnce(Vec<M>) -> Result<Vec<T>>,
    ) -> Result<Page<T>> {
        Ok(Page { items: views(self.rows).await?, next_cursor: self.next_cursor })
    }
}

/// `key` gives a row's values in the columns that `ordered` sorts by.
pub(crate) async fn page<M, K>(
    db: &impl ConnectionTrait,
    ordered: &mut Cursor<SelectModel<M>>,
    paging: &Paging,
    key: impl Fn(&M) -> K,
) -> Result<Rows<M>>
where
    M: FromQueryResult,
    K: Serialize + DeserializeOwned + IntoValueTuple,
{
    let mut request = PageRequest::<K>::new(paging)?;
    if let Some(last) = request.after.take() {
        ordered.after(last);
    }
    request.cut(ordered.first(request.rows_needed()).all(db).await?, key)
}

/// Which part of a list is wanted, where `K` is the key that the list is sorted by.
pub(crate) struct PageRequest<K> {
    pub after: Option<K>,
    size: u64,
}

impl<K: Serialize + DeserializeOwned> PageRequest<K> {
    pub fn new(paging: &Paging) -> Result<Self> {
        let size = paging.limit.unwrap_or(DEFAULT_SIZE);
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(Error::bad_request(format!("The limit must be from 1 to {MAX_SIZE}.")));
        }
        Ok(Self { after: paging.cursor.as_deref().map(decode).transpose()?, size })
    }

    /// One row more than asked for tells whether another page follows.
    pub fn rows_needed(&self) -> u64 {
        self.size + 1
    }

    pub fn cut<M>(&self, mut rows: Vec<M>, key: impl Fn(&M) -> K) -> Result<Rows<M>> {
        let has_more = rows.len() as u64 > self.size;
        rows.truncate(self.size as usize);
        let next_cursor =
            rows.last().filter(|_| has_more).map(|last| encode(&key(last))).transpose()?;
        Ok(Rows { rows, next_cursor })
    }
}

fn encode(key: &impl Serialize) -> Result<String> {
    Ok(BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(key).map_err(Error::internal)?))
}

fn decode<K: DeserializeOwned>(cursor: &str) -> Result<K> {
    let json = BASE64_URL_SAFE_NO_PAD.decode(cursor).ok();
    json.and_then(|json| serde_json::from_slice(&json).ok())
        .ok_or_else(|| Error::bad_request("The cursor is not one that this list gave out."))
}

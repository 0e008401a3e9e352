//! A cloud client, with what Polder needs on top of the library's.

use std::{fmt, future::ready, sync::Arc};

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream::BoxStream};
use object_store::{
    CopyOptions, Error, GetOptions, GetResult, ListResult, MultipartUpload, ObjectMeta,
    ObjectStore, ObjectStoreExt, PutMultipartOptions, PutOptions, PutPayload, PutResult, Result,
    path::Path,
};
use polder_spec::Store;

use super::failure::reworded;

pub struct Remote {
    client: Arc<dyn ObjectStore>,
    name: Arc<str>,
}

impl Remote {
    pub fn new(client: Arc<dyn ObjectStore>, store: &Store) -> Self {
        Self { client, name: store.to_string().into() }
    }

    fn reword(&self) -> impl Fn(Error) -> Error + use<> {
        let name = self.name.clone();
        move |error| reworded(error, &name)
    }

    /// What putting `payload` gave, if that is what the file holds.
    async fn holding(&self, path: &Path, payload: &PutPayload) -> Result<Option<PutResult>> {
        let found = self.get(path).await?;
        if found.meta.size != payload.content_length() as u64 {
            return Ok(None);
        }
        let ObjectMeta { e_tag, version, .. } = found.meta.clone();
        let bytes = found.bytes().await.map_err(self.reword())?;
        Ok(payload.iter().flatten().eq(&bytes).then_some(PutResult { e_tag, version }))
    }
}

#[async_trait]
impl ObjectStore for Remote {
    async fn put_opts(
        &self,
        path: &Path,
        payload: PutPayload,
        options: PutOptions,
    ) -> Result<PutResult> {
        match self.client.put_opts(path, payload.clone(), options).await.map_err(self.reword()) {
            // A put whose answer was lost is tried again, and then runs into itself. Taking that
            // for someone else's commit would discard the data files of a commit that stands.
            Err(taken @ Error::AlreadyExists { .. }) => {
                self.holding(path, &payload).await?.ok_or(taken)
            }
            put => put,
        }
    }

    async fn put_multipart_opts(
        &self,
        path: &Path,
        options: PutMultipartOptions,
    ) -> Result<Box<dyn MultipartUpload>> {
        self.client.put_multipart_opts(path, options).await.map_err(self.reword())
    }

    async fn get_opts(&self, path: &Path, options: GetOptions) -> Result<GetResult> {
        self.client.get_opts(path, options).await.map_err(self.reword())
    }

    fn delete_stream(
        &self,
        paths: BoxStream<'static, Result<Path>>,
    ) -> BoxStream<'static, Result<Path>> {
        self.client.delete_stream(paths).map_err(self.reword()).boxed()
    }

    fn list(&self, prefix: Option<&Path>) -> BoxStream<'static, Result<ObjectMeta>> {
        self.client.list(prefix).map_err(self.reword()).boxed()
    }

    fn list_with_offset(
        &self,
        prefix: Option<&Path>,
        offset: &Path,
    ) -> BoxStream<'static, Result<ObjectMeta>> {
        let listed = self.client.list_with_offset(prefix, offset).map_err(self.reword());
        // Azure's emulator ignores the offset.
        let offset = offset.clone();
        listed.try_filter(move |file| ready(file.location > offset)).boxed()
    }

    async fn list_with_delimiter(&self, prefix: Option<&Path>) -> Result<ListResult> {
        self.client.list_with_delimiter(prefix).await.map_err(self.reword())
    }

    async fn copy_opts(&self, from: &Path, to: &Path, options: CopyOptions) -> Result<()> {
        self.client.copy_opts(from, to, options).await.map_err(self.reword())
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The client's own would show its credential.
impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

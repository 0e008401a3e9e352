//! One file in any store, read and copied a piece at a time.

use std::fmt;

use aws_lc_rs::digest::{Context, SHA256};
use object_store::{
    GetOptions, MultipartUpload, ObjectMeta, ObjectStoreExt, PutPayload, path::Path,
};
use tokio_util::sync::CancellationToken;

use super::manifest::Entry;
use crate::{
    error::{Error, Result, refuse},
    stores::Folder,
};

const PIECE: u64 = 8 << 20;
/// S3 takes no more parts than this for one file.
const MOST_PIECES: u64 = 10_000;

#[derive(Debug, Clone)]
pub struct Blob<'a> {
    pub folder: &'a Folder,
    pub path: Path,
}

/// Reads one state of a file: if the file changes meanwhile, reading fails.
pub struct Reader<'a> {
    blob: Blob<'a>,
    pub meta: ObjectMeta,
    offset: u64,
    digest: Context,
    expected: Option<&'a str>,
    cancel: &'a CancellationToken,
}

impl<'a> Blob<'a> {
    pub fn new(folder: &'a Folder, relative: &str) -> Result<Self> {
        Ok(Self { folder, path: folder.below(relative)? })
    }

    /// `None` if there is no such file.
    pub async fn meta(&self) -> Result<Option<ObjectMeta>> {
        match self.folder.store.head(&self.path).await {
            Ok(meta) => Ok(Some(meta)),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub async fn open(&self, cancel: &'a CancellationToken) -> Result<Reader<'a>> {
        let Some(meta) = self.meta().await? else { refuse!("{self} is gone") };
        let digest = Context::new(&SHA256);
        Ok(Reader { blob: self.clone(), meta, offset: 0, digest, expected: None, cancel })
    }

    /// Whether it exists with the content that `entry` describes.
    pub async fn holds(&self, entry: &Entry, cancel: &'a CancellationToken) -> Result<bool> {
        if self.meta().await?.is_none_or(|meta| meta.size != entry.size) {
            return Ok(false);
        }
        Ok(self.sha256(cancel).await? == entry.sha256)
    }

    pub async fn sha256(&self, cancel: &'a CancellationToken) -> Result<String> {
        let mut reader = self.open(cancel).await?;
        while reader.next().await?.is_some() {}
        Ok(reader.sha256())
    }

    /// A link may lead out of the folder, and out of what the connection may reach.
    pub fn require_no_link(&self) -> Result<()> {
        let Some(file) = self.folder.on_disk(&self.path) else { return Ok(()) };
        let depth = self.path.parts_count() - self.folder.path.parts_count();
        match file.ancestors().take(depth).find(|it| it.is_symlink()) {
            Some(link) => refuse!("{} is a symbolic link, which is not followed", link.display()),
            None => Ok(()),
        }
    }
}

impl<'a> Reader<'a> {
    /// Makes reading fail at the end, before a copy appears, unless the content is that of `entry`.
    pub fn expecting(self, entry: &'a Entry) -> Self {
        self.expecting_digest(Some(&entry.sha256))
    }

    pub fn expecting_digest(self, expected: Option<&'a str>) -> Self {
        Self { expected, ..self }
    }

    /// The copy appears whole or not at all.
    pub async fn copy_to(&mut self, to: &Blob<'_>) -> Result<()> {
        let store = &to.folder.store;
        if self.meta.size <= PIECE {
            store.put(&to.path, self.whole().await?).await?;
            return Ok(());
        }
        let mut upload = store.put_multipart(&to.path).await?;
        let sent = self.send(upload.as_mut()).await;
        if sent.is_err() {
            // The first failure is the one to report.
            upload.abort().await.ok();
        }
        sent
    }

    pub async fn whole(&mut self) -> Result<PutPayload> {
        let mut pieces = Vec::new();
        while let Some(piece) = self.next().await? {
            pieces.extend(piece);
        }
        Ok(pieces.into_iter().collect())
    }

    /// Of what was read so far.
    pub fn sha256(&self) -> String {
        hex::encode(self.digest.clone().finish())
    }

    async fn send(&mut self, upload: &mut dyn MultipartUpload) -> Result<()> {
        while let Some(piece) = self.next().await? {
            upload.put_part(piece).await?;
        }
        upload.complete().await?;
        Ok(())
    }

    async fn next(&mut self) -> Result<Option<PutPayload>> {
        let (Blob { folder, path }, size) = (&self.blob, self.meta.size);
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if self.offset == size {
            if self.expected.is_some_and(|expected| expected != self.sha256()) {
                refuse!("{} is damaged: it is not what was backed up", self.blob);
            }
            return Ok(None);
        }
        let end = size.min(self.offset + PIECE.max(size.div_ceil(MOST_PIECES)));
        let range = Some((self.offset..end).into());
        let options = GetOptions { range, if_match: self.meta.e_tag.clone(), ..Default::default() };
        let piece = match folder.store.get_opts(path, options).await {
            Err(object_store::Error::Precondition { .. }) => {
                refuse!("{} changed while it was read", self.blob)
            }
            found => found?.bytes().await?,
        };
        self.digest.update(&piece);
        self.offset = end;
        Ok(Some(piece.into()))
    }
}

impl fmt::Display for Blob<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.folder.location.store, self.path)
    }
}

/// A text that changes when the file does. Azure quotes it in one answer and not in another.
pub fn tag(meta: &ObjectMeta) -> String {
    match &meta.e_tag {
        Some(tag) => tag.trim_matches('"').to_owned(),
        None => meta.last_modified.timestamp().to_string(),
    }
}

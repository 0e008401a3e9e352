//! The files of a log, and reading them. Reading blocks.

use std::collections::BTreeMap;

use bytes::Bytes;
use deltalake::{
    arrow::json::{WriterBuilder, writer::LineDelimited},
    parquet::arrow::{ProjectionMask, arrow_reader::ParquetRecordBatchReaderBuilder},
};
use futures::{StreamExt, TryStreamExt, stream};
use object_store::{ObjectMeta, ObjectStoreExt, path::Path};
use polder_spec::Store;
use tokio::runtime::Handle;

use super::actions::Entry;
use crate::{
    error::{Error, Result, refuse},
    paths::{LOG, file_name},
    stores::Folder,
};

const READS_AT_ONCE: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct Contents {
    pub commits: BTreeMap<u64, ObjectMeta>,
    /// The parts of one checkpoint for each version that has a complete one.
    pub checkpoints: BTreeMap<u64, Vec<ObjectMeta>>,
}

impl Contents {
    pub async fn list(table: &Folder) -> Result<Self> {
        let listed = table.store.list_with_delimiter(Some(&table.path.clone().join(LOG))).await?;
        let mut contents = Self::default();
        let mut in_parts: BTreeMap<(u64, usize), Vec<ObjectMeta>> = BTreeMap::new();
        for file in listed.objects {
            let name: Vec<&str> = file.location.filename().unwrap_or_default().split('.').collect();
            let Some(version) = name[0].parse().ok().filter(|_| name[0].len() == 20) else {
                continue;
            };
            match name[1..] {
                ["json"] => drop(contents.commits.insert(version, file)),
                _ if file.size == 0 => {}
                ["checkpoint", "parquet"] | ["checkpoint", _, "parquet" | "json"] => {
                    contents.checkpoints.insert(version, vec![file]);
                }
                ["checkpoint", _, count, "parquet"] => {
                    in_parts.entry((version, count.parse().unwrap_or(0))).or_default().push(file);
                }
                _ => {}
            }
        }
        let complete = in_parts.into_iter().filter(|((_, count), parts)| parts.len() == *count);
        contents.checkpoints.extend(complete.map(|((version, _), parts)| (version, parts)));
        Ok(contents)
    }

    /// The latest version, and a file that is of that version.
    pub fn newest(&self) -> Option<(u64, &ObjectMeta)> {
        let commit = self.commits.last_key_value().map(|(version, file)| (*version, file));
        let checkpoint = self.checkpoints.last_key_value().map(|(it, parts)| (*it, &parts[0]));
        checkpoint.into_iter().chain(commit).max_by_key(|(version, _)| *version)
    }

    /// From this version up to `newest`, no commit is missing.
    pub fn unbroken_from(&self, newest: u64) -> u64 {
        let present = (0..=newest).rev().take_while(|version| self.commits.contains_key(version));
        present.last().unwrap_or(newest + 1)
    }

    pub fn read_commits(
        &self,
        table: &Folder,
        versions: impl std::ops::RangeBounds<u64>,
    ) -> Result<Vec<Entry>> {
        let files: Vec<(&u64, &ObjectMeta)> = self.commits.range(versions).collect();
        let mut entries = Vec::with_capacity(files.len());
        for files in files.chunks(8 * READS_AT_ONCE) {
            let texts = fetch(table, files.iter().map(|(_, file)| &file.location))?;
            for ((version, file), lines) in files.iter().zip(texts) {
                if lines.is_empty() {
                    refuse!("its Delta log cannot be read: commit {version} is empty");
                }
                let entry = Entry::parse(**version, file.last_modified, &lines);
                entries.push(entry.map_err(|cause| damaged(&file.location, &cause))?);
            }
        }
        Ok(entries)
    }

    /// The newest checkpoint, as one commit that builds the table from nothing.
    pub fn read_checkpoint(&self, table: &Folder) -> Result<Option<Entry>> {
        let Some((version, parts)) = self.checkpoints.last_key_value() else { return Ok(None) };
        let mut entry = Entry { version: *version, at: parts[0].last_modified, ..Entry::default() };
        let mut unread: Vec<Path> = parts.iter().map(|part| part.location.clone()).collect();
        while let Some(path) = unread.pop() {
            for content in fetch(table, [&path])? {
                let read = match path.extension() {
                    Some("json") => entry.extend(&content),
                    _ => extend_from_parquet(&mut entry, content),
                };
                read.map_err(|cause| damaged(&path, &cause))?;
            }
            for sidecar in entry.sidecars.drain(..) {
                let name = file_name(&sidecar.path);
                let name = Path::from_url_path(name).map_err(|cause| damaged(&path, &cause))?;
                let folder = table.path.clone().join(LOG).join("_sidecars");
                unread.push(folder.parts().chain(name.parts()).collect());
            }
        }
        Ok(Some(entry))
    }
}

fn extend_from_parquet(entry: &mut Entry, content: Bytes) -> Result<()> {
    const ACTIONS: [&str; 5] = ["add", "remove", "metaData", "protocol", "sidecar"];
    let reader = ParquetRecordBatchReaderBuilder::try_new(content)?;
    let is_wanted = |path: &[String]| {
        ACTIONS.contains(&path[0].as_str()) && !path.iter().any(|it| it == "partitionValues_parsed")
    };
    let columns = reader.parquet_schema().columns().iter().enumerate();
    let wanted = columns.filter(|(_, it)| is_wanted(it.path().parts())).map(|(index, _)| index);
    let mask = ProjectionMask::leaves(reader.parquet_schema(), wanted);
    for batch in reader.with_projection(mask).build()? {
        // A partition value that is NULL must keep its key.
        let lines = WriterBuilder::new().with_explicit_nulls(true);
        let mut lines = lines.build::<_, LineDelimited>(Vec::new());
        lines.write(&batch?)?;
        lines.finish()?;
        entry.extend(&lines.into_inner())?;
    }
    Ok(())
}

fn fetch<'a>(table: &Folder, paths: impl IntoIterator<Item = &'a Path>) -> Result<Vec<Bytes>> {
    // The store would hand each small read to another thread twice, which costs more than the read.
    if table.location.store == Store::Local {
        return paths.into_iter().map(|it| Ok(std::fs::read(format!("/{it}"))?.into())).collect();
    }
    let reads =
        stream::iter(paths).map(|path| async { table.store.get(path).await?.bytes().await });
    Ok(Handle::current().block_on(reads.buffered(READS_AT_ONCE).try_collect())?)
}

fn damaged(file: &Path, cause: &dyn std::error::Error) -> Error {
    let name = file.filename().unwrap_or_default();
    Error::Refused(format!("its Delta log cannot be read: {name} is damaged: {cause}"))
}

//! The files of a log that it takes to open one version.

use std::sync::Arc;

use delta_kernel::{
    engine::arrow_data::ArrowEngineData,
    schema::{DataType, StructField, StructType},
};
use deltalake::arrow::{
    array::{Array, AsArray},
    compute::cast,
    datatypes::DataType::Utf8,
};

use super::Snapshot;
use crate::error::Result;

impl Snapshot {
    /// The names of the newest checkpoint's parts, and then of the commits from there on.
    pub fn log_files(&self) -> Vec<String> {
        let listed = &self.kernel.log_segment().listed;
        // The last commit has the table's timestamp, even where the checkpoint covers it.
        let last = listed.latest_commit_file.iter();
        let last = last.filter(|_| listed.ascending_commit_files.is_empty());
        let files =
            listed.checkpoint_parts.iter().chain(&listed.ascending_commit_files).chain(last);
        files.map(|file| file.filename.clone()).collect()
    }

    /// The sidecars of that checkpoint, as it names them.
    pub async fn sidecars(&self) -> Result<Vec<String>> {
        let checkpoint = match &self.kernel.log_segment().listed.checkpoint_parts[..] {
            [only] if self.definition.protocol.has("v2Checkpoint") => only.clone(),
            _ => return Ok(Vec::new()),
        };
        let engine = self.log.store.engine(None);
        tokio::task::spawn_blocking(move || {
            let sidecar = StructType::try_new([StructField::nullable("path", DataType::STRING)])?;
            let schema =
                Arc::new(StructType::try_new([StructField::nullable("sidecar", sidecar)])?);
            let files = [checkpoint.location];
            let batches = match checkpoint.extension.as_str() {
                "json" => engine.json_handler().read_json_files(&files, schema, None)?,
                _ => engine.parquet_handler().read_parquet_files(&files, schema, None)?,
            };
            let mut names = Vec::new();
            for batch in batches {
                let batch = ArrowEngineData::try_from_engine_data(batch?)?;
                let sidecars = batch.record_batch().column(0).as_struct();
                let paths = cast(sidecars.column(0), &Utf8)?;
                let rows = paths.as_string::<i32>().iter().enumerate();
                let present = rows.filter(|(row, _)| sidecars.is_valid(*row));
                names.extend(present.filter_map(|(_, path)| path.map(str::to_owned)));
            }
            Ok(names)
        })
        .await?
    }
}

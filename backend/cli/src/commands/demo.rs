//! `polder demo`: a server with an example repository and an empty lake of its own.

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use polder_api::NotebookAction;
use polder_delta::{
    Lake,
    notebook::{Firmware, append_readings},
};
use polder_server::{Demo, Example, Notebook};
use rust_embed::Embed;

pub use super::serve::Args;
use super::serve::serve;
use crate::{exit::Outcome, output};

const TABLE: &str = "dev.iot.readings";

#[derive(Embed)]
#[folder = "../../examples/sensors"]
struct Sensors;

struct SensorNotebook;

pub async fn run(args: Args) -> Outcome {
    let files = Sensors::iter()
        .filter_map(|path| Some((path.to_string(), Sensors::get(&path)?.data.into_owned())));
    let example = Example {
        name: "Sensors".to_owned(),
        target: "dev".to_owned(),
        table: TABLE.to_owned(),
        files: files.collect(),
        notebook: Arc::new(SensorNotebook),
    };
    let data_dir = args.process.data_dir("polder-demo")?;
    let demo = Demo::prepare(&data_dir, example).await?;
    let (repository, lake) = (demo.repository().display(), demo.lake().display());
    output::print(&format!("Example repository: {repository}\nExample lake:       {lake}\n"))?;
    serve(&args, data_dir, Some(demo)).await
}

#[async_trait]
impl Notebook for SensorNotebook {
    async fn run(&self, lake: &Path, action: NotebookAction) -> anyhow::Result<String> {
        let (firmware, extra) = match action {
            NotebookAction::AppendRows => (Firmware::Old, ""),
            NotebookAction::AppendRowsWithNewColumn => (Firmware::New, ", with the column sensor"),
        };
        let rows = append_readings(&Lake::open(lake)?, &TABLE.parse()?, firmware).await?;
        Ok(format!("The notebook appended {rows} rows to {TABLE}{extra}."))
    }
}

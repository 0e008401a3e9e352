//! `polder demo`: a server with an estate to look around in, and an example to start from nothing.

mod estate;
mod story;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use polder_api::NotebookAction;
use polder_delta::{
    Lake,
    notebook::{Firmware, append_readings},
};
use polder_server::{Demo, Example, Notebook};
use rust_embed::Embed;

use self::story::Story;
use super::serve;
use crate::{
    exit::{Exit, Outcome},
    output,
    signals::stop_signal,
};

const TABLE: &str = "dev.iot.readings";

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// How many tables the estate gets in each environment, on the first start; 0 for no estate
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u16).range(..=10_000))]
    tables: u16,

    #[command(flatten)]
    server: serve::Args,
}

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
    let data_dir = args.server.process.data_dir("polder-demo")?;
    let demo = Demo::prepare(&data_dir, example).await?;
    let (repository, lake) = (demo.repository().display(), demo.lake().display());
    output::print(&format!("Example repository: {repository}\nExample lake:       {lake}\n"))?;
    let (folder, stop) = (demo.lake().with_file_name("estate"), stop_signal()?);
    let start = serve::start(&args.server, data_dir, Some(demo));
    let Some(server) = stop.run_until_cancelled(start).await.transpose()? else {
        return Ok(Exit::Success);
    };
    let (url, greeting) = (server.url(), serve::greeting(&server));
    let stagehand = match args.tables > 0 && !folder.exists() {
        true => Some(server.hire_stagehand().await?),
        false => None,
    };
    let open = async {
        if let Some(stagehand) = stagehand {
            if let Err(cause) = Story::play(&url, &stagehand, &folder, args.tables.into()).await {
                output::warning(format_args!("the estate is incomplete: {cause:#}"));
            }
            stagehand.dismiss().await?;
        }
        output::print(&greeting)
    };
    let (served, opened) = tokio::join!(server.run(stop.clone()), stop.run_until_cancelled(open));
    served.and(opened.unwrap_or(Ok(())))?;
    Ok(Exit::Success)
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

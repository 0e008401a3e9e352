//! `polder serve`: the web app, the API and workers, in one process.

use std::path::PathBuf;

use polder_server::{Demo, Server, Site};

use super::worker::{self, stop_signal};
use crate::{
    exit::{Exit, Outcome},
    output, web_app,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", env = "POLDER_LISTEN", default_value = "127.0.0.1:8080")]
    listen: String,

    #[command(flatten)]
    pub(super) process: worker::Args,
}

pub async fn run(args: Args) -> Outcome {
    serve(&args, args.process.data_dir("polder")?, None).await
}

pub(super) async fn serve(args: &Args, data_dir: PathBuf, demo: Option<Demo>) -> Outcome {
    let stop = stop_signal()?;
    let site = Site { listen: args.listen.clone(), web_app: web_app::files(), demo };
    let start = Server::start(args.process.settings(data_dir)?, site);
    let Some(server) = stop.run_until_cancelled(start).await.transpose()? else {
        return Ok(Exit::Success);
    };
    output::print(&match server.setup_link() {
        Some(link) => {
            format!("Polder is running. Create the first administrator at\n\n    {link}\n\n")
        }
        None => format!("Polder is running at {}\n", server.url()),
    })?;
    server.run(stop).await?;
    Ok(Exit::Success)
}

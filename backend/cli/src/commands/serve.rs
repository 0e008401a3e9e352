//! `polder serve`: the web app, the API and workers, in one process.

use std::{net::IpAddr, path::PathBuf};

use anyhow::Result;
use ipnet::IpNet;
use polder_server::{Clients, Demo, Server, Site};

use super::worker;
use crate::{
    exit::{Exit, Outcome},
    output,
    signals::stop_signal,
    web_app,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", env = "POLDER_LISTEN", default_value = "127.0.0.1:8080")]
    listen: String,

    /// The address or range of a proxy whose X-Forwarded-For header names the client
    #[arg(long, value_name = "RANGE", env = "POLDER_TRUSTED_PROXIES", value_delimiter = ',')]
    #[arg(value_parser = range)]
    trusted_proxy: Vec<IpNet>,

    /// How many requests to the API one address may send in a minute; 0 for any number
    #[arg(long, value_name = "N", env = "POLDER_RATE_LIMIT", default_value_t = 12_000)]
    rate_limit: u32,

    #[command(flatten)]
    pub(super) process: worker::Args,
}

pub async fn run(args: Args) -> Outcome {
    let stop = stop_signal()?;
    let start = start(&args, args.process.data_dir("polder")?, None);
    if let Some(server) = stop.run_until_cancelled(start).await.transpose()? {
        output::print(&greeting(&server))?;
        server.run(stop).await?;
    }
    Ok(Exit::Success)
}

pub(super) async fn start(args: &Args, data_dir: PathBuf, demo: Option<Demo>) -> Result<Server> {
    let clients = Clients {
        trusted_proxies: args.trusted_proxy.clone(),
        requests_per_minute: args.rate_limit,
    };
    let site = Site { listen: args.listen.clone(), clients, web_app: web_app::files(), demo };
    Server::start(args.process.settings(data_dir)?, site).await
}

pub(super) fn greeting(server: &Server) -> String {
    match server.setup_link() {
        Some(link) => {
            format!("Polder is running. Create the first administrator at\n\n    {link}\n\n")
        }
        None => format!("Polder is running at {}\n", server.public_url()),
    }
}

fn range(text: &str) -> Result<IpNet, &'static str> {
    let one = text.trim().parse::<IpAddr>().map(IpNet::from);
    one.or_else(|_| text.trim().parse()).map_err(|_| "give an address, or a range like 10.0.0.0/8")
}

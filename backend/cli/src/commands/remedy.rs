use polder_engine::{
    Attempt, Stamp,
    maintenance::{Intervention, Remedy},
};
use uuid::Uuid;

use super::apply::{ask, user};
use crate::{
    exit::{Exit, Outcome},
    live::ConnectionArgs,
    output,
    signals::stop_signal,
};

#[derive(clap::Args)]
pub struct Args {
    /// The table's folder, or its name
    pub table: String,
    /// The hours of the vacuum rule that the table should back
    #[arg(long, value_name = "N")]
    pub hours: u32,
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    connection: ConnectionArgs,
}

pub async fn run(Args { table, hours, yes, connection }: Args) -> Outcome {
    let (keeper, table) = connection.reach(Some(&table), None).await?;
    let Some(remedy) = keeper.remedy(&table, hours).await? else {
        let message = format!("{table} keeps what leaves it for {hours} hours or more already.\n");
        output::print(&output::plain(message))?;
        return Ok(Exit::Success);
    };
    let Remedy { table, key, from, to } = &remedy;
    let from = from.as_deref().unwrap_or("not set (7 days)");
    output::print(&output::plain(format_args!("{table}\n  {key}: {from} -> {to}\n")))?;
    if !yes && !ask("Set this property?").await {
        output::note("Nothing was changed.");
        return Ok(Exit::Failure);
    }
    let stamp = Stamp { run: Uuid::now_v7().to_string(), step: 0 };
    let attempt = Attempt {
        stamp,
        started_from: None,
        user: user(),
        cancel: stop_signal()?,
        receipts: Default::default(),
    };
    keeper.intervene(&Intervention::SetProperty(remedy), &attempt).await?;
    output::print("The property is set. If the table has a spec, put it there too.\n")?;
    Ok(Exit::Success)
}

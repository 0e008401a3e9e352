//! `polder verify`: whether a workspace behaves as Polder assumes.

use anyhow::{Result, bail};
use clap::builder::styling::AnsiColor;
use polder_databricks::{
    client::Client,
    diagnosis::verify::{self, Answer, Options, Outcome as Verdict, Report, Tried},
};
use polder_engine::{Connection, EngineError};
use polder_spec::{Location, SchemaName};

use crate::{
    checkout::Checkout,
    exit::{Exit, Outcome},
    live::ConnectionArgs,
    output,
    signals::stop_signal,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub connection: ConnectionArgs,
    /// The catalog.schema to make, use and drop. Given only a catalog, Polder makes up a name
    #[arg(long, value_parser = scratch_schema)]
    pub schema: SchemaName,
    /// Who is granted to in that schema
    #[arg(long, value_name = "NAME", default_value = "account users")]
    pub principal: String,
    /// A folder in an external location, to try paths there. The files are left for you to delete
    #[arg(long, value_name = "URL")]
    pub location: Option<Location>,
    /// Also try what takes many minutes
    #[arg(long)]
    pub slow: bool,
    /// Do not try UNDROP
    #[arg(long)]
    pub no_undrop: bool,
    /// Also try an attribute-based policy, on a table in that schema
    #[arg(long)]
    pub create_policy: bool,
    /// Do not drop the schema
    #[arg(long)]
    pub keep: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub async fn run(args: Args) -> Outcome {
    let Args { connection, schema, principal, location, slow, create_policy, keep, .. } = args;
    let checkout = connection.project.find()?.unwrap_or_else(Checkout::implicit);
    let target = connection.project.target.as_deref();
    let Connection::Warehouse(workspace) = connection.connection(&checkout, target).await? else {
        bail!("this tries how Databricks behaves, and the target is a lake: use `polder doctor`");
    };
    let client = Client::new(*workspace).await?;
    let undrop = !args.no_undrop;
    let options = Options { schema, principal, location, slow, undrop, create_policy, keep };
    let cancel = stop_signal()?;
    output::note(format_args!("Working in the new schema {}.", options.schema));
    let on_start = |what: &str| output::note(format_args!("Trying: {what}"));
    let report = match verify::verify(&client, &options, &cancel, on_start).await {
        Err(EngineError::Cancelled) => return Ok(Exit::Interrupted),
        ended => ended?,
    };
    match args.json {
        true => output::print(&output::json(&report)?)?,
        false => output::print_styled(&text(&report))?,
    }
    Ok(match report.cleanup_failed || report.count(Verdict::Broken) > 0 {
        _ if report.interrupted => Exit::Interrupted,
        true => Exit::Failure,
        false => Exit::Success,
    })
}

fn scratch_schema(text: &str) -> Result<SchemaName> {
    let made_up = chrono::Utc::now().format("polder_verify_%Y%m%d_%H%M%S");
    Ok(if text.contains('.') { text.parse()? } else { format!("{text}.{made_up}").parse()? })
}

fn text(report: &Report) -> String {
    let Report { polder, login, warehouse, .. } = report;
    let [held, broken, skipped] =
        [Verdict::Held, Verdict::Broken, Verdict::Skipped].map(|it| report.count(it));
    let ending = if report.interrupted { " It was interrupted." } else { "" };
    let left = report.left_behind.iter().map(|what| format!("Left behind: {what}\n"));
    [
        output::plain(format!("\nPolder {polder}\nWarehouse: {warehouse}\nLogin: {login}\n\n")),
        report.assumptions.iter().map(assumption).collect(),
        output::plain(String::from_iter(report.questions.iter().map(answer))),
        format!("\n{held} held, {broken} broken, {skipped} skipped.{ending}\n"),
        output::plain(String::from_iter(left)),
    ]
    .concat()
}

fn assumption(Tried { claim, outcome, detail, otherwise }: &Tried) -> String {
    let (word, colour, cost) = match outcome {
        Verdict::Held => ("held", AnsiColor::Green, None),
        Verdict::Broken => ("BROKEN", AnsiColor::Red, Some(format!("so {otherwise}"))),
        Verdict::Skipped => ("skipped", AnsiColor::Yellow, None),
    };
    output::marked(
        word,
        colour,
        9,
        [claim.to_string()].into_iter().chain(detail.clone()).chain(cost),
    )
}

fn answer(Answer { question, observations }: &Answer) -> String {
    let lines = observations.iter().map(|it| format!("  {}: {}\n", it.subject, it.found));
    format!("\n{question}\n{}", String::from_iter(lines))
}

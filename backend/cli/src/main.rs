//! The `polder` binary: arguments in, text out.

mod checkout;
mod commands;
mod credentials;
mod disk;
mod engines;
mod exit;
mod installation;
mod keeper;
mod live;
mod logging;
mod output;
mod progress;
mod remote;
mod runs;
mod signals;
mod storage;
mod web_app;
mod workspace;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{
    commands::{
        access, adopt, apply, audit, backups, demo, doctor, evidence, force_unlock, hold, import,
        list, maintain, plan, pr_comment, recover, remedy, restore, rotate_key, schema, serve,
        show, validate, verify, worker,
    },
    exit::{Exit, Outcome},
};

/// With glibc's, every thread keeps the memory of the largest scan that it has had a part in.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Keeps Delta tables the way their specs in git say.
#[derive(Parser)]
#[command(name = "polder", version, after_help = Exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    server: remote::ServerArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Run the web app, the API and workers
    Serve(serve::Args),
    /// Run more workers for a server
    Worker(worker::Args),
    /// Get back into a server on which no administrator can sign in
    Recover(recover::Args),
    /// Run a server with an example repository and lake to try Polder on
    Demo(demo::Args),
    /// Check the specs, without connecting to anything
    Validate(validate::Args),
    /// Show or save the steps that would make the tables match their specs
    Plan(plan::PlanArgs),
    /// Show a saved plan
    Show(show::Args),
    /// Run a saved plan, or plan, ask and run
    Apply(apply::Args),
    /// Exit with 2 if the tables differ from their specs
    Drift(plan::Args),
    /// Edit the specs until they describe the tables as they are
    Adopt(adopt::Args),
    /// Write specs for what is in a schema
    Import(import::Args),
    /// List the specs, and whether their objects exist
    List(list::Args),
    /// Plan taking a table back to an earlier version
    Restore(restore::Args),
    /// Run maintenance jobs: retention, optimize, vacuum and backups
    Maintain(maintain::Args),
    /// List backups, and restore from them
    #[command(subcommand)]
    Backups(backups::Command),
    /// Show what retention deleted, and where those rows still survive
    Evidence(evidence::Args),
    /// Lengthen a table's own retention to back a vacuum rule
    Remedy(remedy::Args),
    /// Place, list and lift legal holds
    #[command(subcommand)]
    Hold(hold::Command),
    /// Check the project, the connection and its rights, and say how to grant what is missing
    Doctor(doctor::Args),
    /// Show a table's owner, grants, masks, row filter and policies
    Access(access::Args),
    /// Try what Polder assumes of Databricks in a scratch schema, and print a report
    Verify(verify::Args),
    /// Release the lock of a run that died
    ForceUnlock(force_unlock::Args),
    #[command(flatten)]
    Remote(remote::Command),
    /// Keep one comment on a pull request up to date
    PrComment(pr_comment::Args),
    /// Check or export a server's audit log
    #[command(subcommand)]
    Audit(audit::Command),
    /// Seal a server's stored secrets under a new key
    RotateKey(installation::DataDir),
    /// Print a JSON Schema for editors
    Schema(schema::Args),
    /// Print the script with which a shell completes these commands
    Completions { shell: clap_complete::Shell },
    /// Print the version
    Version,
}

#[tokio::main]
async fn main() -> ExitCode {
    // Dependencies bring in two providers, and rustls panics unless one is chosen.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    exit::report(run(&Cli::command().get_matches()).await)
}

async fn run(matches: &ArgMatches) -> Outcome {
    let Cli { command, server } = Cli::from_arg_matches(matches)?;
    if let Some(outcome) = remote::route(&command, &server, matches).await {
        return outcome;
    }
    match command {
        Command::Serve(args) => serve::run(args).await,
        Command::Worker(args) => worker::run(args).await,
        Command::Recover(args) => recover::run(args).await,
        Command::Demo(args) => demo::run(args).await,
        Command::Validate(args) => validate::run(args),
        Command::Plan(args) => plan::plan(args).await,
        Command::Show(args) => show::run(&args),
        Command::Apply(args) => apply::run(args).await,
        Command::Drift(args) => plan::drift(args).await,
        Command::Adopt(args) => adopt::run(args).await,
        Command::Import(args) => import::run(args).await,
        Command::List(args) => list::run(args).await,
        Command::Restore(args) => restore::run(args).await,
        Command::Maintain(args) => maintain::run(args).await,
        Command::Backups(command) => backups::run(command).await,
        Command::Evidence(args) => evidence::run(args).await,
        Command::Remedy(args) => remedy::run(args).await,
        Command::Hold(command) => hold::run(command).await,
        Command::Doctor(args) => doctor::run(args).await,
        Command::Access(args) => access::run(args).await,
        Command::Verify(args) => verify::run(args).await,
        Command::ForceUnlock(args) => force_unlock::run(args).await,
        Command::Remote(_) => unreachable!("these have gone through a server"),
        Command::PrComment(args) => pr_comment::run(args).await,
        Command::Audit(command) => audit::run(command, &server).await,
        Command::RotateKey(args) => rotate_key::run(args).await,
        Command::Schema(args) => schema::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "polder", &mut script);
            output::print(&String::from_utf8(script)?)?;
            Ok(Exit::Success)
        }
        Command::Version => {
            output::print(&Cli::command().render_version())?;
            Ok(Exit::Success)
        }
    }
}

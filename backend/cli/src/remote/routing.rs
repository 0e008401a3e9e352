//! Which commands go through a server, and what they may not be given then.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{ArgMatches, error::ErrorKind, parser::ValueSource};

use super::{
    Remote, ServerArgs, backups, drift, evidence, holds, plans, promotion, proposals, review, runs,
    stop,
};
use crate::{
    Command as Any,
    checkout::ProjectArgs,
    exit::{Exit, Outcome},
    output::{self, SavedPlan},
    signals::stop_signal,
};

/// The commands that only a server can do.
#[derive(clap::Subcommand)]
pub enum Command {
    /// With a server: list, approve, reject, schedule and undo what people review
    Review(Targeted<review::Command>),
    /// With a server: list adoptions and imports, and send them to git
    Proposals(Targeted<proposals::Command>),
    /// With a server: list maintenance jobs and their runs, and resume one
    Runs(Targeted<runs::Command>),
    /// With a server: have it fetch the project's repository
    Sync,
    /// With a server: show where each revision stands
    Pipeline(review::Formatted),
    /// With a server: move a revision on to the next environment
    Promote(promotion::PromoteArgs),
    /// With a server: print what merging a pull request would do
    PullRequest(promotion::PullRequestArgs),
}

#[derive(clap::Args)]
pub struct Targeted<C: clap::Subcommand> {
    #[command(subcommand)]
    command: C,
    /// The environment, if not the only one or the project file's default
    #[arg(short, long, global = true)]
    target: Option<String>,
}

/// Arguments by their ids, and as people know them.
const SERVER_DECIDES: [(&str, &str); 9] = [
    ("lake", "--lake"),
    ("warehouse_id", "--warehouse-id"),
    ("profile", "--profile"),
    ("backup_to", "--backup-to"),
    ("sees_every_row", "--sees-every-row"),
    ("destination", "a backup destination"),
    ("files", "a maintenance file"),
    ("check_order", "--check-order"),
    ("clone", "--clone"),
];

/// `None` if the command is to run here, without a server.
pub async fn route(command: &Any, args: &ServerArgs, matches: &ArgMatches) -> Option<Outcome> {
    let typed = Typed::of(matches);
    let outcome = match command {
        Any::Remote(_) => run(command, args, typed).await,
        _ if args.is_given() && is_for_server(command, typed) => run(command, args, typed).await,
        _ => Err(require_local(command, args).err()?),
    };
    Some(outcome.or_else(|error| {
        let Some(exit) = stop::exit_of(&error) else { return Err(error) };
        output::error(format_args!("{error:#}"));
        Ok(exit)
    }))
}

fn is_for_server(command: &Any, typed: Typed) -> bool {
    match command {
        Any::Show(args) => !args.plan.exists(),
        Any::Plan(_) | Any::Drift(_) | Any::Adopt(_) => !typed.has("against"),
        Any::Apply(_)
        | Any::Import(_)
        | Any::List(_)
        | Any::Restore(_)
        | Any::Maintain(_)
        | Any::Backups(_)
        | Any::Evidence(_)
        | Any::Remedy(_)
        | Any::Hold(_)
        | Any::Doctor(_)
        | Any::Access(_)
        | Any::Verify(_)
        | Any::ForceUnlock(_) => true,
        _ => false,
    }
}

/// A forgotten POLDER_SERVER must not lead round the approvals.
fn require_local(command: &Any, args: &ServerArgs) -> Result<()> {
    if args.commit.is_some() || args.wait.is_some() {
        refuse_usage("--commit and --wait are for a command that goes through a server");
    }
    if let Any::Apply(args) = command
        && let Some(Ok(saved)) = args.plan.as_deref().map(SavedPlan::read)
    {
        ensure!(saved.server.is_none(), "a server made this plan: apply it there, with --server");
    }
    Ok(())
}

async fn run(command: &Any, args: &ServerArgs, typed: Typed<'_>) -> Outcome {
    if let Some((_, name)) = SERVER_DECIDES.iter().find(|(id, _)| typed.has(id)) {
        refuse_usage(&format!("{name} cannot be given with a server, whose settings decide that"));
    }
    let mut client = args.connect()?;
    client.interrupt = stop_signal()?;
    let checkout =
        ProjectArgs { target: typed.value("target"), config: typed.value::<PathBuf>("config") };
    let remote = Remote { client, args, checkout };
    let interrupted_twice = async {
        remote.client.interrupt.cancelled().await;
        stop_signal()?.cancelled().await;
        Ok(Exit::Interrupted)
    };
    tokio::select! {
        outcome = dispatch(&remote, command) => outcome,
        outcome = interrupted_twice => outcome,
    }
}

async fn dispatch(remote: &Remote<'_>, command: &Any) -> Outcome {
    match command {
        Any::Plan(args) => plans::plan(remote, args).await,
        Any::Show(args) => plans::show(remote, args).await,
        Any::Apply(args) => plans::apply(remote, args).await,
        Any::Restore(args) => plans::restore(remote, args).await,
        Any::Drift(args) => drift::drift(remote, args).await,
        Any::List(args) => drift::list(remote, args).await,
        Any::Adopt(args) => proposals::adopt(remote, args).await,
        Any::Import(args) => proposals::import(remote, args).await,
        Any::Maintain(args) => runs::maintain(remote, args).await,
        Any::Backups(command) => backups::run(remote, command).await,
        Any::Remedy(args) => backups::remedy(remote, args).await,
        Any::Evidence(args) => evidence::run(remote, args).await,
        Any::Hold(command) => holds::run(remote, command).await,
        Any::Remote(Command::Review(it)) => review::run(remote, &it.command).await,
        Any::Remote(Command::Proposals(it)) => proposals::run(remote, &it.command).await,
        Any::Remote(Command::Runs(it)) => runs::run(remote, &it.command).await,
        Any::Remote(Command::Pipeline(output)) => promotion::pipeline(remote, output).await,
        Any::Remote(Command::Promote(_)) => promotion::promote(remote).await,
        Any::Remote(Command::PullRequest(args)) => promotion::pull_request(remote, args).await,
        Any::Remote(Command::Sync) => {
            remote.sync(&remote.project().await?).await.map(|()| Exit::Success)
        }
        _ => bail!("this command works on the tables themselves: run it without a server"),
    }
}

/// Ends the program as any other wrong argument does.
pub fn refuse_usage(message: &str) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// The arguments that many commands share, whichever struct holds them.
#[derive(Clone, Copy)]
struct Typed<'a>(&'a ArgMatches);

impl<'a> Typed<'a> {
    fn of(matches: &'a ArgMatches) -> Self {
        matches.subcommand().map_or(Self(matches), |(_, inner)| Self::of(inner))
    }

    fn has(self, id: &str) -> bool {
        self.0.ids().any(|it| it == id) && self.0.value_source(id) == Some(ValueSource::CommandLine)
    }

    fn value<T: Clone + Send + Sync + 'static>(self, id: &str) -> Option<T> {
        self.0.try_get_one(id).ok().flatten().cloned()
    }
}

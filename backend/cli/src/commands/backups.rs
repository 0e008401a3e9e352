use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use chrono::{DateTime, Utc};
use indicatif::{HumanBytes, HumanDuration};
use polder_engine::{
    ApplyError, Attempt, EngineError, Stamp,
    maintenance::{BackupRecord, BackupRestore, Intervention, RestoreOrder, TableRestore},
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::apply::{ask, user};
use crate::{
    exit::{Exit, Outcome},
    keeper::Keeper,
    live::ConnectionArgs,
    output::{self, count, plain},
    remote::refuse_usage,
    signals::stop_signal,
    storage,
};

const TIME: &str = "%F %T UTC";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the backups in a destination, newest first. With -t, only that environment's
    List(ListArgs),
    /// Restore a backup to a new place, or over the original
    Restore(RestoreArgs),
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// What `maintain --backup-to` was given: a folder, s3:// or abfss://. A server knows its own
    destination: Option<String>,
    #[command(flatten)]
    connection: ConnectionArgs,
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).args(["to", "over_original"]))]
pub struct RestoreArgs {
    /// The backup's folder, as `polder backups list` shows it
    pub folder: String,
    /// Only the table at this path in the backup, and no loose files
    #[arg(long, value_name = "PATH")]
    pub table: Option<String>,
    /// A place that holds nothing yet. On a warehouse also a new table's name
    #[arg(long, value_name = "PLACE")]
    pub to: Option<String>,
    /// Where it was copied from. Each table gets a new commit, which can be undone
    #[arg(long)]
    over_original: bool,
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
    /// Let it undo later writes, and replace loose files
    #[arg(long)]
    pub allow_destructive: bool,
    /// Only show what it would do
    #[arg(long)]
    pub dry_run: bool,
    /// Your word that no mask or row filter hides anything from this login to a warehouse
    #[arg(long)]
    sees_every_row: bool,
    #[command(flatten)]
    connection: ConnectionArgs,
}

pub async fn run(command: Command) -> Outcome {
    match command {
        Command::List(args) => list(args).await,
        Command::Restore(args) => restore(args).await,
    }
}

async fn list(args: ListArgs) -> Outcome {
    let Some(destination) = &args.destination else {
        refuse_usage("name the backups' destination")
    };
    let site = args.connection.site_of(Some(destination)).await?;
    let destination = storage::locate(Path::new(""), destination)?;
    let keeper = site.keeper([&destination]).await?;
    let backups = match &args.connection.project.target {
        Some(environment) => keeper.backups(&destination, &environment.to_lowercase()).await?,
        None => keeper.all_backups(&destination).await?,
    };
    if args.json {
        output::print(&output::json(&backups)?)?;
    } else if backups.is_empty() {
        output::note(format_args!("No backups in {destination}."));
    } else {
        output::print(&plain(Vec::from_iter(backups.iter().map(record)).join("\n")))?;
    }
    Ok(Exit::Success)
}

async fn restore(args: RestoreArgs) -> Outcome {
    let cancel = stop_signal()?;
    let planned = cancel.run_until_cancelled(args.plan()).await;
    let (keeper, plan) = planned.ok_or(ApplyError::Cancelled)??;
    output::print(&plain(review(&plan)))?;
    if let Some(cause) = plan.obstacle() {
        return refused(Exit::PlanAgain, &cause);
    }
    if args.dry_run {
        return Ok(Exit::Success);
    }
    if plan.is_destructive() && !args.allow_destructive {
        let cause = "this loses what came after the backup; to lose it, pass --allow-destructive";
        return refused(Exit::Destructive, cause);
    }
    if !args.yes {
        let answer = cancel.run_until_cancelled(ask("Restore?")).await;
        ensure!(answer.ok_or(ApplyError::Cancelled)?, "not confirmed, so nothing was restored");
        if keeper.plan_backup_restore(&plan.order).await? != plan {
            return refused(Exit::PlanAgain, "things have changed since that review; plan again");
        }
    }
    carry_out(&keeper, plan, cancel).await
}

impl RestoreArgs {
    async fn plan(&self) -> Result<(Keeper, BackupRestore)> {
        let backup = storage::locate(Path::new(""), &self.folder)?;
        let site = self.connection.site_of(Some(&self.folder)).await?;
        let site = site.seeing_every_row(self.sees_every_row);
        let to = self.to.as_ref().map(|to| site.locate(to)).transpose()?;
        // Only the backup knows which store the original is in.
        let place = match &to {
            Some(to) => to.clone(),
            None => site.keeper([&backup]).await?.backup(&backup).await?.source,
        };
        let keeper = site.keeper([&backup, &place]).await?;
        let order = RestoreOrder { backup, table: self.table.clone(), to };
        let plan = keeper.plan_backup_restore(&order).await?;
        Ok((keeper, plan))
    }
}

async fn carry_out(keeper: &Keeper, plan: BackupRestore, cancel: CancellationToken) -> Outcome {
    let restored = format!("Restored {}.\n", contents(plan.tables.len(), plan.loose_files));
    let stamp = Stamp { run: Uuid::now_v7().to_string(), step: 0 };
    let attempt =
        Attempt { stamp, started_from: None, user: user(), cancel, receipts: Default::default() };
    match keeper.intervene(&Intervention::RestoreBackup(plan), &attempt).await {
        Ok(()) => output::print(&restored).map(|()| Exit::Success),
        Err(EngineError::Cancelled) => {
            refused(Exit::Interrupted, "stopped; run it again to finish")
        }
        Err(cause) => Err(anyhow!(cause)),
    }
}

fn refused(exit: Exit, cause: &str) -> Outcome {
    output::error(cause);
    Ok(exit)
}

pub fn record(backup: &BackupRecord) -> String {
    let BackupRecord { folder, environment, name, mode, source, .. } = backup;
    let contents = contents(backup.tables.len(), backup.loose_files);
    let mut text = format!("{name} ({mode}, {environment}), {}\n", moment(backup.taken_at));
    text += &format!("  of {source}: {contents}, {}\n  in {folder}\n", HumanBytes(backup.bytes));
    for path in &backup.missed {
        text += &match backup.tables.iter().find(|table| table.path == *path) {
            Some(kept) => format!("  missed {path}; its copy is from {}\n", moment(kept.taken_at)),
            None => format!("  missed {path}\n"),
        };
    }
    text
}

fn review(plan: &BackupRestore) -> String {
    let mut lines = vec![format!("The backup of {}", moment(plan.taken_at))];
    lines.extend(plan.tables.iter().flat_map(table));
    if plan.loose_files > 0 {
        lines.push(format!("  {}", count(plan.loose_files as usize, "loose file")));
        lines.extend(plan.loose_files_replaced.iter().map(|path| format!("    replaces {path}")));
    }
    lines.join("\n") + "\n"
}

fn table(table: &TableRestore) -> Vec<String> {
    let rows = table.from.rows.map(|rows| format!(" ({})", count(rows as usize, "row")));
    let then = format!("version {}{}", table.from.version, rows.unwrap_or_default());
    let mut lines = vec![match table.live_version {
        Some(_) if table.later_writes.is_empty() && table.blocked.is_none() => {
            format!("  {}: still as at {then}; lost or damaged files come back", table.to)
        }
        Some(now) => format!("  {}: from version {now} to what it was at {then}", table.to),
        None => format!("  {}: created at {then}", table.to),
    }];
    lines.extend(table.later_writes.iter().map(|write| format!("    loses {write}")));
    lines.extend(table.blocked.iter().map(|cause| format!("    blocked: {cause}")));
    lines
}

fn contents(tables: usize, loose_files: u64) -> String {
    format!("{} and {}", count(tables, "table"), count(loose_files as usize, "loose file"))
}

fn moment(at: DateTime<Utc>) -> String {
    let age = HumanDuration((Utc::now() - at).to_std().unwrap_or_default());
    format!("{}, {age} ago", at.format(TIME))
}

//! `polder audit`: checking and exporting a server's audit log.

use std::{
    fs::File,
    io::{self, BufReader, Write},
    path::{Path, PathBuf},
    pin::pin,
};

use anyhow::{Context as _, Result, ensure};
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use futures::TryStreamExt as _;
use polder_api::{
    AuditAction, AuditFilter, ChainHead, ExportFormat, UserId, Verification, VerificationQuery,
};
use polder_server::AuditExport;

use crate::{
    exit::{Exit, Outcome},
    installation::DataDir,
    output::{self, count},
    remote::ServerArgs,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the hash chain, and name the first broken event
    Verify(VerifyArgs),
    /// Write the events, oldest first, with the chain's head
    Export(ExportArgs),
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// An export in JSON Lines, to check in place of the log itself
    #[arg(conflicts_with_all = ["against", "head"])]
    export: Option<PathBuf>,
    /// An earlier export, whose head the log must still hold
    #[arg(long, value_name = "EXPORT", conflicts_with = "head")]
    against: Option<PathBuf>,
    /// An earlier head, which the log must still hold
    #[arg(long, value_name = "NUMBER:HASH")]
    head: Option<ChainHead>,
    #[command(flatten)]
    data_dir: DataDir,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// jsonl or csv
    #[arg(short, long, default_value = "jsonl")]
    format: ExportFormat,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only this environment of the --project
    #[arg(short, long)]
    target: Option<String>,
    /// Only what the person with this id did
    #[arg(long, value_name = "ID")]
    actor: Option<UserId>,
    /// Only this action, such as `applied`
    #[arg(long)]
    action: Option<AuditAction>,
    /// Only events about the table with this full name
    #[arg(long)]
    table: Option<String>,
    /// Only events from this time or UTC date on
    #[arg(long, value_name = "TIME", value_parser = moment)]
    since: Option<DateTime<Utc>>,
    /// Only events before this time or UTC date
    #[arg(long, value_name = "TIME", value_parser = moment)]
    until: Option<DateTime<Utc>>,
    #[command(flatten)]
    data_dir: DataDir,
}

pub async fn run(command: Command, server: &ServerArgs) -> Outcome {
    match command {
        Command::Verify(VerifyArgs { export: Some(path), .. }) => verify_file(&path),
        Command::Verify(args) => verify_log(args, server).await,
        Command::Export(args) => export(&args, server).await,
    }
}

fn verify_file(path: &Path) -> Outcome {
    let export = open(path)?;
    let intact = match export.is_whole() {
        true => "The export is intact",
        false => "The export holds a part of the log, and each event in it fits its hash",
    };
    let head = export.head.clone();
    let verification = export.verify().with_context(|| cannot_check(path))?;
    report(&verification, intact, Some(head))
}

async fn verify_log(args: VerifyArgs, server: &ServerArgs) -> Outcome {
    let head = args.against.as_deref().map(open).transpose()?.map(|it| it.head).or(args.head);
    let verification: Verification = if server.is_given() {
        server.connect()?.get_with("/audit/verification", &VerificationQuery { head }).await?
    } else {
        args.data_dir.in_terminal(async |terminal| terminal.verify_audit(head).await).await?
    };
    let sequence = verification.verified;
    let head = verification.head.clone().map(|hash| ChainHead { sequence, hash });
    report(&verification, "The chain is intact", head)
}

fn report(verification: &Verification, intact: &str, head: Option<ChainHead>) -> Outcome {
    if let Some(number) = verification.first_broken {
        let explanation = verification.fault.map_or("", |fault| fault.explanation());
        output::print(&format!("The chain is broken at event {number}. {explanation}\n"))?;
        return Ok(Exit::Failure);
    }
    let events = count(verification.verified.unsigned_abs() as usize, "event");
    let head = head.map(|head| format!("Head: {head}\n")).unwrap_or_default();
    output::print(&format!("{intact}: {events}.\n{head}"))?;
    Ok(Exit::Success)
}

async fn export(args: &ExportArgs, server: &ServerArgs) -> Outcome {
    let Some(path) = &args.output else {
        return write(args, server, &mut io::stdout()).await.map(|()| Exit::Success);
    };
    // An earlier export is evidence, so only a complete one may replace it.
    let cannot_write = || format!("cannot write {}", path.display());
    let folder = std::path::absolute(path)?.parent().with_context(cannot_write)?.to_owned();
    let mut file = tempfile::NamedTempFile::new_in(folder).with_context(cannot_write)?;
    write(args, server, &mut file).await?;
    file.persist(path).with_context(cannot_write)?;
    Ok(Exit::Success)
}

async fn write(args: &ExportArgs, server: &ServerArgs, out: &mut impl Write) -> Result<()> {
    let ExportArgs { format, actor, action, since, until, .. } = *args;
    let table = args.table.clone();
    let mut filter = AuditFilter { actor, action, table, since, until, ..AuditFilter::default() };
    if !server.is_given() {
        ensure!(
            !server.names_project() && args.target.is_none(),
            "--project and --target need --server"
        );
        let from_database = args.data_dir.in_terminal(async |terminal| {
            let mut parts = pin!(terminal.export_audit(filter, format).await?);
            while let Some(part) = parts.try_next().await? {
                out.write_all(&part)?;
            }
            Ok(())
        });
        return from_database.await;
    }
    let client = server.connect()?;
    let project = server.project_if_named(&client).await?;
    if let Some(target) = &args.target {
        let project = project.as_ref().context("--target needs --project")?;
        filter.environment = Some(client.environment(project, Some(target)).await?.id);
    }
    filter.project = project.map(|project| project.id);
    let mut response = client.download(&format!("/audit.{format}"), &filter).await?;
    while let Some(part) = response.chunk().await.context("the export broke off")? {
        out.write_all(&part)?;
    }
    Ok(())
}

fn open(path: &Path) -> Result<AuditExport<BufReader<File>>> {
    let file = File::open(path).with_context(|| cannot_check(path))?;
    AuditExport::open(BufReader::new(file)).with_context(|| cannot_check(path))
}

fn cannot_check(path: &Path) -> String {
    format!("cannot check {}", path.display())
}

fn moment(text: &str) -> Result<DateTime<Utc>, &'static str> {
    let midnight = text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN).and_utc());
    midnight.or_else(|_| text.parse()).map_err(|_| "give 2026-01-31 or 2026-01-31T12:00:00Z")
}

mod ledger;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use chrono::Utc;
use polder_engine::maintenance::{BackupDestination, Cell, Maintain, MaintainError, Occasion};
use polder_spec::maintenance::{Job, Rule, STANDARD_ENVIRONMENTS};
use polder_spec::{Location, LocationError, Store};
use serde::Serialize;
use uuid::Uuid;

use self::ledger::Shown;
use super::apply::user;
use crate::{
    checkout::Checkout,
    credentials,
    exit::{Exit, Outcome},
    keeper::{Keeper, Site},
    live::ConnectionArgs,
    output::{self, ReportFormat},
    signals::stop_signal,
    storage,
};

#[derive(clap::Args)]
pub struct Args {
    /// Maintenance files or folders of them, if not the project's
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    connection: ConnectionArgs,
    /// Only the job with this name. May be repeated
    #[arg(long = "job", value_name = "NAME")]
    pub jobs: Vec<String>,
    /// Change nothing, and show what would go
    #[arg(long)]
    pub dry_run: bool,
    /// Where backup rules write: a folder, s3://, abfss://, or the http(s) address of a backup
    /// service, whose token is read from POLDER_BACKUP_TOKEN
    #[arg(long, value_name = "URL")]
    backup_to: Option<String>,
    /// Your word that no mask or row filter hides anything from this login to a warehouse. Without
    /// it, tables that have one get no retention and no backup
    #[arg(long)]
    sees_every_row: bool,
    /// How many tables to work on at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    parallel: u16,
    #[arg(short, long, value_enum, default_value_t = ReportFormat::Rich)]
    pub format: ReportFormat,
}

#[derive(Serialize)]
pub struct Report<'a> {
    pub run: &'a str,
    pub environment: &'a str,
    pub preview: bool,
    pub cells: Vec<Cell>,
}

pub async fn run(args: Args) -> Outcome {
    let cancel = stop_signal()?;
    let (checkout, environment, jobs) = args.read()?;
    let (mut jobs, mut other_jobs) = args.chosen(jobs)?;
    let lake = args.connection.open_if_any(&checkout, Some(&environment))?;
    let site = args.connection.site(&checkout, jobs.iter().any(has_names)).await?;
    let base = match (&lake, &site) {
        (Some(lake), _) => lake.location().clone(),
        (None, Site::Warehouse { .. }) => Location::catalogs(),
        (None, Site::Storage) => storage::locate(Path::new(""), ".")?,
    };
    if lake.is_none() && matches!(site, Site::Storage) {
        jobs.iter_mut().try_for_each(|job| start_from_file(job, &checkout))?;
        other_jobs.retain_mut(|job| start_from_file(job, &checkout).is_ok());
    }
    let mut places = Vec::new();
    for job in &jobs {
        for path in &job.paths {
            places.push(base.resolve(path).with_context(|| format!("the path {path}"))?);
        }
    }
    let is_relative =
        |to: &String| matches!(to.parse::<Location>(), Err(LocationError::Relative(_)));
    ensure!(
        matches!(site, Site::Storage) || !args.backup_to.as_ref().is_some_and(is_relative),
        "a warehouse cannot write to a folder on this machine; give --backup-to a URL or a volume"
    );
    let destination = args.backup_to.as_deref().map(destination).transpose()?;
    let backups = match &destination {
        Some(BackupDestination::Folder(folder)) => Some(folder.clone()),
        _ => None,
    };
    if destination.is_none() && jobs.iter().flat_map(|it| &it.rules).any(is_backup) {
        output::warning("backups will fail, because --backup-to does not say where they go");
    }
    let places = places.iter().chain(&backups);
    let maintainer = match &lake {
        Some(lake) => Keeper::Embedded(storage::caretaker(places, Some(lake))?),
        None => site.seeing_every_row(args.sees_every_row).keeper(places).await?,
    };
    let run = Uuid::now_v7().to_string();
    let occasion = Occasion {
        run: run.clone(),
        at: Utc::now(),
        environment: environment.clone(),
        user: user(),
        is_preview: args.dry_run,
        backups,
        cancel,
    };
    let ledger = Shown::new();
    let maintain = Maintain {
        maintainer: &*maintainer,
        jobs: &jobs,
        other_jobs: &other_jobs,
        base: &base,
        occasion,
        destination,
        ledger: &ledger,
        tables_at_once: args.parallel.into(),
    };
    let ended = tokio::select! {
        ended = maintain.run() => ended,
        never = ledger.tell_of_stop(&maintain.occasion.cancel) => match never {},
    };
    let cells = ledger.into_cells(&jobs);
    let report = Report { run: &run, environment: &environment, preview: args.dry_run, cells };
    if matches!(ended, Ok(()) | Err(MaintainError::Cancelled)) {
        report.print(args.format, &jobs, &base)?;
    }
    ended?;
    Ok(report.exit())
}

impl Report<'_> {
    pub fn print(&self, format: ReportFormat, jobs: &[Job], base: &Location) -> Result<()> {
        match format {
            ReportFormat::Rich => output::print_styled(&report::text(self, jobs, base)),
            ReportFormat::Json => output::print(&output::json(self)?),
        }
    }

    pub fn exit(&self) -> Exit {
        if self.cells.iter().any(Cell::is_failure) { Exit::Failure } else { Exit::Success }
    }
}

impl Args {
    /// The environment's name, and its jobs.
    fn read(&self) -> Result<(Checkout, String, Vec<Job>)> {
        let project = &self.connection.project;
        let Some(mut checkout) = project.find()? else {
            ensure!(!self.files.is_empty(), "name a maintenance file; there is no project here");
            let Some(environment) = project.target.as_deref().map(str::to_lowercase) else {
                bail!("say with -t which environment this is: {}", STANDARD_ENVIRONMENTS.join(", "))
            };
            // It names a folder of the backups.
            let is_word = environment.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
            ensure!(is_word && !environment.is_empty(), "`{environment}` is no environment's name");
            let checkout = Checkout::implicit();
            let jobs =
                checkout.jobs_alone(&checkout.files.relatives(&self.files)?, &[&environment])?;
            return Ok((checkout, environment, jobs));
        };
        if !self.files.is_empty() {
            checkout.project.maintenance_paths = checkout.files.relatives(&self.files)?;
        }
        let specs = checkout.specs_if_any(project.target.as_deref())?;
        Ok((checkout, specs.target.name, specs.jobs))
    }

    /// The jobs to run, and the others.
    fn chosen(&self, jobs: Vec<Job>) -> Result<(Vec<Job>, Vec<Job>)> {
        ensure!(!jobs.is_empty(), "there are no maintenance jobs; name a file that has some");
        let is_called = |job: &Job, name: &String| job.name.to_lowercase() == name.to_lowercase();
        if let Some(name) = self.jobs.iter().find(|name| !jobs.iter().any(|it| is_called(it, name)))
        {
            let known = Vec::from_iter(jobs.iter().map(|job| format!("`{}`", job.name)));
            bail!("there is no job `{name}`; the jobs are {}", known.join(", "));
        }
        let is_chosen =
            |job: &Job| self.jobs.is_empty() || self.jobs.iter().any(|it| is_called(job, it));
        Ok(jobs.into_iter().partition(is_chosen))
    }
}

/// Without a lake, a relative path starts from the folder of its file.
fn start_from_file(job: &mut Job, checkout: &Checkout) -> Result<()> {
    ensure!(
        job.tables.is_empty(),
        "the job `{}` names tables, so it needs --lake or --warehouse-id",
        job.name
    );
    let file = checkout.files.locate(&job.file);
    for path in &mut job.paths {
        *path = storage::locate(file.parent().unwrap_or(Path::new("")), path)?.to_string();
    }
    Ok(())
}

fn destination(text: &str) -> Result<BackupDestination> {
    let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
    Ok(match scheme.as_deref() {
        Some("http" | "https") => BackupDestination::Service {
            url: text.to_owned(),
            token: credentials::variable(&["POLDER_BACKUP_TOKEN"]).map(Into::into),
        },
        _ => BackupDestination::Folder(storage::locate(Path::new(""), text)?),
    })
}

fn has_names(job: &Job) -> bool {
    let is_name = |path: &String| path.parse().is_ok_and(|it: Location| it.store == Store::Catalog);
    !job.tables.is_empty() || job.paths.iter().any(is_name)
}

fn is_backup(rule: &Rule) -> bool {
    matches!(rule, Rule::Backup(_))
}

use std::{convert::Infallible, io, path::PathBuf};

use anyhow::{Result, ensure};
use async_trait::async_trait;
use indicatif::ProgressBar;
use polder_engine::{
    Apply, ApplyError, Consent, Journal, JournalError, StepRecord, StepStatus, refusal,
};
use polder_planner::{Options, Plan, Risk, render};
use tokio_util::sync::CancellationToken;

use crate::{
    checkout::Checkout,
    engines::Place,
    exit::{Exit, Outcome},
    live::{ReadArgs, Source, require_all_read},
    output::{self, SavedPlan},
    progress,
    runs::{Lock, Run},
    signals::stop_signal,
};

#[derive(clap::Args)]
pub struct Args {
    /// A saved plan, which runs without asking. Applying it again resumes a run that stopped
    #[arg(conflicts_with_all = ["target", "select"])]
    pub plan: Option<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
    /// Only the specs whose name matches this shell pattern. May be repeated
    #[arg(short, long, value_name = "PATTERN")]
    pub select: Vec<String>,
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
    /// Let the plan lose data
    #[arg(long)]
    pub allow_destructive: bool,
}

pub async fn run(args: Args) -> Outcome {
    let cancel = stop_signal()?;
    let prepared = cancel.run_until_cancelled(args.prepare()).await;
    let (place, plan) = prepared.ok_or(ApplyError::Cancelled)??;
    if plan.steps.is_empty() {
        output::note("Nothing to apply.");
    } else {
        let lock = Lock::acquire(&place, &plan.target, &user()).await?;
        let applied = tokio::select! {
            applied = args.apply(&place, &lock, &plan, cancel.clone()) => applied,
            never = keep_renewing(&lock, &cancel) => match never {},
        };
        let released = lock.release().await;
        applied.and(released.map_err(Into::into))?;
        output::print(&format!("Applied {}.\n", output::count(plan.steps.len(), "step")))?;
    }
    require_all_read(&plan).map(|()| Exit::Success)
}

impl Args {
    fn consent(&self) -> Consent {
        if self.allow_destructive { Consent::LossConfirmed } else { Consent::KeepData }
    }

    /// The plan, once it is clear that it may run.
    async fn prepare(&self) -> Result<(Place, Plan)> {
        let (place, plan) = match &self.plan {
            Some(path) => {
                let plan = SavedPlan::read(path)?.plan;
                refusal(&plan, self.consent()).map_or(Ok(()), Err)?;
                let checkout = match self.read.connection.lake {
                    Some(_) => Checkout::implicit(),
                    None => self.read.project().require()?,
                };
                return Ok((self.read.open(&checkout, &plan.target).await?, plan));
            }
            None => {
                let (checkout, specs) = self.read.load()?;
                let place = self.read.open(&checkout, &specs.target.name).await?;
                let options = Options { select: self.select.clone(), ..Options::default() };
                (place.clone(), Source::Live(place).plan(&specs, &options).await?)
            }
        };
        output::print_styled(&render::text(&plan))?;
        refusal(&plan, self.consent()).map_or(Ok(()), Err)?;
        ensure!(
            self.yes || plan.steps.is_empty() || confirm(&plan).await,
            "not confirmed, so nothing was applied"
        );
        Ok((place, plan))
    }

    async fn apply(
        &self,
        place: &Place,
        lock: &Lock<'_>,
        plan: &Plan,
        cancel: CancellationToken,
    ) -> Result<()> {
        let user = user();
        // A fresh plan starts from what is there now, so only a saved one resumes.
        let unfinished =
            if self.plan.is_some() { Run::unfinished(lock, plan).await? } else { None };
        let run = match unfinished {
            Some(run) => {
                output::note(format_args!("Resuming run {}.", run.id()));
                run
            }
            None => Run::start(lock, plan, &user).await?,
        };
        let journal = Shown {
            run: run.journal(),
            plan,
            bar: progress::bar(plan.steps.len(), "Checking the tables"),
        };
        let consent = self.consent();
        let applied = Apply {
            engine: place.engine(),
            plan,
            run: run.id(),
            journal: &journal,
            user: &user,
            consent,
            cancel,
        }
        .run()
        .await;
        drop(journal);
        if let Err(ApplyError::StepFailed { .. } | ApplyError::Cancelled) = applied {
            report_what_is_left(run.journal(), plan).await?;
            output::help(run.way_on(self.plan.is_some()));
        }
        let ended = run.end(applied.is_ok()).await;
        applied?;
        Ok(ended?)
    }
}

/// A run's journal that also tells the terminal.
struct Shown<'a> {
    run: &'a dyn Journal,
    plan: &'a Plan,
    bar: ProgressBar,
}

#[async_trait]
impl Journal for Shown<'_> {
    async fn records(&self) -> Result<Vec<StepRecord>, JournalError> {
        self.run.records().await
    }

    async fn record(&self, record: &StepRecord) -> Result<(), JournalError> {
        self.run.record(record).await?;
        let word = match record.status {
            StepStatus::Started => {
                self.bar.set_position(record.step as u64);
                self.bar.set_message(output::plain(&self.plan.steps[record.step].summary));
                return Ok(());
            }
            StepStatus::Done => "done",
            StepStatus::Skipped => "holds",
            StepStatus::Failed => "failed",
            StepStatus::Cancelled => "stopped",
        };
        let restore_point = match record.version_before {
            _ if record.status != StepStatus::Done
                || self.plan.steps[record.step].risk < Risk::Rewrite =>
            {
                String::new()
            }
            Some(version) => format!(" (it was at version {version})"),
            None => " (no version to go back to)".to_owned(),
        };
        self.bar.suspend(|| output::note(line(word, self.plan, record.step) + &restore_point));
        Ok(())
    }
}

fn line(word: &str, plan: &Plan, index: usize) -> String {
    let step = &plan.steps[index];
    format!("{word:>7}  {}. {}: {}", index + 1, step.object, step.summary)
}

async fn report_what_is_left(run: &dyn Journal, plan: &Plan) -> Result<()> {
    let first_untried =
        run.records().await?.iter().map(|record| record.step + 1).max().unwrap_or(0);
    (first_untried..plan.steps.len()).for_each(|index| output::note(line("not run", plan, index)));
    Ok(())
}

/// Keeps the lock alive through a long step, and stops that step if the lock is lost.
async fn keep_renewing(lock: &Lock<'_>, cancel: &CancellationToken) -> Infallible {
    loop {
        if lock.renew_when_due().await.is_err() {
            cancel.cancel();
        }
    }
}

async fn confirm(plan: &Plan) -> bool {
    ask(&format!("Apply {} to {}?", output::count(plan.steps.len(), "step"), plan.target)).await
}

/// A closed input says no.
pub async fn ask(question: &str) -> bool {
    anstream::eprint!("{} [y/N] ", output::plain(question));
    let (send, answer) = tokio::sync::oneshot::channel();
    // Tokio's own stdin would keep an interrupted process alive until a line arrives.
    std::thread::spawn(move || send.send(io::stdin().lines().next().and_then(Result::ok)));
    let answer = answer.await.ok().flatten().unwrap_or_default();
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

pub fn user() -> String {
    ["USER", "LOGNAME"]
        .iter()
        .find_map(|name| std::env::var(name).ok())
        .unwrap_or_else(|| "someone".to_owned())
}

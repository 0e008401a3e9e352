//! Whether a job's deleting rules have the approval that the policy wants, and asking for it.
//!
//! A rule is approved once, in a request that holds the job and a preview of it. It stays approved
//! until it changes, whatever becomes of its approvers.

use std::collections::{BTreeSet, HashMap};

use chrono::Utc;
use polder_api::{
    Concern, DeletingRules, JobDefinition, JobWarning,
    PlanStatus::{self, Applied, AwaitingApproval, Rejected},
    PreviewedTable, RevisionId, Rule, RunId, RunMode, Stamp, Wish,
};
use polder_spec::maintenance::Job;
use sea_orm::ConnectionTrait;

use super::{jobs, runs};
use crate::{
    audit,
    db::Change,
    environments::Environment,
    error::Result,
    policy::{
        Panel,
        requests::{self, Draft, Topic},
        rule_is_approved,
    },
    revisions,
};

/// What the policy lets an environment's jobs delete, at one moment.
pub(super) struct Clearance {
    /// By job. `None` if the policy wants no approval.
    approved: Option<HashMap<String, DeletingRules>>,
    new_tables_wait: bool,
    frozen: Option<String>,
    lake: String,
}

impl Clearance {
    pub async fn of(
        db: &impl ConnectionTrait,
        environment: &Environment,
        jobs: &[Job],
    ) -> Result<Self> {
        let panel = Panel::of(db, environment).await?;
        let judgement = panel.judge_unreviewed(Concern::DeletingRules);
        let approved = match judgement.is_approved() {
            true => None,
            false => Some(newest_of_each(db, environment, jobs, &[Applied]).await?),
        };
        Ok(Self {
            approved,
            new_tables_wait: panel.policy.new_tables_wait,
            frozen: judgement.frozen,
            lake: environment.base()?.to_string(),
        })
    }

    /// Why this rule of the job may not run on the table at `location`.
    pub fn objection(&self, job: &Job, rule: usize, location: &str) -> Option<String> {
        job.rules.get(rule).filter(|rule| rule.deletes())?;
        let wants_approval = self.approved.as_ref().and_then(|approved| {
            let job = jobs::definition(job.clone());
            self.gap(approved.get(&job.name), &job, rule, [location])
        });
        wants_approval.map(str::to_owned).or_else(|| self.frozen.clone())
    }

    fn wants_approval(&self, job: &Job, tables: &[PreviewedTable]) -> bool {
        let granted = |all: &HashMap<_, _>| self.covers(all.get(&job.name), job, tables);
        self.approved.as_ref().is_some_and(|all| !granted(all))
    }

    fn covers(&self, rules: Option<&DeletingRules>, job: &Job, tables: &[PreviewedTable]) -> bool {
        let job = jobs::definition(job.clone());
        let locations = || tables.iter().map(|table| table.location.as_str());
        let mut deleting = job.rules.iter().enumerate().filter(|(_, rule)| Rule::deletes(rule));
        deleting.all(|(rule, _)| self.gap(rules, &job, rule, locations()).is_none())
    }

    fn gap<'a>(
        &self,
        rules: Option<&DeletingRules>,
        job: &JobDefinition,
        rule: usize,
        locations: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'static str> {
        let fits =
            |it: &&DeletingRules| it.lake == self.lake && rule_is_approved(&it.job, job, rule);
        let Some(rules) = rules.filter(fits) else { return Some("the rule waits for approval") };
        let is_new = |location: &str| rules.tables.iter().all(|it| it.location != location);
        (self.new_tables_wait && locations.into_iter().any(is_new))
            .then_some("the table is new since the rule was approved, and waits for approval")
    }
}

/// For a locked environment whose jobs, settings or policy have just changed.
pub(crate) async fn follow(change: &mut Change, environment: &Environment) -> Result<()> {
    let jobs = jobs::others(&**change, environment, &[]).await?;
    let clearance = Clearance::of(&**change, environment, &jobs).await?;
    let is_outdated = |wish: &Wish| match wish {
        Wish::DeletingRules(rules) => !jobs.iter().any(|job| {
            job.name == rules.job.name
                && job.rules.iter().any(|rule| rule.deletes())
                && clearance.covers(Some(rules), job, &[])
        }),
        _ => false,
    };
    requests::overtake(change, environment, is_outdated, "The job has changed since.").await?;
    preview_unapproved(change, environment, jobs.into_iter().map(|job| (job, Vec::new())).collect())
        .await
}

/// Has those jobs previewed that lack approval for their tables, unless that was asked for already.
pub(super) async fn preview_unapproved(
    change: &mut Change,
    environment: &Environment,
    jobs: Vec<(Job, Vec<PreviewedTable>)>,
) -> Result<()> {
    let unasked = unasked(change, environment, jobs, &[AwaitingApproval, Rejected]).await?;
    if !unasked.is_empty() {
        let jobs = unasked.into_iter().map(|(job, _)| job).collect();
        runs::request(change, environment, RunMode::Preview, jobs, by_polder()).await?;
    }
    Ok(())
}

/// Opens a request for each job of a finished preview that lacks approval, even if one was rejected.
pub(super) async fn ask(
    change: &mut Change,
    environment: &Environment,
    (preview_id, revision_id): (RunId, RevisionId),
    jobs: Vec<(Job, Vec<PreviewedTable>)>,
) -> Result<()> {
    for (job, tables) in unasked(change, environment, jobs, &[AwaitingApproval]).await? {
        let authors = authors(change, environment, &job, revision_id).await?;
        let (topic, title) = (Topic::Job(job.name.clone()), format!("Let {} delete", job.name));
        let (job, lake) = (jobs::definition(job), environment.base()?.to_string());
        let wish =
            Wish::DeletingRules(DeletingRules { job, lake, revision_id, preview_id, tables });
        let draft = Draft { topic, title, wish, asked: by_polder(), authors };
        requests::ask(change, environment, draft).await?;
    }
    Ok(())
}

pub(super) async fn warnings(
    db: &impl ConnectionTrait,
    environment: &Environment,
    jobs: &[Job],
) -> Result<Vec<JobWarning>> {
    let clearance = Clearance::of(db, environment, jobs).await?;
    let waiting = requests::waiting(db, environment.id).await?;
    let warning = |job: &Job| {
        let request_id = waiting.get(&Topic::Job(job.name.clone()).to_string()).copied();
        let message = match (clearance.wants_approval(job, &[]), request_id) {
            (true, Some(_)) => "skips its new or changed deleting rules until they are approved",
            (true, None) => "skips its new or changed deleting rules. A preview asks for approval",
            (false, Some(_)) => "deletes nothing from new tables until that is approved",
            (false, None) => return None,
        };
        let message = format!("The job {} {message}.", job.name);
        Some(JobWarning { job: job.name.clone(), message, plan_id: None, request_id })
    };
    Ok(jobs.iter().filter_map(warning).collect())
}

/// Of those that are still the environment's, the ones that no request with these statuses covers.
async fn unasked(
    change: &Change,
    environment: &Environment,
    jobs: Vec<(Job, Vec<PreviewedTable>)>,
    statuses: &[PlanStatus],
) -> Result<Vec<(Job, Vec<PreviewedTable>)>> {
    let current = jobs::others(&**change, environment, &[]).await?;
    let clearance = Clearance::of(&**change, environment, &current).await?;
    let mut unasked = Vec::new();
    for (job, tables) in jobs.into_iter().filter(|_| !environment.observe_only) {
        if current.contains(&job) && clearance.wants_approval(&job, &tables) {
            let asked = newest(&**change, environment, &job, statuses).await?;
            if !clearance.covers(asked.as_ref(), &job, &tables) {
                unasked.push((job, tables));
            }
        }
    }
    Ok(unasked)
}

/// Those who changed the job's file, or the project file that gives it variables, since its rules
/// were last approved.
async fn authors(
    change: &Change,
    environment: &Environment,
    job: &Job,
    until: RevisionId,
) -> Result<BTreeSet<String>> {
    let since = newest(&**change, environment, job, &[Applied]).await?.map(|it| it.revision_id);
    let mut authors = BTreeSet::new();
    for file in revisions::project_file(&**change, until).await?.iter().chain([&job.file]) {
        for (before, after) in revisions::changes_to(&**change, file, since, until).await? {
            authors.extend(revisions::author_emails(&**change, before, after).await?);
        }
    }
    Ok(authors)
}

async fn newest(
    db: &impl ConnectionTrait,
    environment: &Environment,
    job: &Job,
    statuses: &[PlanStatus],
) -> Result<Option<DeletingRules>> {
    let mut by_job = newest_of_each(db, environment, std::slice::from_ref(job), statuses).await?;
    Ok(by_job.remove(&job.name))
}

/// By job.
async fn newest_of_each(
    db: &impl ConnectionTrait,
    environment: &Environment,
    jobs: &[Job],
    statuses: &[PlanStatus],
) -> Result<HashMap<String, DeletingRules>> {
    let topics = Vec::from_iter(jobs.iter().map(|job| Topic::Job(job.name.clone())));
    let mut by_job = HashMap::new();
    for request in requests::newest(db, environment.id, &topics, statuses).await? {
        if let Wish::DeletingRules(rules) = request.wish.0 {
            by_job.insert(rules.job.name.clone(), rules);
        }
    }
    Ok(by_job)
}

fn by_polder() -> Stamp {
    Stamp { by: audit::polder(), at: Utc::now() }
}

//! Everything that is stored about one plan.

use std::collections::BTreeSet;

use polder_api::{Availability, Concern, PlanId, TaskKind};
use polder_engine::{Consent, RestoreTo, restore_points};
use polder_planner::Plan;
use polder_spec::ObjectName;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder};

use super::{PlanRow, conditions, content, gist, step_run};
use crate::{
    db::Change,
    environments::Environment,
    error::{Error, Result},
    policy::{self, Authors, Hearing, Matter, Panel, RemarkKind},
    tasks::{Task, task},
};

pub(super) struct Dossier {
    pub row: PlanRow,
    pub environment: Environment,
    /// `None` until it has been planned.
    pub content: Option<content::Model>,
    pub runs: Vec<step_run::Model>,
    pub hearing: Hearing,
    /// By something other than the policy.
    pub held_back: Option<Availability>,
    tasks: Vec<Task>,
}

impl Dossier {
    pub async fn read(db: &impl ConnectionTrait, id: PlanId) -> Result<Self> {
        let row = PlanRow::find(db, id).await?;
        let environment = Environment::find(db, row.environment_id).await?;
        Self::gather(db, environment, row, content::whole(db, id).await?).await
    }

    /// For showing the plan. See [`content::without_fingerprint`].
    pub async fn skim(db: &impl ConnectionTrait, id: PlanId) -> Result<Self> {
        let row = PlanRow::find(db, id).await?;
        let environment = Environment::find(db, row.environment_id).await?;
        Self::gather(db, environment, row, content::without_fingerprint(db, id).await?).await
    }

    pub async fn lock(change: &Change, id: PlanId) -> Result<Self> {
        let (environment, row) = PlanRow::lock(change, id).await?;
        Self::gather(&**change, environment, row, content::whole(&**change, id).await?).await
    }

    /// Enough to tell who could approve or start each plan, in a fixed number of queries. They
    /// have no content, runs or tasks.
    pub async fn outlines(db: &impl ConnectionTrait, rows: Vec<PlanRow>) -> Result<Vec<Self>> {
        let gists = gist::of_plans(db, &rows).await?;
        let matter_of = |row: &PlanRow, environment: &Environment| -> Result<Matter> {
            let concerns = gists.get(&row.id).map(|gist| gist.concerns.clone());
            Ok(matter(row, environment, concerns.unwrap_or_default()))
        };
        let heard = Hearing::of_each(db, rows, |row| row.environment_id, matter_of).await?;
        let plans = Vec::from_iter(heard.iter().map(|(row, environment, _)| (row, environment)));
        let held_back = conditions::held_back(db, &plans).await?;
        let outline = |((row, environment, hearing), held_back)| Self {
            row,
            environment,
            content: None,
            runs: Vec::new(),
            hearing,
            held_back,
            tasks: Vec::new(),
        };
        Ok(heard.into_iter().zip(held_back).map(outline).collect())
    }

    pub fn plan(&self) -> Result<&Plan> {
        let content = self.content.as_ref();
        content
            .map(|content| &*content.plan)
            .ok_or_else(|| Error::conflict("not_planned", "The plan has no steps yet."))
    }

    /// `plan 3 in dev`
    pub fn title(&self) -> String {
        self.row.title(&self.environment)
    }

    pub fn consent(&self) -> Consent {
        match self.hearing.stamp_of(RemarkKind::LossConfirmation) {
            Some(_) => Consent::LossConfirmed,
            None => Consent::KeepData,
        }
    }

    pub fn latest_task(&self, kind: TaskKind) -> Option<&Task> {
        self.tasks.iter().rfind(|task| task.kind == kind)
    }

    /// Where an undo would take each table.
    pub fn restore_points(&self) -> Vec<(ObjectName, RestoreTo)> {
        let records: Vec<_> = self.runs.iter().map(|run| run.record.0.clone()).collect();
        self.plan().map(|plan| restore_points(plan, &records)).unwrap_or_default()
    }

    async fn gather(
        db: &impl ConnectionTrait,
        environment: Environment,
        row: PlanRow,
        content: Option<content::Model>,
    ) -> Result<Self> {
        let concerns = content.as_ref().map(|it| policy::concerns_of(&it.plan.steps));
        let matter = matter(&row, &environment, concerns.unwrap_or_default());
        let held_back = conditions::held_back(db, &[(&row, &environment)]).await?.remove(0);
        let tasks = task::Entity::find().filter(task::Column::PlanId.eq(row.id));
        Ok(Self {
            content,
            runs: step_run::of_plan(db, row.id).await?,
            hearing: Hearing::of(db, Panel::of(db, &environment).await?, matter).await?,
            held_back,
            tasks: tasks.order_by_asc(task::Column::Id).all(db).await?,
            row,
            environment,
        })
    }
}

/// `concerns` are those of its steps.
fn matter(row: &PlanRow, environment: &Environment, mut concerns: BTreeSet<Concern>) -> Matter {
    concerns.extend((!row.purpose.follows_specs()).then_some(Concern::Restores));
    Matter {
        id: row.id.0,
        project: row.project_id,
        environment: row.environment_id,
        subject: row.subject(),
        title: row.title(environment),
        page: format!("/environments/{}/plans/{}", row.environment_id, row.id),
        hash: row.hash.clone(),
        concerns,
        asked: row.planned.0.clone(),
        authors: Authors { asker: row.planned.by.id, emails: row.authors.0.clone() },
        details: row.details(),
        tables: Vec::new(),
    }
}

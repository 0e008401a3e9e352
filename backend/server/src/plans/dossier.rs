//! Everything that is stored about one plan.

use polder_api::{PlanId, TaskKind};
use polder_engine::{Consent, RestoreTo, restore_points};
use polder_planner::Plan;
use polder_spec::ObjectName;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder};

use super::{PlanRow, content, review, step_run};
use crate::{
    db::Change,
    environments::Environment,
    error::{Error, Result},
    tasks::{Task, task},
};

pub(super) struct Dossier {
    pub row: PlanRow,
    pub environment: Environment,
    /// `None` until it has been planned.
    pub content: Option<content::Model>,
    pub runs: Vec<step_run::Model>,
    reviews: Vec<review::Model>,
    tasks: Vec<Task>,
}

impl Dossier {
    pub async fn read(db: &impl ConnectionTrait, id: PlanId) -> Result<Self> {
        let row = PlanRow::find(db, id).await?;
        Self::gather(db, Environment::find(db, row.environment_id).await?, row).await
    }

    pub async fn lock(change: &Change, id: PlanId) -> Result<Self> {
        let (environment, row) = PlanRow::lock(change, id).await?;
        Self::gather(&**change, environment, row).await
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

    pub fn reviews(&self, kind: review::Kind) -> impl Iterator<Item = &review::Model> {
        self.reviews.iter().filter(move |review| {
            review.kind == kind && Some(&review.hash) == self.row.hash.as_ref()
        })
    }

    pub fn consent(&self) -> Consent {
        match self.reviews(review::Kind::LossConfirmation).next() {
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
    ) -> Result<Self> {
        let reviews = review::Entity::find().filter(review::Column::PlanId.eq(row.id));
        let tasks = task::Entity::find().filter(task::Column::PlanId.eq(row.id));
        Ok(Self {
            content: content::Entity::find_by_id(row.id).one(db).await?,
            runs: step_run::of_plan(db, row.id).await?,
            reviews: reviews.order_by_asc(review::Column::At).all(db).await?,
            tasks: tasks.order_by_asc(task::Column::Id).all(db).await?,
            row,
            environment,
        })
    }
}

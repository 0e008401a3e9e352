use polder_api::{
    EnvironmentId, JobWarning, ProjectId, RevisionId, RunId, RunMode, RunTotals, Stamp, TaskId,
};
use polder_spec::{Location, maintenance::Job};
use sea_orm::entity::prelude::*;

use crate::db::Stored;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "runs")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: RunId,
    pub project_id: ProjectId,
    pub environment_id: EnvironmentId,
    pub revision_id: RevisionId,
    pub number: i32,
    pub mode: RunMode,
    /// The environment's at the time.
    pub lake: Stored<Location>,
    pub job_names: Vec<String>,
    pub jobs: Stored<Vec<Job>>,
    pub warnings: Stored<Vec<JobWarning>>,
    /// Its time is "now" for every cutoff, on every attempt.
    pub requested: Stored<Stamp>,
    /// Why it may not be resumed.
    pub overtaken: Option<String>,
    /// The newest. The run's status follows from it.
    pub task_id: TaskId,
    /// Its cells, added up. `None` while they may change.
    pub totals: Option<Stored<RunTotals>>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

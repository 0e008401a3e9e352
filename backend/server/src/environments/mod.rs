//! Environments: a target of the project file, connected to real tables.

mod attestation;
mod connecting;
mod diagnosis;
mod environment;
mod history;
mod reach;
mod routes;
mod schedule;
mod settings;
mod storage;
mod turns;
mod warehouse;

use std::collections::{BTreeMap, HashMap};

pub(crate) use environment::Model as Environment;
use environment::{Column, Entity};
pub(crate) use history::table_version;
use polder_api::{Actor, Availability, EnvironmentId, ProjectId, RevisionId, TaskKind};
use polder_spec::SpecSet;
pub(crate) use routes::routes;
pub(crate) use schedule::{next_run, queue_due_scans};
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect,
    sea_query::LockType,
};
use turns::Turn;

use crate::{
    audit::Subject,
    auth::Caller,
    db::{self, Change},
    error::{Error, Result, refused},
    revisions,
    tasks::{self, NewTask, Task},
};

impl Environment {
    pub(crate) async fn find(db: &impl ConnectionTrait, id: EnvironmentId) -> Result<Self> {
        Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("environment"))
    }

    pub(crate) async fn find_all(
        db: &impl ConnectionTrait,
        ids: Vec<EnvironmentId>,
    ) -> Result<HashMap<EnvironmentId, Self>> {
        Ok(db::by_id::<Entity, _>(db, Column::Id, ids.into_iter().map(Some)).await?)
    }

    /// Also guards the environment's plans, findings and proposals.
    pub(crate) async fn lock(change: &Change, id: EnvironmentId) -> Result<Self> {
        let locked = Entity::find_by_id(id).lock(LockType::NoKeyUpdate);
        locked.one(&**change).await?.ok_or_else(|| Error::not_found("environment"))
    }

    /// The other environments, of any project, that may write where this one may.
    pub(crate) async fn neighbours(&self, db: &impl ConnectionTrait) -> Result<Vec<Self>> {
        let own = self.places(TaskKind::Maintain)?;
        let overlaps =
            |place: &String| own.iter().any(|it| it.starts_with(place) || place.starts_with(it));
        let others = Entity::find().filter(Column::Id.ne(self.id)).order_by_asc(Column::Id);
        let mut others = others.all(db).await?;
        others.retain(|it| it.places(TaskKind::Maintain).is_ok_and(|all| all.iter().any(overlaps)));
        Ok(others)
    }

    /// Oldest first, which is the order to lock them in.
    pub(crate) async fn of_project(db: &impl ConnectionTrait, id: ProjectId) -> Result<Vec<Self>> {
        Ok(Entity::find().filter(Column::ProjectId.eq(id)).order_by_asc(Column::Id).all(db).await?)
    }

    /// Those of every project that the caller may read.
    pub(crate) async fn visible_to(
        db: &impl ConnectionTrait,
        caller: &Caller,
    ) -> Result<BTreeMap<EnvironmentId, Self>> {
        let all = Entity::find().filter(caller.visible(Column::ProjectId)).all(db).await?;
        Ok(all.into_iter().map(|it| (it.id, it)).collect())
    }

    pub(crate) fn subject(&self) -> Subject {
        Subject { project: Some(self.project_id), environment: Some(self.id), ..Subject::default() }
    }

    pub(crate) fn can_read(&self) -> Availability {
        match self.revision() {
            Ok(_) => Availability::Available,
            Err(refusal) => refused("no_revision", refusal.to_string()),
        }
    }

    pub(crate) fn can_write(&self) -> Availability {
        match self.observe_only {
            true => refused(
                "observe_only",
                format!("{} is observe-only, so Polder writes nothing to it.", self.name),
            ),
            false => Availability::Available,
        }
    }

    pub(crate) fn revision(&self) -> Result<RevisionId> {
        self.revision_id.ok_or_else(|| {
            let target = &self.target;
            let reason = format!(
                "No synced revision is valid for the target {target}. Mend the specs, then sync."
            );
            Error::conflict("no_revision", reason)
        })
    }

    pub(crate) fn planner_options(&self) -> polder_planner::Options {
        polder_planner::Options { skip_claims: self.observe_only, ..Default::default() }
    }

    /// Whether what was read under the other's settings still describes this one.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        self.has_tables_of(other)
            && self.connection == other.connection
            && self.observe_only == other.observe_only
    }

    /// For a route that read the storage before it took the lock.
    pub(crate) fn require_unchanged(&self, as_read: &Self) -> Result<()> {
        match self.reaches_like(as_read) {
            true => Ok(()),
            false => Err(Error::conflict("stale", "The settings have just changed. Try again.")),
        }
    }

    pub(crate) async fn enqueue(
        &self,
        change: &Change,
        kind: TaskKind,
        subject: Subject,
        requested_by: &Actor,
    ) -> Result<Task> {
        let Turn { key: exclusive_key, places } = self.turn(change, kind, &subject).await?;
        let task = NewTask {
            kind,
            project: self.project_id,
            subject,
            requested_by,
            exclusive_key,
            places,
        };
        Ok(tasks::enqueue(change, task).await?)
    }

    async fn specs(&self, db: &impl ConnectionTrait) -> Option<SpecSet> {
        Some(revisions::Source::load(db, self.revision_id?, &self.target).await.ok()?.specs)
    }

    fn has_tables_of(&self, other: &Self) -> bool {
        self.connection.has_tables_of(&other.connection)
            && self.target == other.target
            && (self.connection.is_warehouse()
                || self.base().is_ok_and(|lake| self.shares_place(other, &lake)))
    }
}

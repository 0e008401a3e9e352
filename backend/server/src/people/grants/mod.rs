//! Roles, given to people and groups in a project or in one of its environments.

mod grant;
mod routes;

use grant::{Column, Entity, Model};
use polder_api::{Actor, AuditAction, EnvironmentId, Grant, Grantee, GroupId, ProjectId, UserId};
pub(super) use routes::routes;
use sea_orm::{ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter, Select};

use super::{
    groups::{Group, group},
    user,
};
use crate::{
    audit::{Event, Subject},
    db::{self, Change},
    environments::Environment,
    error::{Error, Result},
    projects::Project,
};

pub(super) async fn take_all_from(change: &mut Change, group: GroupId, by: &Actor) -> Result<()> {
    for grant in Entity::find().filter(Column::GroupId.eq(group)).all(&**change).await? {
        grant.take(change, by).await?;
    }
    Ok(())
}

/// Answers alike for an environment of another project and for one that does not exist.
pub(super) async fn require_environment_of(
    db: &impl ConnectionTrait,
    project: Option<ProjectId>,
    environment: Option<EnvironmentId>,
) -> Result<()> {
    match environment {
        Some(id) if Some(Environment::find(db, id).await?.project_id) != project => {
            Err(Error::not_found("environment"))
        }
        _ => Ok(()),
    }
}

impl Model {
    fn subject(&self) -> Subject {
        Subject {
            project: Some(self.project_id),
            environment: self.environment_id,
            ..Subject::default()
        }
    }

    async fn give(self, change: &mut Change, by: &Actor) -> Result<Grant> {
        change.insert(&self).await?;
        let (grant, place) = self.described(change).await?;
        let summary = format!("gave {} the role {} in {place}", grant.name, grant.role);
        let event = Event::new(by, AuditAction::RoleGiven, self.subject(), summary);
        change.audit(event.changed((), &grant));
        Ok(grant)
    }

    async fn take(self, change: &mut Change, by: &Actor) -> Result<()> {
        let (grant, place) = self.described(change).await?;
        Entity::delete_by_id(self.id).exec(&**change).await?;
        let summary = format!("took the role {} in {place} from {}", grant.role, grant.name);
        let event = Event::new(by, AuditAction::RoleTaken, self.subject(), summary);
        change.audit(event.changed(grant, ()));
        Ok(())
    }

    /// Its view, and the name of its environment or project.
    async fn described(&self, change: &Change) -> Result<(Grant, String)> {
        let place = match self.environment_id {
            Some(id) => Environment::find(&**change, id).await?.name,
            None => Project::find(&**change, self.project_id).await?.name,
        };
        Ok((views(&**change, vec![self.clone()]).await?.remove(0), place))
    }
}

fn held_by(user: UserId, groups: &[Group]) -> Select<Entity> {
    let by_group = Column::GroupId.eq_any(groups.iter().map(|group| group.id));
    Entity::find().filter(Condition::any().add(Column::UserId.eq(user)).add(by_group))
}

async fn views(db: &impl ConnectionTrait, rows: Vec<Model>) -> Result<Vec<Grant>> {
    let users = rows.iter().map(|row| row.user_id);
    let users = db::by_id::<user::Entity, _>(db, user::Column::Id, users).await?;
    let groups = rows.iter().map(|row| row.group_id);
    let groups = db::by_id::<group::Entity, _>(db, group::Column::Id, groups).await?;
    // A group that has just been deleted takes its grants along.
    let view = |row: &Model| {
        let (to, name) = match row.user_id {
            Some(id) => (Grantee::Person(id), &users.get(&id)?.name),
            None => (Grantee::Group(row.group_id?), &groups.get(&row.group_id?)?.name),
        };
        let &Model { id, project_id, environment_id, role, .. } = row;
        Some(Grant { id, project_id, environment_id, role, to, name: name.clone() })
    };
    Ok(rows.iter().filter_map(view).collect())
}

//! Users with their groups and roles. Every request asks for these, so it is one query.

use polder_api::{Access, GroupName, ProjectId, UserId};
use sea_orm::{ConnectionTrait, DbErr, FromQueryResult, QueryResult, Statement};

use super::User;
use crate::db::{Stored, sql};

const ACTIVE_USERS: &str = "
    SELECT users.*, own.names::text AS groups, json_build_object(
        'is_administrator', users.is_administrator OR own.administer, 'roles', held.roles
    )::text AS access
    FROM users, LATERAL (
        SELECT array_agg(id) AS ids, coalesce(bool_or(is_administrator), false) AS administer,
            coalesce(json_agg(json_build_object('id', id, 'name', name) ORDER BY id), '[]') AS names
        FROM groups JOIN group_members ON group_id = id WHERE user_id = users.id
    ) AS own, LATERAL (
        SELECT coalesce(json_agg(json_build_object(
            'role', role, 'project_id', project_id, 'environment_id', environment_id
        ) ORDER BY id), '[]') AS roles
        FROM grants WHERE user_id = users.id OR group_id = ANY(own.ids)
    ) AS held
    WHERE deactivated_at IS NULL";

const IS_MEMBER: &str = "
    users.is_administrator
    OR users.id IN (SELECT user_id FROM grants WHERE project_id = ANY($1))
    OR users.id IN (
        SELECT user_id FROM group_members JOIN groups ON groups.id = group_id
        WHERE groups.is_administrator
            OR group_id IN (SELECT group_id FROM grants WHERE project_id = ANY($1))
    )";

pub(crate) struct Rights {
    pub user: User,
    /// Oldest first.
    pub groups: Vec<GroupName>,
    /// What they may do, in their own right and through their groups.
    pub access: Access,
}

impl Rights {
    /// `None` once they are deactivated.
    pub async fn of(db: &impl ConnectionTrait, user: UserId) -> Result<Option<Self>, DbErr> {
        let text = format!("{ACTIVE_USERS} AND users.id = $1");
        Ok(Self::all(db, sql(&text, [user.into()])).await?.pop())
    }

    /// Of the active users who may read any of the projects, by name.
    pub async fn of_members(
        db: &impl ConnectionTrait,
        projects: &[ProjectId],
    ) -> Result<Vec<Self>, DbErr> {
        let text = format!("{ACTIVE_USERS} AND ({IS_MEMBER}) ORDER BY users.name, users.id");
        let projects = Vec::from_iter(projects.iter().map(|id| id.0));
        Self::all(db, sql(&text, [projects.into()])).await
    }

    async fn all(db: &impl ConnectionTrait, statement: Statement) -> Result<Vec<Self>, DbErr> {
        db.query_all_raw(statement).await?.iter().map(Self::read).collect()
    }

    fn read(row: &QueryResult) -> Result<Self, DbErr> {
        Ok(Self {
            user: User::from_query_result(row, "")?,
            groups: row.try_get::<Stored<Vec<GroupName>>>("", "groups")?.0,
            access: row.try_get::<Stored<Access>>("", "access")?.0,
        })
    }
}

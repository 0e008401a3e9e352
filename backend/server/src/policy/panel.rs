//! An environment's policy, with the people whom it is about.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use chrono::Utc;
use polder_api::{Concern, EnvironmentId, GroupId, GroupName, Policy, Quorum, UserId};
use sea_orm::ConnectionTrait;

use super::{Authors, Case, Judgement, Person, judge};
use crate::{
    auth::{Caller, Permission},
    db::sql,
    environments::Environment,
    error::Result,
};

pub(crate) struct Panel {
    pub policy: Policy,
    pub(super) people: Vec<Person>,
    pub(super) groups: BTreeMap<GroupId, String>,
}

impl Panel {
    pub async fn of(db: &impl ConnectionTrait, environment: &Environment) -> Result<Arc<Self>> {
        let panels = Self::of_each(db, std::slice::from_ref(environment)).await?;
        Ok(panels[&environment.id].clone())
    }

    pub(super) async fn of_each(
        db: &impl ConnectionTrait,
        environments: &[Environment],
    ) -> Result<HashMap<EnvironmentId, Arc<Self>>> {
        let policies = super::current_of_each(db, environments).await?;
        let projects = Vec::from_iter(environments.iter().map(|it| it.project_id));
        let members = Caller::members(db, &projects).await?;
        let mut groups = BTreeMap::<GroupId, String>::new();
        for row in db.query_all_raw(sql("SELECT id, name FROM groups", [])).await? {
            groups.insert(row.try_get_by_index(0)?, row.try_get_by_index(1)?);
        }
        let entry = |environment: &Environment| {
            let people = members.iter().filter_map(|member| as_person(member, environment));
            let policy = policies[&environment.id].clone();
            let panel = Self { policy, people: people.collect(), groups: groups.clone() };
            (environment.id, Arc::new(panel))
        };
        Ok(environments.iter().map(entry).collect())
    }

    /// What the policy says now of something that nobody has reviewed.
    pub fn judge_unreviewed(&self, concern: Concern) -> Judgement {
        judge(&self.case(&BTreeSet::from([concern]), &Authors::default()), Utc::now())
    }

    pub(super) fn case<'a>(
        &'a self,
        concerns: &'a BTreeSet<Concern>,
        authors: &'a Authors,
    ) -> Case<'a> {
        let Self { policy, people, .. } = self;
        Case { policy, concerns, authors, people, approvals: Vec::new(), emergency: None }
    }

    pub(super) fn person(&self, id: UserId) -> Option<&Person> {
        self.people.iter().find(|person| person.id == id)
    }

    pub(super) fn approvers(&self, quorum: &Quorum) -> impl Iterator<Item = &Person> {
        let can_act = |person: &&Person| !person.is_service || self.policy.tokens_may_approve;
        self.people.iter().filter(can_act).filter(|it| it.may_approve && it.serves(quorum))
    }

    /// Those that the policy names, or else all.
    pub(super) fn groups_for(&self, policy: Option<&Policy>) -> Vec<GroupName> {
        let named = policy.map(super::named_groups);
        let groups =
            self.groups.iter().filter(|(id, _)| named.as_ref().is_none_or(|it| it.contains(id)));
        groups.map(|(&id, name)| GroupName { id, name: name.clone() }).collect()
    }

    pub(super) fn group_names(&self, quorum: &Quorum) -> Vec<String> {
        let name = |id| self.groups.get(id).map_or("a group that is gone", String::as_str);
        quorum.groups.iter().map(name).map(str::to_owned).collect()
    }
}

/// `None` for a member of other projects only.
fn as_person(member: &Caller, environment: &Environment) -> Option<Person> {
    let may = |permission: Permission| member.may(permission, environment.subject());
    may(Permission::Read).then(|| Person {
        id: member.id(),
        name: member.actor().name,
        email: member.email().to_lowercase(),
        groups: member.groups().iter().map(|group| group.id).collect(),
        is_service: !member.is_person(),
        may_approve: may(Permission::Approve),
        may_apply: may(Permission::Apply),
        may_configure: may(Permission::Configure),
    })
}

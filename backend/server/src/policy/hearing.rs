//! One thing under review, and what may be done about it. The buttons and the routes both ask here.

use std::{collections::BTreeSet, sync::Arc};

use chrono::{DateTime, Utc};
use polder_api::{
    Actor,
    Availability::{self, Available, NotApplicable},
    Concern, EnvironmentId, Overriders, PlanStatus, ProjectId, Stamp, UserId,
};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder};
use uuid::Uuid;

use super::{
    Approval, Authors, Bar, Case, Judgement, Panel, judge,
    remark::{self, Kind, Model as Remark},
};
use crate::{
    audit::Subject,
    auth::{Caller, Permission},
    environments::Environment,
    error::{Result, refused},
};

/// A plan, an intervention or a request, as far as its review goes.
pub(crate) struct Matter {
    pub id: Uuid,
    pub project: ProjectId,
    pub environment: EnvironmentId,
    pub subject: Subject,
    /// Reads on from a verb: `plan 3 in dev`.
    pub title: String,
    /// Its path in the web app.
    pub page: String,
    /// `None` until it has been planned.
    pub hash: Option<String>,
    pub concerns: BTreeSet<Concern>,
    pub asked: Stamp,
    pub authors: Authors,
    /// For each of its audit events.
    pub details: serde_json::Value,
    /// For its audit events too. A plan needs none, since its id leads to the event that names them.
    pub tables: Vec<String>,
}

pub(crate) struct Hearing {
    pub matter: Matter,
    pub(super) panel: Arc<Panel>,
    /// Oldest first.
    pub(super) remarks: Vec<Remark>,
}

impl Hearing {
    pub async fn of(db: &impl ConnectionTrait, panel: Arc<Panel>, matter: Matter) -> Result<Self> {
        let remarks = remarks_on(db, vec![matter.id]).await?;
        Ok(Self { matter, panel, remarks })
    }

    /// For rows of any environments, in a fixed number of queries. They keep their order.
    pub async fn of_each<R>(
        db: &impl ConnectionTrait,
        rows: Vec<R>,
        environment_of: impl Fn(&R) -> EnvironmentId,
        matter_of: impl Fn(&R, &Environment) -> Result<Matter>,
    ) -> Result<Vec<(R, Environment, Self)>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let ids = Vec::from_iter(rows.iter().map(&environment_of));
        let environments = Environment::find_all(db, ids).await?;
        let panels = Panel::of_each(db, &Vec::from_iter(environments.values().cloned())).await?;
        let mut heard = Vec::new();
        for row in rows {
            let environment = &environments[&environment_of(&row)];
            let (matter, panel) = (matter_of(&row, environment)?, panels[&environment.id].clone());
            heard.push((row, environment.clone(), Self { matter, panel, remarks: Vec::new() }));
        }
        let matters = Vec::from_iter(heard.iter().map(|(_, _, hearing)| hearing.matter.id));
        let mut remarks = remarks_on(db, matters).await?;
        for (_, _, hearing) in &mut heard {
            let id = hearing.matter.id;
            hearing.remarks = remarks.extract_if(.., |it| it.matter_id == id).collect();
        }
        Ok(heard)
    }

    pub fn judgement(&self) -> Judgement {
        judge(&self.case(), Utc::now())
    }

    /// What `stored` comes to now. Approvals lapse without anything being written.
    pub fn status(&self, stored: PlanStatus) -> PlanStatus {
        use PlanStatus::{Approved, AwaitingApproval};
        match stored {
            AwaitingApproval | Approved if self.judgement().is_approved() => Approved,
            AwaitingApproval | Approved => AwaitingApproval,
            other => other,
        }
    }

    /// The latest of that kind, for what is stored now.
    pub fn stamp_of(&self, kind: Kind) -> Option<Stamp> {
        self.bound(kind).last().map(Remark::stamp)
    }

    pub fn has_approvals(&self) -> Availability {
        self.still_needed(&self.judgement()).map_or(Available, |it| refused("not_approved", it))
    }

    /// Whether the policy lets it start at that time, if nothing else changes.
    pub fn can_start(&self, at: DateTime<Utc>) -> Availability {
        let judgement = judge(&self.case(), at);
        match (self.still_needed(&judgement), judgement.frozen) {
            _ if judgement.is_overridden => Available,
            (Some(needed), _) => refused("not_approved", needed),
            (None, Some(freeze)) => refused("frozen", freeze),
            (None, None) => Available,
        }
    }

    /// Whether a task may still run in the name of whoever started it.
    pub fn can_run_for(&self, starter: &Actor) -> Availability {
        match starter.id.map(|id| self.panel.person(id)) {
            Some(Some(person)) if person.may_apply => Available,
            Some(_) => refused("forbidden", format!("{} may no longer apply here.", starter.name)),
            None if self.judgement().applies_by_itself => Available,
            None => refused("needs_person", "The policy no longer lets it apply by itself."),
        }
    }

    pub fn can_approve(&self, caller: &Caller) -> Availability {
        let (case, judgement) = (self.case(), self.judgement());
        let action = match case.approver(caller.id(), caller.is_token()) {
            _ if judgement.is_approved() || self.counts(caller.id()) => NotApplicable,
            Ok(person) if judgement.unmet().any(|it| person.serves(&it.quorum)) => Available,
            Ok(_) => refusal(Bar::NotInGroup),
            Err(bar) => refusal(bar),
        };
        self.offer(caller, Permission::Approve, action)
    }

    /// An author may, and so may an approver of any group.
    pub fn can_reject(&self, caller: &Caller) -> Availability {
        self.offer(caller, Permission::Approve, self.unless_token(caller))
    }

    pub fn can_confirm_loss(&self, caller: &Caller) -> Availability {
        self.offer(caller, Permission::ConfirmLoss, self.unless_token(caller))
    }

    pub fn can_override(&self, caller: &Caller) -> Availability {
        let action = match self.panel.policy.overriders {
            Overriders::Nobody => {
                refused("no_override", "The policy allows no emergency override.")
            }
            Overriders::Administrators
                if !caller.may(Permission::Configure, self.matter.subject) =>
            {
                refused("no_override", "Only an administrator may override the policy here.")
            }
            _ => self.unless_token(caller),
        };
        self.offer(caller, Permission::Apply, action)
    }

    /// The action as this caller finds it. A role that does not allow it is the first reason.
    pub fn offer(
        &self,
        caller: &Caller,
        permission: Permission,
        action: Availability,
    ) -> Availability {
        match action {
            NotApplicable => NotApplicable,
            _ => caller.availability(permission, self.matter.subject).and(action),
        }
    }

    /// Whether approving what has this hash would only be a second click.
    pub fn has_approved(&self, caller: &Caller, hash: &str) -> bool {
        self.matter.hash.as_deref() == Some(hash) && self.counts(caller.id())
    }

    pub fn has_confirmed(&self, caller: &Caller, hash: &str) -> bool {
        self.bound(Kind::LossConfirmation).any(|it| it.user_id == caller.id() && it.hash == hash)
    }

    /// Whether this person has an approval of it that counts.
    fn counts(&self, person: UserId) -> bool {
        let bars = self.judgement().bars;
        self.approvals()
            .into_iter()
            .zip(bars)
            .any(|(it, bar)| it.user_id == person && bar.is_none())
    }

    pub(super) fn case(&self) -> Case<'_> {
        let approval = |it: &Remark| Approval { by: it.user_id, at: it.at, by_token: it.by_token };
        Case {
            approvals: self.approvals().into_iter().map(approval).collect(),
            emergency: self.bound(Kind::Override).last().map(approval),
            ..self.panel.case(&self.matter.concerns, &self.matter.authors)
        }
    }

    /// Each person's latest.
    pub(super) fn approvals(&self) -> Vec<&Remark> {
        let mut latest: Vec<&Remark> = Vec::new();
        for approval in self.bound(Kind::Approval) {
            latest.retain(|earlier| earlier.user_id != approval.user_id);
            latest.push(approval);
        }
        latest
    }

    pub(super) fn bound(&self, kind: Kind) -> impl Iterator<Item = &Remark> {
        let hash = self.matter.hash.as_ref();
        self.remarks.iter().filter(move |it| it.kind == kind && Some(&it.hash) == hash)
    }

    fn unless_token(&self, caller: &Caller) -> Availability {
        match caller.is_token() && !self.panel.policy.tokens_may_approve {
            true => refusal(Bar::Token),
            false => Available,
        }
    }
}

/// Oldest first.
async fn remarks_on(db: &impl ConnectionTrait, matters: Vec<Uuid>) -> Result<Vec<Remark>> {
    let remarks = remark::Entity::find().filter(remark::Column::MatterId.eq_any(matters));
    Ok(remarks.order_by_asc(remark::Column::At).all(db).await?)
}

fn refusal(bar: Bar) -> Availability {
    match bar {
        Bar::Token => refused(
            "token",
            "The policy here lets no API token approve, reject, confirm or override.",
        ),
        Bar::Author => refused("author", "You are one of its authors, so another must approve."),
        Bar::NotInGroup => refused("not_in_group", "You are in no group that it still needs."),
        Bar::Gone | Bar::NoRole | Bar::Expired => refused("forbidden", "You are no approver here."),
    }
}

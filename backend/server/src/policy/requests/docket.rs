//! One request with its review, and how it comes to its end.

use polder_api::{
    Actor, AuditAction,
    Availability::{self, Available, NotApplicable},
    Concern, InboxItem, InboxKind,
    PlanStatus::{self, Applied, Approved, AwaitingApproval, Discarded, Stale},
    Request, RequestId, Review, Wish,
};
use sea_orm::{ConnectionTrait, EntityTrait};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Entity, OPEN, RequestRow, lock_open};
use crate::{
    audit,
    auth::{Caller, Permission},
    db::Change,
    environments::Environment,
    error::{Error, Result},
    maintenance::{holds, table_name},
    policy::{self, Authors, Hearing, Matter, Panel},
};

pub(super) struct Docket {
    pub row: RequestRow,
    pub environment: Environment,
    pub hearing: Hearing,
}

impl Docket {
    pub async fn read(db: &impl ConnectionTrait, id: RequestId) -> Result<Self> {
        Self::of(db, find(db, id).await?).await
    }

    pub async fn lock(change: &Change, id: RequestId) -> Result<Self> {
        let environment = find(&**change, id).await?.environment_id;
        // All of them and in their order, since granting one may end others.
        lock_open(change, &Environment::lock(change, environment).await?).await?;
        Self::read(&**change, id).await
    }

    pub async fn of(db: &impl ConnectionTrait, row: RequestRow) -> Result<Self> {
        let environment = Environment::find(db, row.environment_id).await?;
        let panel = Panel::of(db, &environment).await?;
        let hearing = Hearing::of(db, panel, matter(&row, &environment)?).await?;
        Ok(Self { row, environment, hearing })
    }

    pub async fn of_each(db: &impl ConnectionTrait, rows: Vec<RequestRow>) -> Result<Vec<Self>> {
        let heard = Hearing::of_each(db, rows, |row| row.environment_id, matter).await?;
        let docket = |(row, environment, hearing)| Self { row, environment, hearing };
        Ok(heard.into_iter().map(docket).collect())
    }

    pub fn view(&self, caller: &Caller) -> Request {
        let mut summary = self.row.summary();
        if summary.status == Approved {
            summary.status = self.hearing.status(Approved);
        }
        Request {
            summary,
            wish: self.row.wish.0.clone(),
            hash: self.hearing.matter.hash.clone().unwrap_or_default(),
            review: match self.is_open() {
                true => Review {
                    can_reject: self.can_reject(caller),
                    ..self.hearing.review_for(caller)
                },
                false => self.hearing.record_for(caller),
            },
            groups: match &*self.row.wish {
                Wish::Policy { policy, .. } => self.hearing.panel.groups_for(Some(policy)),
                _ => Vec::new(),
            },
            can_approve: self.can_approve(caller),
            can_discard: self.hearing.offer(caller, self.permission(), self.if_open(Available)),
        }
    }

    pub fn inbox_item(&self, caller: &Caller) -> Option<InboxItem> {
        let is_callers = self.row.asked.by.id == Some(caller.id());
        if self.can_approve(caller).is_available() {
            Some(self.hearing.inbox_item(InboxKind::Approve))
        } else {
            let is_ready = is_callers && self.row.status == Approved;
            is_ready.then(|| self.hearing.inbox_item(InboxKind::SaveSettings))
        }
    }

    pub fn is_open(&self) -> bool {
        OPEN.contains(&self.row.status)
    }

    pub fn can_approve(&self, caller: &Caller) -> Availability {
        self.if_open(self.hearing.can_approve(caller))
    }

    pub fn can_reject(&self, caller: &Caller) -> Availability {
        self.if_open(self.hearing.can_reject(caller))
    }

    /// What it takes to ask for it, and so to discard it.
    pub fn permission(&self) -> Permission {
        match *self.row.wish {
            Wish::DeletingRules(_) => Permission::Maintain,
            Wish::LiftHold { .. } => Permission::LiftHold,
            Wish::Policy { .. } | Wish::Settings { .. } => Permission::Configure,
        }
    }

    /// Brings it about, if it is open and has its approvals.
    pub async fn settle(&mut self, change: &mut Change) -> Result<()> {
        if !self.is_open() {
            return Ok(());
        }
        let status = self.hearing.restate(change, self.row.status);
        if status == AwaitingApproval || matches!(*self.row.wish, Wish::Settings { .. }) {
            return if status == self.row.status {
                Ok(())
            } else {
                self.enter(change, status, None).await
            };
        }
        // Granted by nobody, they would pass for approved once the policy asks again.
        let needs_nobody = self.hearing.judgement().shortfalls.is_empty();
        if needs_nobody && matches!(*self.row.wish, Wish::DeletingRules(_)) {
            let reason = "The policy no longer wants deleting rules approved.";
            return self.close(change, &audit::polder(), Stale, Some(reason)).await;
        }
        let asker = self.row.asked.by.clone();
        if !self.is_still_entitled(change, &asker).await? {
            let reason = format!("{} may no longer ask for this.", asker.name);
            return self.close(change, &audit::polder(), Stale, Some(&reason)).await;
        }
        self.close(change, &audit::polder(), Applied, None).await?;
        match self.row.wish.0.clone() {
            Wish::LiftHold { hold_id, reason, .. } => {
                holds::lift(change, hold_id, asker, reason).await
            }
            Wish::Policy { policy, .. } => {
                policy::replace(change, &self.environment, policy, &asker).await
            }
            // Runs look for the newest that was granted.
            Wish::DeletingRules(_) | Wish::Settings { .. } => Ok(()),
        }
    }

    pub async fn close(
        &mut self,
        change: &mut Change,
        actor: &Actor,
        status: PlanStatus,
        reason: Option<&str>,
    ) -> Result<()> {
        let verb = match status {
            Applied => "carried out",
            Discarded => "discarded",
            _ => "found stale",
        };
        let event = self.hearing.event(actor, AuditAction::RequestClosed, verb);
        change.audit(event.details(self.hearing.grounds()).moved(self.row.status, status));
        self.enter(change, status, reason).await
    }

    pub async fn enter(
        &mut self,
        change: &Change,
        status: PlanStatus,
        reason: Option<&str>,
    ) -> Result<()> {
        (self.row.status, self.row.status_reason) = (status, reason.map(str::to_owned));
        Ok(change.save(&self.row).await?)
    }

    async fn is_still_entitled(&self, change: &Change, asker: &Actor) -> Result<bool> {
        let Some(id) = asker.id else { return Ok(true) };
        let asker = Caller::stored(&**change, id).await?;
        Ok(asker.is_some_and(|asker| asker.may(self.permission(), self.environment.subject())))
    }

    fn if_open(&self, action: Availability) -> Availability {
        if self.is_open() { action } else { NotApplicable }
    }
}

async fn find(db: &impl ConnectionTrait, id: RequestId) -> Result<RequestRow> {
    Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("request"))
}

fn matter(row: &RequestRow, environment: &Environment) -> Result<Matter> {
    let concern = match *row.wish {
        Wish::DeletingRules(_) => Concern::DeletingRules,
        Wish::LiftHold { .. } => Concern::LiftingHolds,
        Wish::Policy { .. } | Wish::Settings { .. } => Concern::Loosening,
    };
    let places = match &*row.wish {
        Wish::DeletingRules(rules) => rules.tables.iter().map(|it| &it.location).collect(),
        Wish::LiftHold { label, .. } => vec![label],
        Wish::Policy { .. } | Wish::Settings { .. } => Vec::new(),
    };
    let lake = environment.base()?;
    let places = places.into_iter().filter_map(|place| lake.resolve(place).ok());
    let wish = serde_json::to_vec(&*row.wish).map_err(Error::internal)?;
    let hash = hex::encode(Sha256::digest(wish));
    Ok(Matter {
        id: row.id.0,
        project: row.project_id,
        environment: row.environment_id,
        subject: environment.subject(),
        title: format!("a request in {}: {}", environment.name, row.title),
        page: format!("/environments/{}/requests/{}", row.environment_id, row.id),
        details: json!({ "request": row.id, "hash": hash }),
        tables: places.map(|place| table_name(&lake, &place)).collect(),
        hash: Some(hash),
        concerns: [concern].into(),
        authors: Authors { asker: row.asked.by.id, emails: row.authors.0.clone() },
        asked: row.asked.0.clone(),
    })
}

//! Requests: what needs approval and has no task of its own. The last approval brings it about.
//!
//! Each is changed under its own row's lock, since one about settings is made and redeemed while
//! another environment is locked.

mod docket;
mod routes;
mod row;

use std::collections::{BTreeSet, HashMap};

use docket::Docket;
use polder_api::{
    AuditAction, EnvironmentId, HoldId, InboxItem,
    PlanStatus::{self, Applied, Approved, AwaitingApproval, Discarded, Planning, Stale},
    ProjectId, RequestId, Stamp, Wish,
};
pub(super) use routes::routes;
pub(crate) use row::Model as RequestRow;
use row::{Column, Entity};
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, Select,
    sea_query::LockType,
};

use crate::{
    audit,
    auth::Caller,
    db::{self, Change, Stored},
    environments::Environment,
    error::Result,
};

const OPEN: [PlanStatus; 2] = [AwaitingApproval, Approved];

#[derive(Clone, strum::Display)]
pub(crate) enum Topic {
    #[strum(to_string = "job {0}")]
    Job(String),
    #[strum(to_string = "hold {0}")]
    Hold(HoldId),
    #[strum(to_string = "policy")]
    Policy,
    /// By the environment's name, since a new one has no id yet.
    #[strum(to_string = "settings {0} {1}")]
    Settings(ProjectId, String),
}

pub(crate) struct Draft {
    pub topic: Topic,
    pub title: String,
    pub wish: Wish,
    pub asked: Stamp,
    pub authors: BTreeSet<String>,
}

impl Draft {
    /// With no author but its asker.
    pub fn new(topic: Topic, title: String, wish: Wish, asked: Stamp) -> Self {
        Self { topic, title, wish, asked, authors: BTreeSet::new() }
    }
}

/// Opens a request, unless the same person has the same one open.
pub(crate) async fn ask(
    change: &mut Change,
    environment: &Environment,
    draft: Draft,
) -> Result<RequestId> {
    let topic = draft.topic.to_string();
    for older in lock_open(change, environment).await?.into_iter().filter(|it| it.topic == topic) {
        if (&*older.wish, older.asked.by.id) == (&draft.wish, draft.asked.by.id) {
            return Ok(older.id);
        }
        let mut older = Docket::of(&**change, older).await?;
        let reason = "A newer request has replaced it.";
        older.close(change, &draft.asked.by, Discarded, Some(reason)).await?;
    }
    let row = RequestRow {
        id: RequestId(db::new_id()),
        project_id: environment.project_id,
        environment_id: environment.id,
        topic,
        title: draft.title,
        wish: Stored(draft.wish),
        authors: Stored(draft.authors),
        asked: Stored(draft.asked),
        status: AwaitingApproval,
        status_reason: None,
    };
    change.insert(&row).await?;
    let Docket { row, hearing, .. } = Docket::of(&**change, row).await?;
    let event = hearing.event(&row.asked.by, AuditAction::RequestMade, "made");
    change.audit(event.changed((), &*row.wish));
    hearing.restate(change, Planning);
    Ok(row.id)
}

/// Uses up these requests about settings, if each of them has its approvals now.
pub(super) async fn redeem(change: &mut Change, ids: Vec<RequestId>) -> Result<bool> {
    let mut dockets = Vec::new();
    for id in ids {
        dockets.push(Docket::read(&**change, id).await?);
    }
    if !dockets.iter().all(|docket| docket.hearing.judgement().is_approved()) {
        return Ok(false);
    }
    for mut docket in dockets {
        let asker = docket.row.asked.by.clone();
        docket.close(change, &asker, Applied, None).await?;
    }
    Ok(true)
}

/// The requests that wait for approval, by topic.
pub(crate) async fn waiting(
    db: &impl ConnectionTrait,
    environment: EnvironmentId,
) -> Result<HashMap<String, RequestId>> {
    let rows = with_status(&[AwaitingApproval]).filter(Column::EnvironmentId.eq(environment));
    let rows = rows.select_only().columns([Column::Topic, Column::Id]);
    Ok(rows.into_tuple::<(String, RequestId)>().all(db).await?.into_iter().collect())
}

/// The newest request with one of the statuses on each of the topics that has any.
pub(crate) async fn newest(
    db: &impl ConnectionTrait,
    environment: EnvironmentId,
    topics: &[Topic],
    statuses: &[PlanStatus],
) -> Result<Vec<RequestRow>> {
    let topics = Vec::from_iter(topics.iter().map(Topic::to_string));
    let newest = with_status(statuses)
        .filter(Column::EnvironmentId.eq(environment))
        .filter(Column::Topic.eq_any(topics))
        .distinct_on([Column::Topic])
        .order_by_desc(Column::Topic)
        .order_by_desc(Column::Id);
    Ok(newest.all(db).await?)
}

/// Ends the locked environment's open requests whose wish `is_outdated`.
pub(crate) async fn overtake(
    change: &mut Change,
    environment: &Environment,
    is_outdated: impl Fn(&Wish) -> bool,
    reason: &str,
) -> Result<()> {
    for row in lock_open(change, environment).await? {
        if is_outdated(&row.wish) {
            let mut docket = Docket::of(&**change, row).await?;
            docket.close(change, &audit::polder(), Stale, Some(reason)).await?;
        }
    }
    Ok(())
}

pub(super) async fn reconsider(change: &mut Change, environment: &Environment) -> Result<()> {
    // Granting one may change the policy, and so what becomes of the next.
    for row in lock_open(change, environment).await? {
        Docket::read(&**change, row.id).await?.settle(change).await?;
    }
    Ok(())
}

pub(crate) async fn inbox(db: &impl ConnectionTrait, caller: &Caller) -> Result<Vec<InboxItem>> {
    let rows = with_status(&OPEN).filter(caller.visible(Column::ProjectId)).all(db).await?;
    let dockets = Docket::of_each(db, rows).await?;
    Ok(dockets.iter().filter_map(|docket| docket.inbox_item(caller)).collect())
}

async fn lock_open(change: &Change, environment: &Environment) -> Result<Vec<RequestRow>> {
    let open = with_status(&OPEN).filter(Column::EnvironmentId.eq(environment.id));
    Ok(open.order_by_asc(Column::Id).lock(LockType::NoKeyUpdate).all(&**change).await?)
}

fn with_status(statuses: &[PlanStatus]) -> Select<Entity> {
    Entity::find().filter(Column::Status.is_in(statuses.iter().copied()))
}

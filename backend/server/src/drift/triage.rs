//! The drift inbox: listing what was changed outside, and assigning or snoozing it.

use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Query},
};
use chrono::{SubsecRound, TimeDelta, Utc};
use polder_api::{
    Actor, Assign, AuditAction, EnvironmentId, FindingId, OutsideFinding, Page, Paging, Snooze,
    SnoozeFindings, Tray, TriageFilter,
};
use sea_orm::{ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter, sea_query::Expr};
use serde::Serialize;
use serde_json::json;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    finding::{Column, Entity, Model},
    pick,
};
use crate::{
    Context,
    audit::Event,
    auth::{Caller, Permission},
    db::{self, Change, Stored},
    environments::Environment,
    error::{Error, Result},
    input,
    people::{User, user},
    wording::{count, time},
};

const LONGEST_SNOOZE_DAYS: u32 = 366;

pub(super) fn routes(config: &mut ServiceConfig) {
    config.service(list_outside_findings).service(list_assignees);
    config.service(assign_findings).service(snooze_findings);
}

pub(crate) fn is_awake() -> Condition {
    Condition::any().add(Column::SnoozedUntil.is_null()).add(Column::SnoozedUntil.lte(Utc::now()))
}

/// List what was changed outside Polder: widened access first, then the newest
#[utoipa::path(tag = "drift", params(TriageFilter, Paging), responses((status = OK, body = Page<OutsideFinding>)))]
#[get("/findings")]
async fn list_outside_findings(
    context: Data<Context>,
    caller: Caller,
    filter: Query<TriageFilter>,
    paging: Query<Paging>,
) -> Result<Json<Page<OutsideFinding>>> {
    let db = db::snapshot(&context.db).await?;
    let mut environments = Environment::visible_to(&db, &caller).await?;
    environments.retain(|id, it| {
        filter.environment.is_none_or(|wanted| wanted == *id)
            && filter.project.is_none_or(|wanted| wanted == it.project_id)
    });
    let tray = match filter.tray {
        None => is_awake(),
        Some(Tray::Access) => Condition::all().add(is_awake()).add(Column::WidensAccess.eq(true)),
        Some(Tray::Mine) => {
            Condition::all().add(is_awake()).add(Column::AssigneeId.eq(caller.id()))
        }
        Some(Tray::Snoozed) => is_awake().not(),
    };
    let search = input::filled(filter.search.as_deref()).map(|it| db::holds(Column::Object, it));
    let wanted = Condition::all()
        .add(Column::EnvironmentId.eq_any(environments.keys().copied()))
        // Not as a parameter, which would hide that the partial index fits.
        .add(Expr::cust("origin <> 'pending'"))
        .add(tray)
        .add_option(search);
    let mut rows = Entity::find().filter(wanted).cursor_by((Column::WidensAccess, Column::Id));
    let page = db::page(&db, rows.desc(), &paging, |row| (row.widens_access, row.id)).await?;
    let assignees = Vec::from_iter(page.rows.iter().map(|row| row.assignee_id));
    let assignees = db::by_id::<user::Entity, _>(&db, user::Column::Id, assignees).await?;
    Ok(Json(page.map(|row| {
        let environment = &environments[&row.environment_id];
        OutsideFinding {
            finding: row.view(environment),
            revert: row.can_revert(environment),
            project_id: environment.project_id,
            environment_id: environment.id,
            is_drift: row.is_drift,
            widens_access: row.widens_access,
            attribution: row.attribution.map(|it| it.0),
            assignee: row.assignee_id.and_then(|id| assignees.get(&id)).map(User::actor),
            snooze: row.snooze.map(|it| it.0).filter(|it| it.until > Utc::now()),
        }
    })))
}

/// List the people who can be given an environment's findings
#[utoipa::path(tag = "drift", responses((status = OK, body = Vec<Actor>)))]
#[get("/environments/{id}/assignees")]
async fn list_assignees(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
) -> Result<Json<Vec<Actor>>> {
    let environment = Environment::find(&context.db, *id).await?;
    caller.require(Permission::Triage, environment.subject())?;
    Ok(Json(assignees(&context.db, &environment).await?))
}

/// Give findings to someone, or to nobody
#[utoipa::path(tag = "drift", responses((status = NO_CONTENT)))]
#[post("/environments/{id}/assignments")]
async fn assign_findings(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<Assign>,
) -> Result<HttpResponse> {
    let triage = Triage::begin(&context, &caller, *id, &body.findings).await?;
    let candidates = assignees(&*triage.change, &triage.environment).await?;
    let assignee = candidates.iter().find(|person| person.id == body.to);
    if body.to.is_some() && assignee.is_none() {
        return Err(Error::invalid("to", "That person may not work on findings here."));
    }
    let name = assignee.map_or("nobody", |person| &person.name);
    let summary = format!("assigned {} to {name}", triage.title());
    let assign = |row| Model { assignee_id: body.to, ..row };
    triage.finish(AuditAction::FindingsAssigned, summary, assign, |row| row.assignee_id).await
}

/// Take findings out of the inbox for some days, or bring them back
#[utoipa::path(tag = "drift", responses((status = NO_CONTENT)))]
#[post("/environments/{id}/snoozes")]
async fn snooze_findings(
    context: Data<Context>,
    caller: Caller,
    id: Path<EnvironmentId>,
    body: Json<SnoozeFindings>,
) -> Result<HttpResponse> {
    let triage = Triage::begin(&context, &caller, *id, &body.findings).await?;
    let snooze = match body.days {
        0 => None,
        days @ ..=LONGEST_SNOOZE_DAYS => Some(Snooze {
            reason: input::line("reason", &body.reason)?,
            until: Utc::now().trunc_subsecs(0) + TimeDelta::days(days.into()),
            snoozed: caller.stamp(),
        }),
        _ => {
            let detail = format!("A snooze may last at most {LONGEST_SNOOZE_DAYS} days.");
            return Err(Error::invalid("days", detail));
        }
    };
    let summary = match &snooze {
        Some(it) => format!("snoozed {} until {}: {}", triage.title(), time(it.until), it.reason),
        None => format!("woke {}", triage.title()),
    };
    let snoozed_until = snooze.as_ref().map(|snooze| snooze.until);
    let set = |row| Model { snooze: snooze.clone().map(Stored), snoozed_until, ..row };
    triage.finish(AuditAction::FindingsSnoozed, summary, set, |row| row.snoozed_until).await
}

/// Picked findings, under their environment's lock.
struct Triage {
    change: Change,
    actor: Actor,
    environment: Environment,
    findings: Vec<Model>,
}

impl Triage {
    async fn begin(
        context: &Context,
        caller: &Caller,
        environment: EnvironmentId,
        ids: &[FindingId],
    ) -> Result<Self> {
        let change = Change::begin(&context.db).await?;
        let environment = Environment::lock(&change, environment).await?;
        caller.require(Permission::Triage, environment.subject())?;
        let findings = pick(&*change, &environment, ids).await?;
        Ok(Self { change, actor: caller.actor(), environment, findings })
    }

    /// `3 findings in dev`
    fn title(&self) -> String {
        format!("{} in {}", count(self.findings.len(), "finding"), self.environment.name)
    }

    /// `state` is the part of a finding that `edit` changes, for the audit log.
    async fn finish<S: Serialize>(
        mut self,
        action: AuditAction,
        summary: String,
        edit: impl Fn(Model) -> Model,
        state: impl Fn(&Model) -> S,
    ) -> Result<HttpResponse> {
        let edited = Vec::from_iter(self.findings.iter().cloned().map(edit));
        for row in &edited {
            self.change.save(row).await?;
        }
        let states = |rows: &[Model]| {
            serde_json::Map::from_iter(rows.iter().map(|row| {
                (format!("{}: {}", row.object, row.difference.subject), json!(state(row)))
            }))
        };
        let event = Event::new(&self.actor, action, self.environment.subject(), summary);
        let event = event.about(edited.iter().map(|row| &row.object));
        self.change.audit(event.changed(states(&self.findings), states(&edited)));
        self.change.commit().await?;
        Ok(HttpResponse::NoContent().finish())
    }
}

async fn assignees(db: &impl ConnectionTrait, environment: &Environment) -> Result<Vec<Actor>> {
    let mut members = Caller::members(db, &[environment.project_id]).await?;
    members.retain(|it| it.is_person() && it.may(Permission::Triage, environment.subject()));
    let mut people = Vec::from_iter(members.iter().map(Caller::actor));
    people.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(people)
}

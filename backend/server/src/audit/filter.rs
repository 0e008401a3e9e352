//! Which events are wanted.
//!
//! Asked for the newest few that match, Postgres tends to walk the log until it has them. So the
//! conditions here first work out which numbers can match. `ARRAY` keeps that a step of its own.

use chrono::{DateTime, Datelike, Utc};
use polder_api::AuditFilter;
use sea_orm::{ColumnTrait, Condition, sea_query::Expr};

use super::row::Column;
use crate::{
    error::{Error, Result},
    input,
};

/// 4713 BC, where Postgres's calendar begins.
const EARLIEST_YEAR: i32 = -4712;

/// Once one event of a plan or a proposal names a table, all of its events are about that table.
const ABOUT_TABLE: &str = "sequence = ANY(ARRAY(
    WITH naming AS (SELECT sequence, plan_id, proposal_id FROM audit_events WHERE tables @> $1)
    SELECT sequence FROM naming
    UNION ALL
    SELECT sequence FROM audit_events WHERE plan_id = ANY(ARRAY(SELECT plan_id FROM naming))
    UNION ALL
    SELECT sequence FROM audit_events WHERE proposal_id = ANY(ARRAY(SELECT proposal_id FROM naming))
))";

const NAMING_TABLE: &str =
    "sequence = ANY(ARRAY(SELECT sequence FROM audit_events WHERE tables @> $1))";

// Each machine stamps events by its own clock, so a later event may have an earlier time. An index
// tells the first and last time in each stretch of 4096 events, which rules whole stretches out.
// With `=` and `min` or `max`, Postgres would search the index on `at` for each stretch instead.
const FROM_FIRST_STRETCH: &str = "sequence >= (
    SELECT min(stretch) * 4096
    FROM generate_series(0, (SELECT max(sequence) / 4096 FROM audit_events)) AS stretch
    WHERE (
        SELECT at FROM audit_events WHERE sequence / 4096 <= stretch
        ORDER BY sequence / 4096 DESC, at DESC LIMIT 1
    ) >= $1
)";
const UP_TO_LAST_STRETCH: &str = "sequence < (
    SELECT (max(stretch) + 1) * 4096
    FROM generate_series(0, (SELECT max(sequence) / 4096 FROM audit_events)) AS stretch
    WHERE (
        SELECT at FROM audit_events WHERE sequence / 4096 >= stretch
        ORDER BY sequence / 4096, at LIMIT 1
    ) < $1
)";

/// Each step jumps through an index to the next pair of actor and project.
const NEWEST_OF_ACTORS: &str = "sequence = ANY(ARRAY(
    WITH RECURSIVE newest AS (
        (
            SELECT actor_id, coalesce(project_id, actor_id) AS place, sequence FROM audit_events
            WHERE actor_id IS NOT NULL
            ORDER BY actor_id DESC, place DESC, sequence DESC LIMIT 1
        )
        UNION ALL
        SELECT other.* FROM newest, LATERAL (
            SELECT actor_id, coalesce(project_id, actor_id) AS place, sequence FROM audit_events
            WHERE actor_id IS NOT NULL
                AND (actor_id, coalesce(project_id, actor_id)) < (newest.actor_id, newest.place)
            ORDER BY actor_id DESC, place DESC, sequence DESC LIMIT 1
        ) AS other
    )
    SELECT sequence FROM newest
))";

/// The events that name the table themselves.
pub(crate) fn naming(table: &str) -> Expr {
    Expr::cust_with_values(NAMING_TABLE, [vec![table.to_lowercase()]])
}

/// The newest event of each actor in each project, and their newest that is in none.
pub(super) fn newest_of_actors() -> Expr {
    Expr::cust(NEWEST_OF_ACTORS)
}

pub(super) fn condition(filter: &AuditFilter) -> Result<Condition> {
    require_valid(filter)?;
    Ok(Condition::all()
        .add_option(filter.actor.map(|id| Column::ActorId.eq(id)))
        .add_option(filter.action.map(|action| Column::Action.eq(action)))
        .add_option(filter.project.map(|id| Column::ProjectId.eq(id)))
        .add_option(filter.environment.map(|id| Column::EnvironmentId.eq(id)))
        .add_option(filter.plan.map(|id| Column::PlanId.eq(id)))
        .add_option(input::filled(filter.table.as_deref()).map(about))
        .add_option(filter.since.map(since))
        .add_option(filter.until.map(until)))
}

/// Refuses what Postgres would. An export hears from Postgres only once its answer has begun.
pub(super) fn require_valid(filter: &AuditFilter) -> Result<()> {
    if filter.table.as_ref().is_some_and(|table| table.contains('\0')) {
        return Err(Error::bad_request("Text may not contain the character U+0000."));
    }
    if [filter.since, filter.until].into_iter().flatten().any(|it| it.year() < EARLIEST_YEAR) {
        return Err(Error::bad_request("A time may not be before 4713 BC."));
    }
    Ok(())
}

fn about(table: &str) -> Expr {
    Expr::cust_with_values(ABOUT_TABLE, [vec![table.to_lowercase()]])
}

fn since(time: DateTime<Utc>) -> Condition {
    let stretches = Expr::cust_with_values(FROM_FIRST_STRETCH, [time]);
    Condition::all().add(stretches).add(Column::At.gte(time))
}

fn until(time: DateTime<Utc>) -> Condition {
    let stretches = Expr::cust_with_values(UP_TO_LAST_STRETCH, [time]);
    Condition::all().add(stretches).add(Column::At.lt(time))
}

//! Scans on a cron schedule.

use chrono::{DateTime, SubsecRound, Utc};
use chrono_tz::{TZ_VARIANTS, Tz};
use croner::parser::{CronParser, Seconds, Year};
use polder_api::Schedule;
use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QuerySelect,
    sea_query::{LockBehavior, LockType},
};

use super::environment::{Column, Entity};
use crate::{
    Context, audit,
    db::Change,
    drift,
    error::{Error, Result},
    wording::sentence,
};

/// Queuing the scan and moving on to the next time are one transaction, so each time gives one
/// scan however many workers there are. Times missed while none ran give one scan together.
pub(crate) async fn queue_due_scans(context: &Context) -> Result<()> {
    loop {
        let mut change = Change::begin(&context.db).await?;
        let now = Utc::now();
        let due = Entity::find().filter(Column::NextScanAt.lte(now));
        let due = due.lock_with_behavior(LockType::NoKeyUpdate, LockBehavior::SkipLocked);
        let Some(mut environment) = due.one(&*change).await? else { return Ok(()) };
        environment.next_scan_at =
            environment.schedule.as_ref().and_then(|when| next_run(when, now).ok());
        change.save(&environment).await?;
        if environment.can_read().is_available() {
            drift::request_scan(&mut change, &mut environment, &audit::polder()).await?;
        }
        change.commit().await?;
    }
}

pub(super) fn next_run(schedule: &Schedule, after: DateTime<Utc>) -> Result<DateTime<Utc>> {
    let zone = time_zone(&schedule.time_zone)?;
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).build();
    let cron = parser.parse(&schedule.cron).map_err(|cause| {
        let form = "A schedule has five fields: minute, hour, day, month and weekday, as in `0 6 * * 1-5`.";
        Error::invalid("cron", format!("{form} {}", sentence(cause)))
    })?;
    let next = cron.find_next_occurrence(&after.trunc_subsecs(0).with_timezone(&zone), false);
    next.map(|next| next.to_utc())
        .map_err(|_| Error::invalid("cron", "That schedule never comes round."))
}

fn time_zone(name: &str) -> Result<Tz> {
    let known = TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim()));
    known.ok_or_else(|| {
        Error::invalid(
            "time_zone",
            "Give a time zone's IANA name, such as Europe/Amsterdam or UTC.",
        )
    })
}

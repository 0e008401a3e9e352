//! Times on a cron schedule.

use chrono::{DateTime, SubsecRound, Utc};
use chrono_tz::{TZ_VARIANTS, Tz};
use croner::parser::{CronParser, Seconds, Year};
use serde::{Deserialize, Serialize};

use super::keys;
use crate::decode::Item;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub cron: String,
    pub zone: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error(
        "a schedule has five fields: minute, hour, day, month and weekday, as in `0 6 * * 1-5`. {0}"
    )]
    Cron(String),
    #[error("that schedule never comes round")]
    Never,
    #[error("give a time zone's IANA name, such as Europe/Amsterdam or UTC")]
    Zone,
}

impl Schedule {
    /// The first time on the schedule that is later than `after`.
    pub fn next(&self, after: DateTime<Utc>) -> Result<DateTime<Utc>, ScheduleError> {
        let after = after.trunc_subsecs(0).with_timezone(&time_zone(&self.zone)?);
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed);
        let cron = parser.build().parse(&self.cron);
        let cron = cron.map_err(|cause| ScheduleError::Cron(cause.to_string()))?;
        let next = cron.find_next_occurrence(&after, false).map_err(|_| ScheduleError::Never)?;
        Ok(next.to_utc())
    }
}

/// A cron expression alone is in UTC.
pub(super) fn read(item: Item) -> Option<Schedule> {
    let (cron, zone) = if item.node.as_mapping().is_some() {
        let fields = item.fields(&keys::SCHEDULE)?;
        let zone = fields.read("zone", read_zone);
        (fields.get("cron")?, zone)
    } else {
        (item, None)
    };
    let zone = zone.unwrap_or_else(|| Tz::UTC.name().to_owned());
    let schedule = Schedule { cron: cron.non_blank()?.trim().to_owned(), zone };
    // Without years, what comes round once comes round for ever.
    cron.accept(schedule.next(DateTime::UNIX_EPOCH)).map(|_| schedule)
}

/// A time zone, in the letter case of its official name.
pub(super) fn read_zone(item: Item) -> Option<String> {
    Some(item.accept(time_zone(&item.text()?))?.name().to_owned())
}

fn time_zone(name: &str) -> Result<Tz, ScheduleError> {
    let known = TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim()));
    known.ok_or(ScheduleError::Zone)
}

//! Every key of a maintenance file.

use std::ops::RangeInclusive;

use crate::decode::{
    Form::{self, *},
    Key, Shape,
};

// A thousand years, which keeps every cutoff a date that all readers agree on.
pub(super) const DAYS: RangeInclusive<u32> = 0..=365_000;
pub(super) const HOURS: RangeInclusive<u32> = 0..=24 * 365_000;
pub(super) const KEEP_DAYS: RangeInclusive<u32> = 1..=365_000;
pub(super) const PERCENT: RangeInclusive<u32> = 0..=100;

pub(super) const MODES: &[&str] = &["Full", "Sync", "Archive"];
const TEXTS: Form = List(&Text);
const RULE: Form =
    Either(&[Mapping(&RETENTION), Mapping(&OPTIMIZE), Mapping(&VACUUM), Mapping(&BACKUP)]);

pub(crate) static FILE: Shape = Shape {
    noun: "a maintenance file",
    keys: &[
        Key::optional("variables", List(&Mapping(&VARIABLE)), "For ${{ variables.name }}."),
        Key::required("jobs", List(&Mapping(&JOB)), "Each applies its rules to its tables."),
    ],
};

pub(super) static VARIABLE: Shape = Shape {
    noun: "a variable",
    keys: &[
        Key::required("name", Text, "Letters, digits, _ and -."),
        Key::required("values", Map(&Text), "A value for each environment."),
    ],
};

pub(super) static JOB: Shape = Shape {
    noun: "a job",
    keys: &[
        Key::required("name", Text, "No other job has it."),
        Key::optional("paths", TEXTS, "Folders, abfss:// or s3://. Every table under them."),
        Key::optional("tables", TEXTS, "Names of specs, or shell patterns for them."),
        Key::optional("exclude", TEXTS, "Shell patterns for names or paths to leave alone."),
        Key::optional("schedule", Either(&[Text, Mapping(&SCHEDULE)]), "When a server runs it."),
        Key::required("rules", List(&RULE), "They run in this order."),
    ],
};

pub(super) static SCHEDULE: Shape = Shape {
    noun: "a schedule",
    keys: &[
        Key::required("cron", Text, "Minute, hour, day, month and weekday."),
        Key::optional("zone", Text, "Such as Europe/Amsterdam. UTC if left out."),
    ],
};

pub(super) static RETENTION: Shape = Shape {
    noun: "a retention rule",
    keys: &[
        Key::required("type", Suggesting(&["retention"]), "Deletes old rows."),
        Key::optional("column", Text, "A date or timestamp. __sdp_ingest_timestamp if left out."),
        Key::required("days", Count(DAYS), "Rows older than this are deleted."),
        Key::optional("max_delete_percent", Count(PERCENT), "A table that would lose more fails."),
        Key::optional("zone", Text, "The time zone of values that state none."),
        Key::optional("purge", Boolean, "Also rewrites files that only mark rows as deleted."),
    ],
};

pub(super) static OPTIMIZE: Shape = Shape {
    noun: "an optimize rule",
    keys: &[
        Key::required("type", Suggesting(&["optimize"]), "Merges small files."),
        Key::optional("zorder_by", TEXTS, "Columns to order the rows by."),
    ],
};

pub(super) static VACUUM: Shape = Shape {
    noun: "a vacuum rule",
    keys: &[
        Key::required("type", Suggesting(&["vacuum"]), "Deletes files that left the table."),
        Key::optional("hours", Count(HOURS), "How long such files are kept. 168 if left out."),
    ],
};

pub(super) static BACKUP: Shape = Shape {
    noun: "a backup rule",
    keys: &[
        Key::required("type", Suggesting(&["backup"]), "Copies each path."),
        Key::required("name", Text, "Letters only."),
        Key::optional("mode", Suggesting(MODES), "Full, Sync or Archive; or a second `type`."),
        Key::optional("keep_days", Count(KEEP_DAYS), "An Archive deletes its older folders."),
    ],
};

//! The log as a file, oldest event first, written batch by batch.
//!
//! In JSON Lines, a [`Heading`] is followed by an [`Entry`] for each event and by an [`Ending`].

use chrono::{DateTime, SecondsFormat, Utc};
use futures::{Stream, StreamExt as _, stream};
use polder_api::{
    Actor, AuditFilter, ChainHead, EnvironmentId, ExportFormat, PlanId, ProjectId, ProposalId,
};
use polder_engine::maintenance::spreadsheet_text;
use sea_orm::{
    ColumnTrait, Condition, DatabaseConnection, EntityTrait, QueryFilter, QuerySelect as _,
};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{
    filter,
    row::{self, Column},
};

pub(super) const FORMAT: u32 = 1;
pub(super) const HEAD_COLUMN: &str = "chain_head";
const BATCH: u64 = 1000;

#[derive(Serialize, Deserialize)]
pub(super) struct Heading {
    pub polder_audit_export: u32,
    /// That of the whole log, whatever the filter. Null while the log is empty.
    pub head: Option<ChainHead>,
    /// Whether no event was left out.
    pub is_whole: bool,
}

/// All that an event's hash covers.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub sequence: i64,
    at: DateTime<Utc>,
    actor: Actor,
    action: String,
    summary: String,
    project_id: Option<ProjectId>,
    environment_id: Option<EnvironmentId>,
    plan_id: Option<PlanId>,
    proposal_id: Option<ProposalId>,
    /// Byte for byte as it was hashed.
    details: Box<RawValue>,
    pub previous_hash: Option<String>,
    hash: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ending {
    pub exported: i64,
}

struct Export {
    db: DatabaseConnection,
    wanted: Condition,
    format: ExportFormat,
    head: Option<ChainHead>,
    last: i64,
    exported: i64,
}

/// `visible` keeps it to what the reader may see. Events written meanwhile are left out.
pub(crate) async fn export(
    db: DatabaseConnection,
    filter: AuditFilter,
    visible: Condition,
    format: ExportFormat,
) -> anyhow::Result<impl Stream<Item = anyhow::Result<Vec<u8>>> + use<>> {
    let newest = row::newest(&db).await?;
    let head = newest.map(|event| ChainHead { sequence: event.sequence, hash: event.hash });
    let is_whole = filter == AuditFilter::default() && visible.is_empty();
    let heading = match format {
        ExportFormat::Jsonl => {
            json_lines([Heading { polder_audit_export: FORMAT, head: head.clone(), is_whole }])
        }
        ExportFormat::Csv => csv_lines([COLUMNS.iter().map(|it| it.0).chain([HEAD_COLUMN])]),
    };
    let up_to_head = Column::Sequence.lte(head.as_ref().map_or(0, |head| head.sequence));
    let wanted = filter::condition(&filter)?.add(visible).add(up_to_head);
    let export = Export { db, wanted, format, head, last: 0, exported: 0 };
    let batches = stream::try_unfold(Some(export), async |export| match export {
        Some(export) => export.next_part().await.map(Some),
        None => Ok(None),
    });
    Ok(stream::iter([heading]).chain(batches))
}

impl Export {
    /// Also gives what is left to export, unless that was the end.
    async fn next_part(mut self) -> anyhow::Result<(Vec<u8>, Option<Self>)> {
        let entries = self.next_entries().await?;
        let Some(last) = entries.last() else {
            let ending = (self.format == ExportFormat::Jsonl).then_some(self.exported);
            return Ok((json_lines(ending.map(|exported| Ending { exported }))?, None));
        };
        (self.last, self.exported) = (last.sequence, self.exported + entries.len() as i64);
        let head = text(self.head.as_ref());
        let cells = |entry| {
            let cells = COLUMNS.iter().map(move |(_, cell)| spreadsheet_text(cell(entry)));
            cells.chain([head.clone()])
        };
        let part = match self.format {
            ExportFormat::Jsonl => json_lines(&entries)?,
            ExportFormat::Csv => csv_lines(entries.iter().map(cells))?,
        };
        Ok((part, Some(self)))
    }

    async fn next_entries(&self) -> anyhow::Result<Vec<Entry>> {
        let mut unread =
            row::Entity::find().filter(self.wanted.clone()).cursor_by(Column::Sequence);
        let rows = unread.after(self.last).first(BATCH).all(&self.db).await?;
        let before = Column::Sequence.eq_any(rows.iter().map(|row| row.sequence - 1));
        let hashes = row::Entity::find().select_only().columns([Column::Sequence, Column::Hash]);
        let hashes: Vec<(i64, String)> = hashes.filter(before).into_tuple().all(&self.db).await?;
        let mut hashes = std::collections::HashMap::<_, _>::from_iter(hashes);
        rows.into_iter().map(|row| Entry::new(hashes.remove(&(row.sequence - 1)), row)).collect()
    }
}

impl Entry {
    fn new(previous_hash: Option<String>, row: row::Model) -> anyhow::Result<Self> {
        // Details that were tampered with need not be JSON any more, and are evidence all the same.
        let details = serde_json::from_str(&row.details).or_else(|_| to_raw_value(&row.details))?;
        Ok(Self {
            sequence: row.sequence,
            at: row.at,
            actor: Actor { id: row.actor_id, name: row.actor_name },
            action: row.action,
            summary: row.summary,
            project_id: row.project_id,
            environment_id: row.environment_id,
            plan_id: row.plan_id,
            proposal_id: row.proposal_id,
            details,
            previous_hash,
            hash: row.hash,
        })
    }

    pub fn into_row(self) -> row::Model {
        row::Model {
            sequence: self.sequence,
            at: self.at,
            actor_id: self.actor.id,
            actor_name: self.actor.name,
            action: self.action,
            summary: self.summary,
            project_id: self.project_id,
            environment_id: self.environment_id,
            plan_id: self.plan_id,
            proposal_id: self.proposal_id,
            tables: row::tables_in(self.details.get()),
            details: self.details.get().to_owned(),
            hash: self.hash,
        }
    }
}

type CsvColumn = (&'static str, fn(&Entry) -> String);

const COLUMNS: [CsvColumn; 14] = [
    ("sequence", |it| it.sequence.to_string()),
    ("at", |it| it.at.to_rfc3339_opts(SecondsFormat::Micros, true)),
    ("actor", |it| it.actor.name.clone()),
    ("actor_id", |it| text(it.actor.id)),
    ("origin", |it| {
        text(row::origin_in(it.details.get()).and_then(|it| it.address.or(it.machine)))
    }),
    ("action", |it| it.action.clone()),
    ("summary", |it| it.summary.clone()),
    ("project_id", |it| text(it.project_id)),
    ("environment_id", |it| text(it.environment_id)),
    ("plan_id", |it| text(it.plan_id)),
    ("proposal_id", |it| text(it.proposal_id)),
    ("details", |it| it.details.get().to_owned()),
    ("previous_hash", |it| text(it.previous_hash.as_ref())),
    ("hash", |it| it.hash.clone()),
];

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn json_lines(values: impl IntoIterator<Item: Serialize>) -> anyhow::Result<Vec<u8>> {
    let mut lines = Vec::new();
    for value in values {
        serde_json::to_writer(&mut lines, &value)?;
        lines.push(b'\n');
    }
    Ok(lines)
}

/// Every cell is quoted, so that a spreadsheet that splits at `;` starts no formula inside one.
fn csv_lines(
    lines: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>,
) -> anyhow::Result<Vec<u8>> {
    let mut csv =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    lines.into_iter().try_for_each(|line| csv.write_record(line))?;
    Ok(csv.into_inner()?)
}

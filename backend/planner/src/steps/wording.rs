//! What each step does and costs, in words.

use itertools::Itertools;
use polder_spec::{Clustering, Constraint, FieldPath, Kind, Object, property};

use super::TableDiff;
use crate::{
    Action, Feature, Reshaping, RewrittenCheck,
    diff::Need,
    fields::{child, label},
    render::count,
};

pub const RECORDED: &str = "Recorded, not enforced";
const METADATA: &str = "Changes metadata only.";
/// A commit that changes a table's schema stops the streams that read it.
const STREAMS: &str = "Streaming readers must restart.";
/// The most things that a summary or a cost names one by one.
const NAMED: usize = 5;

pub fn summary(action: &Action, kind: Kind) -> String {
    let on = |column: &Option<String>| column.iter().map(|name| format!(" on {name}")).join("");
    let set = |is_set: bool| if is_set { "Set" } else { "Remove" };
    match action {
        Action::Create { .. } => format!("Create {kind}"),
        Action::Replace { .. } => format!("Replace {kind}"),
        Action::Drop => format!("Drop {kind}"),
        Action::RenameTable { from } => format!("Rename table from {}", from.name()),
        Action::Claim => format!("Claim {kind}"),
        Action::Enable { feature } => format!("Turn on {feature}"),
        Action::SetComment { comment } => format!("{} comment", set(comment.is_some())),
        Action::SetOwner { owner } => format!("Make {owner} the owner"),
        Action::SetProperty { key, .. } if key == property::SEED_DIGEST => {
            "Record the seed's digest".to_owned()
        }
        Action::SetProperty { key, .. } => format!("Set property {key}"),
        Action::UnsetProperty { key } => format!("Remove property {key}"),
        Action::SetTags { column, tags } => {
            let noun = if tags.len() == 1 { "tag" } else { "tags" };
            format!("Set {noun} {}{}", some_of(tags.keys().cloned()), on(column))
        }
        Action::UnsetTag { column, key } => format!("Remove tag {key}{}", on(column)),
        Action::Grant { principal, privileges } => {
            format!("Grant {} to {principal}", privileges.iter().join(", "))
        }
        Action::Revoke { principal, privileges } => {
            format!("Revoke {} from {principal}", privileges.iter().join(", "))
        }
        Action::SetMask { column, .. } => format!("Mask column {column}"),
        Action::SetRowFilter { .. } => "Set row filter".to_owned(),
        Action::ClusterBy { clustering } => match clustering {
            Clustering::None => "Stop clustering".to_owned(),
            Clustering::Auto => "Cluster automatically".to_owned(),
            Clustering::Columns(keys) => format!("Cluster by {}", keys.join(", ")),
        },
        Action::AddConstraint { constraint } => format!("Add {}", constraint_label(constraint)),
        Action::DropConstraint { constraint } => format!("Drop {}", constraint_label(constraint)),
        Action::AddField { parent, field } => {
            format!("Add {}", label(&child(parent.as_ref(), &field.name)))
        }
        Action::RenameField { path, to } => format!("Rename {} to {to}", label(path)),
        Action::DropField { path } => format!("Drop {}", label(path)),
        Action::Widen { path, to } => format!("Widen {} to {to}", label(path)),
        Action::SetNullable { path, nullable } => {
            format!("Make {} {}", label(path), if *nullable { "nullable" } else { "NOT NULL" })
        }
        Action::SetFieldComment { path, comment } => {
            format!("{} comment on {}", set(comment.is_some()), label(path))
        }
        Action::SetDefault { column, default } => {
            format!("{} default of column {column}", set(default.is_some()))
        }
        Action::SetGeneration { column, fill } => {
            format!("{} generation of column {column}", set(fill.is_some()))
        }
        Action::MoveColumn { column, after: None } => format!("Move column {column} first"),
        Action::MoveColumn { column, after: Some(after) } => {
            format!("Move column {column} after {after}")
        }
        Action::Backfill { column, .. } => format!("Fill column {column}"),
        Action::LoadSeed { seed, .. } => format!("Load {}", count(seed.rows.len(), "seed row")),
        Action::Rewrite { .. } | Action::ReplaceTable { .. } => "Rewrite table".to_owned(),
        Action::StageRewrite { copy, .. } => format!("Copy the converted rows to {}", copy.name()),
        Action::DropCopy { copy } => format!("Drop the copy {}", copy.name()),
        Action::Clone { to } => format!("Back up to {}", to.name()),
        Action::Restore { version, .. } => format!("Restore version {version}"),
    }
}

/// Names the changes that a rewrite makes to the table's columns.
pub fn rewrite_summary(table: &TableDiff) -> String {
    let changes = table.diff.changes.iter().filter_map(|change| match &change.need {
        Need::Conversion(path) => Some(format!("convert {path}")),
        Need::Repartition => Some("change the partitioning".to_owned()),
        Need::Action(Action::AddField { parent, field }) => {
            Some(format!("add {}", child(parent.as_ref(), &field.name)))
        }
        Need::Action(Action::RenameField { path, to }) => Some(format!("rename {path} to {to}")),
        Need::Action(Action::DropField { path }) => Some(format!("drop {path}")),
        Need::Action(Action::Widen { path, .. }) => Some(format!("widen {path}")),
        _ => None,
    });
    format!("Rewrite table to {}", some_of(changes))
}

pub fn cost(action: &Action, kind: Kind, is_new: bool, reshaping: Reshaping) -> String {
    let sentences: &[&str] = match action {
        Action::Create { object } => return creation_cost(object),
        Action::Replace { .. } => &[
            "Its grants and its owner are lost until the next steps put them back.",
            "Queries use the new definition at once.",
        ],
        Action::Drop if kind == Kind::View => &["Queries that read the view will fail."],
        Action::Drop => &["Loses the table, with all its rows and its history."],
        Action::RenameTable { .. } => &["Queries and jobs that use the old name will fail."],
        Action::Claim => &[
            "Marks it as managed, so that strict mode drops it once its spec is removed.",
            if kind == Kind::Table { "The commit can fail a write that is under way." } else { "" },
        ],
        Action::Enable { feature } => &[feature_cost(*feature)],
        Action::SetOwner { .. } => {
            &["The previous owner loses the rights that came with owning it."]
        }
        Action::SetProperty { key, value } => return property_cost(key, value),
        Action::Grant { .. } => &["Gives access at once."],
        Action::Revoke { .. } => &["Takes access away at once, so queries that need it will fail."],
        Action::SetMask { .. } => {
            &["Readers see what the function returns, in place of the value."]
        }
        Action::SetRowFilter { .. } => {
            &["Readers see only the rows that the function lets through."]
        }
        Action::ClusterBy { clustering: Clustering::None } => &[METADATA],
        Action::ClusterBy { .. } => &[
            "Existing rows stay where they are until the table is optimized.",
            "Writers that do not know liquid clustering are shut out.",
        ],
        Action::AddConstraint { constraint: Constraint::Check(_) } if is_new => {
            &["Writes that break it will be refused."]
        }
        Action::AddConstraint { constraint: Constraint::Check(_) } => {
            &["Reads every row, and fails if one breaks it. Writes that break it will be refused."]
        }
        Action::AddConstraint { .. } => {
            &[METADATA, "A key informs readers, and no write is checked."]
        }
        Action::DropConstraint { constraint: Constraint::Check(_) } => {
            &["Writes are not checked against it unless a later step adds it again."]
        }
        Action::AddField { .. } => &["Existing rows read it as NULL.", STREAMS],
        Action::RenameField { .. } => &["Queries that use the old name will fail.", STREAMS],
        Action::DropField { path } => return format!("{} {STREAMS}", loss(&[path])),
        Action::Widen { .. } => &["No file is rewritten, and no value changes.", STREAMS],
        Action::SetNullable { nullable: false, .. } => {
            &["Reads every row, and fails if one holds NULL. Writes of NULL will be refused."]
        }
        Action::SetNullable { nullable: true, .. } => {
            &["Readers may meet NULL from now on.", STREAMS]
        }
        Action::SetDefault { .. } => &["Existing rows keep their values."],
        Action::SetGeneration { .. } => &["The table would have to be created anew, and reloaded."],
        Action::MoveColumn { .. } => &["Whatever reads or writes columns by position is affected."],
        Action::Backfill { .. } => &["Rewrites every file that holds a row to fill.", STREAMS],
        Action::LoadSeed { .. } if is_new => &["Writes the table's first rows."],
        Action::LoadSeed { .. } => &["Loses every row that the table holds now.", STREAMS],
        Action::Rewrite { .. } if reshaping == Reshaping::OneCommit => &[
            "The table is rewritten in one commit, which reads and writes every row.",
            "The old files stay until a vacuum.",
            STREAMS,
        ],
        Action::Rewrite { .. } | Action::ReplaceTable { .. } => &[
            "Writes every row anew, and keeps the history, tags, grants and owner.",
            "Stop the table's writers first: what they add meanwhile is not carried over.",
            STREAMS,
        ],
        Action::StageRewrite { .. } => &[
            "Reads every row and stores it a second time.",
            "Stops, with the table untouched, if a row is lost or a cast turns a value into NULL.",
        ],
        Action::DropCopy { .. } => &["The table itself is not touched."],
        Action::Clone { .. } => {
            &["Copies no rows, and lasts only until a vacuum takes the old files."]
        }
        Action::Restore { .. } => &["Loses whatever was written since."],
        Action::SetComment { .. }
        | Action::UnsetProperty { .. }
        | Action::SetTags { .. }
        | Action::UnsetTag { .. }
        | Action::DropConstraint { .. }
        | Action::SetFieldComment { .. } => &[METADATA],
    };
    sentences.join(" ").trim_end().to_owned()
}

/// What a step costs on an engine that only writes it down.
pub fn recorded_cost(action: &Action, kind: Kind) -> String {
    let consequence = match action {
        Action::Grant { .. } | Action::Revoke { .. } | Action::SetOwner { .. } => {
            "the storage's own permissions decide who has access".to_owned()
        }
        Action::ClusterBy { .. } => "no writer has to cluster its rows".to_owned(),
        Action::AddConstraint { .. } | Action::DropConstraint { .. } => {
            "no write is checked against a key".to_owned()
        }
        Action::Create { .. } | Action::Replace { .. } | Action::Drop => {
            format!("only Polder's catalog knows of the {kind}")
        }
        _ => "only Polder's catalog knows of it".to_owned(),
    };
    format!("{RECORDED}: {consequence}.")
}

pub fn loss(dropped: &[&FieldPath]) -> String {
    format!("Loses every value in {}.", some_of(dropped.iter().map(ToString::to_string)))
}

fn creation_cost(object: &Object) -> String {
    let Object::Table(table) = object else { return METADATA.to_owned() };
    let features = table.properties.iter().filter_map(|(key, value)| feature_of(key, value));
    match some_of(features).as_str() {
        "" => "Creates an empty table.".to_owned(),
        features => {
            format!("Creates an empty table with {features}, which older clients may lack.")
        }
    }
}

fn feature_cost(feature: Feature) -> &'static str {
    match feature {
        Feature::ColumnMapping => {
            "Raises the table's protocol for good, so older readers and writers are shut out. \
             Streaming readers must restart."
        }
        Feature::TypeWidening | Feature::TimestampNtz => {
            "Raises the table's protocol for good, so older readers and writers are shut out."
        }
        Feature::ColumnDefaults => {
            "Raises the table's protocol for good, so older writers are shut out."
        }
    }
}

fn property_cost(key: &str, value: &str) -> String {
    let Some(feature) = feature_of(key, value) else { return METADATA.to_owned() };
    let streams = if key == property::COLUMN_MAPPING_MODE { STREAMS } else { "" };
    let protocol = "which can raise the table's protocol for good and shut out older clients";
    format!("Turns on {feature}, {protocol}. {streams}").trim_end().to_owned()
}

/// The Delta feature that a property turns on.
fn feature_of(key: &str, value: &str) -> Option<String> {
    let feature = match (key, value.to_ascii_lowercase().as_str()) {
        (property::COLUMN_MAPPING_MODE, "name" | "id") => "column mapping",
        (property::TYPE_WIDENING, "true") => "type widening",
        ("delta.appendOnly", "true") => "append-only writing",
        ("delta.enableChangeDataFeed", "true") => "the change data feed",
        ("delta.enableDeletionVectors", "true") => "deletion vectors",
        ("delta.enableRowTracking", "true") => "row tracking",
        ("delta.enableInCommitTimestamps", "true") => "in-commit timestamps",
        ("delta.enableVariantShredding", "true") => "variant shredding",
        ("delta.checkpointPolicy", "v2") => "v2 checkpoints",
        (_, "true") if key.starts_with("delta.enableIcebergCompat") => "Iceberg compatibility",
        _ => return Some(format!("the feature {}", key.strip_prefix(property::FEATURE_PREFIX)?)),
    };
    Some(feature.to_owned())
}

fn constraint_label(constraint: &Constraint) -> String {
    match constraint {
        Constraint::PrimaryKey(key) => format!("primary key on {}", key.columns.join(", ")),
        Constraint::Check(check) => format!("check {}", check.name),
        Constraint::ForeignKey(key) => {
            format!("foreign key from {} to {}", key.columns.join(", "), key.references)
        }
    }
}

/// "a", "a and b", "a, b and c", or the first few "and 7 more".
fn some_of(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    if items.len() > NAMED + 1 {
        let others = items.split_off(NAMED).len();
        items.push(format!("{others} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// What a rewrite does to a check, to follow its cost.
pub fn rewritten_check(RewrittenCheck { name, becomes }: &RewrittenCheck) -> String {
    match becomes {
        Some(check) => format!(" The new rows must meet the check {name}: {}.", check.expression),
        None => format!(" Drops the check {name}."),
    }
}

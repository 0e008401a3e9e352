//! Changing a table that exists and stays.

use polder_engine::{Attempt, Effect};
use polder_planner::{Action, Feature, LiveObject};
use polder_spec::{Constraint, Kind, Name, Object, ObjectName, Table};

use super::{data, outcome, restraints};
use crate::{
    Lake,
    error::{Error, Result, refuse},
    lake::catalog::Recorded,
    log::{Change, Snapshot},
    read, support,
};

/// How often a commit that writes no rows starts over after losing its version to another writer.
const TRIES: usize = 10;

pub async fn alter(
    lake: &Lake,
    table: &ObjectName,
    action: &Action,
    attempt: &Attempt,
) -> Result<Effect> {
    let tries = if data::writes_rows(action) { 1 } else { TRIES };
    for _ in 1..tries {
        match alter_once(lake, table, action, attempt).await {
            Err(Error::Conflict) => {}
            settled => return settled,
        }
    }
    alter_once(lake, table, action, attempt).await
}

async fn alter_once(
    lake: &Lake,
    table: &ObjectName,
    action: &Action,
    attempt: &Attempt,
) -> Result<Effect> {
    let name = Name::from(table.clone());
    let document = lake.document::<Recorded>(&name, Kind::Table).await?;
    if document.is_some_and(|document| document.is_by(&attempt.stamp)) {
        return Ok(Effect::Changed);
    }
    // The log is written before the document. If an earlier try died between the two, the
    // document's half is worked out from the version that it started from.
    let log = lake.log(table).await?;
    let latest = log.require(None).await?;
    // Without that version, the next try would not find this one's commit, nor could it be undone.
    if attempt.started_from.is_none() {
        refuse!("the table could not be read as the step began, so nothing was changed");
    }
    let committed = latest.committed_by(attempt).await?;
    let base = match committed {
        Some(version) => log.require(Some(version - 1)).await?,
        None => latest,
    };
    let before = read::shape(lake, table, &base).await?;
    let after = outcome(action, &before)?;
    let is_logged = committed.is_some() || commit(&base, action, &before, &after, attempt).await?;

    let recorded = Recorded::of(&after);
    let is_recorded = recorded != Recorded::of(&before);
    if is_recorded {
        lake.record(&name, Kind::Table, &recorded, &attempt.stamp).await?;
    }
    Ok(if is_logged || is_recorded { Effect::Changed } else { Effect::AlreadyHeld })
}

/// Commits the log's half of the change. Returns whether there was one: a needless commit would
/// fail other writers' transactions.
async fn commit(
    base: &Snapshot,
    action: &Action,
    before: &Table,
    after: &Table,
    attempt: &Attempt,
) -> Result<bool> {
    if before == after && !data::writes_rows(action) {
        return Ok(false);
    }
    let mut limits = base.definition.limits();
    // A table that this plan has just created under a held folder can still be seeded.
    let is_new = matches!(action, Action::LoadSeed { .. }) && base.files().await?.is_empty();
    if action.loses_data() && !is_new {
        limits = restraints::now(&base.log.folder, limits).await?;
    }
    let live =
        LiveObject { version: Some(base.version), limits, ..Object::Table(before.clone()).into() };
    // The plan was vetted, but a resumed one may meet a table that has changed since.
    support::vet(action, Some(&live))?;
    if support::is_only_recorded(action) {
        return Ok(false);
    }
    let definition = base.definition.changed_to(after, action);
    let change =
        Change { operation: operation(action), definition: &definition, files: Vec::new() };
    if data::writes_rows(action) {
        data::replace_rows(base, change, action, before, after, attempt).await?;
    } else {
        data::verify_rows(base, action, before, after, attempt).await?;
        base.log.commit(Some(base), change, attempt).await?;
    }
    Ok(true)
}

fn operation(action: &Action) -> &'static str {
    match action {
        Action::AddField { .. } => "ADD COLUMNS",
        Action::DropField { .. } => "DROP COLUMNS",
        Action::RenameField { .. } => "RENAME COLUMN",
        Action::SetNullable { .. }
        | Action::SetFieldComment { .. }
        | Action::SetDefault { .. }
        | Action::MoveColumn { .. } => "CHANGE COLUMN",
        Action::AddConstraint { constraint: Constraint::Check(_) } => "ADD CONSTRAINT",
        Action::DropConstraint { .. } => "DROP CONSTRAINT",
        Action::UnsetProperty { .. } => "UNSET TBLPROPERTIES",
        Action::Enable { feature: Feature::TimestampNtz } => "UPGRADE PROTOCOL",
        Action::Backfill { .. } => "UPDATE",
        Action::LoadSeed { .. } => "WRITE",
        Action::Rewrite { .. } => "CREATE OR REPLACE TABLE AS SELECT",
        _ => "SET TBLPROPERTIES",
    }
}

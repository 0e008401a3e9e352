//! The steps that read rows: to verify a new promise, or to replace them all in one commit.

use futures::{StreamExt, TryStreamExt, stream};
use polder_engine::Attempt;
use polder_planner::{Action, Rewrite};
use polder_spec::{Constraint, Table, same_name};

use crate::{
    error::{Error, Result, refuse},
    log::{Change, DataFile, Snapshot},
    rows::{self, Rows, Stage, Tally, Writer},
};

pub fn writes_rows(action: &Action) -> bool {
    matches!(action, Action::Rewrite { .. } | Action::Backfill { .. } | Action::LoadSeed { .. })
}

/// The columns whose values must bear out what `action` promises, if it promises anything.
pub fn columns_to_verify(action: &Action) -> Option<Vec<String>> {
    match action {
        Action::SetNullable { path, nullable: false } => Some(vec![path.column.clone()]),
        Action::AddConstraint { constraint: Constraint::Check(check) } => {
            Some(check.expression.columns())
        }
        _ => None,
    }
}

/// `table` with only these columns, or with all if none is named.
pub fn narrowed(table: &Table, columns: &[String]) -> Table {
    let mut table = table.clone();
    if !columns.is_empty() {
        table
            .columns
            .retain(|column| columns.iter().any(|name| same_name(name, &column.field.name)));
    }
    table
}

pub async fn verify_rows(
    base: &Snapshot,
    action: &Action,
    before: &Table,
    after: &Table,
    attempt: &Attempt,
) -> Result<()> {
    let Some(columns) = columns_to_verify(action) else { return Ok(()) };
    if base.files().await?.is_empty() {
        return Ok(());
    }
    let before = narrowed(before, &columns);
    let stage = Stage::new(action, &before, &narrowed(after, &columns))?;
    let mut rows = rows::scan(base, &before, attempt.cancel.clone()).await?;
    let mut tally = Tally::default();
    while let Some(batch) = rows.try_next().await? {
        stage.run(&batch, &mut tally)?;
        tally.require_no_faults()?;
    }
    Ok(())
}

/// Commits `change` together with new rows. On any failure the table is as it was.
pub async fn replace_rows(
    base: &Snapshot,
    mut change: Change<'_>,
    action: &Action,
    before: &Table,
    after: &Table,
    attempt: &Attempt,
) -> Result<()> {
    if let Action::Rewrite { rewrite } = action {
        require_planned_columns(rewrite, before)?;
    }
    let old_files = base.files().await?;
    let (stage, rows, expected) = match action {
        Action::LoadSeed { seed, .. } => {
            let (texts, rows) = rows::seed_rows(seed, after)?;
            (Stage::new(action, &texts, after)?, stream::iter([Ok(rows)]).boxed(), None)
        }
        _ => (
            Stage::new(action, before, after)?,
            rows::scan(base, before, attempt.cancel.clone()).await?,
            old_files.iter().map(DataFile::rows).sum(),
        ),
    };
    let mut writer = Writer::new(base, change.definition)?;
    match write_all(rows, &stage, &mut writer, expected).await {
        Ok(new_files) => {
            change.files = old_files.iter().map(DataFile::remove).chain(new_files).collect()
        }
        Err(error) => {
            writer.discard().await;
            return Err(error);
        }
    }
    let committed = base.log.commit(Some(base), change, attempt).await;
    // After any other error the commit may have landed, and then it needs its files.
    if let Err(Error::Conflict | Error::Cancelled) = committed {
        writer.discard().await;
    }
    committed
}

async fn write_all(
    mut rows: Rows,
    stage: &Stage,
    writer: &mut Writer,
    expected: Option<u64>,
) -> Result<Vec<serde_json::Value>> {
    let mut tally = Tally::default();
    let mut written = 0;
    while let Some(batch) = rows.try_next().await? {
        let batch = stage.run(&batch, &mut tally)?;
        tally.require_no_faults()?;
        writer.write(&batch).await?;
        written += batch.num_rows() as u64;
    }
    if let Some(expected) = expected.filter(|expected| *expected != written) {
        refuse!(
            "the log counts {expected} rows and the scan gave {written}, so the table was left as it is"
        );
    }
    writer.finish().await
}

fn require_planned_columns(rewrite: &Rewrite, table: &Table) -> Result<()> {
    let live = table.columns.iter().map(|column| (&column.field.name, &column.field.data_type));
    if !live.eq(rewrite.from.iter().map(|field| (&field.name, &field.data_type))) {
        refuse!("the table's columns have changed since the plan was made; plan again");
    }
    Ok(())
}

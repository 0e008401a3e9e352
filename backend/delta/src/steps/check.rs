//! Counting beforehand what a plan's steps would stumble on or lose. Writes nothing.
//!
//! Each table is scanned once, and its rows go through all its steps in turn, so that a count
//! sees the columns that earlier steps add, rename and fill.

use std::collections::BTreeMap;

use futures::{StreamExt, TryStreamExt, stream};
use polder_engine::{Consequence, RowCheck};
use polder_planner::{Action, Step};
use polder_spec::{Kind, Object, ObjectName, Table};
use tokio_util::sync::CancellationToken;

use super::{data, outcome};
use crate::{
    Lake,
    error::Result,
    read,
    rows::{self, Rows, Stage, Tally},
};

pub async fn check(lake: &Lake, steps: &[Step]) -> Vec<RowCheck> {
    let mut by_table: BTreeMap<&ObjectName, Vec<(usize, &Action)>> = BTreeMap::new();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.kind == Kind::Table) {
        if let Some(table) = step.object.as_object() {
            by_table.entry(table).or_default().push((index, &step.action));
        }
    }
    let mut checks = Vec::new();
    for (table, steps) in by_table {
        let Some(last) = steps.iter().rposition(|(_, action)| depends_on_rows(action)) else {
            continue;
        };
        match check_table(lake, table, &steps[..=last]).await {
            Ok(counted) => checks.extend(counted),
            Err(cause) => checks.push(RowCheck {
                step: steps[last].0,
                consequence: Consequence::StepFails,
                subject: format!("rows of {table}"),
                count: Err(cause.to_string()),
            }),
        }
    }
    checks.sort_by_key(|check| check.step);
    checks
}

fn depends_on_rows(action: &Action) -> bool {
    data::writes_rows(action)
        || data::columns_to_verify(action).is_some()
        || matches!(action, Action::DropField { .. } | Action::Drop)
}

async fn check_table(
    lake: &Lake,
    name: &ObjectName,
    steps: &[(usize, &Action)],
) -> Result<Vec<RowCheck>> {
    let (mut table, mut pass) = start(lake, name, steps[0].1).await?;
    let mut checks = Vec::new();
    for &(index, action) in steps {
        match action {
            Action::Create { .. } | Action::RenameTable { .. } => {}
            Action::Drop => return pass.finish(Some(index)).await,
            Action::LoadSeed { seed, .. } => {
                let (texts, rows) = rows::seed_rows(seed, &table)?;
                let seeded = Pass::new(&texts, stream::iter([Ok(rows)]).boxed())?;
                checks.extend(std::mem::replace(&mut pass, seeded).finish(Some(index)).await?);
                pass.stages.push((index, Stage::new(action, &texts, &table)?, Tally::default()));
            }
            _ => {
                let after = outcome(action, &table)?;
                pass.stages.push((index, Stage::new(action, &table, &after)?, Tally::default()));
                table = after;
            }
        }
    }
    checks.extend(pass.finish(None).await?);
    let is_counted =
        |step| steps.iter().any(|(index, action)| *index == step && depends_on_rows(action));
    Ok(checks.into_iter().filter(|check| is_counted(check.step)).collect())
}

/// The table and its rows, as its first step finds or makes them.
async fn start(lake: &Lake, name: &ObjectName, first: &Action) -> Result<(Table, Pass)> {
    if let Action::Create { object } = first
        && let Object::Table(table) = &**object
    {
        return Ok((table.clone(), Pass::new(table, stream::empty().boxed())?));
    }
    let live_name = if let Action::RenameTable { from } = first { from } else { name };
    let snapshot = lake.log(live_name).await?.require(None).await?;
    let table = read::shape(lake, live_name, &snapshot).await?;
    let rows = rows::scan(&snapshot, &table, CancellationToken::new()).await?;
    Ok((table.clone(), Pass::new(&table, rows)?))
}

/// One set of rows, and the steps that they go through.
struct Pass {
    rows: Rows,
    stages: Vec<(usize, Stage, Tally)>,
}

impl Pass {
    fn new(table: &Table, rows: Rows) -> Result<Self> {
        // An empty batch comes first, so that a table without rows still gets its counts.
        let rows = stream::iter([Ok(rows::none(table)?)]).chain(rows).boxed();
        Ok(Self { rows, stages: Vec::new() })
    }

    /// Runs the pass. `discarded_by` is the step that then throws all these rows away.
    async fn finish(mut self, discarded_by: Option<usize>) -> Result<Vec<RowCheck>> {
        let mut all = Tally::default();
        while let Some(mut batch) = self.rows.try_next().await? {
            all.losses("rows in the table".to_owned(), batch.num_rows());
            for (_, stage, tally) in &mut self.stages {
                batch = stage.run(&batch, tally)?;
            }
        }
        let tallies = self.stages.into_iter().map(|(step, _, tally)| (step, tally));
        let counts =
            tallies.chain(discarded_by.map(|step| (step, all))).flat_map(|(step, tally)| {
                tally.0.into_iter().map(move |count| RowCheck {
                    step,
                    consequence: count.consequence,
                    subject: count.subject,
                    count: Ok(count.found),
                })
            });
        Ok(counts.collect())
    }
}

//! Planning a way back: to the versions before an apply, or to any version or time.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use polder_planner::{Action, LiveState, Plan, Restoration, Scope};
use polder_spec::{Name, ObjectName};

use crate::{Commit, Engine, EngineError, StepRecord, StepStatus};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RestoreTo {
    Version(u64),
    /// The last version that was committed at or before this time.
    Time(DateTime<Utc>),
}

/// What undoes a run: each table that it changed, with its version before the first change.
///
/// A table that the run created has no earlier version, and one that it dropped has no log, so an
/// undo leaves both. A name, and what was only recorded, are in no version.
pub fn restore_points(plan: &Plan, records: &[StepRecord]) -> Vec<(ObjectName, RestoreTo)> {
    let mut records: Vec<&StepRecord> = records.iter().collect();
    records.sort_by_key(|record| record.step);
    let mut points = BTreeMap::new();
    let mut created = BTreeSet::new();
    // A step that was only started may have committed before its process died.
    let ran =
        |record: &&StepRecord| matches!(record.status, StepStatus::Done | StepStatus::Started);
    for record in records.into_iter().filter(ran) {
        let Some(step) = plan.steps.get(record.step) else { continue };
        let Some(table) = step.object.as_object() else { continue };
        match (&step.action, record.version_before) {
            (Action::Create { .. }, _) => drop(created.insert(table)),
            (Action::Drop, _) => drop(points.remove(table)),
            (Action::RenameTable { .. }, _) => {}
            _ if step.recorded_only => {}
            (_, Some(version)) if !created.contains(table) => {
                points.entry(table.clone()).or_insert(RestoreTo::Version(version));
            }
            _ => {}
        }
    }
    points.into_iter().collect()
}

/// A plan that restores these tables. One that is at its version already gets no step.
pub async fn plan_restore(
    engine: &dyn Engine,
    target: &str,
    points: &[(ObjectName, RestoreTo)],
) -> Result<Plan, EngineError> {
    let objects = points.iter().map(|(table, _)| table.clone().into()).collect();
    let live = engine.read(&Scope { objects, ..Scope::default() }).await?;
    let mut restorations = Vec::new();
    for (table, to) in points {
        let restoration = restoration(engine, &live, table, *to).await?;
        if restoration.now.version != Some(restoration.version) {
            restorations.push(restoration);
        }
    }
    Ok(polder_planner::plan_restore(target, &restorations))
}

async fn restoration(
    engine: &dyn Engine,
    live: &LiveState,
    table: &ObjectName,
    to: RestoreTo,
) -> Result<Restoration, EngineError> {
    let name = Name::from(table.clone());
    let Some((now, latest)) = live.get(&name).and_then(|now| Some((now, now.version?))) else {
        let cause = live.not_read(&name).unwrap_or("there is no such table");
        return Err(EngineError::failed(format!("{table} cannot be restored: {cause}")));
    };
    let (later, reached) = commits_since(engine, table, latest, to).await?;
    let version = match (to, reached) {
        (RestoreTo::Version(version), _) if version > latest => {
            let cause = format!("{table} has no version {version}; its latest is {latest}");
            return Err(EngineError::failed(cause));
        }
        (RestoreTo::Version(version), _) | (RestoreTo::Time(_), Some(version)) => version,
        (RestoreTo::Time(time), None) => {
            let cause = format!("the history of {table} does not go back to {time}");
            return Err(EngineError::failed(cause));
        }
    };
    Ok(Restoration {
        table: table.clone(),
        now: now.clone(),
        version,
        then: engine.restorable(table, version).await.map_err(|error| error.to_string()),
        later_writes: later.iter().rev().map(Commit::to_string).collect(),
    })
}

/// The commits after `to`, newest first, and the version at `to` if the log reaches that far.
async fn commits_since(
    engine: &dyn Engine,
    table: &ObjectName,
    latest: u64,
    to: RestoreTo,
) -> Result<(Vec<Commit>, Option<u64>), EngineError> {
    const PAGE: usize = 200;
    let mut later = Vec::new();
    let mut before = latest + 1;
    loop {
        let page = engine.history(table, Some(before), PAGE).await?;
        if page.is_empty() {
            return Ok((later, None));
        }
        for commit in page {
            let reached = match to {
                RestoreTo::Version(version) => commit.version <= version,
                RestoreTo::Time(time) => commit.at <= time,
            };
            if reached {
                return Ok((later, Some(commit.version)));
            }
            before = commit.version;
            later.push(commit);
        }
    }
}

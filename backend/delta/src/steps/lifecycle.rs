//! Creating, renaming and dropping tables. Each is ordered so that it can be killed and run again.

use polder_engine::{Attempt, Effect};
use polder_planner::{Action, Limits};
use polder_spec::{Kind, Name, Object, ObjectName};

use super::restraints;
use crate::{
    Lake,
    error::{Result, refuse},
    lake::catalog::Recorded,
    log::{Change, Definition},
    support,
};

pub async fn create(
    lake: &Lake,
    name: &ObjectName,
    action: &Action,
    attempt: &Attempt,
) -> Result<Effect> {
    let full_name = Name::from(name.clone());
    let Some(Object::Table(table)) = action.apply_to(&full_name, None)? else {
        refuse!("the step does not describe a table")
    };
    support::vet(action, None)?;
    let log = lake.log(name).await?;
    if let Some(existing) = log.load(None).await? {
        if existing.committed_by(attempt).await?.is_some() {
            return Ok(Effect::Changed);
        }
        refuse!("someone else has created the table since the plan was made");
    }
    // The document comes first: it means nothing until the log exists.
    lake.record(&full_name, Kind::Table, &Recorded::of(&table), &attempt.stamp).await?;
    let definition = Definition::blank().changed_to(&table, action);
    let change = Change { operation: "CREATE TABLE", definition: &definition, files: Vec::new() };
    log.commit(None, change, attempt).await?;
    Ok(Effect::Changed)
}

pub async fn rename(
    lake: &Lake,
    from: &ObjectName,
    to: &ObjectName,
    attempt: &Attempt,
) -> Result<Effect> {
    let (old, new) = (Name::from(from.clone()), Name::from(to.clone()));
    let exists = async |name| {
        Ok::<_, crate::error::Error>(lake.log(name).await?.load(None).await?.is_some())
    };
    let effect = match (exists(from).await?, exists(to).await?) {
        (true, false) => {
            require_movable(lake, from, &Action::RenameTable { from: from.clone() }).await?;
            let document = lake.document::<Recorded>(&old, Kind::Table).await?;
            let recorded = document.map(|document| document.content).unwrap_or_default();
            lake.record(&new, Kind::Table, &recorded, &attempt.stamp).await?;
            lake.move_folder(&lake.table_folder(from).await?, &lake.table_folder(to).await?)
                .await?;
            Effect::Changed
        }
        (false, true) => Effect::AlreadyHeld,
        (true, true) => refuse!("{from} cannot be renamed, because {to} exists as well"),
        (false, false) => refuse!("there is no table {from}"),
    };
    lake.forget(&old, Kind::Table).await?;
    Ok(effect)
}

/// Moves the table aside and deletes no data, so that a person can bring it back.
pub async fn drop(lake: &Lake, table: &ObjectName, attempt: &Attempt) -> Result<Effect> {
    let exists = lake.log(table).await?.load(None).await?.is_some();
    if exists {
        require_movable(lake, table, &Action::Drop).await?;
        let aside = lake.state_path(["dropped", &attempt.stamp.run, &table.to_string()]);
        lake.move_folder(&lake.table_folder(table).await?, &aside).await?;
    }
    lake.forget(&table.clone().into(), Kind::Table).await?;
    Ok(if exists { Effect::Changed } else { Effect::AlreadyHeld })
}

/// A hold may have been placed since the plan was made.
async fn require_movable(lake: &Lake, table: &ObjectName, action: &Action) -> Result<()> {
    let limits = restraints::now(&lake.log(table).await?.folder, Limits::default()).await?;
    support::vet_restraints(action, &limits)
}

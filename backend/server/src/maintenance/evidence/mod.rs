//! Evidence of deletions. It is kept here, so it outlives the table and its log.

mod routes;
mod row;

use anyhow::ensure;
use polder_api::{AuditAction, BackupDestination, RunId};
use polder_engine::maintenance::{Evidence, Maintainer};
use polder_spec::Location;
pub(super) use routes::routes;
use row::{Column, Entity, Model};
use sea_orm::{
    ColumnTrait, Condition, DbErr, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect,
    sea_query::OnConflict,
};

use crate::{
    Context,
    db::{self, Change, Stored},
    environments::Environment,
    tasks::{Attempt, Finished},
    wording::{count, sentence},
};

/// The task that looks again at every table that has evidence.
pub(crate) async fn trace(context: &Context, attempt: &Attempt) -> anyhow::Result<Finished> {
    let id = attempt.task.environment_id.ok_or_else(|| anyhow::anyhow!("it has no environment"))?;
    let environment = Environment::find(&context.db, id).await?;
    let maintainer = environment.maintainer(context).await?;
    let tables = tables(context, &environment, Condition::all()).await?;
    let missed = trace_tables(context, attempt, &environment, &*maintainer, &tables).await?;
    ensure!(missed == 0, "{} could not be traced; the log has each cause", count(missed, "table"));
    let mut change = attempt.begin().await?;
    let traced = count(tables.len(), "table");
    let summary = format!("traced the deleted rows of {traced} in {}", environment.name);
    change.audit(attempt.event(AuditAction::Traced, summary));
    attempt.finish(change, &format!("Traced {traced}.")).await
}

/// After a run, whose vacuum or backup may have made earlier deletions final.
pub(super) async fn trace_open(
    context: &Context,
    attempt: &Attempt,
    environment: &Environment,
    maintainer: &dyn Maintainer,
) -> anyhow::Result<()> {
    let is_open = Condition::all().add(Column::IsFinal.eq(false));
    let tables = tables(context, environment, is_open).await?;
    attempt
        .interruptibly(trace_tables(context, attempt, environment, maintainer, &tables))
        .await
        .map(drop)
}

/// Adds deletions, or replaces what was known of them.
pub(super) async fn store(
    change: &Change,
    environment: &Environment,
    run_id: Option<RunId>,
    deletions: Vec<Evidence>,
) -> Result<(), DbErr> {
    let row = |mut evidence: Evidence| {
        if let Some(BackupDestination::Service { url, .. }) = &environment.storage.backups {
            let doubt = format!("The backup service at {url} cannot be searched.");
            evidence.survives_in.not_checked.retain(|other| *other != doubt);
            evidence.survives_in.not_checked.push(doubt);
        }
        let row = Model {
            id: db::new_id(),
            environment_id: environment.id,
            location: evidence.table.to_string(),
            version: evidence.version_after.cast_signed(),
            run: evidence.run.clone(),
            run_id,
            deleted_at: evidence.deleted_at,
            is_final: evidence.is_final(),
            evidence: Stored(evidence),
        };
        row.into_active_model()
    };
    let mut replace = OnConflict::columns([
        Column::EnvironmentId,
        Column::Location,
        Column::Version,
        Column::Run,
    ]);
    replace.update_columns([Column::IsFinal, Column::Evidence]);
    replace.update_columns(run_id.map(|_| Column::RunId));
    db::upsert(&**change, Vec::from_iter(deletions.into_iter().map(row)), &replace).await
}

/// Those with such evidence, unless they were disconnected since.
async fn tables(
    context: &Context,
    environment: &Environment,
    wanted: Condition,
) -> anyhow::Result<Vec<Location>> {
    let rows = Entity::find().filter(wanted.add(Column::EnvironmentId.eq(environment.id)));
    let locations = rows.select_only().column(Column::Location).distinct();
    let locations: Vec<String> = locations.into_tuple().all(&context.db).await?;
    let tables = locations.iter().filter_map(|location| location.parse().ok());
    Ok(tables.filter(|table| environment.reaches(table)).collect())
}

/// Returns how many could not be read. Their evidence stays as it was last traced.
async fn trace_tables(
    context: &Context,
    attempt: &Attempt,
    environment: &Environment,
    maintainer: &dyn Maintainer,
    tables: &[Location],
) -> anyhow::Result<usize> {
    let (backups, mut missed) = (environment.backup_folder(), 0);
    for table in tables {
        let known = Entity::find()
            .filter(Column::EnvironmentId.eq(environment.id))
            .filter(Column::Location.eq(table.to_string()));
        let known = known.all(&context.db).await?.into_iter().map(|row| row.evidence.0).collect();
        match maintainer.retrace(table, known, backups.as_ref()).await {
            Ok(deletions) => {
                let change = attempt.begin().await?;
                store(&change, environment, None, deletions).await?;
                change.commit().await?;
            }
            Err(cause) => {
                missed += 1;
                let cause = sentence(cause);
                attempt.log(&format!("The deletions in {table} were not traced. {cause}")).await?;
            }
        }
    }
    Ok(missed)
}

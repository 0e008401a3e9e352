//! The task that counts the rows which a plan would break or lose.

use chrono::Utc;
use sea_orm::{EntityTrait, Set, Unchanged};

use super::{content, dossier::Dossier, plan_of};
use crate::{
    Context,
    db::Stored,
    tasks::{Attempt, Finished},
    wording::count,
};

pub(crate) async fn check(context: &Context, attempt: &Attempt) -> anyhow::Result<Finished> {
    let dossier = Dossier::read(&context.db, plan_of(&attempt.task)?).await?;
    attempt.log("Counting rows.").await?;
    let checks = dossier.environment.engine(context).await?.check(&dossier.plan()?.steps).await;
    let outcome = match checks.len() {
        0 => "No step depends on the rows.".to_owned(),
        made => format!("Made {}.", count(made, "count")),
    };
    let change = attempt.begin().await?;
    let content = content::ActiveModel {
        plan_id: Unchanged(dossier.row.id),
        checks: Set(Stored(checks)),
        checked_at: Set(Some(Utc::now())),
        ..Default::default()
    };
    content::Entity::update(content).exec_without_returning(&*change).await?;
    attempt.finish(change, &outcome).await
}

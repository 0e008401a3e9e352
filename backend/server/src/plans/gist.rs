//! The little that lists need to know of a plan's steps, stored so that they need not read those.
//!
//! Nothing is approved or applied on its word.

use std::collections::{BTreeSet, HashMap};

use polder_api::{Concern, PlanId};
use polder_planner::{Action, Plan, Step};
use polder_spec::{ObjectName, same_name};
use sea_orm::{ConnectionTrait, FromQueryResult};
use serde::{Deserialize, Serialize};

use super::PlanRow;
use crate::{
    db::{Stored, sql},
    error::Result,
    policy,
};

/// A plan of an earlier release has none stored.
const GISTS: &str = "
    SELECT plan_id, gist, CASE WHEN gist IS NULL THEN plan END AS plan
    FROM plan_contents WHERE plan_id = ANY($1)";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gist {
    pub concerns: BTreeSet<Concern>,
    /// The columns that it drops or renames, each with its table.
    pub leaving: Vec<(ObjectName, String)>,
}

#[derive(FromQueryResult)]
struct Found {
    plan_id: PlanId,
    gist: Option<Stored<Gist>>,
    plan: Option<Stored<Plan>>,
}

impl Gist {
    pub(super) fn of(steps: &[Step]) -> Self {
        let mut leaving = Vec::new();
        for step in steps {
            let Some(table) = step.object.as_object() else { continue };
            leaving.extend(taken_by(&step.action).into_iter().map(|it| (table.clone(), it)));
        }
        Self { concerns: policy::concerns_of(steps), leaving }
    }
}

/// Those that have not been planned are left out.
pub(super) async fn of_plans(
    db: &impl ConnectionTrait,
    plans: &[PlanRow],
) -> Result<HashMap<PlanId, Gist>> {
    let ids = Vec::from_iter(plans.iter().map(|plan| plan.id.0));
    let found = Found::find_by_statement(sql(GISTS, [ids.into()])).all(db).await?;
    let entry = |found: Found| match found.gist {
        Some(Stored(gist)) => Some((found.plan_id, gist)),
        None => Some((found.plan_id, Gist::of(&found.plan?.steps))),
    };
    Ok(found.into_iter().filter_map(entry).collect())
}

fn taken_by(action: &Action) -> Vec<String> {
    match action {
        Action::DropField { path } | Action::RenameField { path, .. } if path.is_top_level() => {
            vec![path.column.clone()]
        }
        Action::Rewrite { rewrite } | Action::ReplaceTable { rewrite, .. } => {
            let stays = |name: &str| {
                rewrite.columns.iter().any(|it| same_name(&it.column.field.name, name))
            };
            rewrite.from.iter().map(|it| it.name.clone()).filter(|name| !stays(name)).collect()
        }
        _ => Vec::new(),
    }
}

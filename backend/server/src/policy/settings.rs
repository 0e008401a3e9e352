//! The ways round a policy that do not touch it: changing what its environment reaches, and
//! pointing another environment at the same tables.

use chrono::Utc;
use polder_api::{Concern, Policy, Wish};
use sea_orm::ConnectionTrait;
use sha2::{Digest, Sha256};

use super::{
    Panel, current_of_each, loosenings,
    requests::{self, Draft, Topic},
    settings_loosenings,
};
use crate::{
    auth::Caller,
    db::Change,
    environments::Environment,
    error::{Error, Result},
};

/// Gives the change back if `after` may be stored. Otherwise it commits the requests for approval,
/// so it must hold nothing else yet.
///
/// The settings themselves are not kept, since they may hold secrets: once approved, their asker
/// saves them again.
pub(crate) async fn guard_settings(
    mut change: Change,
    caller: &Caller,
    before: Option<&Environment>,
    after: &Environment,
) -> Result<Change> {
    let topic = Topic::Settings(after.project_id, before.unwrap_or(after).name.clone());
    let mut asked = Vec::new();
    for (guarded, title, loosenings) in affected(&change, before, after).await? {
        let panel = Panel::of(&*change, &guarded).await?;
        if !panel.judge_unreviewed(Concern::Loosening).is_approved() {
            let wish = Wish::Settings { loosenings };
            let draft = Draft::new(topic.clone(), title, wish, caller.stamp());
            asked.push(requests::ask(&mut change, &guarded, draft).await?);
        }
    }
    if requests::redeem(&mut change, asked).await? {
        return Ok(change);
    }
    change.commit().await?;
    let detail = "These settings could lead round a policy, so they are not saved yet. Its approvers \
        have been asked. Once they have approved, save the same settings again.";
    Err(Error::conflict("needs_approval", detail))
}

/// A target's catalog is set in git, so sharing a lake is enough to reach each other's tables.
pub(super) async fn looser_neighbours(
    db: &impl ConnectionTrait,
    environment: &Environment,
    policy: &Policy,
) -> Result<Vec<String>> {
    let neighbours = environment.neighbours(db).await?;
    let policies = current_of_each(db, &neighbours).await?;
    let mut warnings = Vec::new();
    for other in neighbours.iter().filter(|other| !other.observe_only) {
        if !loosenings(policy, &policies[&other.id], Utc::now()).is_empty() {
            let name = known_as(other, environment);
            warnings.push(format!(
                "The same tables may be within reach of {name}, whose policy is looser."
            ));
        }
    }
    warnings.dedup();
    Ok(warnings)
}

/// Each environment whose policy the settings could lead round, with a title and the reasons.
async fn affected(
    change: &Change,
    before: Option<&Environment>,
    after: &Environment,
) -> Result<Vec<(Environment, String, Vec<String>)>> {
    let changes = match before {
        Some(before) => settings_loosenings(&before.audited(), &after.audited()),
        None => vec![format!("It is new, with the settings `{}`.", after.audited())],
    };
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let own = before.map(|it| (it.clone(), "Change the settings".to_owned(), changes.clone()));
    let neighbours =
        if after.observe_only { Vec::new() } else { after.neighbours(&**change).await? };
    let of_neighbour = |other: Environment| {
        let title = format!("Let {} reach the same tables", known_as(after, &other));
        let is_outsider = other.project_id != after.project_id;
        (other, title, if is_outsider { vec![veiled(&changes)] } else { changes.clone() })
    };
    Ok(own.into_iter().chain(neighbours.into_iter().map(of_neighbour)).collect())
}

/// Names nothing of another project, and still ties an approval to just these changes.
fn veiled(changes: &[String]) -> String {
    let digest = hex::encode(Sha256::digest(changes.join("\n")));
    format!("Its settings are hidden here, so ask whoever saves them. Their hash is {digest}.")
}

fn known_as<'a>(environment: &'a Environment, to: &Environment) -> &'a str {
    match environment.project_id == to.project_id {
        true => &environment.name,
        false => "an environment of another project",
    }
}

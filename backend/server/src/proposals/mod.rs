//! Proposals: edits to a project's files on their way back to git, from an adoption or an import.

mod adopting;
mod diff;
mod exporting;
mod importing;
mod proposal;
mod routes;

pub(crate) use exporting::export;
pub(crate) use importing::import;
use polder_api::{Availability, ProposalId, ProposalStatus, RevisionId, Stamp};
use proposal::{Entity, Model as Proposal, Source};
pub(crate) use routes::routes;
use sea_orm::{ConnectionTrait, EntityTrait};

use crate::{
    audit::Subject,
    db::{self, Change, Stored},
    environments::Environment,
    error::{Error, Result, refused},
    tasks::Task,
};

/// A failed import is the end of its proposal. A failed export can be tried again.
pub(crate) async fn stopped(change: &mut Change, task: &Task, reason: &str) -> Result<()> {
    let (_, mut proposal) = Proposal::lock(change, proposal_of(task)?).await?;
    proposal.status = match proposal.status {
        ProposalStatus::Preparing => ProposalStatus::Failed,
        _ => ProposalStatus::Ready,
    };
    proposal.status_reason = Some(reason.to_owned());
    Ok(change.save(&proposal).await?)
}

impl Proposal {
    /// It is not stored yet, and has no files.
    fn new(
        environment: &Environment,
        revision: RevisionId,
        source: Source,
        title: String,
        created: Stamp,
    ) -> Self {
        let id = db::new_id();
        let verb = match source {
            Source::Adoption => "adopt",
            Source::Import { .. } => "import",
        };
        // The end of the id is its random part.
        let branch = format!(
            "polder/{verb}-{}-{}",
            created.at.format("%Y%m%d"),
            hex::encode(&id.as_bytes()[13..])
        );
        Self {
            id: ProposalId(id),
            project_id: environment.project_id,
            environment_id: environment.id,
            revision_id: revision,
            source: Stored(source),
            title,
            status: ProposalStatus::Preparing,
            status_reason: None,
            branch,
            commit: None,
            created: Stored(created),
            export: None,
            task_id: None,
            files: Stored(Vec::new()),
            notes: Stored(Vec::new()),
        }
    }

    async fn find(db: &impl ConnectionTrait, id: ProposalId) -> Result<Self> {
        Entity::find_by_id(id).one(db).await?.ok_or_else(|| Error::not_found("proposal"))
    }

    /// Locks the proposal's environment, and reads the proposal as it is under that lock.
    async fn lock(change: &Change, id: ProposalId) -> Result<(Environment, Self)> {
        let environment =
            Environment::lock(change, Self::find(&**change, id).await?.environment_id).await?;
        Ok((environment, Self::find(&**change, id).await?))
    }

    fn subject(&self) -> Subject {
        Subject {
            project: Some(self.project_id),
            environment: Some(self.environment_id),
            proposal: Some(self.id),
            ..Subject::default()
        }
    }

    fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }

    fn can_export(&self) -> Availability {
        match self.status {
            ProposalStatus::Ready if self.files.is_empty() => {
                refused("empty", "It changes no file.")
            }
            ProposalStatus::Ready => Availability::Available,
            _ => Availability::NotApplicable,
        }
    }
}

fn proposal_of(task: &Task) -> Result<ProposalId> {
    task.proposal_id.ok_or_else(|| Error::not_found("proposal"))
}

//! What a person may set on an environment, and what follows from changing it.

use std::path::Path;

use chrono::Utc;
use polder_api::{Connection, EnvironmentId, EnvironmentSettings, ObjectCounts};
use serde_json::json;

use super::{Environment, schedule};
use crate::{
    Context,
    db::{self, Change, Stored},
    drift,
    error::{Error, Result, name_taken},
    input, plans,
    projects::Project,
    revisions,
    wording::sentence,
};

impl Environment {
    /// A new environment of the locked project. It is not stored yet.
    pub(super) async fn configured(
        context: &Context,
        change: &Change,
        project: &Project,
        settings: EnvironmentSettings,
    ) -> Result<Self> {
        let now = Utc::now();
        let target = input::line("target", &settings.target)?;
        let environment = Self {
            id: EnvironmentId(db::new_id()),
            project_id: project.id,
            name: input::name("name", &settings.name)?,
            connection: Stored(resolve(settings.connection)?),
            observe_only: settings.observe_only,
            next_scan_at: settings
                .schedule
                .as_ref()
                .map(|when| schedule::next_run(when, now))
                .transpose()?,
            schedule: settings.schedule.map(Stored),
            revision_id: revisions::newest_valid(&**change, project.id, &target).await?,
            target,
            counts: Stored(ObjectCounts::default()),
            read_at: None,
            read_revision_id: None,
            last_scan_id: None,
            last_plan_id: None,
            created_at: now,
        };
        environment.require_known_target(change, project).await?;
        environment
            .engine(context)
            .await
            .map_err(|cause| Error::invalid("path", sentence(cause)))?;
        Ok(environment)
    }

    /// Gives this locked environment the settings of `new`.
    pub(super) async fn reconfigure(&self, change: &mut Change, new: Self) -> Result<Self> {
        let Self { name, target, connection, observe_only, schedule, next_scan_at, .. } = new;
        let revision_id = if target == self.target { self.revision_id } else { new.revision_id };
        let mut changed = Self {
            name,
            target,
            connection,
            observe_only,
            schedule,
            next_scan_at,
            revision_id,
            ..self.clone()
        };
        if !changed.reads_like(self) {
            if plans::is_applying(&**change, self.id).await? {
                return Err(Error::conflict(
                    "applying",
                    "Wait until the apply that is under way has ended.",
                ));
            }
            let reason = "The environment's settings have changed since this plan was made.";
            plans::overtake(change, self, reason).await?;
        }
        if !changed.has_tables_of(self) {
            drift::forget(change, &mut changed).await?;
        }
        change.save(&changed).await.map_err(name_taken)?;
        Ok(changed)
    }

    /// The settings as the audit log shows them.
    pub(super) fn audited(&self) -> serde_json::Value {
        json!({
            "name": self.name,
            "target": self.target,
            "connection": *self.connection,
            "schedule": self.schedule.as_deref(),
            "observe_only": self.observe_only,
        })
    }

    /// Before the first sync, or while the project file is broken, any target may be right.
    async fn require_known_target(&self, change: &Change, project: &Project) -> Result<()> {
        let Some(latest) = project.latest_revision_id.filter(|_| self.revision_id.is_none()) else {
            return Ok(());
        };
        let targets = revisions::summary(&**change, latest).await?.targets;
        let known: Vec<String> = targets.into_iter().map(|target| target.name).collect();
        if known.is_empty() || known.contains(&self.target) {
            return Ok(());
        }
        let detail = format!(
            "The project file has no target `{}`. It has {}.",
            self.target,
            known.join(", ")
        );
        Err(Error::invalid("target", detail))
    }
}

/// Gives each lake one spelling, by which its writers take turns.
fn resolve(connection: Connection) -> Result<Connection> {
    let Connection::Lake { path } = connection;
    let path = input::line("path", &path)?;
    if !Path::new(&path).is_absolute() {
        return Err(Error::invalid(
            "path",
            "Give the lake as the absolute path of a folder on the server.",
        ));
    }
    match Path::new(&path).canonicalize() {
        Ok(resolved) => Ok(Connection::Lake { path: resolved.to_string_lossy().into_owned() }),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
            Err(Error::invalid("path", format!("The folder {path} does not exist on the server.")))
        }
        Err(cause) => {
            Err(Error::invalid("path", format!("The folder {path} cannot be opened: {cause}.")))
        }
    }
}

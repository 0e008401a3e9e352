//! What a person may set on an environment, and what follows from changing it.

use std::time::Duration;

use chrono::Utc;
use polder_api::{Connection, EnvironmentId, EnvironmentSettings, ObjectCounts};
use polder_spec::{Location, Store};
use serde_json::json;

use super::{
    Environment, schedule,
    storage::{self, Connected},
};
use crate::{
    Context,
    db::{self, Change, Stored},
    drift,
    error::{Error, Result, name_taken},
    input, maintenance, plans,
    projects::Project,
    revisions,
    wording::sentence,
};

/// How long a lake may take to answer before its settings are refused.
const PATIENCE: Duration = Duration::from_secs(30);

impl Environment {
    /// An environment of the locked project, with the id and the secrets of `before` if there is
    /// one. It is not stored yet.
    pub(super) async fn configured(
        context: &Context,
        change: &Change,
        project: &Project,
        before: Option<&Self>,
        settings: EnvironmentSettings,
    ) -> Result<Self> {
        let now = Utc::now();
        let target = input::line("target", &settings.target)?;
        let id = before.map_or_else(|| EnvironmentId(db::new_id()), |before| before.id);
        let Connection::Lake { path } = &settings.connection;
        let lake = storage::location("path", path)?;
        let (storage, sealed_secrets) = match (settings.storage, before) {
            (None, Some(before)) => (before.storage.0.clone(), before.sealed_secrets.clone()),
            (given, _) => {
                let before = before.map(|it| it.connected(&context.keys)).unwrap_or_default();
                let Connected { storage, secrets } =
                    Connected::new(given.unwrap_or_default(), &before)?;
                (storage, secrets.seal(&context.keys, id.0)?)
            }
        };
        let environment = Self {
            id,
            project_id: project.id,
            name: input::name("name", &settings.name)?,
            connection: Stored(Connection::Lake { path: lake.to_string() }),
            storage: Stored(storage),
            sealed_secrets,
            run_schedules: settings.run_schedules,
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
        environment.require_coherent(&lake)?;
        match tokio::time::timeout(PATIENCE, environment.engine(context)).await {
            Ok(Ok(_)) => Ok(environment),
            Ok(Err(cause)) => Err(Error::invalid("path", sentence(cause))),
            Err(_) => Err(Error::invalid("path", format!("The lake {lake} does not answer."))),
        }
    }

    /// Gives this locked environment the settings of `new`.
    pub(super) async fn reconfigure(&self, change: &mut Change, new: Self) -> Result<Self> {
        let revision_id =
            if new.target == self.target { self.revision_id } else { new.revision_id };
        let mut changed = Self {
            name: new.name,
            target: new.target,
            connection: new.connection,
            observe_only: new.observe_only,
            storage: new.storage,
            sealed_secrets: new.sealed_secrets,
            run_schedules: new.run_schedules,
            schedule: new.schedule,
            next_scan_at: new.next_scan_at,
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
        maintenance::follow_settings(change, self, &changed).await?;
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
            "storage": *self.storage,
            "run_schedules": self.run_schedules,
        })
    }

    fn require_coherent(&self, lake: &Location) -> Result<()> {
        if self.observe_only && self.run_schedules {
            let detail = "An observe-only environment runs no jobs, so it cannot run schedules.";
            return Err(Error::invalid("run_schedules", detail));
        }
        if lake.store != Store::Local && self.root_of(lake).is_none() {
            let detail = format!("Connect a storage root that holds {lake}, with its credential.");
            return Err(Error::invalid("path", detail));
        }
        let Some(backups) = self.backup_folder() else { return Ok(()) };
        let roots = self.storage.roots.iter().filter_map(|root| root.location.parse().ok());
        match roots.chain([lake.clone()]).find(|root| backups.contains(root)) {
            Some(root) => {
                Err(Error::invalid("backups", format!("The backup folder may not hold {root}.")))
            }
            None => Ok(()),
        }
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

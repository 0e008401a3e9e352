//! An environment with jobs, over a table that has rows to delete.

use std::{collections::BTreeMap, fs, path::Path};

use super::*;

pub const FOLDER: &str = "dev/iot/readings";

/// Every row is due.
pub const RETENTION: &str = "{type: retention, column: taken_at, days: 0}";
pub const VACUUM: &str = "{type: vacuum, hours: 0}";
pub const BACKUP: &str = "{type: backup, name: Nightly, mode: Full}";

/// So that a vacuum need not wait a week.
pub const NO_GRACE: &str = "properties: {delta.deletedFileRetentionDuration: interval 0 hours}\n";

/// An entry of `jobs`, on a path from the lake.
pub fn job(name: &str, path: &str, rules: &[&str]) -> String {
    format!("  - name: {name}\n    paths: [{path:?}]\n    rules: [{}]\n", rules.join(", "))
}

impl TestApp {
    /// With 240 rows in two files, a backup folder, and the job `nightly` on the table's schema.
    pub async fn maintained(rules: &[&str]) -> (Self, Environment) {
        let app = Self::start().await;
        app.repository.commit(&[(SPEC_PATH, &format!("{SPEC}{NO_GRACE}"))]);
        let dev = app.connect(app.repository.path(), app.lake.path()).await;
        app.apply(&app.plan(&dev).await).await;
        app.run_notebook(Firmware::Old).await;
        app.run_notebook(Firmware::Old).await;
        app.set_jobs(&dev, &job("nightly", "dev/iot", rules)).await;
        let root = RootSettings { location: text(app.backups.path()), ..Default::default() };
        let storage =
            StorageSettings { roots: vec![], backups: Some(BackupSettings::Folder { root }) };
        let settings = EnvironmentSettings { storage: Some(storage), ..app.settings_of_dev() };
        let dev = app.put(&of(&dev, ""), &settings).await;
        (app, dev)
    }

    pub fn settings_of_dev(&self) -> EnvironmentSettings {
        environment_on(self.lake.path())
    }

    pub async fn set_jobs(&self, environment: &Environment, jobs: &str) {
        let project = format!("{PROJECT_FILE}maintenance: [upkeep.yml]\n");
        self.repository
            .commit(&[("polder.yml", &project), ("upkeep.yml", &format!("jobs:\n{jobs}"))]);
        let revision = self.sync(environment).await.latest_revision.unwrap();
        assert_eq!(
            revision.errors,
            0,
            "{:#}",
            self.get::<Value>(&format!("/revisions/{}", revision.id)).await
        );
    }

    /// Of all jobs.
    pub async fn start_run(&self, environment: &Environment, mode: RunMode) -> RunSummary {
        self.post(&of(environment, "/runs"), &json!({ "mode": mode })).await
    }

    pub async fn ended(&self, run: &RunSummary) -> RunSummary {
        self.finished(run.task.id).await;
        self.get(&format!("/runs/{}", run.id)).await
    }

    /// A run of all jobs in which nothing fails.
    pub async fn maintain(&self, environment: &Environment, mode: RunMode) -> RunSummary {
        let run = self.ended(&self.start_run(environment, mode).await).await;
        assert_eq!(run.status, RunStatus::Succeeded, "{run:#?} {:#?}", self.grid(&run).await);
        run
    }

    pub async fn grid(&self, run: &RunSummary) -> Vec<GridRow> {
        self.list(&format!("/runs/{}/grid", run.id)).await
    }

    /// By rule, for a run of one job on one table.
    pub async fn cells(&self, run: &RunSummary) -> Vec<Cell> {
        let mut cells = Vec::from_iter(self.grid(run).await.into_iter().flat_map(|row| row.cells));
        cells.sort_by_key(|cell| cell.rule);
        cells
    }

    pub async fn holds(&self, environment: &Environment) -> Vec<Hold> {
        self.list(&of(environment, "/holds")).await
    }

    /// The files that a serverless run would find.
    pub fn hold_files(&self) -> usize {
        files(self.lake.path()).keys().filter(|path| path.contains("_polder.holds/")).count()
    }

    pub async fn audited(&self, action: AuditAction) -> Vec<String> {
        let events = self.list::<AuditEvent>(&format!("/audit?action={action}")).await;
        events
            .into_iter()
            .rev()
            .map(|event| format!("{} {}", event.actor.name, event.summary))
            .collect()
    }
}

pub fn text(path: &Path) -> String {
    path.canonicalize().unwrap().display().to_string()
}

/// Everything under a folder, with its content.
pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => found.extend(files(&path)),
            false => found.extend(fs::read(&path).map(|bytes| (path.display().to_string(), bytes))),
        }
    }
    found
}

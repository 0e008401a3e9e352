//! The order of a run, what a failure stops, and picking a run up again.

use chrono::Utc;
use polder_engine::maintenance::{BackupDestination, Ledger, Maintain, MaintainError, Occasion};
use polder_spec::{
    MemoryFiles,
    maintenance::{self, Setting},
};
use tokio_util::sync::CancellationToken;

use crate::scripted::{Kept, Mishap, Scripted};

const RULES: &str =
    "rules: [{type: optimize}, {type: Full, name: b}, {type: vacuum}, {type: optimize}]";

/// One run, which can be tried several times.
struct Scene {
    job: String,
    tables: Vec<&'static str>,
    ledger: Kept,
    cancel: CancellationToken,
}

impl Scene {
    fn new(covers: &str) -> Self {
        let job = format!("jobs: [{{name: j, {covers}, {RULES}}}]");
        Self {
            job,
            tables: vec!["/l/a", "/l/b"],
            ledger: Kept::default(),
            cancel: CancellationToken::new(),
        }
    }

    /// What the engine was asked, and how the try ended.
    async fn run(&self, mishaps: &[(&'static str, Mishap)]) -> (String, Result<(), MaintainError>) {
        let files = MemoryFiles::from_iter([("m.yml", self.job.as_str())]);
        let jobs = maintenance::read(&files, &["m.yml".to_owned()], &Setting::alone("dev")).jobs;
        let maintainer = Scripted {
            tables: self.tables.iter().map(|table| table.parse().unwrap()).collect(),
            mishaps: mishaps.iter().copied().collect(),
            ..Scripted::default()
        };
        let occasion = Occasion {
            run: "r".to_owned(),
            at: Utc::now(),
            environment: "dev".to_owned(),
            user: "Admin".to_owned(),
            is_preview: false,
            backups: None,
            cancel: self.cancel.clone(),
        };
        let maintain = Maintain {
            maintainer: &maintainer,
            jobs: &jobs.unwrap(),
            other_jobs: &[],
            base: &"/l".parse().unwrap(),
            occasion,
            destination: Some(BackupDestination::Folder("/backups".parse().unwrap())),
            ledger: &self.ledger,
            tables_at_once: 1,
        };
        let ended = maintain.run().await;
        (maintainer.calls.lock().unwrap().join(", "), ended)
    }

    /// Each location, with the statuses of its cells.
    async fn grid(&self) -> Vec<String> {
        let cells = self.ledger.cells().await.unwrap();
        let status = |cell| serde_json::json!(cell)["status"].as_str().unwrap().to_owned();
        let rows = cells.chunk_by(|a, b| a.location == b.location);
        rows.map(|row| {
            format!("{} {}", row[0].location, Vec::from_iter(row.iter().map(status)).join(" "))
        })
        .collect()
    }
}

#[tokio::test]
async fn rules_run_as_written_and_a_backup_waits_for_every_table() {
    let (calls, ended) = Scene::new("paths: [., /l/]").run(&[]).await;
    ended.unwrap();
    let after = "vacuum /l/a, optimize /l/a, vacuum /l/b, optimize /l/b";
    assert_eq!(calls, format!("optimize /l/a, optimize /l/b, backup /l, {after}"));
}

#[tokio::test]
async fn neither_a_failure_nor_a_crash_stops_another_table() {
    let scene = Scene::new("paths: [., /gone], tables: [c.s.t]");
    scene
        .run(&[("optimize /l/a", Mishap::Fails), ("vacuum /l/a", Mishap::Panics)])
        .await
        .1
        .unwrap();
    let expected = [
        "/gone failed failed failed failed",
        "/l done",
        "/l/a failed failed failed",
        "/l/b done done done",
        "/l/c/s/t failed failed failed failed",
    ];
    assert_eq!(scene.grid().await, expected);
}

#[tokio::test]
async fn nothing_is_deleted_from_a_table_that_the_backup_missed() {
    let scene = Scene::new("paths: [.]");
    scene.run(&[("backup /l", Mishap::MissesFirstTable)]).await.1.unwrap();
    assert_eq!(scene.grid().await, ["/l done", "/l/a done skipped done", "/l/b done done done"]);
    let scene = Scene::new("paths: [.]");
    scene.run(&[("backup /l", Mishap::Fails)]).await.1.unwrap();
    assert_eq!(
        scene.grid().await,
        ["/l failed", "/l/a done skipped done", "/l/b done skipped done"]
    );
}

#[tokio::test]
async fn a_run_that_is_picked_up_repeats_nothing_and_still_honours_its_backup() {
    let mut scene = Scene::new("paths: [.]");
    scene.tables.push("/l/c");
    let mishaps = [("backup /l", Mishap::MissesFirstTable), ("vacuum /l/b", Mishap::IsCancelled)];
    assert!(matches!(scene.run(&mishaps).await.1, Err(MaintainError::Cancelled)));
    assert_eq!(scene.grid().await[2], "/l/b done waiting waiting");
    // This table is new, so the backup that is done does not hold it.
    scene.tables.push("/l/new");
    assert_eq!(
        scene.run(&[]).await.0,
        "optimize /l/new, vacuum /l/b again, optimize /l/b, optimize /l/new"
    );
    assert_eq!(scene.grid().await[4], "/l/new done skipped done");
    assert_eq!(scene.run(&[]).await.0, "");
}

#[tokio::test]
async fn a_table_that_is_gone_when_the_run_is_picked_up_does_not_wait_for_ever() {
    let mut scene = Scene::new("paths: [.]");
    scene.run(&[("optimize /l/b", Mishap::IsCancelled)]).await.1.unwrap_err();
    scene.tables.pop();
    scene.run(&[]).await.1.unwrap();
    assert_eq!(scene.grid().await, ["/l done", "/l/a done done done", "/l/b failed failed failed"]);
}

#[tokio::test]
async fn a_cancelled_run_starts_nothing() {
    let scene = Scene::new("paths: [.]");
    scene.cancel.cancel();
    assert!(
        matches!(scene.run(&[]).await, (calls, Err(MaintainError::Cancelled)) if calls.is_empty())
    );
}

#[tokio::test]
async fn an_exclusion_holds_whichever_path_leads_to_the_table() {
    let mut scene = Scene::new("paths: [/x, /x/old/t], exclude: [OLD, 's.t*', /x/b]");
    scene.tables = vec!["/x/a", "/x/b/t", "/x/old/t", "/x/s/t1"];
    scene.run(&[]).await.1.unwrap();
    assert_eq!(scene.grid().await, ["/x done", "/x/a done done done", "/x/old/t done"]);
}

#[tokio::test]
async fn backups_may_not_lie_under_a_path() {
    let (calls, ended) = Scene::new("paths: [/]").run(&[]).await;
    assert!(calls.is_empty() && matches!(ended, Err(MaintainError::BackupsInTheWay { .. })));
}

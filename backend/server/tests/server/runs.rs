use CellStatus::{Done, Failed, Waiting};

use crate::support::*;

fn statuses(cells: &[Cell]) -> Vec<CellStatus> {
    cells.iter().map(|cell| cell.status).collect()
}

#[tokio::test]
async fn a_preview_changes_nothing_and_foretells_the_run() {
    let (app, dev) = TestApp::maintained(&[RETENTION, VACUUM]).await;
    let before = files(app.lake.path());
    let preview = app.maintain(&dev, RunMode::Preview).await;
    assert_eq!(files(app.lake.path()), before);
    assert_eq!((preview.totals.rows_deleted, preview.totals.files_deleted), (240, 2));
    assert_eq!(app.list::<Evidence>(&of(&dev, "/evidence")).await, []);

    let run = app.maintain(&dev, RunMode::Run).await;
    assert_eq!(run.totals, preview.totals);
    assert_eq!(run.task.progress, Some(Progress { done: 2, total: 2 }));
    let data = before.iter().filter(|(path, _)| path.ends_with(".parquet"));
    assert_eq!(run.totals.bytes_freed, data.map(|(_, bytes)| bytes.len() as u64).sum::<u64>());
    assert!(!files(app.lake.path()).keys().any(|path| path.ends_with(".parquet")));
    assert_eq!(app.grid(&run).await[0].label, FOLDER);

    let [job] = &app.list::<Job>(&of(&dev, "/jobs")).await[..] else { panic!("there is one job") };
    assert_eq!(job.definition.rules[1], Rule::Vacuum { hours: 0 });
    assert_eq!(job.last_run.as_ref(), Some(&run));
    assert_eq!(
        app.list::<RunSummary>(&of(&dev, "/runs?mode=preview&job=nightly")).await,
        [preview]
    );
    assert_eq!(
        app.audited(AuditAction::RunRequested).await,
        ["Admin asked for preview 1 of nightly in dev", "Admin asked for run 2 of nightly in dev"]
    );
    assert!(app.audited(AuditAction::RunFinished).await[0].contains("240 rows and 2 files"));
}

#[tokio::test]
async fn a_run_is_of_a_known_job_in_the_revision_that_was_seen() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let route = of(&dev, "/runs");
    let unknown = app.refused(&route, &json!({ "mode": "run", "job": "weekly" })).await;
    assert_eq!(unknown.field.unwrap(), "job");
    assert_eq!(app.refused(&route, &json!({})).await.status, 400);

    let both = job("nightly", ".", &[RETENTION]) + &job("weekly", ".", &["{type: optimize}"]);
    app.set_jobs(&dev, &both).await;
    let seen = json!({ "mode": "run", "revision_id": dev.revision.as_ref().unwrap().id });
    assert_eq!(app.refused(&route, &seen).await.code, "stale");
    let run = app.ended(&app.post(&route, &json!({ "mode": "run", "job": "weekly" })).await).await;
    assert_eq!((run.totals.files_compacted, run.totals.rows_deleted), (2, 0));
}

#[tokio::test]
async fn an_observed_environment_only_previews() {
    let (app, dev) = TestApp::maintained(&[RETENTION, VACUUM, BACKUP]).await;
    let observed = EnvironmentSettings { observe_only: true, ..app.settings_of_dev() };
    app.put::<Environment>(&of(&dev, ""), &observed).await;
    let before = files(app.lake.path());
    assert_eq!(app.maintain(&dev, RunMode::Preview).await.totals.rows_deleted, 240);
    for (route, body) in [
        ("/runs", json!({ "mode": "run" })),
        ("/holds", json!({ "on": { "table": TABLE }, "reason": "An inquiry" })),
        ("/interventions", json!({ "kind": "restore_backup", "backup": "/backups" })),
    ] {
        assert_eq!(app.refused(&of(&dev, route), &body).await.code, "observe_only");
    }
    let scheduled = EnvironmentSettings { run_schedules: true, ..observed };
    let refusal = problem(app.request(Method::PUT, &of(&dev, "")).json(&scheduled)).await;
    assert_eq!(refusal.field.unwrap(), "run_schedules");
    assert_eq!(files(app.lake.path()), before);
    assert!(files(app.backups.path()).is_empty());
}

#[tokio::test]
async fn a_schedule_runs_only_where_it_is_switched_on_and_then_once() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let _second = app.add_worker(app.settings.clone()).await;
    let schedule = "    schedule: {cron: 30 6 29 2 *, zone: Asia/Kolkata}\n";
    app.set_jobs(&dev, &(job("nightly", ".", &[RETENTION]) + schedule)).await;
    let next = async || app.list::<Job>(&of(&dev, "/jobs")).await[0].next_run_at;
    assert_eq!(next().await, None);

    let on = EnvironmentSettings { run_schedules: true, ..app.settings_of_dev() };
    app.put::<Environment>(&of(&dev, ""), &on).await;
    let first = next().await.unwrap();
    assert_eq!(first.format("%m-%d %T").to_string(), "02-29 01:00:00");
    app.sql("UPDATE jobs SET next_run_at = now() - interval '9 years'").await;
    let run = eventually(async || app.list(&of(&dev, "/runs")).await.pop()).await;
    assert_eq!(app.ended(&run).await.totals.rows_deleted, 240);
    assert_eq!(
        app.audited(AuditAction::RunRequested).await,
        ["Polder asked for run 1 of nightly in dev, on schedule"]
    );
    assert_eq!(next().await, Some(first));

    app.put::<Environment>(&of(&dev, ""), &app.settings_of_dev()).await;
    assert_eq!(next().await, None);
}

#[tokio::test]
async fn a_cancelled_run_is_resumed_where_it_stopped() {
    let (app, dev) = TestApp::maintained(&[RETENTION, BACKUP, VACUUM]).await;
    let held = app.gate.hold(1);
    let run = app.start_run(&dev, RunMode::Run).await;
    let _release = held.await.unwrap();
    assert_eq!(app.start_run(&dev, RunMode::Run).await.id, run.id, "a second click");
    assert_eq!(statuses(&app.cells(&run).await), [Done, CellStatus::Running, Waiting]);
    let emptied = EnvironmentSettings { storage: Some(<_>::default()), ..app.settings_of_dev() };
    let refusal = problem(app.request(Method::PUT, &of(&dev, "")).json(&emptied)).await;
    assert_eq!(refusal.code, "maintaining");

    app.post::<Task>(&format!("/tasks/{}/cancel", run.task.id), &()).await;
    assert_eq!(app.ended(&run).await.status, RunStatus::Cancelled);
    assert_eq!(statuses(&app.cells(&run).await), [Done, Waiting, Waiting]);
    assert_eq!(app.select("SELECT totals::json ->> 'done' FROM runs").await, "1");

    app.run_notebook(Firmware::Old).await;
    let resumed = app.ended(&app.post(&format!("/runs/{}/resume", run.id), &()).await).await;
    assert_eq!((resumed.status, resumed.totals.rows_deleted), (RunStatus::Succeeded, 240));
    assert_eq!(resumed.totals.done, 3);
    assert_eq!(app.cells(&run).await[2].after.unwrap().rows, Some(120), "retention ran once");
}

#[tokio::test]
async fn a_run_is_not_resumed_under_other_jobs() {
    let (app, dev) = TestApp::maintained(&[BACKUP, RETENTION]).await;
    let held = app.gate.hold(0);
    let run = app.start_run(&dev, RunMode::Run).await;
    let _release = held.await.unwrap();
    app.post::<Task>(&format!("/tasks/{}/cancel", run.task.id), &()).await;
    app.set_jobs(&dev, &job("nightly", "dev/iot", &[BACKUP])).await;
    assert_eq!(app.refused(&format!("/runs/{}/resume", run.id), &()).await.code, "stale");
}

#[tokio::test]
async fn a_run_whose_worker_is_lost_goes_on_with_the_same_cutoff() {
    let (app, dev) = TestApp::maintained(&["{type: optimize}", BACKUP, RETENTION]).await;
    let held = app.gate.hold(1);
    let run = app.start_run(&dev, RunMode::Run).await;
    let mut first_attempt = held.await.unwrap();
    app.sql("UPDATE tasks SET state = 'queued' WHERE kind = 'maintain'").await;
    first_attempt.closed().await;

    let ended = app.ended(&run).await;
    assert_eq!((ended.status, ended.task.attempt), (RunStatus::Succeeded, 2));
    assert_eq!((ended.totals.files_compacted, ended.totals.rows_deleted), (2, 240));
    let evidence = app.list::<Evidence>(&of(&dev, "/evidence")).await;
    assert_eq!(evidence[0].cutoff.timestamp_millis(), run.requested.at.timestamp_millis());
}

#[tokio::test]
async fn a_run_and_an_apply_take_turns_even_from_another_environment() {
    let (app, dev) = TestApp::maintained(&[BACKUP]).await;
    let inner = app.lake.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    let twin = EnvironmentSettings { name: "twin".into(), ..environment_on(&inner) };
    let twin = app.post(&format!("/projects/{}/environments", dev.project_id), &twin).await;
    let plan = app.plan(&twin).await;
    let held = app.gate.hold(0);
    app.start_run(&dev, RunMode::Run).await;
    let release = held.await.unwrap();
    let waiting = app.start_apply(&plan).await;

    // The free worker passes over the older task to do this one.
    app.maintain(&dev, RunMode::Preview).await;
    assert_eq!(app.get::<Task>(&format!("/tasks/{waiting}")).await.state, TaskState::Queued);
    release.send(Ok(())).unwrap();
    app.succeeded(waiting).await;
}

#[tokio::test]
async fn a_job_reaches_only_what_is_connected() {
    let (owner, _) = TestApp::maintained(&[RETENTION]).await;
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let (outside, before) = (text(owner.lake.path()), files(owner.lake.path()));
    std::os::unix::fs::symlink(&outside, app.lake.path().join("link")).unwrap();
    let jobs = [("whole", &outside[..]), ("link", "link"), ("own", "dev")];
    app.set_jobs(&dev, &jobs.map(|(name, path)| job(name, path, &[RETENTION])).concat()).await;
    let run = app.ended(&app.start_run(&dev, RunMode::Run).await).await;
    assert_eq!((run.status, run.totals.rows_deleted), (RunStatus::PartlyFailed, 240));
    let failed = app.list::<GridRow>(&format!("/runs/{}/grid?status=failed", run.id)).await;
    assert_eq!(failed.len(), 2);
    for cell in failed.iter().flat_map(|row| &row.cells) {
        assert_eq!(cell.status, Failed);
        assert!(cell.cause.as_ref().unwrap().contains("outside the storage"), "{cell:?}");
    }
    assert_eq!(files(owner.lake.path()), before);

    let route = format!("/runs/{}/grid?limit=2", run.id);
    let first: Page<GridRow> = app.get(&route).await;
    let rest = app.list(&format!("{route}&cursor={}", first.next_cursor.unwrap())).await;
    assert_eq!([first.items, rest].concat(), app.grid(&run).await);

    let roots = vec![RootSettings { location: outside, ..Default::default() }];
    let storage = Some(StorageSettings { roots, backups: None });
    app.put::<Environment>(
        &of(&dev, ""),
        &EnvironmentSettings { storage, ..app.settings_of_dev() },
    )
    .await;
    assert_eq!(app.maintain(&dev, RunMode::Run).await.totals.rows_deleted, 240);
}

#[tokio::test]
async fn the_backup_folder_is_closed_to_jobs() {
    let (app, dev) = TestApp::maintained(&[BACKUP]).await;
    app.maintain(&dev, RunMode::Run).await;
    let before = files(app.backups.path());
    app.set_jobs(&dev, &job("nightly", &text(app.backups.path()), &[RETENTION, VACUUM])).await;
    let run = app.ended(&app.start_run(&dev, RunMode::Run).await).await;
    assert_eq!(run.status, RunStatus::Failed);
    assert!(run.task.error.unwrap().contains("overlap"));
    assert_eq!(files(app.backups.path()), before);
}

#[tokio::test]
async fn a_retention_column_that_a_plan_drops_is_reported() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let spec = SPEC.replace("  - {name: taken_at, type: timestamp}\n", "");
    app.repository.commit(&[(SPEC_PATH, &spec)]);
    app.sync(&dev).await;
    let plan = app.plan(&dev).await;
    let warnings = async || app.list::<Job>(&of(&dev, "/jobs")).await.remove(0).warnings;
    let [warning] = &warnings().await[..] else { panic!("there is one warning") };
    assert!(
        warning.message.starts_with("Plan 2 takes the column taken_at out of dev.iot.readings")
    );
    let preview: Run = app.post(&of(&dev, "/runs"), &json!({ "mode": "preview" })).await;
    assert_eq!(preview.warnings, std::slice::from_ref(warning));
    // As an earlier release stored it.
    app.sql("UPDATE plan_contents SET gist = NULL").await;
    assert_eq!(warnings().await, std::slice::from_ref(warning));

    app.post::<Plan>(&at(&plan, "/discard"), &()).await;
    assert_eq!(warnings().await, []);
}

#[tokio::test]
async fn the_trend_follows_runs_and_leaves_out_previews() {
    let (app, dev) = TestApp::maintained(&[VACUUM]).await;
    app.maintain(&dev, RunMode::Run).await;
    app.set_jobs(&dev, &job("tidy", ".", &["{type: optimize}", VACUUM])).await;
    app.maintain(&dev, RunMode::Preview).await;
    let run = app.maintain(&dev, RunMode::Run).await;
    let trend = async |query: &str| {
        let points = app.list::<TrendPoint>(&of(&dev, &format!("/trend?{query}"))).await;
        Vec::from_iter(points.iter().map(|point| (point.files, point.bytes_freed)))
    };
    let freed = run.totals.bytes_freed;
    assert!(freed > 0);
    assert_eq!(trend("").await, [(1, freed), (2, 0)]);
    assert_eq!(trend("limit=1").await, [(1, freed)]);
    assert_eq!(trend("job=nightly").await, [(2, 0)]);
    let location = &app.grid(&run).await[0].location;
    assert_eq!(trend(&format!("location={location}")).await, trend("").await);
    assert_eq!(trend("location=/other").await, []);
}

use std::time::Duration;

use futures::future::join_all;
use polder_server::Settings;

use crate::support::*;

/// Each new project queues a sync.
async fn queue_sync(app: &TestApp, name: &str) -> Task {
    let settings = json!({ "name": name, "git_url": app.repository.path(), "branch": "main" });
    app.post::<Project>("/projects", &settings).await.last_sync.unwrap()
}

#[tokio::test]
async fn workers_share_the_queue_and_each_task_runs_once() {
    let app = TestApp::with_workers(0).await;
    for number in 0..8 {
        queue_sync(&app, &number.to_string()).await;
    }
    let _workers = join_all((0..3).map(|_| app.add_worker(app.settings.clone()))).await;
    app.settle().await;
    let outcomes: Vec<_> =
        app.list::<Task>("/tasks").await.iter().map(|task| (task.state, task.attempt)).collect();
    assert_eq!(outcomes, [(TaskState::Succeeded, 1); 8]);
}

#[tokio::test]
async fn a_queued_task_is_cancelled_at_once() {
    let app = TestApp::with_workers(0).await;
    let task = queue_sync(&app, "Sensors").await;
    let cancelled: Task = app.post(&format!("/tasks/{}/cancel", task.id), &()).await;
    assert_eq!((cancelled.state, cancelled.attempt), (TaskState::Cancelled, 0));
}

#[tokio::test]
async fn a_fetch_that_hangs_can_be_cancelled() {
    let app = TestApp::start().await;
    let host = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/specs.git", host.local_addr().unwrap());
    let project: Project =
        app.post("/projects", &json!({ "name": "Slow", "git_url": url, "branch": "main" })).await;
    let _unanswered = host.accept().await.unwrap();
    let task = project.last_sync.unwrap().id;
    app.post::<Task>(&format!("/tasks/{task}/cancel"), &()).await;
    assert_eq!(app.finished(task).await.state, TaskState::Cancelled);
}

#[tokio::test]
async fn a_task_is_given_up_once_it_has_cost_five_workers() {
    let app = TestApp::with_workers(0).await;
    let route = format!("/tasks/{}", queue_sync(&app, "Sensors").await.id);
    let mut states = Vec::new();
    for _ in 0..5 {
        app.sql(
            "UPDATE tasks SET state = 'running', attempt = attempt + 1, lease_expires_at = now()",
        )
        .await;
        let swept = async || {
            Some(app.get::<Task>(&route).await.state).filter(|state| *state != TaskState::Running)
        };
        states.push(eventually(swept).await);
    }
    assert_eq!(states, [[TaskState::Queued; 4].as_slice(), &[TaskState::Failed]].concat());
    assert_eq!(app.get::<Task>(&route).await.error.unwrap(), "Its worker was lost 5 times.");
}

#[tokio::test]
async fn a_worker_that_lost_its_lease_writes_nothing_more() {
    let (app, dev) = TestApp::connected().await;
    let plan = app.plan(&dev).await;
    let held = app.gate.hold(1);
    let task = app.start_apply(&plan).await;
    let mut first_attempt = held.await.unwrap();
    // What a sweep does to the task of a worker that is frozen, not dead.
    app.sql("UPDATE tasks SET state = 'queued' WHERE kind = 'apply'").await;
    first_attempt.closed().await;
    let task = app.finished(task).await;
    assert_eq!((task.state, task.attempt), (TaskState::Succeeded, 2));
    assert_eq!(app.list::<AuditEvent>("/audit?action=applied").await.len(), 1);
}

#[tokio::test]
async fn a_worker_that_is_stopped_hands_its_task_back() {
    let app = TestApp::with_workers(0).await;
    let worker = app.add_worker(app.settings.clone()).await;
    let dev = app.connect(app.repository.path(), app.lake.path()).await;
    let held = app.gate.hold(1);
    let task = app.start_apply(&app.plan(&dev).await).await;
    let _still_held = held.await.unwrap();
    worker.stop().await;
    assert_eq!(app.get::<Task>(&format!("/tasks/{task}")).await.state, TaskState::Queued);
    let _next = app.add_worker(app.settings.clone()).await;
    app.succeeded(task).await;
}

#[tokio::test]
async fn the_log_and_the_progress_can_be_followed_live() {
    let (app, dev) = TestApp::connected().await;
    let plan = app.plan(&dev).await;
    let held = app.gate.hold(1);
    let task = app.start_apply(&plan).await;
    let release = held.await.unwrap();
    let route = format!("/tasks/{task}/log");
    let early: TaskLog = app.get(&route).await;
    assert_eq!(
        early.task.progress,
        Some(Progress { done: 1, total: plan.summary.step_counts.total })
    );
    assert!(!early.complete && early.lines.last().unwrap().text.starts_with("Step 2 of"));

    release.send(Ok(())).unwrap();
    app.succeeded(task).await;
    let late: TaskLog = app.get(&format!("{route}?after={}", early.cursor)).await;
    assert!(late.complete);
    assert_eq!([early.lines, late.lines].concat(), app.get::<TaskLog>(&route).await.lines);
    assert_eq!(app.refused(&format!("/tasks/{task}/cancel"), &()).await.code, "finished");
}

#[tokio::test]
async fn storing_a_result_may_take_longer_than_the_lease() {
    let app = TestApp::with_workers(0).await;
    let lease = Duration::from_secs(4);
    let _worker = app.add_worker(Settings { lease, ..app.settings.clone() }).await;
    let dev = app.connect(app.repository.path(), app.lake.path()).await;
    app.sql(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_sleep(5); RETURN NULL; END';
         CREATE TRIGGER dawdle AFTER INSERT ON live_states EXECUTE FUNCTION dawdle()",
    )
    .await;
    assert_eq!(app.scan(&dev).await.pending, 2);
}

#[tokio::test]
async fn a_plan_does_not_wait_for_the_long_task_that_fills_the_worker() {
    let app = TestApp::with_workers(1).await;
    let dev = app.connect(app.repository.path(), app.lake.path()).await;
    let held = app.gate.hold(1);
    app.start_apply(&app.plan(&dev).await).await;
    let _still_held = held.await.unwrap();

    let project = queue_sync(&app, "Other").await;
    app.succeeded(project.id).await;
    let lake = tempfile::tempdir().unwrap();
    let connection = json!({ "kind": "lake", "path": lake.path() });
    let settings = json!({ "name": "dev", "target": "dev", "connection": connection });
    let other: Environment =
        app.post(&format!("/projects/{}/environments", project.project_id), &settings).await;
    let scan: Scan = app.post(&of(&other, "/scans"), &()).await;
    assert_eq!(app.plan(&other).await.summary.status, PlanStatus::AwaitingApproval);
    let scan: Scan = app.get(&format!("/scans/{}", scan.id)).await;
    assert_eq!(scan.task.state, TaskState::Queued, "only brief tasks get the spare slot");
}

#[tokio::test]
async fn a_sync_that_hangs_keeps_no_scan_waiting() {
    let app = TestApp::with_workers(1).await;
    let dev = app.connect(app.repository.path(), app.lake.path()).await;
    let host = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/specs.git", host.local_addr().unwrap());
    let slow = json!({ "name": "Slow", "git_url": url, "branch": "main" });
    let sync = app.post::<Project>("/projects", &slow).await.last_sync.unwrap().id;
    let _unanswered = host.accept().await.unwrap();
    app.scan(&dev).await;
    assert_eq!(app.get::<Task>(&format!("/tasks/{sync}")).await.state, TaskState::Running);
}

#[tokio::test]
async fn a_project_with_nothing_running_goes_before_an_older_task_of_a_busy_one() {
    let app = TestApp::with_workers(0).await;
    let (busy, older) = (queue_sync(&app, "Busy").await, queue_sync(&app, "Spare").await);
    let newer = queue_sync(&app, "Idle").await;
    app.sql(&format!(
        "UPDATE tasks SET state = 'running', lease_expires_at = now() + '1 hour' WHERE id = '{}';
         UPDATE tasks SET project_id = '{}' WHERE id = '{}'",
        busy.id, busy.project_id, older.id
    ))
    .await;
    let _worker = app.add_worker(app.settings.clone()).await;
    assert!(app.finished(newer.id).await.started_at < app.finished(older.id).await.started_at);
}

#[tokio::test]
async fn old_logs_and_scans_are_pruned_but_not_the_last_scan_or_the_audit_log() {
    let (app, dev) = TestApp::applied().await;
    app.scan(&dev).await;
    app.scan(&dev).await;
    app.sql("UPDATE tasks SET finished_at = finished_at - interval '31 days'").await;
    let recent = queue_sync(&app, "Other").await.id;
    app.succeeded(recent).await;
    let (scans, events) = (of(&dev, "/scans"), "SELECT count(*)::text FROM audit_events");
    let (last, events_before) =
        (app.list::<Scan>(&scans).await.remove(0), app.select(events).await);

    let pruning = Settings { prune_after_days: Some(30), ..app.settings.clone() };
    let _worker = app.add_worker(pruning).await;
    let pruned = async || Some(app.list::<Scan>(&scans).await).filter(|left| left.len() == 1);
    assert_eq!(eventually(pruned).await, [last]);
    let logged = "SELECT string_agg(DISTINCT task_id::text, ' ') FROM task_log_lines";
    assert_eq!(app.select(logged).await, recent.to_string());
    assert_eq!(app.select(events).await, events_before);
}

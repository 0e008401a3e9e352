use futures::future::join_all;
use polder_engine::EngineError;

use crate::support::*;

/// An approved plan with one step for each new column.
async fn approved_plan(app: &TestApp, dev: &Environment, columns: &[&str]) -> Plan {
    app.repository.add_columns(columns);
    app.sync(dev).await;
    app.approve(&app.plan(dev).await).await
}

fn step_statuses(plan: &Plan) -> Vec<Option<StepStatus>> {
    plan.steps.iter().map(|step| step.run.as_ref().map(|run| run.status)).collect()
}

#[tokio::test]
async fn a_drop_needs_its_loss_confirmed_apart_from_the_approval() {
    let (app, dev) = TestApp::applied().await;
    let rows = app.run_notebook(Firmware::New).await;
    let plan = app.approve(&app.plan(&dev).await).await;
    assert_eq!(plan.summary.risk, Some(Risk::Destructive));
    assert_eq!(refusal_code(&plan.actions.apply), "loss_not_confirmed");
    assert_eq!(app.refused(&at(&plan, "/apply"), &()).await.code, "loss_not_confirmed");

    let counting: Plan = app.post(&at(&plan, "/checks"), &()).await;
    app.succeeded(counting.checks.unwrap().task.id).await;
    let [check] = &app.reread(&plan).await.checks.unwrap().results[..] else { panic!("one count") };
    assert_eq!((check.rows, check.fails_step), (Some(rows), false));

    let applied = app.apply(&plan).await;
    assert_eq!(applied.loss_confirmed.unwrap().by.name, "Admin");
    assert!(applied.steps[0].run.as_ref().unwrap().restore_point.is_some());
    assert_eq!(app.plan(&dev).await.summary.status, PlanStatus::Empty);
}

#[tokio::test]
async fn reviews_are_bound_to_the_hash() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::New).await;
    let plan = app.plan(&dev).await;
    for review in ["/approval", "/loss-confirmation"] {
        assert_eq!(
            app.refused(&at(&plan, review), &json!({ "hash": "0" })).await.code,
            "other_hash"
        );
    }
    app.post::<Plan>(&at(&plan, "/loss-confirmation"), &reviewed(&plan)).await;
    assert_eq!(app.refused(&at(&plan, "/apply"), &()).await.code, "not_approved");
}

#[tokio::test]
async fn steps_that_were_changed_after_the_approval_do_not_run() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["approved"]).await;
    let history = app.history(&dev, TABLE).await;
    app.sql("UPDATE plan_contents SET plan = replace(plan, 'approved', 'smuggled')").await;
    let task = app.finished(app.start_apply(&plan).await).await;
    assert_eq!(task.error.unwrap(), "The stored plan is not the one that was approved.");
    assert_eq!(app.history(&dev, TABLE).await, history);
}

#[tokio::test]
async fn many_clicks_apply_once() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["unit"]).await;
    let versions = app.history(&dev, TABLE).await.len();
    let apply = at(&plan, "/apply");
    let answers = join_all((0..5).map(|_| app.post::<Plan>(&apply, &()))).await;
    app.settle().await;
    let late: Plan = app.post(&apply, &()).await;
    let task = late.apply_task.unwrap();
    assert!(answers.into_iter().all(|answer| answer.apply_task.unwrap().id == task.id));
    assert_eq!((late.summary.status, task.attempt), (PlanStatus::Applied, 1));
    assert_eq!(app.history(&dev, TABLE).await.len(), versions + 1);
}

#[tokio::test]
async fn appended_rows_do_not_make_a_plan_stale() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["unit"]).await;
    app.run_notebook(Firmware::Old).await;
    app.scan(&dev).await;
    assert_eq!(app.apply(&plan).await.summary.status, PlanStatus::Applied);
}

#[tokio::test]
async fn a_changed_shape_stops_the_apply() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["unit"]).await;
    app.run_notebook(Firmware::New).await;
    let history = app.history(&dev, TABLE).await;
    assert_eq!(app.finished(app.start_apply(&plan).await).await.state, TaskState::Failed);
    let plan = app.reread(&plan).await;
    assert_eq!((plan.summary.status, step_statuses(&plan)), (PlanStatus::Stale, vec![None]));
    assert_eq!(app.refused(&at(&plan, "/apply"), &()).await.code, "stale");
    assert_eq!(app.history(&dev, TABLE).await, history);
}

#[tokio::test]
async fn a_scan_notices_a_changed_shape() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["unit"]).await;
    app.run_notebook(Firmware::New).await;
    app.scan(&dev).await;
    let PlanSummary { status, status_reason, .. } = app.reread(&plan).await.summary;
    assert_eq!(status, PlanStatus::Stale);
    assert_eq!(
        status_reason.unwrap(),
        format!("The shape of {TABLE} has changed since this plan was made.")
    );
}

#[tokio::test]
async fn a_moved_revision_makes_a_plan_stale_and_a_sync_without_news_does_not() {
    let (app, dev) = TestApp::connected().await;
    let plan = app.approve(&app.plan(&dev).await).await;
    app.sync(&dev).await;
    assert_eq!(app.reread(&plan).await.summary.status, PlanStatus::Approved);
    app.repository.add_columns(&["unit"]);
    app.sync(&dev).await;
    assert_eq!(app.refused(&at(&plan, "/apply"), &()).await.code, "stale");
}

#[tokio::test]
async fn a_newer_plan_replaces_an_unapproved_one_only() {
    let (app, dev) = TestApp::connected().await;
    let approved = app.approve(&app.plan(&dev).await).await;
    app.plan(&dev).await;
    let newest = app.plan(&dev).await;
    let plans: Vec<PlanSummary> = app.list(&of(&dev, "/plans")).await;
    let statuses: Vec<_> = plans.iter().map(|plan| (plan.number, plan.status)).collect();
    assert_eq!(
        statuses,
        [(3, PlanStatus::AwaitingApproval), (2, PlanStatus::Discarded), (1, PlanStatus::Approved)]
    );

    app.post::<Plan>(&at(&approved, "/discard"), &()).await;
    assert_eq!(app.refused(&at(&approved, "/apply"), &()).await.code, "not_applicable");
    assert_eq!(app.apply(&newest).await.summary.status, PlanStatus::Applied);
}

#[tokio::test]
async fn a_plan_with_a_blocked_step_cannot_be_approved() {
    let (app, dev) = TestApp::applied().await;
    let masked =
        format!("{SPEC}  - {{name: owner, type: string, mask: {{function: dev.iot.hide}}}}\n");
    app.repository.commit(&[(SPEC_PATH, &masked)]);
    app.sync(&dev).await;
    let plan = app.plan(&dev).await;
    assert!(plan.steps.iter().any(|step| step.blocked.is_some()), "{plan:#?}");
    assert_eq!(app.refused(&at(&plan, "/approval"), &reviewed(&plan)).await.code, "blocked");
}

#[tokio::test]
async fn a_failed_apply_shows_what_ran_and_resumes_from_there() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["a", "b", "c"]).await;
    let versions = app.history(&dev, TABLE).await.len();
    let held = app.gate.hold(1);
    let task = app.start_apply(&plan).await;
    held.await.unwrap().send(Err(EngineError::failed("the disk is full"))).unwrap();
    assert!(app.finished(task).await.error.unwrap().ends_with("failed: the disk is full."));
    let failed = app.reread(&plan).await;
    assert_eq!(failed.summary.status, PlanStatus::ApplyFailed);
    assert_eq!(step_statuses(&failed), [Some(StepStatus::Done), Some(StepStatus::Failed), None]);
    app.settle().await;
    let origins: Vec<_> = app.findings(&dev).await.iter().map(|finding| finding.origin).collect();
    assert_eq!(origins, [Origin::Pending; 2]);

    let resumed: Plan = app.post(&at(&plan, "/resume"), &()).await;
    app.succeeded(resumed.apply_task.unwrap().id).await;
    assert_eq!(step_statuses(&app.reread(&plan).await), [Some(StepStatus::Done); 3]);
    assert_eq!(app.history(&dev, TABLE).await.len(), versions + 3);
}

#[tokio::test]
async fn a_cancelled_apply_stops_between_steps_and_cannot_resume_on_another_revision() {
    let (app, dev) = TestApp::applied().await;
    let plan = approved_plan(&app, &dev, &["a", "b"]).await;
    let held = app.gate.hold(1);
    let task = app.start_apply(&plan).await;
    let _still_held = held.await.unwrap();
    assert!(app.post::<Task>(&format!("/tasks/{task}/cancel"), &()).await.cancel_requested);
    assert_eq!(app.finished(task).await.state, TaskState::Cancelled);
    let cancelled = app.reread(&plan).await;
    assert_eq!(step_statuses(&cancelled), [Some(StepStatus::Done), None]);
    assert!(cancelled.actions.resume.is_available());

    app.repository.add_columns(&["a"]);
    app.sync(&dev).await;
    assert_eq!(app.refused(&at(&plan, "/resume"), &()).await.code, "stale");
}

#[tokio::test]
async fn environments_on_one_lake_write_in_turn_while_planning_goes_on() {
    let (app, dev) = TestApp::connected().await;
    let twin =
        EnvironmentSettings { name: "twin".into(), ..environment_on(&app.lake.path().join(".")) };
    let twin: Environment =
        app.post(&format!("/projects/{}/environments", dev.project_id), &twin).await;
    let (first, second) = (app.plan(&dev).await, app.plan(&twin).await);
    let held = app.gate.hold(0);
    app.start_apply(&first).await;
    let release = held.await.unwrap();
    let waiting = app.start_apply(&second).await;

    // The free worker passes over the older task to do this one.
    assert_eq!(app.plan(&twin).await.summary.status, PlanStatus::AwaitingApproval);
    assert_eq!(app.get::<Task>(&format!("/tasks/{waiting}")).await.state, TaskState::Queued);
    release.send(Ok(())).unwrap();
    app.finished(waiting).await;
    assert_eq!(app.reread(&first).await.summary.status, PlanStatus::Applied);
    assert_eq!(app.reread(&second).await.summary.status, PlanStatus::Stale);
}

#[tokio::test]
async fn an_apply_that_waits_its_turn_goes_stale_if_the_revision_moves() {
    let (app, dev) = TestApp::connected().await;
    let plan = app.plan(&dev).await;
    app.scan(&dev).await;
    app.sql(
        "UPDATE tasks SET state = 'running', lease_expires_at = now() + '1 hour' WHERE kind = 'scan'",
    )
    .await;
    let task = app.start_apply(&plan).await;
    app.repository.add_columns(&["unit"]);
    let sync: Task = app.post(&format!("/projects/{}/syncs", dev.project_id), &()).await;
    app.succeeded(sync.id).await;

    app.sql("UPDATE tasks SET state = 'succeeded', lease_expires_at = NULL WHERE kind = 'scan'")
        .await;
    assert_eq!(app.finished(task).await.state, TaskState::Failed);
    assert_eq!(app.reread(&plan).await.summary.status, PlanStatus::Stale);
    assert!(!app.lake.path().join("dev/iot/readings").exists());
}

#[tokio::test]
async fn a_failed_apply_cannot_resume_after_another_has_started() {
    let (app, dev) = TestApp::applied().await;
    let mut plans = vec![approved_plan(&app, &dev, &["a", "b", "c"]).await];
    for _ in 0..2 {
        let held = app.gate.hold(1);
        app.start_apply(&plans[plans.len() - 1]).await;
        held.await.unwrap().send(Err(EngineError::failed("the disk is full"))).unwrap();
        app.settle().await;
        plans.push(app.plan(&dev).await);
    }
    assert_eq!(app.refused(&at(&plans[0], "/resume"), &()).await.code, "stale");
    assert!(app.reread(&plans[1]).await.actions.resume.is_available());
}

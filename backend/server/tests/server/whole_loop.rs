use crate::support::*;

#[tokio::test]
async fn from_a_spec_to_a_table_and_from_its_drift_back_to_git() {
    let (app, dev) = TestApp::connected().await;

    let plan = app.plan(&dev).await;
    assert_eq!(plan.summary.status, PlanStatus::AwaitingApproval);
    let create = plan.steps.iter().find(|step| step.object == TABLE).unwrap();
    assert!(create.sql.as_ref().unwrap().starts_with("CREATE TABLE"));
    assert!(plan.steps.iter().any(|step| step.recorded_only), "a lake enforces no grant");
    assert_eq!(app.refused(&at(&plan, "/apply"), &()).await.code, "not_approved");
    let applied = app.apply(&plan).await;
    assert_eq!(applied.summary.status, PlanStatus::Applied);
    assert!(applied.steps.iter().all(|step| step.run.as_ref().unwrap().status == StepStatus::Done));
    assert!(app.lake.path().join("dev/iot/readings/_delta_log").is_dir());

    let in_sync = ObjectCounts { in_sync: 1, ..ObjectCounts::default() };
    assert_eq!(app.get::<Environment>(&of(&dev, "")).await.counts, in_sync);
    app.run_notebook(Firmware::Old).await;
    assert_eq!(app.scan(&dev).await, in_sync, "rows alone are no drift");
    app.run_notebook(Firmware::New).await;
    assert_eq!(app.scan(&dev).await, ObjectCounts { drifted: 1, ..ObjectCounts::default() });
    let history = app.history(&dev, TABLE).await;

    let [finding] = &app.findings(&dev).await[..] else { panic!("one column is new") };
    assert_eq!((finding.origin, &*finding.difference.label), (Origin::Drift, "column sensor"));
    let proposal: Proposal =
        app.post(&of(&dev, "/adoptions"), &json!({ "findings": [finding.id] })).await;
    let [file] = &proposal.files[..] else { panic!("one file changes") };
    assert_eq!((&*file.path, file.added, file.removed), (SPEC_PATH, 1, 0));
    let branch = app.export(&proposal, None).await.summary.branch;
    let exported = app.repository.git(&["show", &format!("{branch}:{SPEC_PATH}")]);
    assert_eq!(exported, format!("{SPEC}  - {{name: sensor, type: string}}\n"));

    app.repository.git(&["merge", "--quiet", &branch]);
    app.sync(&dev).await;
    assert_eq!(app.findings(&dev).await, []);
    assert_eq!(app.plan(&dev).await.summary.status, PlanStatus::Empty);
    assert_eq!(app.history(&dev, TABLE).await, history, "adopting writes nothing to the table");

    let events: Vec<AuditEvent> = app.list("/audit?limit=500").await;
    for action in
        [AuditAction::Planned, AuditAction::Approved, AuditAction::Applied, AuditAction::Exported]
    {
        let event = events.iter().find(|event| event.action == action).unwrap();
        assert_eq!((&*event.actor.name, event.environment_id), ("Admin", Some(dev.id)));
    }
}

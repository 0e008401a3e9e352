use crate::support::*;

#[tokio::test]
async fn wrong_settings_name_their_field() {
    let (app, dev) = TestApp::connected().await;
    let route = format!("/projects/{}/environments", dev.project_id);
    let lake = |path: &str| json!({ "connection": { "kind": "lake", "path": path } });
    let schedule =
        |cron: &str, zone: &str| json!({ "schedule": { "cron": cron, "time_zone": zone } });
    let cases = [
        (json!({ "name": "DEV" }), "name", "That name is taken."),
        (json!({ "name": " " }), "name", "may not be empty"),
        (json!({ "target": "prod" }), "target", "no target `prod`. It has dev."),
        (lake("lake"), "path", "absolute path"),
        (lake(&format!("{}/missing", app.lake.path().display())), "path", "does not exist"),
        (lake(&format!("{}/polder.yml", app.repository.path().display())), "path", "polder.yml"),
        (schedule("0 0 6 * * *", "UTC"), "cron", "five fields"),
        (schedule("0 6 30 2 *", "UTC"), "cron", "never comes round"),
        (schedule("0 6 * * *", "Amsterdam"), "time_zone", "IANA"),
    ];
    for (wrong, field, cause) in cases {
        let mut settings =
            json!(EnvironmentSettings { name: "other".into(), ..environment_on(app.lake.path()) });
        settings.as_object_mut().unwrap().extend(wrong.as_object().unwrap().clone());
        let problem = app.refused(&route, &settings).await;
        assert_eq!(problem.field.as_deref(), Some(field), "{problem:?}");
        assert!(problem.detail.contains(cause), "{problem:?}");
    }
}

#[tokio::test]
async fn the_project_file_cannot_choose_the_lake() {
    let (app, dev) = TestApp::connected().await;
    let elsewhere = tempfile::tempdir().unwrap();
    let project =
        format!("targets:\n  dev: {{vars: {{catalog: dev}}, lake: {:?}}}\n", elsewhere.path());
    app.repository.commit(&[("polder.yml", &project)]);
    assert_eq!(app.sync(&dev).await.latest_revision.unwrap().errors, 0);
    app.apply(&app.plan(&dev).await).await;
    assert!(app.lake.path().join("dev/iot/readings").is_dir());
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn an_observed_environment_is_never_written_to() {
    let (app, dev) = TestApp::connected().await;
    let approved = app.approve(&app.plan(&dev).await).await;
    let observed = EnvironmentSettings { observe_only: true, ..environment_on(app.lake.path()) };
    app.put::<Environment>(&of(&dev, ""), &observed).await;

    assert_eq!(app.refused(&at(&approved, "/apply"), &()).await.code, "stale");
    let plan = app.plan(&dev).await;
    assert_eq!(app.refused(&at(&plan, "/approval"), &reviewed(&plan)).await.code, "observe_only");
    assert_eq!(app.refused(&at(&plan, "/apply"), &()).await.code, "observe_only");
    let restore = Restore { table: TABLE.into(), to: RestorePoint::Version(0) };
    assert_eq!(app.refused(&of(&dev, "/restores"), &restore).await.code, "observe_only");
    assert_eq!(app.scan(&dev).await.pending, 2, "the schema and the table");
    assert_eq!(app.lake.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn an_observed_environment_does_not_count_claims() {
    let (app, dev) = TestApp::applied().await;
    let log = app.lake.path().join("dev/iot/readings/_delta_log/00000000000000000000.json");
    let unmarked =
        std::fs::read_to_string(&log).unwrap().replace(polder_spec::property::MARKER, "other");
    std::fs::write(log, unmarked).unwrap();
    assert_eq!(app.scan(&dev).await.in_sync, 0);

    let observed = EnvironmentSettings { observe_only: true, ..environment_on(app.lake.path()) };
    app.put::<Environment>(&of(&dev, ""), &observed).await;
    assert_eq!(app.scan(&dev).await.in_sync, 1);
}

#[tokio::test]
async fn another_lake_starts_from_nothing() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::New).await;
    let dropped = app.apply(&app.plan(&dev).await).await;
    let other = tempfile::tempdir().unwrap();
    let moved: Environment = app.put(&of(&dev, ""), &environment_on(other.path())).await;
    assert_eq!(moved.counts, ObjectCounts::default());
    assert_eq!(app.refused(&at(&dropped, "/undo"), &()).await.code, "other_connection");
    let never_created = ObjectCounts { pending: 2, ..ObjectCounts::default() };
    assert_eq!(app.scan(&dev).await, never_created);
}

use std::fs;

use crate::support::*;

async fn origins(app: &TestApp, dev: &Environment) -> Vec<(String, Origin)> {
    app.findings(dev)
        .await
        .into_iter()
        .map(|finding| (finding.difference.label, finding.origin))
        .collect()
}

#[tokio::test]
async fn a_merged_spec_is_pending_and_is_never_adopted_away() {
    let (app, dev) = TestApp::applied().await;
    app.repository.add_columns(&["unit"]);
    app.sync(&dev).await;
    assert_eq!(app.get::<Environment>(&of(&dev, "")).await.counts.pending, 1);

    app.run_notebook(Firmware::New).await;
    assert_eq!(app.scan(&dev).await.drifted, 1);
    let expected =
        [("column sensor".into(), Origin::Drift), ("column unit".into(), Origin::Pending)];
    assert_eq!(origins(&app, &dev).await, expected);
    let [sensor, unit] = &app.findings(&dev).await[..] else { unreachable!() };
    let adoptions = of(&dev, "/adoptions");
    assert_eq!(refusal_code(&unit.adopt), "pending");
    assert_eq!(
        app.refused(&adoptions, &json!({ "findings": [sensor.id, unit.id] })).await.code,
        "pending"
    );

    let proposal: Proposal = app.post(&adoptions, &json!({ "findings": [sensor.id] })).await;
    assert_eq!((proposal.files[0].added, proposal.files[0].removed), (1, 0));
}

#[tokio::test]
async fn a_column_that_a_merged_spec_removes_is_pending_though_it_looks_like_an_added_one() {
    let (app, dev) = TestApp::connected().await;
    app.repository.add_columns(&["unit"]);
    app.sync(&dev).await;
    app.apply(&app.plan(&dev).await).await;
    app.repository.add_columns(&[]);
    app.sync(&dev).await;
    assert_eq!(origins(&app, &dev).await, [("column unit".into(), Origin::Pending)]);
}

#[tokio::test]
async fn a_finding_lasts_from_scan_to_scan_even_while_its_table_cannot_be_read() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::New).await;
    app.scan(&dev).await;
    let first = app.findings(&dev).await.remove(0);

    let log = app.lake.path().join("dev/iot/readings/_delta_log/00000000000000000000.json");
    let intact = fs::read(&log).unwrap();
    fs::write(&log, "not a commit").unwrap();
    assert_eq!(app.scan(&dev).await, ObjectCounts { not_read: 1, ..ObjectCounts::default() });
    let objects: Vec<ObjectStatus> =
        app.list(&of(&dev, "/objects?state=not_read&search=IOT.R")).await;
    assert!(objects[0].cause.is_some());
    assert_eq!(refusal_code(&app.findings(&dev).await[0].adopt), "not_read");

    fs::write(&log, intact).unwrap();
    app.scan(&dev).await;
    let again = app.findings(&dev).await.remove(0);
    assert_eq!(
        (again.id, again.first_seen_at, again.origin),
        (first.id, first.first_seen_at, Origin::Drift)
    );
    assert!(again.last_seen_at > first.last_seen_at);
}

#[tokio::test]
async fn a_missing_lake_fails_the_scan_and_loses_no_finding() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::New).await;
    app.scan(&dev).await;
    let findings = app.findings(&dev).await;
    fs::remove_dir_all(app.lake.path()).unwrap();
    let scan: Scan = app.post(&of(&dev, "/scans"), &()).await;
    let error = app.finished(scan.task.id).await.error.unwrap();
    assert!(error.contains(app.lake.path().to_str().unwrap()), "{error}");
    assert_eq!(app.findings(&dev).await, findings);
}

#[tokio::test]
async fn a_schedule_gives_one_scan_however_many_workers_see_it() {
    let (app, dev) = TestApp::connected().await;
    let _second = app.add_worker(app.settings.clone()).await;
    let schedule = Schedule { cron: "30 6 29 2 *".into(), time_zone: "asia/kolkata".into() };
    let settings =
        EnvironmentSettings { schedule: Some(schedule), ..environment_on(app.lake.path()) };
    let next = app.put::<Environment>(&of(&dev, ""), &settings).await.next_scan_at.unwrap();
    assert_eq!(next.format("%m-%d %T%.f").to_string(), "02-29 01:00:00");

    app.sql("UPDATE environments SET next_scan_at = now() - interval '9 years'").await;
    let scan = eventually(async || app.list::<Scan>(&of(&dev, "/scans")).await.pop()).await;
    app.succeeded(scan.task.id).await;
    assert_eq!(scan.task.requested_by.id, None);
    assert_eq!(app.list::<Scan>(&of(&dev, "/scans")).await.len(), 1);
    assert_eq!(app.get::<Environment>(&of(&dev, "")).await.next_scan_at, Some(next));
}

#[tokio::test]
async fn a_very_long_name_does_not_stop_a_scan() {
    let (app, dev) = TestApp::applied().await;
    // Random, since Postgres would compress a repeated letter to nothing.
    let digits: String = (0..400).map(|_| format!("{:016x}", rand::random::<u64>())).collect();
    app.repository.commit(&[(SPEC_PATH, &format!("{SPEC}properties:\n  ? k{digits}\n  : set\n"))]);
    assert_eq!(app.sync(&dev).await.latest_revision.unwrap().errors, 0);
    assert_eq!(app.scan(&dev).await.pending, 1);
    assert!(app.findings(&dev).await[0].difference.label.ends_with(&digits));
}

#[tokio::test]
async fn a_scan_that_finds_the_same_shapes_rewrites_no_object_and_still_counts_as_a_read() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::New).await;
    let counts = app.scan(&dev).await;
    let writers = "SELECT string_agg(xmin::text, ' ') FROM objects";
    let written = app.select(writers).await;
    for appends in [false, true] {
        if appends {
            app.run_notebook(Firmware::New).await;
        }
        assert_eq!(app.scan(&dev).await, counts);
        assert_eq!(app.select(writers).await, written);
        let scan = app.list::<Scan>(&of(&dev, "/scans")).await.remove(0);
        assert!(
            app.list::<ObjectStatus>(&of(&dev, "/objects")).await[0].read_at > scan.task.created_at
        );
        assert_eq!(origins(&app, &dev).await, [("column sensor".into(), Origin::Drift)]);
    }
    app.sql("UPDATE live_states SET read_by = '0.0.1'").await;
    assert_eq!(app.scan(&dev).await, counts);
    assert_ne!(app.select(writers).await, written, "after an upgrade");
}

use crate::support::*;

#[tokio::test]
async fn an_undo_is_a_plan_that_brings_back_what_was_dropped() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::New).await;
    let dropped = app.apply(&app.plan(&dev).await).await;
    assert_eq!(app.findings(&dev).await, []);

    let undo = app.planned(&at(&dropped, "/undo"), &()).await;
    assert_eq!(undo.summary.purpose, Purpose::Undo { plan_id: dropped.summary.id, number: 2 });
    assert_eq!(app.refused(&at(&undo, "/apply"), &()).await.code, "not_approved");
    app.scan(&dev).await;
    app.apply(&undo).await;
    let [finding] = &app.findings(&dev).await[..] else { panic!("the column is back") };
    assert_eq!(finding.difference.label, "column sensor");
}

#[tokio::test]
async fn an_apply_that_only_created_has_nothing_to_undo() {
    let (app, dev) = TestApp::connected().await;
    let created = app.apply(&app.plan(&dev).await).await;
    assert_eq!(app.refused(&at(&created, "/undo"), &()).await.code, "nothing_to_undo");
}

#[tokio::test]
async fn any_table_can_go_back_to_a_version_or_a_time() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::Old).await;
    let good = app.history(&dev, TABLE).await.remove(0);
    app.run_notebook(Firmware::New).await;
    let restore =
        async |to| app.planned(&of(&dev, "/restores"), &Restore { table: TABLE.into(), to }).await;

    let by_time = restore(RestorePoint::Time(good.at.unwrap())).await;
    let by_version = restore(RestorePoint::Version(good.version)).await;
    assert_eq!(by_time.steps, by_version.steps);
    assert_eq!(by_version.summary.risk, Some(Risk::Destructive));
    app.apply(&by_version).await;
    assert_eq!(app.plan(&dev).await.summary.status, PlanStatus::Empty);

    let impossible = restore(RestorePoint::Version(99)).await.summary;
    assert_eq!(impossible.status, PlanStatus::PlanningFailed);
    assert!(impossible.status_reason.unwrap().contains("has no version 99"));
    let misnamed = json!({ "table": "readings", "to": { "version": 0 } });
    assert_eq!(app.refused(&of(&dev, "/restores"), &misnamed).await.field.unwrap(), "table");
    let far = json!({ "table": TABLE, "to": { "time": "+10000-01-01T00:00:00Z" } });
    assert_eq!(app.refused(&of(&dev, "/restores"), &far).await.field.unwrap(), "to");
}

#[tokio::test]
async fn a_name_too_long_for_an_index_is_audited_all_the_same() {
    let (app, dev) = TestApp::connected().await;
    // No two characters are alike, so Postgres cannot compress it.
    let name: String =
        (0..900).filter_map(|n| char::from_u32(0x20000 + n * 7919 % 40_000)).collect();
    let restore = Restore { table: format!("dev.iot.{name}"), to: RestorePoint::Version(0) };
    let plan = app.planned(&of(&dev, "/restores"), &restore).await;
    assert_eq!(plan.summary.status, PlanStatus::PlanningFailed);
}

#[tokio::test]
async fn history_is_paged() {
    let (app, dev) = TestApp::applied().await;
    app.run_notebook(Firmware::Old).await;
    app.run_notebook(Firmware::Old).await;
    let route = of(&dev, &format!("/history?table={TABLE}&limit=2"));
    let first: Page<TableVersion> = app.get(&route).await;
    let rest: Page<TableVersion> =
        app.get(&format!("{route}&cursor={}", first.next_cursor.unwrap())).await;
    assert_eq!([first.items, rest.items].concat(), app.history(&dev, TABLE).await);
    assert_eq!(rest.next_cursor, None);
}

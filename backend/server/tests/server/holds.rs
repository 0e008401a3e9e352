use std::fs;

use crate::support::*;

fn on_table() -> PlaceHold {
    PlaceHold { on: HoldTarget::Table(TABLE.into()), reason: "An inquiry".into() }
}

async fn lift(app: &TestApp, hold: &Hold) -> Hold {
    app.post(&format!("/holds/{}/lift", hold.id), &json!({ "reason": "It is closed" })).await
}

#[tokio::test]
async fn a_legal_hold_stops_deleting_until_it_is_lifted() {
    let (app, dev) = TestApp::maintained(&[RETENTION, VACUUM]).await;
    let hold: Hold = app.post(&of(&dev, "/holds"), &on_table()).await;
    assert_eq!((hold.status, app.hold_files()), (HoldStatus::Placed, 1));
    assert_eq!(app.post::<Hold>(&of(&dev, "/holds"), &on_table()).await, hold, "a second click");
    let run = app.maintain(&dev, RunMode::Run).await;
    assert_eq!((run.totals.skipped, run.totals.rows_deleted), (2, 0));
    assert!(app.cells(&run).await[0].cause.as_ref().unwrap().contains("An inquiry"));
    let elsewhere = tempfile::tempdir().unwrap();
    let moved = app.request(Method::PUT, &of(&dev, "")).json(&environment_on(elsewhere.path()));
    assert_eq!(problem(moved).await.code, "held");

    let lifted = lift(&app, &hold).await;
    assert_eq!((lifted.status, app.hold_files()), (HoldStatus::Lifted, 0));
    assert_eq!(lift(&app, &hold).await, lifted);
    assert_eq!(app.holds(&dev).await, []);
    assert_eq!(app.list::<Hold>(&of(&dev, "/holds?lifted=true")).await, [lifted]);
    assert_eq!(app.maintain(&dev, RunMode::Run).await.totals.rows_deleted, 240);
    assert_eq!(
        [app.audited(AuditAction::HoldPlaced).await, app.audited(AuditAction::HoldLifted).await]
            .concat(),
        [
            "Admin placed a legal hold on dev.iot.readings in dev: An inquiry",
            "Admin lifted the legal hold on dev.iot.readings in dev: It is closed"
        ]
    );
}

#[tokio::test]
async fn a_hold_is_placed_only_while_its_file_is_there() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let folder = app.lake.path().join("dev/_polder.holds");
    let wish = PlaceHold { on: HoldTarget::Path("dev".into()), ..on_table() };
    let status = async || app.holds(&dev).await[0].status;
    fs::write(&folder, "in the way").unwrap();
    assert_eq!(app.refused(&of(&dev, "/holds"), &wish).await.code, "not_written");
    assert_ne!(status().await, HoldStatus::Placed);
    assert_eq!(app.audited(AuditAction::HoldPlaced).await.len(), 0);

    // As after a crash, a worker finishes what the request could not.
    fs::remove_file(&folder).unwrap();
    app.sql("UPDATE holds SET retry_at = now()").await;
    eventually(async || app.audited(AuditAction::HoldPlaced).await.pop()).await;
    assert_eq!(status().await, HoldStatus::Placed);

    fs::remove_dir_all(&folder).unwrap();
    assert_eq!(status().await, HoldStatus::Missing);
    assert_eq!(app.post::<Hold>(&of(&dev, "/holds"), &wish).await.status, HoldStatus::Placed);
    assert_eq!(app.holds(&dev).await.len(), 1);
}

#[tokio::test]
async fn a_hold_that_would_hold_nothing_is_refused() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let cases = [
        (json!({ "table": "dev.iot.raedings" }), "table", "raedings"),
        (json!({ "path": "dev/oit" }), "path", "oit"),
        (json!({ "path": format!("{FOLDER}/_delta_log") }), "path", "no table"),
        (json!({ "path": app.repository.path() }), "path", "outside the storage"),
        (json!({ "path": ".." }), "path", "outside the storage"),
        (json!({ "path": app.backups.path() }), "path", "backup folder"),
    ];
    for (on, field, cause) in cases {
        let problem = app.refused(&of(&dev, "/holds"), &json!({ "on": on, "reason": "Why" })).await;
        assert_eq!(problem.field.as_deref(), Some(field), "{problem:?}");
        assert!(problem.detail.contains(cause), "{problem:?}");
    }
    let unexplained = PlaceHold { reason: " ".into(), ..on_table() };
    assert_eq!(app.refused(&of(&dev, "/holds"), &unexplained).await.field.unwrap(), "reason");
    assert_eq!(app.hold_files(), 0);
}

#[tokio::test]
async fn a_restore_holds_its_table_for_as_long_as_it_waits() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    let to = RestorePoint::Version(app.history(&dev, TABLE).await[0].version);
    app.maintain(&dev, RunMode::Run).await;
    app.set_jobs(&dev, &job("nightly", ".", &[VACUUM])).await;
    let restore = async || {
        let plan = app.planned(&of(&dev, "/restores"), &Restore { table: TABLE.into(), to }).await;
        let [hold] = &app.holds(&dev).await[..] else { panic!("there is one hold") };
        assert_eq!((hold.kind, hold.status), (HoldKind::PendingRestore, HoldStatus::Placed));
        let early =
            app.refused(&format!("/holds/{}/lift", hold.id), &json!({ "reason": "No" })).await;
        assert_eq!(early.code, "restore_waits");
        plan
    };
    let released = async || {
        eventually(async || app.holds(&dev).await.is_empty().then_some(())).await;
        assert_eq!(app.hold_files(), 0);
    };

    app.post::<Plan>(&at(&restore().await, "/discard"), &()).await;
    released().await;
    restore().await;
    app.set_jobs(&dev, &job("weekly", ".", &[VACUUM])).await;
    released().await;
    let plan = restore().await;
    assert_eq!(app.maintain(&dev, RunMode::Run).await.totals.skipped, 1);
    app.apply(&plan).await;
    released().await;
    let after = app.cells(&app.maintain(&dev, RunMode::Run).await).await.remove(0);
    assert_eq!((after.status, after.after.unwrap().rows), (CellStatus::Done, Some(240)));
}

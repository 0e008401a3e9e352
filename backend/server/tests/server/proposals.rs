use std::fs;

use crate::support::*;

async fn adopt_sensor(app: &TestApp, dev: &Environment) -> Proposal {
    app.run_notebook(Firmware::New).await;
    app.scan(dev).await;
    app.post(&of(dev, "/adoptions"), &json!({ "findings": [app.findings(dev).await[0].id] })).await
}

async fn import(app: &TestApp, dev: &Environment, schema: &str) -> Proposal {
    let proposal: Proposal = app.post(&of(dev, "/imports"), &json!({ "schema": schema })).await;
    app.finished(proposal.task.unwrap().id).await;
    app.get(&format!("/proposals/{}", proposal.summary.id)).await
}

#[tokio::test]
async fn branch_and_patch_both_keep_every_other_byte() {
    let (app, dev) = TestApp::applied().await;
    let as_saved = format!("\u{feff}{}", SPEC.replace('\n', "\r\n"));
    app.repository.commit(&[(SPEC_PATH, &as_saved)]);
    app.sync(&dev).await;
    let proposal = adopt_sensor(&app, &dev).await;
    let expected = format!("{as_saved}  - {{name: sensor, type: string}}\r\n");

    let route = format!("/proposals/{}/export", proposal.summary.id);
    let wordy = json!({ "message": "a".repeat(10_001) });
    assert_eq!(app.refused(&route, &wordy).await.field.unwrap(), "message");
    let exported = app.export(&proposal, Some("adopt/sensor")).await.summary;
    assert_eq!(exported.status, ProposalStatus::Exported);
    assert_eq!(app.repository.git(&["show", &format!("adopt/sensor:{SPEC_PATH}")]), expected);
    let commits = app.repository.git(&["log", "--format=%H %an <%ae>", "main..adopt/sensor"]);
    assert_eq!(commits, format!("{} Admin <{EMAIL}>\n", exported.commit.unwrap()));

    let patch =
        app.send(app.request(Method::GET, &format!("/proposals/{}/patch", exported.id))).await;
    fs::write(app.repository.path().join("adopt.patch"), patch.bytes().await.unwrap()).unwrap();
    app.repository.git(&["apply", "adopt.patch"]);
    assert_eq!(fs::read_to_string(app.repository.path().join(SPEC_PATH)).unwrap(), expected);
}

#[tokio::test]
async fn an_export_never_moves_a_branch_and_can_be_tried_again() {
    let (app, dev) = TestApp::applied().await;
    let proposal = adopt_sensor(&app, &dev).await;
    app.repository.git(&["branch", "taken"]);
    let refused = app.export(&proposal, Some("taken")).await.summary;
    assert_eq!((refused.status, refused.exported), (ProposalStatus::Ready, None));
    assert_eq!(
        refused.status_reason.unwrap(),
        "The branch `taken` exists already; choose another name."
    );
    assert_eq!(app.repository.git(&["log", "main..taken"]), "");

    assert_eq!(app.export(&proposal, Some("free")).await.summary.status, ProposalStatus::Exported);
    assert_eq!(app.export(&proposal, Some("again")).await.summary.branch, "free");
}

#[tokio::test]
async fn an_export_that_pushed_and_then_died_succeeds_on_another_machine() {
    let (app, dev) = TestApp::applied().await;
    let exported = app.export(&adopt_sensor(&app, &dev).await, None).await;
    fs::remove_dir_all(app.settings.data_dir.join("git")).unwrap();
    app.sql(
        "UPDATE proposals SET status = 'exporting', commit = NULL;
         UPDATE tasks SET state = 'running', lease_expires_at = now() WHERE kind = 'export'",
    )
    .await;
    app.succeeded(exported.task.unwrap().id).await;
    assert_eq!(
        app.get::<Proposal>(&format!("/proposals/{}", exported.summary.id)).await.summary,
        exported.summary
    );
}

#[tokio::test]
async fn an_import_writes_specs_that_leave_nothing_to_plan() {
    let (app, dev) = TestApp::applied().await;
    assert_eq!(refusal_code(&import(&app, &dev, "dev.iot").await.export), "empty");
    app.repository.git(&["rm", "--quiet", SPEC_PATH]);
    app.repository.commit(&[("tables/.gitkeep", "")]);
    app.sync(&dev).await;

    let proposal = import(&app, &dev, "DEV.iot").await;
    let [file] = &proposal.files[..] else { panic!("{proposal:#?}") };
    assert_eq!((&*file.path, file.is_new), ("tables/iot/readings.yml", true));
    assert!(file.hunks[0].lines.iter().any(|line| line.text.contains("${catalog}.iot.readings")));
    app.repository.git(&["merge", "--quiet", &app.export(&proposal, None).await.summary.branch]);
    app.sync(&dev).await;
    assert_eq!(app.scan(&dev).await.in_sync, 1);
    assert_eq!(app.plan(&dev).await.summary.status, PlanStatus::Empty);
}

#[tokio::test]
async fn importing_a_missing_schema_says_so() {
    let (app, dev) = TestApp::connected().await;
    let failed = import(&app, &dev, "dev.nothing").await.summary;
    assert_eq!(failed.status, ProposalStatus::Failed);
    assert_eq!(failed.status_reason.unwrap(), "The schema dev.nothing does not exist.");
}

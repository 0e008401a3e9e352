use crate::support::*;

#[tokio::test]
async fn a_deletion_is_final_once_its_rows_survive_nowhere() {
    let (app, dev) = TestApp::maintained(&[BACKUP, RETENTION]).await;
    let run = app.maintain(&dev, RunMode::Run).await;
    let only = async || {
        let mut all = app.list::<Evidence>(&of(&dev, "/evidence")).await;
        assert_eq!(all.len(), 1);
        all.remove(0)
    };
    let fresh = only().await;
    assert_eq!((fresh.rows, fresh.run_id, fresh.is_final), (240, Some(run.id), false));
    assert_eq!((fresh.survives_in.old_files, fresh.survives_in.backups.len()), (2, 1));

    app.set_jobs(&dev, &job("nightly", "dev/iot", &[VACUUM])).await;
    app.maintain(&dev, RunMode::Run).await;
    let backups = fresh.survives_in.backups;
    assert_eq!(only().await.survives_in, Survivors { backups, ..Default::default() });
    assert_eq!(app.list::<Evidence>(&of(&dev, "/evidence?is_final=true")).await, []);

    std::fs::remove_dir_all(app.backups.path().join("dev")).unwrap();
    app.succeeded(app.post::<Task>(&of(&dev, "/traces"), &()).await.id).await;
    let last = only().await;
    assert_eq!((last.is_final, last.run_id), (true, Some(run.id)));
    assert_eq!(app.get::<Vec<Evidence>>(&of(&dev, "/evidence.json")).await, [last]);
}

#[tokio::test]
async fn a_backup_service_keeps_a_deletion_from_being_final() {
    let (app, dev) = TestApp::maintained(&[RETENTION, VACUUM]).await;
    // No rule calls it.
    let backups = Some(BackupSettings::Service { url: app.origin.clone(), token: None });
    let storage = Some(StorageSettings { roots: vec![], backups });
    app.put::<Environment>(
        &of(&dev, ""),
        &EnvironmentSettings { storage, ..app.settings_of_dev() },
    )
    .await;
    app.maintain(&dev, RunMode::Run).await;
    let evidence = app.list::<Evidence>(&of(&dev, "/evidence")).await.remove(0);
    assert!(!evidence.is_final);
    assert_eq!((evidence.survives_in.old_files, evidence.survives_in.not_checked.len()), (0, 1));
}

#[tokio::test]
async fn a_name_stays_text_in_a_spreadsheet() {
    let (app, dev) = TestApp::maintained(&[RETENTION]).await;
    app.set_jobs(&dev, &job("'=1+1'", ".", &[RETENTION])).await;
    app.maintain(&dev, RunMode::Run).await;
    let download = app.send(app.request(Method::GET, &of(&dev, "/evidence.csv"))).await;
    assert_eq!(download.headers()["content-type"], "text/csv; charset=utf-8");
    let csv = download.text().await.unwrap();
    assert_eq!(csv.lines().count(), 2, "{csv}");
    assert!(csv.contains(",'=1+1,Admin,"), "{csv}");
}

use crate::support::*;

/// `dev` has the column `sensor` and a table without a spec. `prd` matches the spec.
async fn two_environments() -> (TestApp, Environment, Environment) {
    let app = TestApp::with_three_targets().await;
    let spec = format!("owner: wardens\ntags: {{tier: gold}}\n{SPEC}");
    let view = "view: ${catalog}.marts.latest\nquery: SELECT * FROM ${catalog}.iot.readings\n";
    app.repository.commit(&[(SPEC_PATH, &spec), ("tables/latest.yml", view)]);
    let dev = app.connect(app.repository.path(), app.lake.path()).await;
    let prd = app.add_stage(&dev, "prd", json!({ "kind": "branch" })).await;
    for environment in [&dev, &prd] {
        app.apply(&app.plan(environment).await).await;
    }
    app.run_notebook(Firmware::New).await;
    let first = format!("_delta_log/{:020}.json", 0);
    let created = std::fs::read_to_string(app.lake.path().join(FOLDER).join(&first)).unwrap();
    let scratch = app.lake.path().join("dev/iot/scratch");
    std::fs::create_dir_all(scratch.join("_delta_log")).unwrap();
    std::fs::write(scratch.join(first), created.replace("deltaplan.managed", "copied")).unwrap();
    app.scan(&dev).await;
    (app, dev, prd)
}

async fn rows(app: &TestApp, dev: &Environment, query: &str) -> Vec<(String, Vec<ObjectState>)> {
    let rows: Vec<EstateRow> = app.list(&TestApp::project(dev, &format!("/estate?{query}"))).await;
    let states = |row: EstateRow| (row.counterpart, row.cells.iter().map(|it| it.state).collect());
    rows.into_iter().map(states).collect()
}

#[tokio::test]
async fn a_table_has_one_row_across_catalogs_and_filters_keep_the_whole_row() {
    use ObjectState::*;
    let (app, dev, _) = two_environments().await;
    let readings = ("${catalog}.iot.readings".to_owned(), vec![Drifted, InSync]);
    let scratch = ("${catalog}.iot.scratch".to_owned(), vec![Unmanaged]);
    let latest = ("${catalog}.marts.latest".to_owned(), vec![InSync, InSync]);
    assert_eq!(rows(&app, &dev, "").await, [readings.clone(), scratch, latest.clone()]);
    for query in ["state=drifted", "owner=wardens", "tag=tier%3Dgold", "search=PRD.IOT"] {
        assert_eq!(rows(&app, &dev, query).await, std::slice::from_ref(&readings), "{query}");
    }
    assert_eq!(rows(&app, &dev, "schema=marts").await, [latest]);
    assert_eq!(rows(&app, &dev, "search=%25").await, []);

    let first: Page<EstateRow> = app.get(&TestApp::project(&dev, "/estate?limit=2")).await;
    assert_eq!(rows(&app, &dev, &format!("cursor={}", first.next_cursor.unwrap())).await.len(), 1);
    let facets: Value = app.get(&TestApp::project(&dev, "/estate/facets")).await;
    let expected =
        json!({ "schemas": ["iot", "marts"], "owners": ["wardens"], "tags": ["tier=gold"] });
    assert_eq!(facets, expected);
}

#[tokio::test]
async fn a_comparison_leaves_out_what_differs_only_in_its_catalog() {
    let (app, dev, prd) = two_environments().await;
    let contrasts: Vec<Contrast> =
        app.list(&of(&dev, &format!("/contrasts?with={}", prd.id))).await;
    let [readings, scratch] = &contrasts[..] else { panic!("{contrasts:#?}") };
    let sensor = Unlike { label: "column sensor".into(), here: Some("string".into()), there: None };
    assert_eq!(readings.differences, [sensor]);
    assert_eq!((scratch.here, scratch.there), (Presence::Read, Presence::Absent));
}

#[tokio::test]
async fn search_finds_tables_plans_and_jobs_by_words_in_any_order() {
    let (app, dev) = TestApp::maintained(&[VACUUM]).await;
    let titles = async |text: &str| {
        let hits: Vec<Hit> = app.get(&format!("/search?text={text}")).await;
        Vec::from_iter(hits.into_iter().map(|hit| hit.title))
    };
    assert_eq!(titles("READ+iot").await, [TABLE]);
    assert_eq!(titles("dev+1+plan").await, ["Plan 1"]);
    assert_eq!(titles("night").await, ["nightly"]);
    assert_eq!(titles("night+prd").await, [""; 0]);
    for wildcard in ["r%25s", "read_ngs", "readings%5C"] {
        assert_eq!(titles(wildcard).await, [""; 0], "{wildcard}");
    }
    let hits: Vec<Hit> = app.get("/search?text=readings").await;
    assert_eq!(hits[0].page, of(&dev, "/table?table=dev.iot.readings"));
}

#[tokio::test]
async fn the_overview_shows_a_trouble_until_it_is_mended() {
    let (app, dev) = TestApp::applied().await;
    let kinds = async || {
        Vec::from_iter(app.get::<Overview>("/overview").await.troubles.iter().map(|it| it.kind))
    };
    assert_eq!(kinds().await, []);
    app.run_notebook(Firmware::New).await;
    app.set_grants(json!({ "analysts": ["SELECT", "MODIFY"] }));
    app.scan(&dev).await;
    app.repository.commit(&[("tables/broken.yml", "table: 3")]);
    app.sync(&dev).await;
    let away = app.backups.path().join("away");
    std::fs::rename(app.lake.path(), &away).unwrap();
    app.finished(app.post::<Scan>(&of(&dev, "/scans"), &()).await.task.id).await;
    use TroubleKind::*;
    assert_eq!(kinds().await, [AccessWidened, ScanFailed, Repository, Drift]);

    std::fs::rename(away, app.lake.path()).unwrap();
    app.scan(&dev).await;
    assert_eq!(kinds().await, [AccessWidened, Repository, Drift]);
    let [scans, applies] = &app.get::<Overview>("/overview").await.activity[..] else { panic!() };
    assert_eq!((scans.newest.kind, scans.count, scans.failed), (TaskKind::Scan, 3, 1));
    assert_eq!(scans.outcome.as_deref(), Some("Found 1 drifted."));
    assert_eq!((applies.newest.kind, applies.count), (TaskKind::Apply, 1));
}

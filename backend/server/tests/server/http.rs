use polder_server::Worker;
use reqwest::{Response, header};

use crate::support::*;

async fn fetch(app: &TestApp, path: &str, headers: &[(&str, &str)]) -> Response {
    let request = app.bare(Method::GET, path);
    app.send(headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)))
        .await
}

/// A difference here is a change to the API, which may only grow.
#[tokio::test]
async fn the_description_is_as_published() {
    let app = TestApp::untouched(0).await;
    let mut description: Value = app.get("/openapi.json").await;
    for reference in description.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(description.pointer(pointer).is_some(), "{pointer} is missing");
    }
    description["info"]["version"].take();
    insta::assert_json_snapshot!("openapi", description);
}

#[tokio::test]
async fn the_page_that_browses_it_loads_nothing_from_other_hosts() {
    let app = TestApp::untouched(0).await;
    let page = fetch(&app, "/api/docs", &[]).await;
    assert!(page.headers()[header::CONTENT_SECURITY_POLICY].to_str().unwrap().starts_with(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self';"
    ));
    let html = page.text().await.unwrap();
    assert!(html.contains("swagger-ui-bundle.js") && !html.contains("//"), "{html}");
    let script = fetch(&app, "/api/docs/swagger-initializer.js", &[]).await.text().await.unwrap();
    assert!(script.contains("/api/v1/openapi.json"));
}

#[tokio::test]
async fn bad_requests_are_problems() {
    let app = TestApp::with_workers(0).await;
    let get = |route| app.request(Method::GET, route);
    let post = |body: String| {
        app.request(Method::POST, "/projects")
            .header(header::CONTENT_TYPE, "application/json")
            .body(body)
    };
    let cases = [
        (get("/nothing"), 404),
        (get("/demo"), 404),
        (get("/plans/1"), 404),
        (get("/plans/00000000-0000-0000-0000-000000000000"), 404),
        (get("/projects?limit=0"), 400),
        (get("/projects?limit=many"), 400),
        (get("/projects?cursor=made-up"), 400),
        (post("{".into()), 400),
        (post(r#"{"nmae": "Sensors"}"#.into()), 400),
        (app.request(Method::POST, "/projects").body("name=Sensors"), 415),
        (
            app.request(Method::POST, "/auth/sign-in")
                .json(&json!({ "email": "\0", "password": "" })),
            400,
        ),
    ];
    for (request, status) in cases {
        let problem = problem(request).await;
        assert_eq!(problem.status, status, "{problem:?}");
    }
}

#[tokio::test]
async fn the_web_app_is_typed_compressed_and_cached() {
    let app = TestApp::untouched(0).await;
    let page =
        fetch(&app, "/environments/1/tables/dev.iot.readings", &[("sec-fetch-dest", "document")])
            .await;
    assert_eq!(page.text().await.unwrap(), "<!doctype html>");
    assert_eq!(fetch(&app, "/assets/gone.js", &[("sec-fetch-dest", "script")]).await.status(), 404);

    let plain = fetch(&app, "/assets/app.wasm", &[]).await;
    assert_eq!(plain.headers()[header::CONTENT_TYPE], "application/wasm");
    assert_eq!(plain.content_length(), Some(4096));
    let best = fetch(&app, "/assets/app.wasm", &[("accept-encoding", "gzip, br")]).await;
    assert_eq!(best.headers()[header::CONTENT_ENCODING], "br");
    assert_eq!(best.text().await.unwrap(), "packed");
    let packed = fetch(&app, "/assets/app.wasm", &[("accept-encoding", "gzip, br;q=0")]).await;
    assert_eq!(packed.headers()[header::CONTENT_ENCODING], "gzip");
    assert!(packed.content_length().unwrap() < 4096);
    let tag = packed.headers()[header::ETAG].to_str().unwrap();
    assert_eq!(fetch(&app, "/assets/app.wasm", &[("if-none-match", tag)]).await.status(), 304);
}

#[tokio::test]
async fn operators_get_health_and_metrics() {
    let app = TestApp::with_workers(0).await;
    let settings = json!({ "name": "Sensors", "git_url": app.repository.path(), "branch": "main" });
    app.get::<Project>(&format!(
        "/projects/{}",
        app.post::<Project>("/projects", &settings).await.id
    ))
    .await;
    for probe in ["/healthz", "/readyz"] {
        assert_eq!(fetch(&app, probe, &[]).await.status(), 200);
    }
    let metrics = fetch(&app, "/metrics", &[]).await.text().await.unwrap();
    assert!(metrics.contains(r#"polder_tasks{kind="sync",state="queued"} 1"#), "{metrics}");
    assert!(
        metrics.contains(r#"_count{route="/api/v1/projects/{id}",status="200"} 1"#),
        "{metrics}"
    );
}

#[tokio::test]
async fn the_metrics_tell_of_drift_scans_and_backups() {
    let (app, dev) = TestApp::maintained(&[BACKUP]).await;
    app.maintain(&dev, RunMode::Run).await;
    app.run_notebook(Firmware::New).await;
    app.scan(&dev).await;
    app.sql("UPDATE tasks SET started_at = started_at - interval '1 day' WHERE kind = 'maintain'")
        .await;
    let gauge = async |name: &str, more: &str| -> f64 {
        let metrics = fetch(&app, "/metrics", &[]).await.text().await.unwrap();
        let series = format!("polder_{name}{{environment=\"{}\"{more}}} ", dev.id);
        metrics.lines().find_map(|it| it.strip_prefix(&series)).expect(&metrics).parse().unwrap()
    };
    assert_eq!(gauge("objects", r#",state="drifted""#).await, 1.0);
    assert!(gauge("last_scan_seconds", r#",state="succeeded""#).await > 0.0);
    assert_eq!(gauge("backup_age_seconds", "").await.div_euclid(86_400.0), 1.0);
    assert!(gauge("drift_age_seconds", "").await > 0.0);

    app.maintain(&dev, RunMode::Preview).await;
    assert!(gauge("backup_age_seconds", "").await > 86_400.0);
    app.maintain(&dev, RunMode::Run).await;
    assert!(gauge("backup_age_seconds", "").await < 86_400.0);
}

#[tokio::test]
async fn every_answer_has_a_request_id_and_a_proxy_may_choose_it() {
    let app = TestApp::untouched(0).await;
    let id = async |given| {
        let answer = fetch(&app, "/api/v1/projects", &[("x-request-id", given)]).await;
        answer.headers()["x-request-id"].to_str().unwrap().to_owned()
    };
    assert_eq!(id("from-the-proxy-1").await, "from-the-proxy-1");
    assert!(id("\"quoted\"").await.parse::<uuid::Uuid>().is_ok());
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused() {
    let app = TestApp::untouched(1).await;
    app.sql("INSERT INTO seaql_migrations VALUES ('9999_later', 0)").await;
    let refusal = Worker::start(app.settings.clone()).await.err().unwrap();
    assert!(refusal.to_string().contains("a newer Polder"), "{refusal}");
}

use polder_server::AuditExport;

use crate::support::*;

async fn download(client: &Client, route: &str) -> String {
    client.send(client.request(Method::GET, route)).await.text().await.unwrap()
}

fn verify(export: &str) -> anyhow::Result<Verification> {
    AuditExport::open(export.as_bytes())?.verify()
}

fn head_of(export: &str) -> ChainHead {
    AuditExport::open(export.as_bytes()).unwrap().head
}

fn without_line(export: &str, unwanted: usize) -> String {
    let lines = export.lines().enumerate().filter(|(number, _)| *number != unwanted);
    Vec::from_iter(lines.map(|(_, line)| line)).join("\n")
}

fn fault(verification: Verification) -> (i64, ChainFault) {
    verification.first_broken.zip(verification.fault).unwrap()
}

#[tokio::test]
async fn an_export_can_be_checked_on_its_own() {
    let (app, _) = TestApp::applied().await;
    let export = download(&app, "/audit.jsonl").await;
    let live: Verification = app.get("/audit/verification").await;
    assert_eq!(verify(&export).unwrap(), live);
    assert_eq!(verify(&format!("\u{feff}{}\r\n", export.replace('\n', "\r\n"))).unwrap(), live);

    let broken = |export: &str| fault(verify(export).unwrap());
    assert_eq!(broken(&export.replacen("signed in", "looked in", 1)), (2, ChainFault::Changed));
    assert_eq!(broken(&without_line(&export, 3)), (3, ChainFault::Removed));
    let last = live.verified;
    assert_eq!(broken(&without_line(&export, last as usize)), (last, ChainFault::CutOff));
    assert!(verify("name,value\n1,2\n").unwrap_err().to_string().contains("no export"));
}

#[tokio::test]
async fn no_damaged_byte_lets_another_history_pass() {
    let app = TestApp::with_workers(0).await;
    let export = download(&app, "/audit.jsonl").await.into_bytes();
    let verify = |export: &[u8]| AuditExport::open(export)?.verify();
    let whole = verify(&export).unwrap();
    for (at, byte) in (0..export.len()).flat_map(|at| b"9\"\n\xff".map(|byte| (at, byte))) {
        let mut damaged = export.clone();
        damaged[at] = byte;
        // A byte of the heading or the ending may mean nothing.
        if let Ok(verdict) = verify(&damaged) {
            assert!(verdict.fault.is_some() || verdict == whole, "{at}: {verdict:?}");
        }
    }
}

#[tokio::test]
async fn a_filtered_export_is_checked_event_by_event() {
    let (app, dev) = TestApp::applied().await;
    let viewer = app.member("Viewer", &dev, &[Role::Viewer]).await;
    let export = download(&viewer, "/audit.jsonl").await;
    assert!(export.contains("project_created") && !export.contains("signed_in"));
    let events = viewer.list::<AuditEvent>("/audit").await.len() as i64;
    assert_eq!(verify(&export).unwrap(), Verification { verified: events, ..<_>::default() });
    assert_eq!(
        fault(verify(&export.replacen("Sensors", "Other", 1)).unwrap()).1,
        ChainFault::Changed
    );
    assert!(verify(&without_line(&export, 2)).unwrap_err().to_string().contains("removed"));
}

#[tokio::test]
async fn a_later_check_notices_a_tail_that_was_cut_off_or_written_anew() {
    let app = TestApp::with_workers(0).await;
    let head = head_of(&download(&app, "/audit.csv").await);
    let against_head = async || app.get(&format!("/audit/verification?head={head}")).await;
    let intact: Verification = against_head().await;
    assert_eq!((intact.first_broken, intact.verified), (None, head.sequence));

    app.sql("ALTER TABLE audit_events DISABLE TRIGGER append_only").await;
    app.sql(&format!("DELETE FROM audit_events WHERE sequence = {}", head.sequence)).await;
    assert_eq!(app.get::<Verification>("/audit/verification").await.first_broken, None);
    assert_eq!(fault(against_head().await), (head.sequence, ChainFault::CutOff));
    download(&app, "/audit.jsonl").await;
    assert_eq!(fault(against_head().await), (head.sequence, ChainFault::Rewritten));
    assert_eq!(app.status(Method::GET, "/audit/verification?head=3").await, 400);
}

#[tokio::test]
async fn cells_stay_text_and_a_long_log_comes_whole() {
    let app = TestApp::with_workers(0).await;
    app.sql(
        r#"INSERT INTO audit_events (sequence, at, actor_name, action, summary, details, hash)
        SELECT n, now(), '=1+1', 'scanned', E'@a,"b"\nc', '{}', repeat('0', 64)
        FROM generate_series(3, 2500) n"#,
    )
    .await;
    let export = download(&app, "/audit.csv?action=scanned").await;
    let mut csv = csv::Reader::from_reader(export.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv.deserialize().map(Result::unwrap).collect();
    assert!(rows.iter().map(|row| row["sequence"].parse::<i32>().unwrap()).eq(3..=2500));
    assert_eq!((&*rows[0]["actor"], &*rows[0]["summary"]), ("'=1+1", "'@a,\"b\"\nc"));
    assert_eq!(head_of(&export).sequence, 2501);
}

/// As the first release hashed it, when events had no origin.
#[tokio::test]
async fn an_old_event_still_verifies() {
    let app = TestApp::untouched(0).await;
    app.sql(
        "INSERT INTO audit_events (sequence, at, actor_name, action, summary, details, hash)
        VALUES (1, '2026-01-01T00:00:00Z', 'Polder', 'scanned', 'scanned dev', '{}',
            '9546a82191a3fe2814399d81b659634bb5c095516a8b8ebaa211b9faa3f2df68')",
    )
    .await;
    let app = app.set_up().await;
    let verification: Verification = app.get("/audit/verification").await;
    assert_eq!((verification.verified, verification.first_broken), (3, None));
    assert_eq!(app.list::<AuditEvent>("/audit").await.pop().unwrap().origin, None);
}

#[tokio::test]
async fn a_bad_filter_is_refused_before_anything_is_exported() {
    let app = TestApp::with_workers(0).await;
    for route in ["/audit.csv?table=a%00b", "/audit.jsonl?since=-9999-01-01T00:00:00Z"] {
        assert_eq!(app.status(Method::GET, route).await, 400, "{route}");
    }
    assert!(app.audited(AuditAction::AuditExported).await.is_empty());
}

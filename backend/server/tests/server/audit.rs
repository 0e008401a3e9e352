use futures::future::join_all;
use sea_orm::ConnectionTrait;

use crate::support::*;

/// Two events from the set-up, then one for each project, all written at once.
async fn with_ten_events() -> TestApp {
    let app = TestApp::with_workers(0).await;
    let create = async |number: u32| app.post::<Project>("/projects", &project(&app, number)).await;
    join_all((0..8).map(create)).await;
    app
}

fn project(app: &TestApp, number: u32) -> Value {
    json!({ "name": number.to_string(), "git_url": app.repository.path(), "branch": "main" })
}

#[tokio::test]
async fn events_that_race_still_form_one_chain() {
    let app = with_ten_events().await;
    let head = app.list::<AuditEvent>("/audit").await.remove(0).hash;
    let expected = Verification { verified: 10, head: Some(head), ..Verification::default() };
    assert_eq!(app.get::<Verification>("/audit/verification").await, expected);
}

#[tokio::test]
async fn the_database_refuses_to_change_an_event() {
    let app = TestApp::with_workers(0).await;
    for statement in [
        "UPDATE audit_events SET summary = ''",
        "DELETE FROM audit_events",
        "TRUNCATE audit_events",
    ] {
        let error = app.db.execute_unprepared(statement).await.unwrap_err();
        assert!(error.to_string().contains("audit_events is append-only"), "{error}");
    }
}

#[tokio::test]
async fn verification_names_the_first_event_that_was_tampered_with() {
    let app = with_ten_events().await;
    app.sql("ALTER TABLE audit_events DISABLE TRIGGER append_only").await;
    let tamperings = [
        (9, "UPDATE audit_events SET actor_name = 'Someone else'"),
        (8, "UPDATE audit_events SET at = at + interval '1 microsecond'"),
        (7, "UPDATE audit_events SET details = '{}'"),
        (6, "UPDATE audit_events SET action = 'nonsense'"),
        (5, "UPDATE audit_events SET tables = '{a.b.c}'"),
        (4, "DELETE FROM audit_events"),
        (1, "DELETE FROM audit_events"),
    ];
    for (sequence, statement) in tamperings {
        app.sql(&format!("{statement} WHERE sequence = {sequence}")).await;
        assert_eq!(
            app.get::<Verification>("/audit/verification").await.first_broken,
            Some(sequence)
        );
    }
}

#[tokio::test]
async fn without_its_event_a_change_and_its_task_do_not_happen() {
    let app = TestApp::with_workers(0).await;
    app.sql("ALTER TABLE audit_events ADD CHECK (action <> 'project_created')").await;
    assert_eq!(app.refused("/projects", &project(&app, 1)).await.status, 500);
    assert_eq!(app.list::<Project>("/projects").await, []);
    assert_eq!(app.list::<Task>("/tasks").await, []);
}

#[tokio::test]
async fn the_log_is_paged_and_filtered() {
    let app = with_ten_events().await;
    let (mut sequences, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(query) = cursor {
        let page: Page<AuditEvent> =
            app.get(&format!("/audit?action=project_created&limit=4{query}")).await;
        sequences.push(page.items.iter().map(|event| event.sequence).collect::<Vec<_>>());
        cursor = page.next_cursor.map(|cursor| format!("&cursor={cursor}"));
    }
    assert_eq!(sequences, [[10, 9, 8, 7], [6, 5, 4, 3]]);
    let newest = app.list::<AuditEvent>("/audit").await.remove(0);
    assert_eq!(
        app.list::<AuditEvent>(&format!("/audit?project={}", newest.project_id.unwrap())).await,
        [newest]
    );
    assert_eq!(app.list::<AuditEvent>("/audit?until=2000-01-01T00:00:00Z").await, []);
}

#[tokio::test]
async fn an_apply_s_event_says_on_whose_word_it_did_what() {
    let (app, dev) = TestApp::applied().await;
    app.repository.add_columns(&["depth"]);
    app.sync(&dev).await;
    let plan = app.apply(&app.plan(&dev).await).await;
    let newest = async |action: &str| {
        app.list::<AuditEvent>(&format!("/audit?action={action}")).await.remove(0)
    };
    let AuditEvent { plan_id, details, origin, .. } = newest("applied").await;
    assert_eq!(plan_id, Some(plan.summary.id));
    assert!(origin.unwrap().machine.is_some());
    assert_eq!(details["approvals"][0]["by"]["name"], "Admin");
    assert_eq!(details["commit"], plan.revision.commit);
    assert_eq!(details["statements"], json!([plan.steps[0].sql]));
    let history = app.history(&dev, TABLE).await;
    let versions = ["after", "before"].map(|side| details[side]["versions"][TABLE].as_u64());
    assert_eq!(versions, [Some(history[0].version), Some(history[1].version)]);

    let AuditEvent { details, origin, .. } = newest("approved").await;
    assert_eq!(origin.unwrap().address.unwrap(), "127.0.0.1");
    assert_eq!(details["before"], json!({ "status": "awaiting_approval" }));
    assert_eq!(details["after"], json!({ "status": "approved" }));
}

#[tokio::test]
async fn a_table_s_events_are_found_by_its_name() {
    let (app, dev) = TestApp::maintained(&["{type: optimize}"]).await;
    app.maintain(&dev, RunMode::Run).await;
    let hold = json!({ "on": { "path": FOLDER }, "reason": "A lawsuit" });
    app.post::<Hold>(&of(&dev, "/holds"), &hold).await;
    let events = app.list::<AuditEvent>("/audit?table=DEV.iot.Readings").await;
    let actions = Vec::from_iter(events.iter().map(|event| event.action.to_string()));
    let expected = "hold_placed run_finished applied apply_requested approved approval_requested \
        planned plan_requested";
    assert_eq!(actions.join(" "), expected);
    let [before, after] =
        ["before", "after"].map(|side| &events[1].details[side]["versions"][TABLE]);
    assert_eq!(before.as_u64().unwrap() + 1, after.as_u64().unwrap());
    assert_eq!(app.list::<AuditEvent>("/audit?table=dev.iot.read").await, []);
    assert_eq!(app.get::<Vec<Actor>>("/audit/actors").await, [events[0].actor.clone()]);
}

#[tokio::test]
async fn a_restore_that_cannot_be_planned_is_found_by_its_table() {
    let (app, dev) = TestApp::applied().await;
    let missing = json!({ "table": "dev.iot.missing", "to": { "version": 0 } });
    let plan = app.planned(&of(&dev, "/restores"), &missing).await;
    let oldest = app.list::<AuditEvent>("/audit?table=dev.iot.missing").await.pop().unwrap();
    assert_eq!(
        (oldest.action, oldest.plan_id),
        (AuditAction::PlanRequested, Some(plan.summary.id))
    );
}

#[tokio::test]
async fn a_brief_list_has_no_details_and_each_event_can_be_had_whole() {
    let (app, _) = TestApp::connected().await;
    let whole: AuditEvent = app.list("/audit").await.remove(1);
    let brief: AuditEvent = app.list("/audit?brief=true").await.remove(1);
    assert_ne!(whole.details, json!({}));
    assert_eq!(brief, AuditEvent { details: json!({}), ..whole.clone() });
    assert_eq!(
        app.list::<AuditEvent>(&format!("/audit?sequence={}", brief.sequence)).await,
        [whole]
    );
}

#[tokio::test]
async fn a_time_finds_its_events_even_if_a_clock_was_wrong() {
    let app = TestApp::with_workers(0).await;
    app.sql(
        "INSERT INTO audit_events (sequence, at, actor_name, action, summary, details, hash)
        SELECT n, make_timestamptz(
            CASE WHEN n IN (4095, 8192) THEN 2001 WHEN n IN (4096, 8191) THEN 2003 ELSE 2002 END,
            6, 1, 0, 0, 0
        ), 'Polder', 'scanned', '', '{}', ''
        FROM generate_series(3, 13000) n",
    )
    .await;
    let found = async |query: &str| {
        let events = app.list::<AuditEvent>(&format!("/audit?action=scanned&{query}")).await;
        Vec::from_iter(events.iter().map(|event| event.sequence))
    };
    assert_eq!(found("until=2002-01-01T00:00:00Z").await, [8192, 4095]);
    assert_eq!(found("since=2003-01-01T00:00:00Z").await, [8191, 4096]);
}

#[tokio::test]
async fn an_actor_has_the_name_of_their_newest_event_that_the_reader_may_see() {
    let (app, dev) = TestApp::connected().await;
    let viewer = app.member("Viewer", &dev, &[Role::Viewer]).await;
    app.sql(
        "INSERT INTO audit_events
            (sequence, at, actor_id, actor_name, action, summary, details, hash)
        SELECT 1000, now(), id, 'Renamed', 'signed_in', '', '{}', ''
        FROM users WHERE name = 'Admin'",
    )
    .await;
    let names = |actors: Vec<Actor>| Vec::from_iter(actors.into_iter().map(|actor| actor.name));
    assert_eq!(names(app.get("/audit/actors").await), ["Renamed", "Viewer"]);
    assert_eq!(names(viewer.get("/audit/actors").await), ["Admin"]);
}

//! Changing a policy, and the settings round it.

use polder_server::policy::{loosenings, settings_loosenings};
use uuid::Uuid;

use super::*;

fn groups(numbers: &[u128]) -> impl FnOnce(&mut Policy) {
    let groups = numbers.iter().map(|&it| GroupId(Uuid::from_u128(it))).collect();
    move |policy| drop(policy.quorums.insert(Concern::Masks, Quorum { approvals: 1, groups }))
}

#[test]
fn each_way_of_letting_more_through_is_a_loosening_and_its_reverse_is_none() {
    let mut strict = Policy::for_production();
    groups(&[1, 2])(&mut strict);
    strict.freezes = vec![Freeze { stops_deleting_rules: true, ..freeze(24, 48) }];
    let check = |edit: Box<dyn FnOnce(&mut Policy)>, expected: &str| {
        let mut loose = strict.clone();
        edit(&mut loose);
        assert_eq!(loosenings(&strict, &loose, Utc::now()), [expected]);
        assert_eq!(loosenings(&loose, &strict, Utc::now()), [""; 0], "{expected}");
    };
    let narrowed = "The freeze \"Year end\" is removed or narrowed.";
    let fewer = "Fewer approvals for destructive changes: 1 instead of 2.";
    check(Box::new(needing(Concern::Destructive, 1)), fewer);
    check(Box::new(|it| drop(it.quorums.remove(&Concern::Destructive))), fewer);
    check(Box::new(groups(&[1, 2, 3])), "Other people may approve masks and row filters.");
    check(Box::new(groups(&[])), "Other people may approve masks and row filters.");
    check(Box::new(|it| it.authors_may_approve = true), "Authors may approve their own changes.");
    check(Box::new(|it| it.tokens_may_approve = true), "API tokens may approve.");
    check(Box::new(|it| it.approval_hours = Some(73)), "An approval lasts longer: 73 hours.");
    check(Box::new(|it| it.approval_hours = None), "An approval never expires.");
    check(
        Box::new(|it| it.applies_by_itself = Some(Risk::Meta)),
        "Plans with metadata changes apply by themselves.",
    );
    check(
        Box::new(|it| it.new_tables_wait = false),
        "Deleting rules reach new tables without approval.",
    );
    check(
        Box::new(|it| it.overriders = Overriders::Operators),
        "Operators may override the policy.",
    );
    check(Box::new(|it| it.freezes.clear()), narrowed);
    check(Box::new(|it| it.freezes[0].stops_deleting_rules = false), narrowed);
    check(Box::new(|it| it.freezes[0].window = freeze(25, 47).window), narrowed);
}

#[test]
fn a_freeze_that_is_over_may_be_tidied_away() {
    let before = Policy { freezes: vec![freeze(-48, -24)], ..Policy::default() };
    assert_eq!(loosenings(&before, &Policy::default(), Utc::now()), [""; 0]);
}

#[test]
fn a_setting_loosens_unless_it_is_known_not_to() {
    let calm = json!({ "name": "a", "observe_only": true, "run_schedules": false });
    let busy = json!({ "name": "b", "observe_only": false, "run_schedules": true });
    assert_eq!(settings_loosenings(&busy, &calm), [""; 0]);
    assert_eq!(settings_loosenings(&calm, &busy).len(), 2);
    let unheard_of = settings_loosenings(&json!({ "speed": 1 }), &json!({}));
    assert_eq!(unheard_of, ["The setting `speed` goes from `1` to `null`."]);
}

#[tokio::test]
async fn loosening_waits_for_a_second_person_and_tightening_does_not() {
    let team = Team::new().await;
    assert_eq!(team.change_policy(|it| *it = Policy::for_production()).await.version, 1);
    let waiting = team.change_policy(|it| it.authors_may_approve = true).await;
    assert_eq!(waiting.policy, Policy::for_production());
    let request = team.request().await;
    assert_eq!(waiting.pending_request_id, Some(request.summary.id));
    let own = team.app.refused(&on(&request, "/approval"), &json!({ "hash": request.hash })).await;
    assert_eq!(own.code, "author");
    assert_eq!(inbox(&team.first).await, [InboxKind::Approve]);

    assert_eq!(grant(&team.first, &request).await.summary.status, PlanStatus::Applied);
    let changed = team.policy().await;
    assert_eq!((changed.policy.authors_may_approve, changed.version), (true, 2));
    assert_eq!(team.app.audited(AuditAction::PolicyChanged).await.len(), 2);

    // An approval of the old wish must not undo what has been tightened since.
    team.change_policy(|it| it.tokens_may_approve = true).await;
    team.change_policy(|it| it.approval_hours = Some(1)).await;
    assert_eq!(team.request().await.summary.status, PlanStatus::Stale);
}

#[tokio::test]
async fn a_token_may_tighten_and_ask_but_not_loosen_by_itself() {
    let team = Team::new().await;
    let (token, route) = (team.app.token(&[Role::Administrator]).await, of(&team.dev, "/policy"));
    let loose = team.edited_policy(|it| it.tokens_may_approve = true).await;
    assert_eq!(problem(token.request(Method::PUT, &route).json(&loose)).await.status, 403);
    let strict = team.edited_policy(needing(Concern::Loosening, 1)).await;
    assert_eq!(token.put::<EnvironmentPolicy>(&route, &strict).await.version, 1);
    let loose = team.edited_policy(|it| it.tokens_may_approve = true).await;
    assert!(token.put::<EnvironmentPolicy>(&route, &loose).await.pending_request_id.is_some());
}

#[tokio::test]
async fn settings_are_no_way_round() {
    let team = Team::new().await;
    let Team { app, dev, .. } = &team;
    team.change_policy(|it| *it = Policy::for_production()).await;
    let save =
        |settings: &EnvironmentSettings| app.request(Method::PUT, &of(dev, "")).json(settings);
    let scheduled = EnvironmentSettings { run_schedules: true, ..app.settings_of_dev() };
    assert_eq!(problem(save(&scheduled)).await.code, "needs_approval");
    assert_eq!(problem(save(&scheduled)).await.code, "needs_approval");
    assert_eq!(
        grant(&team.first, &team.request().await).await.summary.status,
        PlanStatus::Approved
    );
    assert_eq!(inbox(app).await, [InboxKind::SaveSettings]);
    assert!(app.put::<Environment>(&of(dev, ""), &scheduled).await.run_schedules);

    // Switching off needs nobody, and the approval is used up.
    app.put::<Environment>(&of(dev, ""), &app.settings_of_dev()).await;
    assert_eq!(problem(save(&scheduled)).await.code, "needs_approval");
    // Nor is it good for other settings.
    grant(&team.first, &team.request().await).await;
    let elsewhere =
        EnvironmentSettings { run_schedules: true, ..environment_on(app.backups.path()) };
    assert_eq!(problem(save(&elsewhere)).await.code, "needs_approval");
}

#[tokio::test]
async fn a_second_environment_on_the_same_tables_is_no_way_round() {
    let team = Team::new().await;
    let Team { app, dev, .. } = &team;
    team.change_policy(|it| *it = Policy::for_production()).await;
    let route = format!("/projects/{}/environments", dev.project_id);
    let apart = EnvironmentSettings { name: "apart".into(), ..environment_on(app.backups.path()) };
    let apart: Environment = app.post(&route, &apart).await;
    let moved = EnvironmentSettings { name: "apart".into(), ..app.settings_of_dev() };
    let moving = app.request(Method::PUT, &of(&apart, "")).json(&moved);
    assert_eq!(problem(moving).await.code, "needs_approval");

    let twin = EnvironmentSettings { name: "twin".into(), ..app.settings_of_dev() };
    assert_eq!(app.refused(&route, &twin).await.code, "needs_approval");
    let request = team.request().await;
    assert_eq!(request.summary.title, "Let twin reach the same tables");
    grant(&team.first, &request).await;
    app.post::<Environment>(&route, &twin).await;
    let warning = "The same tables may be within reach of twin, whose policy is looser.";
    assert_eq!(team.policy().await.warnings, [warning]);
}

#[tokio::test]
async fn a_request_for_another_project_s_settings_gives_none_of_them_away() {
    let team = Team::new().await;
    let Team { app, first, .. } = &team;
    team.change_policy(|it| *it = Policy::for_production()).await;
    let billing = json!({ "name": "Billing", "git_url": app.repository.path(), "branch": "main" });
    let billing: Project = app.post("/projects", &billing).await;
    let route = format!("/projects/{}/environments", billing.id);
    let payroll = EnvironmentSettings { name: "payroll".into(), ..app.settings_of_dev() };
    assert_eq!(app.refused(&route, &payroll).await.code, "needs_approval");
    let request = grant(first, &team.request().await).await;
    let seen = json!([request, first.get::<Value>("/audit").await]).to_string();
    assert!(!seen.contains("payroll") && !seen.contains("Billing"), "{seen}");

    let scheduled = EnvironmentSettings { run_schedules: true, ..payroll };
    assert_eq!(app.refused(&route, &scheduled).await.code, "needs_approval");
    grant(first, &team.request().await).await;
    app.post::<Environment>(&route, &scheduled).await;
}

#[tokio::test]
async fn a_policy_that_makes_no_sense_is_refused_with_its_field() {
    let (app, dev) = TestApp::connected().await;
    let field = async |edit: Box<dyn FnOnce(&mut Policy)>| {
        let mut policy = Policy::default();
        edit(&mut policy);
        let change = ChangePolicy { policy, version: 0 };
        problem(app.request(Method::PUT, &of(&dev, "/policy")).json(&change)).await.field.unwrap()
    };
    assert_eq!(field(Box::new(needing(Concern::Meta, 21))).await, "approvals");
    assert_eq!(field(Box::new(groups(&[1]))).await, "groups");
    assert_eq!(field(Box::new(|it| it.approval_hours = Some(u32::MAX))).await, "approval_hours");
    assert_eq!(field(Box::new(|it| it.freezes = vec![freeze(2, 1)])).await, "until");
    let for_ever = field(Box::new(|it| it.freezes = vec![freeze(0, 100_000_000)])).await;
    assert_eq!(for_ever, "until");
    let by_itself = field(Box::new(|it| it.applies_by_itself = Some(Risk::Meta))).await;
    assert_eq!(by_itself, "applies_by_itself");
    // Someone who works alone could never undo this.
    assert_eq!(field(Box::new(|it| *it = Policy::for_production())).await, "loosening");
}

//! Reviewing a plan.

use super::*;

#[tokio::test]
async fn a_plan_waits_for_each_group_and_for_none_of_its_authors() {
    let team = Team::new().await;
    let Team { app, author, first, second, operator, .. } = &team;
    let security = app.group("Security", &[second]).await;
    team.change_policy(|policy| {
        policy.authors_may_approve = false;
        needing(Concern::Meta, 2)(policy);
        policy
            .quorums
            .insert(Concern::Grants, Quorum { approvals: 1, groups: [security.id].into() });
    })
    .await;
    assert_eq!(app.status(Method::DELETE, &format!("/groups/{}", security.id)).await, 409);
    app.repository.commit(&[(SPEC_PATH, &SPEC.replace("[SELECT]", "[SELECT, MODIFY]"))]);
    app.sync(&team.dev).await;
    let plan = operator.plan(&team.dev).await;
    let needed = "It needs 1 approval from Security, and 2 approvals in all.";
    assert_eq!(plan.review.still_needed.as_deref(), Some(needed));
    assert_eq!(plan.review.authors, ["Author", "Operator"]);
    assert_eq!(plan.review.could_approve, ["Admin", "First approver", "Second approver"]);
    assert_eq!(refusal_code(&plan.actions.approve), "forbidden");
    assert_eq!(author.refused(&at(&plan, "/approval"), &reviewed(&plan)).await.code, "author");
    assert_eq!((inbox(author).await, inbox(first).await), (vec![], vec![InboxKind::Approve]));

    first.approve(&plan).await;
    let half = first.approve(&plan).await;
    assert_eq!((half.summary.status, half.approvals.len()), (PlanStatus::AwaitingApproval, 1));
    assert_eq!(half.review.still_needed.unwrap(), "It needs 1 more approval from Security.");
    app.approve(&plan).await;
    assert_eq!(operator.refused(&at(&plan, "/apply"), &()).await.code, "not_approved");
    // Another's look at the environment does not cost it those approvals.
    let look = author.plan(&team.dev).await;
    author.post::<Plan>(&at(&look, "/discard"), &()).await;

    assert_eq!(second.approve(&plan).await.summary.status, PlanStatus::Approved);
    assert_eq!((inbox(first).await, inbox(operator).await), (vec![], vec![InboxKind::Apply]));
    let started: Plan = operator.post(&at(&plan, "/apply"), &()).await;
    app.succeeded(started.apply_task.unwrap().id).await;
    let asked = app.audited(AuditAction::ApprovalRequested).await;
    assert_eq!(asked[1], "Operator asked for approval of plan 2 in dev");

    // The author's commits are applied, so they are no author of what undoes a notebook's change.
    app.run_notebook(Firmware::New).await;
    assert_eq!(operator.plan(&team.dev).await.review.authors, ["Operator"]);
}

#[tokio::test]
async fn a_token_approves_only_while_the_policy_allows() {
    let team = Team::new().await;
    let token = team.first.token(&[Role::Approver]).await;
    let plan = team.plan_columns(&["unit"]).await;
    assert_eq!(token.refused(&at(&plan, "/approval"), &reviewed(&plan)).await.code, "token");
    assert_eq!(token.refused(&at(&plan, "/rejection"), &because(&plan, "No")).await.code, "token");
    team.change_policy(|it| it.tokens_may_approve = true).await;
    let can_override =
        async |role| team.app.token(&[role]).await.reread(&plan).await.review.can_override;
    assert_eq!(refusal_code(&can_override(Role::Operator).await), "no_override");
    assert!(can_override(Role::Administrator).await.is_available());
    assert_eq!(token.approve(&plan).await.summary.status, PlanStatus::Approved);
    team.change_policy(|it| it.tokens_may_approve = false).await;
    let listed = team.app.list::<PlanSummary>(&of(&team.dev, "/plans")).await.remove(0);
    assert_eq!(listed.status, PlanStatus::AwaitingApproval);
    assert_eq!(team.first.approve(&plan).await.summary.status, PlanStatus::Approved);
}

#[tokio::test]
async fn a_rejection_is_final_and_the_next_plan_shows_what_has_changed() {
    let team = Team::new().await;
    let Team { app, first, operator, .. } = &team;
    let plan = team.plan_columns(&["unit", "site", "note"]).await;
    assert_eq!(plan.replaces, None);
    let comments = at(&plan, "/comments");
    let commented: Plan =
        first.post(&comments, &json!({ "text": " Why?\r\nSay. ", "step": 2 })).await;
    let [comment] = &commented.review.comments[..] else { panic!("one comment") };
    assert_eq!((comment.text.as_str(), comment.step), ("Why?\nSay.", Some(2)));
    for (bad, field) in
        [(json!({ "text": " " }), "text"), (json!({ "text": "a", "step": 4 }), "step")]
    {
        assert_eq!(first.refused(&comments, &bad).await.field.unwrap(), field);
    }
    let rejection = at(&plan, "/rejection");
    assert_eq!(first.refused(&rejection, &because(&plan, "")).await.field.unwrap(), "reason");
    let rejected: Plan = first.post(&rejection, &because(&plan, "A site is a number")).await;
    assert_eq!(rejected.summary.status, PlanStatus::Rejected);
    assert_eq!(team.second.refused(&at(&plan, "/approval"), &reviewed(&plan)).await.status, 409);
    assert_eq!(app.refused(&at(&plan, "/override"), &because(&plan, "Still")).await.status, 409);
    assert_eq!(inbox(operator).await, [InboxKind::Rejected]);

    let columns =
        "  - {name: unit, type: string}\n  - {name: site, type: int}\n  - {name: hub, type: int}\n";
    app.repository.commit(&[(SPEC_PATH, &format!("{SPEC}{columns}"))]);
    app.sync(&team.dev).await;
    let replaced = operator.plan(&team.dev).await.replaces.unwrap();
    assert_eq!(replaced.rejection.unwrap(), "First approver has rejected it: A site is a number.");
    let changes = replaced.changes.iter().map(|it| format!("{}: {}", it.kind, it.summary));
    let expected =
        ["changed: Add column site", "added: Add column hub", "removed: Add column note"];
    assert_eq!(Vec::from_iter(changes), expected);
}

#[tokio::test]
async fn a_plan_that_needs_no_approval_still_waits_for_whoever_asked_to_look() {
    let team = Team::new().await;
    team.change_policy(|policy| {
        needing(Concern::Meta, 0)(policy);
        policy.applies_by_itself = Some(Risk::Meta);
    })
    .await;
    // A change from outside, so that no merge makes a plan.
    team.app.run_notebook(Firmware::New).await;
    let drop = team.operator.plan(&team.dev).await;
    assert_eq!(drop.summary.status, PlanStatus::AwaitingApproval);
    team.change_policy(needing(Concern::Destructive, 0)).await;
    let drop = team.operator.reread(&drop).await;
    assert_eq!((drop.summary.status, &drop.applied), (PlanStatus::Approved, &None));
    assert_eq!(refusal_code(&drop.actions.apply), "loss_not_confirmed");
}

#[tokio::test]
async fn an_override_needs_a_reason_and_tells_everyone() {
    let team = Team::new().await;
    let Team { app, dev, operator, .. } = &team;
    let (viewer, stranger) =
        (app.member("Viewer", dev, &[Role::Viewer]).await, app.person("Stranger").await);
    team.change_policy(|it| it.freezes = vec![freeze(-1, 1)]).await;
    let plan = team.plan_columns(&["unit"]).await;
    let (route, why) = (at(&plan, "/override"), because(&plan, "Ingestion is down"));
    assert_eq!(operator.refused(&route, &why).await.code, "no_override");
    assert_eq!(app.token(&[Role::Administrator]).await.refused(&route, &why).await.code, "token");
    assert_eq!(app.refused(&route, &because(&plan, " ")).await.field.unwrap(), "reason");
    assert_eq!(inbox(&viewer).await, []);

    app.succeeded(app.post::<Plan>(&route, &why).await.apply_task.unwrap().id).await;
    assert_eq!(viewer.reread(&plan).await.review.overridden.unwrap().text, "Ingestion is down");
    let audited = app.audited(AuditAction::Overridden).await;
    assert_eq!(audited, ["Admin overrode the policy for plan 2 in dev"]);
    let [news] = &viewer.list::<InboxItem>("/inbox").await[..] else { panic!("one item") };
    assert_eq!((news.kind, news.detail.as_ref()), (InboxKind::Overridden, Some(&why.reason)));
    assert_eq!(viewer.status(Method::POST, &format!("/inbox/{}/dismissal", news.id)).await, 204);
    let inboxes = [inbox(&viewer).await, inbox(&stranger).await, inbox(operator).await];
    assert_eq!(inboxes, [vec![], vec![], vec![InboxKind::Overridden]]);
}

#[tokio::test]
async fn masks_and_owners_have_approvers_of_their_own() {
    let team = Team::new().await;
    let concerns = [Concern::Masks, Concern::Owners, Concern::Grants];
    team.change_policy(|it| it.quorums = concerns.map(|it| (it, Quorum::of(2))).into()).await;
    let masked = "  - {name: site, type: string, mask: dev.iot.hide}\n";
    for (addition, concern) in [("owner: stewards\n", Concern::Owners), (masked, Concern::Masks)] {
        team.app.repository.commit(&[(SPEC_PATH, &format!("{SPEC}{addition}"))]);
        team.app.sync(&team.dev).await;
        let plan = team.operator.plan(&team.dev).await;
        let needs = Vec::from_iter(plan.review.needs.iter().map(|it| (it.concern, it.missing)));
        assert_eq!(needs, [(Concern::Meta, 1), (concern, 2)], "{:#?}", plan.summary);
    }
}

#[tokio::test]
async fn an_undo_needs_the_approvers_of_restores() {
    let team = Team::new().await;
    let plan = team.app.apply(&team.plan_columns(&["unit"]).await).await;
    team.change_policy(needing(Concern::Restores, 2)).await;
    let undo = team.first.approve(&team.operator.planned(&at(&plan, "/undo"), &()).await).await;
    assert_eq!(undo.review.still_needed.unwrap(), "It needs 1 more approval.");
}

#[tokio::test]
async fn the_inbox_judges_each_plan_by_its_own_environment_and_reviews() {
    let app = TestApp::with_three_targets().await;
    let dev = app.connect(app.repository.path(), app.lake.path()).await;
    let prd = app.add_stage(&dev, "prd", json!({ "kind": "branch" })).await;
    let approver = app.person("Approver").await;
    app.give(Grantee::Person(approver.id), Role::Approver, dev.project_id, Some(prd.id)).await;
    app.approve(&app.plan(&dev).await).await;
    app.plan(&prd).await;
    assert_eq!(inbox(&app).await, [InboxKind::Approve, InboxKind::Apply]);
    assert_eq!(inbox(&approver).await, [InboxKind::Approve]);
}

use futures::future::join_all;
use polder_server::Terminal;

use crate::support::*;

const NEW_PASSWORD: &str = "another long password";

async fn sign_in(app: &TestApp, email: &str, password: &str) -> u16 {
    let request = app.bare(Method::POST, "/api/v1/auth/sign-in");
    let request = request.json(&json!({ "email": email, "password": password }));
    request.send().await.unwrap().status().as_u16()
}

async fn is_signed_in(client: &Client) -> bool {
    client.status(Method::GET, "/auth/session").await == 200
}

async fn change(by: &Client, person: UserId, settings: Value) -> u16 {
    let request = by.request(Method::PUT, &format!("/people/{person}")).json(&settings);
    by.send(request).await.status().as_u16()
}

fn welcome(token: &Secret) -> Value {
    json!({ "token": token, "password": NEW_PASSWORD })
}

#[tokio::test]
async fn only_the_newest_invitation_works_and_only_once_and_in_time() {
    let app = TestApp::with_workers(0).await;
    let invitation = json!({ "name": "Author", "email": " Author@Example.com" });
    let first: WelcomeLink = app.post("/people", &invitation).await;
    assert_eq!(first.person.state, AccountState::Invited);
    assert_eq!(app.refused("/people", &invitation).await.field.unwrap(), "email");
    let (links, author) = (format!("/people/{}/links", first.person.id), Client::new(&app.origin));
    let is_dead = async |link: &WelcomeLink| {
        author.refused("/auth/welcome", &welcome(&link.token)).await.code == "invalid_token"
    };

    let second: WelcomeLink = app.post(&links, &()).await;
    assert!(is_dead(&first).await);
    app.sql("UPDATE welcome_links SET expires_at = now() - interval '1 second'").await;
    assert!(is_dead(&second).await);

    let third: WelcomeLink = app.post(&links, &()).await;
    let too_short = json!({ "token": third.token, "password": "short" });
    assert_eq!(author.refused("/auth/welcome", &too_short).await.field.unwrap(), "password");
    let session: Session = author.post("/auth/welcome", &welcome(&third.token)).await;
    assert_eq!((&*session.user.email, session.access), ("author@example.com", Access::default()));
    assert!(is_dead(&third).await);
}

#[tokio::test]
async fn a_new_password_ends_the_other_sessions() {
    let app = TestApp::with_workers(0).await;
    let (author, elsewhere) = (app.person("Author").await, Client::new(&app.origin));
    let credentials = json!({ "email": author.email, "password": PASSWORD });
    elsewhere.post::<Session>("/auth/sign-in", &credentials).await;
    let from = |current| json!({ "current_password": current, "password": NEW_PASSWORD });
    let wrong = author.refused("/auth/password", &from("a guess")).await;
    assert_eq!(wrong.field.unwrap(), "current_password");
    let request = author.request(Method::POST, "/auth/password").json(&from(PASSWORD));
    assert_eq!(author.send(request).await.status(), 204);
    assert!(is_signed_in(&author).await && !is_signed_in(&elsewhere).await);
    assert_eq!(sign_in(&app, &author.email, PASSWORD).await, 401);

    let reset: WelcomeLink = app.post(&format!("/people/{}/links", author.id), &()).await;
    elsewhere.post::<Session>("/auth/welcome", &welcome(&reset.token)).await;
    assert!(!is_signed_in(&author).await && is_signed_in(&elsewhere).await);
}

#[tokio::test]
async fn deactivation_ends_sessions_tokens_and_links_for_good() {
    let app = TestApp::with_workers(0).await;
    let author = app.person("Author").await;
    let token = author.token(&[Role::Author]).await;
    let reset: WelcomeLink = app.post(&format!("/people/{}/links", author.id), &()).await;
    for (active, signing_in) in [(false, 401), (true, 200)] {
        assert_eq!(change(&app, author.id, json!({ "active": active })).await, 200);
        assert!(!is_signed_in(&author).await && !is_signed_in(&token).await);
        assert_eq!(author.refused("/auth/refresh", &()).await.status, 401);
        assert_eq!(author.refused("/auth/welcome", &welcome(&reset.token)).await.status, 403);
        assert_eq!(sign_in(&app, &author.email, PASSWORD).await, signing_in);
    }
    let event = app.list::<AuditEvent>("/audit?action=user_changed").await.remove(1);
    let states = ["before", "after"].map(|side| event.details[side]["state"].clone());
    assert_eq!(states, ["active", "deactivated"]);
}

#[tokio::test]
async fn an_administrator_always_remains() {
    let app = TestApp::with_workers(0).await;
    let first = app.get::<Session>("/auth/session").await.user.id;
    let invited: WelcomeLink =
        app.post("/people", &json!({ "name": "A", "email": "a@example.com" })).await;
    assert_eq!(change(&app, invited.person.id, json!({ "is_administrator": true })).await, 200);
    for leaving in [json!({ "active": false }), json!({ "is_administrator": false })] {
        assert_eq!(change(&app, first, leaving).await, 409);
    }
    let second = app.person("Second").await;
    change(&app, second.id, json!({ "is_administrator": true })).await;
    let leave = || json!({ "active": false });
    let statuses = tokio::join!(change(&app, second.id, leave()), change(&second, first, leave()));
    assert!((statuses.0 == 200) != (statuses.1 == 200), "{statuses:?}");
}

#[tokio::test]
async fn guesses_are_limited_alike_for_known_and_unknown_accounts() {
    let app = TestApp::with_workers(0).await;
    for email in [EMAIL, "nobody@example.com"] {
        let statuses = join_all((0..12).map(|_| sign_in(&app, email, "a guess"))).await;
        let count = |status| statuses.iter().filter(|it| **it == status).count();
        assert_eq!((count(401), count(429)), (10, 2));
    }
    assert_eq!(sign_in(&app, EMAIL, PASSWORD).await, 429);
    assert_eq!(app.list::<AuditEvent>("/audit?action=sign_in_refused").await.len(), 25);
    app.sql("UPDATE password_attempts SET forgotten_at = now()").await;
    assert_eq!(sign_in(&app, EMAIL, PASSWORD).await, 200);

    // What another server has counted for this address.
    app.sql("UPDATE password_attempts SET count = 100 WHERE key = '127.0.0.1'").await;
    assert_eq!(sign_in(&app, "someone.else@example.com", PASSWORD).await, 429);
}

#[tokio::test]
async fn behind_a_proxy_guesses_count_for_the_client_and_its_whole_ipv6_network() {
    let proxy = "127.0.0.1/32".parse().unwrap();
    let app = TestApp::tuned(0, |_, site| site.clients.trusted_proxies = vec![proxy]).await;
    let guess_from = async |address: &str| {
        let request = app.request(Method::POST, "/auth/sign-in").header("x-forwarded-for", address);
        problem(request.json(&json!({ "email": EMAIL, "password": "a guess" }))).await.status
    };
    assert_eq!(guess_from("2001:db8::1").await, 401);
    app.sql("UPDATE password_attempts SET count = 100 WHERE key = '2001:db8::'").await;
    assert_eq!(guess_from("2001:db8::2").await, 429);
    assert_eq!(guess_from("2001:db8:0:1::1").await, 401);
}

#[tokio::test]
async fn a_token_is_shown_once_and_ends_when_it_expires_or_is_revoked() {
    let (app, dev) = TestApp::connected().await;
    let robot: Person = app.post("/service-accounts", &json!({ "name": "Robot" })).await;
    let tokens = format!("/people/{}/tokens", robot.id);
    let client = app.token_for(robot.id, json!({ "roles": ["author"] })).await;
    assert_eq!(client.list::<Project>("/projects").await, []);
    app.give(Grantee::Person(robot.id), Role::Author, dev.project_id, None).await;
    assert_eq!(client.plan(&dev).await.plan_task.requested_by.name, "Robot");
    let token = "SELECT details::json #>> '{origin,token}' FROM audit_events WHERE action = 'plan_requested'";
    assert_eq!(app.select(token).await, "Pipeline");

    let listed = app.list::<ApiToken>(&tokens).await.remove(0);
    assert!(listed.last_used_at.is_some());
    let stored =
        "SELECT (SELECT json_agg(t) FROM api_tokens t)::text || json_agg(e) FROM audit_events e";
    let random_part = client.bearer.as_ref().unwrap().strip_prefix("polder_").unwrap();
    assert!(!app.select(stored).await.contains(random_part));
    assert_eq!(app.status(Method::DELETE, &format!("/tokens/{}", listed.id)).await, 204);
    assert!(!is_signed_in(&client).await);

    let client = app.token(&[Role::Viewer]).await;
    app.sql("UPDATE api_tokens SET expires_at = now() - interval '1 second'").await;
    assert!(!is_signed_in(&client).await);
    let lasting =
        |days| json!({ "name": "A", "scope": { "roles": ["viewer"] }, "expires_in_days": days });
    for days in [0, 367] {
        assert_eq!(app.refused(&tokens, &lasting(days)).await.field.unwrap(), "expires_in_days");
    }
    let someone_elses = format!("/people/{}/tokens", app.person("Author").await.id);
    assert_eq!(app.refused(&someone_elses, &lasting(1)).await.status, 403);
}

#[tokio::test]
async fn the_terminal_lets_a_locked_out_administrator_back_in() {
    let app = TestApp::with_workers(0).await;
    app.sql("UPDATE sign_in_settings SET passwords = false").await;
    app.sql("UPDATE users SET is_administrator = false, deactivated_at = now()").await;
    let terminal = Terminal::open(&app.settings.data_dir, app.settings.database_url.clone());
    let terminal = terminal.await.unwrap();
    for email in [EMAIL, "new@example.com"] {
        let token = terminal.recover(email).await.unwrap();
        let session: Session = app.post("/auth/welcome", &welcome(&token)).await;
        assert!(session.access.is_administrator && session.user.email == email);
    }
    let events = app.audited(AuditAction::UserChanged).await;
    assert_eq!(
        events,
        [format!("Polder made {EMAIL} an administrator, from the server's terminal")]
    );
}

#[tokio::test]
async fn an_email_and_a_token_s_roles_are_bounded() {
    let app = TestApp::with_workers(0).await;
    let person = json!({ "name": "Long", "email": format!("{}@example.com", "é".repeat(122)) });
    assert_eq!(app.refused("/people", &person).await.field.unwrap(), "email");

    app.token(&[Role::Author, Role::Viewer, Role::Author]).await;
    let owner = app.get::<Session>("/auth/session").await.user.id;
    let token = app.list::<ApiToken>(&format!("/people/{owner}/tokens")).await.remove(0);
    assert_eq!(token.scope.roles, [Role::Author, Role::Viewer]);
}

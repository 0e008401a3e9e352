use std::{fs, net::TcpListener, os::unix::fs::MetadataExt};

use nix::sys::signal::{Signal, kill};
use polder_api::{Project, Session};
use reqwest::Method;

use super::{
    client::{eventually, problem},
    process::{DataDir, Polder},
};

#[tokio::test]
async fn a_server_owns_its_folder_and_sigterm_stops_it_with_its_postgres() {
    let data =
        DataDir::named(&format!("with spaces & a path too long for a socket {}", "x".repeat(60)));
    let mut server = Polder::start(&["serve"], &data).await;
    let mut client = server.set_up().await;
    assert_eq!(fs::metadata(data.path.join("secret.key")).unwrap().mode() & 0o777, 0o600);
    assert_ne!(fs::metadata(data.path.join("postgres/PG_VERSION")).unwrap().uid(), 0);

    let refusal = Polder::refusal(&mut Polder::command(&["serve"], &data.path)).await;
    assert!(refusal.contains("another Polder server is running on"), "{refusal}");
    assert!(Polder::start(&["worker"], &data).await.end(Signal::SIGINT).await.success());

    let postmaster = data.postmaster().unwrap();
    assert!(server.end(Signal::SIGTERM).await.success());
    assert!(kill(postmaster, None).is_err());
    assert_eq!(data.postmaster(), None, "only a clean shutdown removes the lock file");
    let refusal = Polder::refusal(&mut Polder::command(&["worker"], &data.path)).await;
    assert!(refusal.contains("no server is running on"), "{refusal}");

    let again = Polder::start(&["serve"], &data).await;
    assert!(!again.output().contains("/setup"));
    client.origin = again.link();
    assert_eq!(client.get::<Session>("/auth/session").await.user.name, "Admin");
}

#[tokio::test]
async fn a_busy_port_is_one_sentence() {
    let (data, taken) = (DataDir::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap().to_string();
    let refusal =
        Polder::refusal(&mut Polder::command(&["serve", "--listen", &address], &data.path)).await;
    assert_eq!(
        refusal,
        format!(
            "error: {address} is in use by another program: stop that, or choose another --listen\n"
        )
    );
    assert!(!data.path.exists());
}

#[tokio::test]
async fn an_unreachable_database_is_one_sentence_without_its_password() {
    let data = DataDir::new();
    let absent = data.database_url().replace("polder@", "polder:hunter2@");
    for (url, cause) in
        [(&*absent, "cannot connect to the database"), ("polder:hunter2@", "not of the form")]
    {
        let refusal =
            Polder::refusal(Polder::command(&["serve"], &data.path).env("DATABASE_URL", url)).await;
        assert!(refusal.contains(cause) && !refusal.contains("hunter2"), "{refusal}");
        assert_eq!(refusal.lines().count(), 1, "{refusal}");
    }
}

#[tokio::test]
async fn a_lost_database_is_one_sentence_and_the_server_outlasts_it() {
    let (database, data) = (DataDir::new(), DataDir::new());
    let mut owner = Polder::start(&["serve", "--workers", "0"], &database).await;
    let mut command = Polder::command(&["serve"], &data.path);
    let server =
        Polder::spawn(command.env("DATABASE_URL", database.database_url())).running().await;
    let client = server.set_up().await;

    owner.end(Signal::SIGTERM).await;
    let (list, ready) = tokio::join!(
        problem(client.request(Method::GET, "/projects")),
        problem(client.bare(Method::GET, "/readyz"))
    );
    assert_eq!(
        (list.status, &*list.detail),
        (503, "Polder cannot reach its database. Try again once that is back.")
    );
    assert_eq!(ready, list);
    assert_eq!(client.send(client.bare(Method::GET, "/healthz")).await.status(), 200);

    let _owner = Polder::start(&["serve", "--workers", "0"], &database).await;
    eventually(async || {
        client.send(client.bare(Method::GET, "/readyz")).await.error_for_status().ok()
    })
    .await;
    assert_eq!(client.list::<Project>("/projects").await, []);
}

use nix::sys::signal::{Signal, kill};
use polder_api::{AuditEvent, PlanStatus, TaskState, Verification};
use reqwest::Method;
use sea_orm::{ConnectionTrait, Database, DbBackend, Statement};

use super::{
    client::eventually,
    process::{DataDir, Polder},
    repository::{Repository, TABLE},
};

/// Holds a worker at the worst moment: its second step is in the table, and not in the journal.
const HOLD_AFTER_SECOND_STEP: &str = "
    CREATE TABLE held AS SELECT 1;
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE EXISTS (SELECT FROM held) LOOP PERFORM pg_sleep(0.1); END LOOP;
        RETURN NEW;
    END $$;
    CREATE TRIGGER hold BEFORE INSERT ON step_runs FOR EACH ROW
        WHEN (NEW.step = 1 AND NEW.finished_at IS NOT NULL) EXECUTE FUNCTION hold()";

const IS_HELD: &str = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'";

#[tokio::test]
async fn when_a_worker_is_killed_in_mid_apply_another_finishes_and_no_step_runs_twice() {
    let (data, repository, lake) =
        (DataDir::new(), Repository::new(), tempfile::tempdir().unwrap());
    let server = Polder::start(&["serve", "--workers", "0"], &data).await;
    let mut first = Polder::start(&["worker"], &data).await;
    let client = server.set_up().await;
    let dev = client.connect(repository.path(), lake.path()).await;
    client.apply(&client.plan(&dev).await).await;
    let versions = client.history(&dev, TABLE).await.len();
    repository.add_columns(&["a", "b", "c", "d"]);
    client.sync(&dev).await;
    let plan = client.plan(&dev).await;

    let db = Database::connect(data.database_url()).await.unwrap();
    db.execute_unprepared(HOLD_AFTER_SECOND_STEP).await.unwrap();
    let task = client.start_apply(&plan).await;
    eventually(async || {
        db.query_one_raw(Statement::from_string(DbBackend::Postgres, IS_HELD)).await.unwrap()
    })
    .await;
    first.end(Signal::SIGKILL).await;
    db.execute_unprepared("DELETE FROM held").await.unwrap();
    assert_eq!(client.history(&dev, TABLE).await.len(), versions + 2);

    let _second = Polder::start(&["worker"], &data).await;
    let task = client.finished(task).await;
    assert_eq!((task.state, task.attempt), (TaskState::Succeeded, 2), "{task:?}");
    assert_eq!(client.history(&dev, TABLE).await.len(), versions + 4, "one commit for each step");
    assert_eq!(client.plan(&dev).await.summary.status, PlanStatus::Empty);
}

#[tokio::test]
async fn nothing_is_lost_when_postgres_or_the_server_or_both_are_killed() {
    let data = DataDir::new();
    let mut server = Polder::start(&["serve"], &data).await;
    let mut client = server.set_up().await;
    let events: Vec<AuditEvent> = client.list("/audit").await;

    for (kill_postgres, kill_server) in [(true, false), (false, true), (true, true)] {
        let postmaster = data.postmaster().unwrap();
        if kill_postgres {
            kill(postmaster, Signal::SIGKILL).unwrap();
        }
        if kill_server {
            server.end(Signal::SIGKILL).await;
            server = Polder::start(&["serve"], &data).await;
            client.origin = server.link();
        }
        eventually(async || data.postmaster().filter(|next| *next != postmaster)).await;
        eventually(async || {
            client.send(client.bare(Method::GET, "/readyz")).await.error_for_status().ok()
        })
        .await;
        assert_eq!(client.list::<AuditEvent>("/audit").await, events);
    }
    assert_eq!(client.get::<Verification>("/audit/verification").await.first_broken, None);

    server.end(Signal::SIGKILL).await;
    eventually(async || data.postmaster().is_none().then_some(())).await;
}

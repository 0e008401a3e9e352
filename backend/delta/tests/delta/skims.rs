use std::fs;

use polder_delta::notebook::Firmware;
use polder_engine::Engine;
use polder_planner::{Live, LiveState, Scope};

use crate::support::*;

fn scope() -> Scope {
    Scope { objects: [readings().into()].into(), ..Scope::default() }
}

async fn skim(test: &TestLake, earlier: &LiveState) -> LiveState {
    test.lake.skim(&scope(), &scope().objects, earlier).await.unwrap().unwrap()
}

#[tokio::test]
async fn an_unchanged_log_is_not_opened() {
    let test = TestLake::with_readings().await;
    let mut earlier = test.lake.read(&scope()).await.unwrap();
    let Some(Live::Read(table)) = earlier.objects.get_mut(&readings().into()) else { panic!() };
    table.version = Some(99);
    assert_eq!(skim(&test, &earlier).await, earlier);
}

#[tokio::test]
async fn a_skim_finds_whatever_a_read_does() {
    let test = TestLake::with_readings().await;
    let mut last = test.lake.read(&scope()).await.unwrap();
    let mut notices = async |what| {
        let skimmed = skim(&test, &last).await;
        assert_ne!(skimmed, last, "{what}");
        assert_eq!(skimmed, test.lake.read(&scope()).await.unwrap(), "{what}");
        last = skimmed;
    };

    let document = fs::read_to_string(test.document()).unwrap();
    fs::write(test.document(), document.replace("celsius", "reaumur")).unwrap();
    notices("an edited document").await;

    fs::remove_dir_all(test.table_folder()).unwrap();
    let other = READINGS.replace("taken_at", "noted_at");
    test.apply(&test.plan(&other).await, &Memory::default()).await.unwrap();
    notices("another table").await;

    fs::remove_dir_all(test.table_folder()).unwrap();
    test.apply(&test.plan(READINGS).await, &Memory::default()).await.unwrap();
    notices("another table, at the same version").await;

    test.append(Firmware::New).await;
    notices("a commit").await;

    fs::remove_file(test.table_folder().join("_delta_log/00000000000000000000.json")).unwrap();
    notices("a lost commit").await;
}

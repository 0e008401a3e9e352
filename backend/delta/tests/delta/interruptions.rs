use std::fs;

use polder_delta::notebook::Firmware;
use polder_engine::{ApplyError, Attempt, Effect, Engine, EngineError, Stamp, StepStatus};
use tokio_util::sync::CancellationToken;

use crate::support::{Memory, READINGS, TestLake, readings};

fn attempt() -> Attempt {
    Attempt {
        stamp: Stamp { run: "run".into(), step: 0 },
        started_from: Some(1),
        user: "tester".into(),
        cancel: CancellationToken::new(),
        receipts: Default::default(),
    }
}

fn widened() -> String {
    READINGS.replace("type: double", "type: string")
}

#[tokio::test]
async fn a_run_that_dies_after_every_step_runs_none_twice() {
    let test = TestLake::with_readings().await;
    let spec = format!(
        "{READINGS}  - {{name: twice, type: bigint, nullable: false, using: reading_id * 2}}\n\
         comment: Doubled\nowner: wardens\n"
    );
    let plan = test.plan(&spec).await;
    let journal = Memory { is_forgetful: true, ..Memory::default() };
    for _ in &plan.steps {
        assert!(matches!(test.apply(&plan, &journal).await, Err(ApplyError::Journal(_))));
    }
    test.apply(&plan, &journal).await.unwrap();

    let history = test.lake.history(&readings(), None, 4).await.unwrap();
    let operations: Vec<_> = history.iter().filter_map(|it| it.operation.as_deref()).collect();
    assert_eq!(operations, ["CHANGE COLUMN", "UPDATE", "ADD COLUMNS", "SET TBLPROPERTIES"]);
    assert_eq!(test.version().await, 5);
    assert_eq!(test.plan(&spec).await.steps, []);
}

#[tokio::test]
async fn a_plan_whose_first_step_failed_is_stale_once_its_table_is_gone() {
    let test = TestLake::with_readings().await;
    let plan = test.plan(&format!("{READINGS}comment: Noted\n")).await;
    let journal = Memory { is_forgetful: true, ..Memory::default() };
    test.apply(&plan, &journal).await.unwrap_err();
    journal.records.lock().unwrap()[0].status = StepStatus::Failed;
    fs::remove_dir_all(test.table_folder()).unwrap();
    assert!(matches!(test.apply(&plan, &journal).await, Err(ApplyError::Stale { .. })));
}

#[tokio::test]
async fn a_step_that_dies_between_the_log_and_the_document_finishes_the_document() {
    let test = TestLake::with_readings().await;
    let spec = READINGS.replace("name: value,", "name: degrees, renamed_from: value,");
    let plan = test.plan(&spec).await;
    let document = fs::read(test.document()).unwrap();
    test.lake.run(&plan.steps[0], &attempt()).await.unwrap();
    fs::write(test.document(), document).unwrap();

    assert_eq!(test.lake.run(&plan.steps[0], &attempt()).await, Ok(Effect::Changed));
    assert_eq!(test.version().await, 2);
    assert_eq!(test.plan(&spec).await.steps, []);
}

#[tokio::test]
async fn a_rewrite_stops_if_someone_appends_while_it_writes() {
    let test = TestLake::with_readings().await;
    let plan = test.plan(&widened()).await;
    let batch = test.append(Firmware::Old).await;
    // The append is held back until the rewrite has read the log and has begun to write.
    let commit = test.table_folder().join(format!("_delta_log/{:020}.json", 2));
    let held_back = test.folder.path().join("held-back");
    fs::rename(&commit, &held_back).unwrap();
    let land_the_append = async {
        while test.data_files() == 2 {
            tokio::task::yield_now().await;
        }
        fs::rename(&held_back, &commit).unwrap();
    };

    let attempt = attempt();
    let ((), ran) = tokio::join!(biased; land_the_append, test.lake.run(&plan.steps[0], &attempt));
    assert!(ran.unwrap_err().to_string().contains("someone else wrote"));
    assert_eq!((test.rows().await, test.data_files()), (2 * batch, 2));

    test.lake.run(&plan.steps[0], &attempt).await.unwrap();
    assert_eq!(test.rows().await, 2 * batch);
}

#[tokio::test]
async fn a_resumed_rewrite_does_not_drop_a_column_that_appeared_since() {
    let test = TestLake::with_readings().await;
    let plan = test.plan(&widened()).await;
    test.append(Firmware::New).await;
    assert!(test.lake.run(&plan.steps[0], &attempt()).await.is_err());
    assert_eq!(test.version().await, 2);
}

#[tokio::test]
async fn a_cancelled_rewrite_leaves_nothing_behind() {
    let test = TestLake::with_readings().await;
    let plan = test.plan(&widened()).await;
    let attempt = attempt();
    attempt.cancel.cancel();
    assert_eq!(test.lake.run(&plan.steps[0], &attempt).await, Err(EngineError::Cancelled));
    assert_eq!((test.version().await, test.data_files()), (1, 1));
}

#[tokio::test]
async fn a_create_does_not_take_over_a_table_that_someone_else_made() {
    let plan = TestLake::new().plan(READINGS).await;
    let test = TestLake::with_readings().await;
    let attempt = Attempt { started_from: None, ..attempt() };
    let refusal = test.lake.run(&plan.steps[1], &attempt).await.unwrap_err();
    assert!(refusal.to_string().contains("someone else has created"));
}

#[tokio::test]
async fn a_document_of_a_newer_format_is_not_read() {
    let test = TestLake::with_readings().await;
    fs::write(test.document(), r#"{"format": 2}"#).unwrap();
    let plan = test.plan(READINGS).await;
    assert_eq!(plan.steps, []);
    assert!(plan.not_read[0].text.contains("newer Polder"));
}

#[tokio::test]
async fn a_document_of_format_1_is_read_whole() {
    let test = TestLake::with_readings().await;
    fs::write(test.document(), include_str!("format-1.table.json")).unwrap();
    let rest = "
owner: wardens
tags: {tier: gold}
cluster_by: [taken_at]
grants: [{principal: analysts, privileges: [SELECT]}]
constraints: [{primary_key: [reading_id]}]";
    let plan = test.plan(&format!("{READINGS}{rest}")).await;
    assert_eq!((plan.steps, plan.not_read), (vec![], vec![]));
}

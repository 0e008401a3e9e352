use std::{fs, path::PathBuf, sync::Mutex};

use async_trait::async_trait;
use deltalake::delta_datafusion::create_session;
use polder_delta::{
    Lake,
    notebook::{Firmware, append_readings},
};
use polder_engine::{
    Apply, ApplyError, Consent, Engine, Journal, JournalError, StepRecord, StepStatus,
};
use polder_planner::{Options, Plan};
use polder_spec::{MemoryFiles, ObjectName, Project, Surroundings};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

pub const READINGS: &str = "
table: dev.iot.readings
columns:
  - {name: reading_id, type: bigint, nullable: false}
  - {name: taken_at, type: timestamp}
  - {name: value, type: double, tags: {unit: celsius}}
";

pub struct TestLake {
    pub lake: Lake,
    pub folder: TempDir,
}

impl TestLake {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { lake: Lake::open(folder.path()).unwrap(), folder }
    }

    /// The readings table with one batch of rows, at version 1.
    pub async fn with_readings() -> Self {
        let test = Self::new();
        test.apply(&test.plan(READINGS).await, &Memory::default()).await.unwrap();
        test.append(Firmware::Old).await;
        test
    }

    pub async fn plan(&self, spec: &str) -> Plan {
        let files = MemoryFiles::from_iter([("tables/t.yml", spec)]);
        let project = Project::implicit(vec!["tables".into()]);
        let loaded = project.load(&files, project.target(None).unwrap(), &Surroundings::default());
        let specs = loaded.specs.unwrap_or_else(|| panic!("{spec}\n{:?}", loaded.diagnostics));
        polder_engine::plan(&self.lake, &specs, &Options::default()).await.unwrap().plan
    }

    pub async fn apply(&self, plan: &Plan, journal: &Memory) -> Result<(), ApplyError> {
        let (run, consent, cancel) =
            (&plan.hash(), Consent::LossConfirmed, CancellationToken::new());
        Apply { engine: &self.lake, plan, run, journal, user: "tester", consent, cancel }
            .run()
            .await
    }

    pub async fn append(&self, firmware: Firmware) -> u64 {
        append_readings(&self.lake, &readings(), firmware).await.unwrap()
    }

    pub async fn version(&self) -> u64 {
        self.lake.version(&readings()).await.unwrap()
    }

    pub async fn rows(&self) -> u64 {
        let url = url::Url::from_directory_path(self.table_folder()).unwrap();
        let table = deltalake::open_table(url).await.unwrap();
        let rows = create_session().into_inner().read_table(table.table_provider().await.unwrap());
        rows.unwrap().collect().await.unwrap().iter().map(|batch| batch.num_rows() as u64).sum()
    }

    pub fn data_files(&self) -> usize {
        let entries = fs::read_dir(self.table_folder()).unwrap();
        entries.filter(|entry| entry.as_ref().unwrap().path().is_file()).count()
    }

    pub fn document(&self) -> PathBuf {
        self.folder.path().join("dev/iot/_polder.catalog/readings.table.json")
    }

    pub fn table_folder(&self) -> PathBuf {
        self.folder.path().join("dev/iot/readings")
    }
}

pub fn readings() -> ObjectName {
    "dev.iot.readings".parse().unwrap()
}

#[derive(Default)]
pub struct Memory {
    pub records: Mutex<Vec<StepRecord>>,
    /// Loses the first report that each step has ended, as a process would that dies right then.
    pub is_forgetful: bool,
}

#[async_trait]
impl Journal for Memory {
    async fn records(&self) -> Result<Vec<StepRecord>, JournalError> {
        Ok(self.records.lock().unwrap().clone())
    }

    async fn record(&self, record: &StepRecord) -> Result<(), JournalError> {
        let mut records = self.records.lock().unwrap();
        let tries = records.iter().filter(|it| it.step == record.step).count();
        if self.is_forgetful && record.status != StepStatus::Started && tries == 1 {
            return Err(JournalError("killed".into()));
        }
        records.push(record.clone());
        Ok(())
    }
}

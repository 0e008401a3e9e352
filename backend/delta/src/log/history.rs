//! Who committed what, and how Polder signs its own commits.

use chrono::{DateTime, Datelike, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use object_store::ObjectMeta;
use polder_engine::{Attempt, Commit};
use serde_json::{Value, json};

use super::{Log, Snapshot};
use crate::error::Result;

const RUN: &str = "polderRun";
const STEP: &str = "polderStep";

pub fn commit_info(operation: &str, attempt: &Attempt) -> Value {
    json!({
        "timestamp": Utc::now().timestamp_millis(),
        "operation": operation,
        "operationParameters": {},
        "userName": attempt.user,
        "engineInfo": concat!("Polder/", env!("CARGO_PKG_VERSION")),
        "isBlindAppend": false,
        RUN: attempt.stamp.run,
        STEP: attempt.stamp.step,
    })
}

impl Log {
    /// Newest first. Versions come from the file names, since a commit need not describe itself.
    pub async fn history(&self, before: Option<u64>, limit: usize) -> Result<Vec<Commit>> {
        self.require(None).await?;
        let listed =
            self.store.object_store(None).list_with_delimiter(Some(self.store.log_path())).await?;
        let version =
            |file: &ObjectMeta| file.location.filename()?.strip_suffix(".json")?.parse().ok();
        let mut commits: Vec<(u64, DateTime<Utc>)> = (listed.objects.iter())
            .filter_map(|file| Some((version(file)?, file.last_modified)))
            .filter(|(version, _)| before.is_none_or(|before| *version < before))
            .collect();
        commits.sort_unstable_by(|a, b| b.cmp(a));
        commits.truncate(limit);
        let described = stream::iter(commits).map(|(version, written_at)| async move {
            Ok(describe(version, written_at, &self.info(version).await?))
        });
        described.buffered(8).try_collect().await
    }

    /// The commit's `commitInfo`, or null.
    async fn info(&self, version: u64) -> Result<Value> {
        let bytes = self.store.read_commit_entry(version).await?.unwrap_or_default();
        for action in serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>() {
            if let Some(info) = action?.get_mut("commitInfo") {
                return Ok(info.take());
            }
        }
        Ok(Value::Null)
    }
}

impl Snapshot {
    /// The version that an earlier try at this step committed, if one did.
    pub async fn committed_by(&self, attempt: &Attempt) -> Result<Option<u64>> {
        for version in attempt.started_from.map_or(0, |version| version + 1)..=self.version {
            let info = self.log.info(version).await?;
            if info[RUN] == attempt.stamp.run && info[STEP] == attempt.stamp.step {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }
}

fn describe(version: u64, written_at: DateTime<Utc>, info: &Value) -> Commit {
    let text = |key: &str| info[key].as_str().map(str::to_owned);
    // A copied table has new file times, so the commit's own word comes first.
    let stated = ["inCommitTimestamp", "timestamp"].iter().find_map(|key| info[key].as_i64());
    // One in another unit than milliseconds gives a year that RFC 3339 cannot write.
    let stated = stated.and_then(DateTime::from_timestamp_millis);
    let stated = stated.filter(|at| (1970..=9999).contains(&at.year()));
    Commit {
        version,
        at: stated.unwrap_or(written_at),
        operation: text("operation"),
        user: text("userName"),
        writer: text("engineInfo").or_else(|| text("clientVersion")),
        job: None,
        notebook: None,
        run: text(RUN),
    }
    .started_from(&info["job"], &info["notebook"])
}

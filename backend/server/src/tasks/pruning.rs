//! Deleting old task logs and scans. The audit log still tells of each.

use std::time::Duration;

use sea_orm::{ConnectionTrait, DatabaseConnection};

use crate::db::sql;

const PAUSE: Duration = Duration::from_secs(60 * 60);

/// An environment's last scan stays, since its page shows how that ended.
const PRUNE: &str = "
    WITH old_tasks AS (
        SELECT id FROM tasks WHERE finished_at < now() - make_interval(days => $1)
    ), lines AS (
        DELETE FROM task_log_lines WHERE task_id IN (SELECT id FROM old_tasks)
    ), old_scans AS (
        DELETE FROM scans
        WHERE task_id IN (SELECT id FROM old_tasks)
            AND NOT EXISTS (SELECT FROM environments WHERE last_scan_id = scans.id)
        RETURNING task_id
    )
    DELETE FROM tasks WHERE id IN (SELECT task_id FROM old_scans)";

/// Never returns, unless everything is to be kept.
pub(crate) async fn prune(db: &DatabaseConnection, after_days: Option<u16>) {
    let Some(days) = after_days else { return };
    loop {
        if let Err(cause) = db.execute_raw(sql(PRUNE, [i32::from(days).into()])).await {
            tracing::warn!("old logs and scans are left to the next hour: {cause}");
        }
        tokio::time::sleep(PAUSE).await;
    }
}

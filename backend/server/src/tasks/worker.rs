//! The loops that claim tasks, watch over them, and keep the queue in order.

use std::time::Duration;

use anyhow::anyhow;
use polder_api::{TaskKind, TaskState};
use sea_orm::{DbErr, sqlx::postgres::PgListener};
use strum::IntoEnumIterator;
use tokio::{
    sync::Notify,
    task::JoinSet,
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::Instrument;

use super::{
    Attempt, Cancelled, Finished,
    attempt::LeaseLost,
    queue::{self, CANCELLED},
};
use crate::{
    Context,
    db::Change,
    error::{self, Error},
    jobs,
    wording::sentence,
};

/// The pace of heartbeats and housekeeping, and of claims should a notification get lost.
const TICK: Duration = Duration::from_secs(1);

/// Buttons and routes judge afresh, so only lists and notices wait for this.
const RECONSIDERING: Duration = Duration::from_secs(30);

/// How long a task may go on after the process was asked to stop.
const GRACE: Duration = Duration::from_secs(5);

/// Runs tasks in `slots` and one spare, which long tasks never take, until `shutdown`.
pub(crate) async fn work(
    context: &Context,
    slots: u32,
    lease: Duration,
    shutdown: &CancellationToken,
) {
    let (mut long, mut awaited, wake) = (JoinSet::new(), JoinSet::new(), Notify::new());
    let slots = slots as usize;
    let every_kind = Vec::from_iter(TaskKind::iter());
    let claim_tasks = async {
        while slots > 0 && !shutdown.is_cancelled() {
            let kinds = if long.len() < slots { &every_kind[..] } else { &jobs::AWAITED[..] };
            // A claim is never dropped halfway, or its task would have to wait out the lease.
            if long.len() + awaited.len() <= slots
                && let Ok(Some(task)) = queue::claim(&context.db, kinds, lease).await
            {
                let running =
                    if jobs::AWAITED.contains(&task.kind) { &mut awaited } else { &mut long };
                let span = tracing::info_span!("task", id = %task.id, kind = %task.kind);
                let cancel = CancellationToken::new();
                let attempt = Attempt { task, cancel, db: context.db.clone(), lease };
                running
                    .spawn(supervise(context.clone(), attempt, shutdown.clone()).instrument(span));
            } else {
                tokio::select! {
                    Some(_) = long.join_next() => {}
                    Some(_) = awaited.join_next() => {}
                    _ = timeout(TICK, wake.notified()) => {}
                    () = shutdown.cancelled() => {}
                }
            }
        }
    };
    let upkeep = async {
        tokio::join!(
            listen(context, &wake),
            keep_house(context),
            repeat(TICK, || jobs::tend(context)),
            repeat(TICK, || jobs::watch(context)),
            repeat(RECONSIDERING, || jobs::reconsider(context))
        )
    };
    // Unboxed, each future round this one copies it, which overflows a debug build's stack.
    tokio::join!(claim_tasks, shutdown.run_until_cancelled(Box::pin(upkeep)));
    tokio::join!(long.join_all(), awaited.join_all());
}

async fn listen(context: &Context, wake: &Notify) {
    loop {
        if let Ok(mut listener) =
            PgListener::connect_with(context.db.get_postgres_connection_pool()).await
            && listener.listen(queue::CHANNEL).await.is_ok()
        {
            while listener.recv().await.is_ok() {
                // This is remembered if the claim loop is busy, so no wake-up falls between two claims.
                wake.notify_one();
            }
        }
        sleep(TICK).await;
    }
}

/// Also the one place that reports a lost database, so that an outage takes two lines of log.
async fn keep_house(context: &Context) {
    let mut was_lost = false;
    loop {
        let outcome = queue::sweep(&context.db).await.and(jobs::queue_due(context).await);
        let is_lost = outcome.is_err_and(|error| error.is_database_lost());
        match (was_lost, is_lost) {
            (false, true) => {
                tracing::error!("the database cannot be reached; tasks wait until it is back")
            }
            (true, false) => tracing::info!("the database is back"),
            _ => {}
        }
        was_lost = is_lost;
        sleep(TICK).await;
    }
}

/// Apart from the housekeeping, which a slow storage or repository must not hold up.
async fn repeat<F: Future<Output = error::Result<()>>>(pause: Duration, round: impl Fn() -> F) {
    loop {
        if let Err(cause) = round().await {
            tracing::debug!("left to the next round: {cause}");
        }
        sleep(pause).await;
    }
}

async fn supervise(context: Context, attempt: Attempt, shutdown: CancellationToken) {
    // A task of its own, so that a panic or a long computation leaves the heartbeat alone.
    let job = {
        let attempt = attempt.clone();
        let job = async move { jobs::run(&context, &attempt).await };
        AbortOnDropHandle::new(tokio::spawn(job.in_current_span()))
    };
    let out_of_time = async {
        shutdown.cancelled().await;
        sleep(GRACE).await;
    };
    let outcome = tokio::select! {
        biased;
        outcome = job => outcome.unwrap_or_else(|panic| Err(anyhow!("Polder has a bug: {panic}"))),
        () = keep_lease(&attempt) => Err(LeaseLost.into()),
        () = out_of_time => Err(Cancelled.into()),
    };
    // Dropping the job does not reach the threads that it has started.
    attempt.cancel.cancel();
    match outcome {
        Ok(Finished { .. }) => tracing::debug!("done"),
        Err(failure) => {
            if let Err(cause) = settle(&attempt, &failure).await {
                tracing::warn!("left to its next attempt: {cause:#}");
            }
        }
    }
}

/// Returns once the task may have gone to another worker.
async fn keep_lease(attempt: &Attempt) {
    // Letting go a little early leaves no moment in which two workers both hold the task.
    let safe_for = attempt.lease.mul_f32(0.9);
    let mut held_until = Instant::now() + safe_for;
    loop {
        sleep(TICK.min(attempt.lease / 4)).await;
        let asked_at = Instant::now();
        match timeout_at(held_until, queue::renew(&attempt.db, &attempt.task, attempt.lease)).await
        {
            Ok(Ok(Some(task))) => {
                held_until = asked_at + safe_for;
                if task.cancel_requested {
                    attempt.cancel.cancel();
                }
            }
            Ok(Err(_)) if Instant::now() < held_until => {}
            _ => return,
        }
    }
}

async fn settle(attempt: &Attempt, failure: &anyhow::Error) -> anyhow::Result<()> {
    let mut change = Change::begin(&attempt.db).await?;
    // It is another's by now, or it finished just as the heartbeat looked.
    let Some(task) = queue::renew(&*change, &attempt.task, attempt.lease).await? else {
        return Ok(());
    };
    if failure.is::<Cancelled>() && task.cancel_requested {
        queue::stop(&mut change, task, TaskState::Cancelled, CANCELLED).await?;
    } else if failure.is::<Cancelled>() || failure.is::<LeaseLost>() || is_outage(failure) {
        queue::requeue(&mut change, task, "It was interrupted, and will be picked up again.")
            .await?;
    } else {
        tracing::info!("failed: {failure:#}");
        queue::stop(&mut change, task, TaskState::Failed, &sentence(format!("{failure:#}")))
            .await?;
    }
    Ok(change.commit().await?)
}

fn is_outage(failure: &anyhow::Error) -> bool {
    failure.downcast_ref::<DbErr>().is_some_and(error::is_outage)
        || failure.downcast_ref::<Error>().is_some_and(Error::is_database_lost)
}

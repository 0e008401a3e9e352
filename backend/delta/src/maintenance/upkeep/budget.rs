//! The memory and the threads that all the tables of a run share.

use std::{num::NonZero, sync::Arc};

use futures::{StreamExt, stream};
use tokio::{
    runtime::Handle,
    sync::{Semaphore, oneshot},
};
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};

const MEBIBYTES: u32 = 600;

#[derive(Debug)]
pub struct Budget {
    free: Arc<Semaphore>,
    threads: u32,
}

/// A piece of blocking work, and the most memory that it takes.
pub struct Work<T> {
    mebibytes: u32,
    run: Box<dyn FnOnce() -> Result<T> + Send>,
}

impl Budget {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        // Twice the cores, since a thread also waits for the store.
        let threads = (2 * cores).clamp(4, 64) as u32;
        Self { free: Arc::new(Semaphore::new(MEBIBYTES as usize)), threads }
    }

    /// Results in the order of `works`. After a failure no more is started, and the rest is waited for.
    pub async fn run<T: Send + 'static>(&self, works: Vec<Work<T>>) -> (Vec<T>, Result<()>) {
        let failed = CancellationToken::new();
        let started: Vec<_> = works.into_iter().map(|work| self.start(work, &failed)).collect();
        let ended: Vec<_> = stream::iter(started).buffered(self.threads as usize).collect().await;
        let (mut results, mut outcome) = (Vec::new(), Ok(()));
        for result in ended.into_iter().flatten() {
            match result {
                Ok(result) => results.push(result),
                Err(cause) => outcome = outcome.and(Err(cause)),
            }
        }
        (results, outcome)
    }

    async fn start<T: Send + 'static>(
        &self,
        work: Work<T>,
        failed: &CancellationToken,
    ) -> Option<Result<T>> {
        let share = work.mebibytes.clamp(MEBIBYTES / self.threads, MEBIBYTES);
        let permit = self.free.clone().acquire_many_owned(share).await;
        if failed.is_cancelled() {
            return None;
        }
        let ended = on_own_thread(move || {
            let _permit = permit;
            (work.run)()
        });
        Some(ended.await.inspect_err(|_| failed.cancel()))
    }
}

/// The allocator keeps freed memory for each living thread. Work that went round the runtime's
/// pool would leave its peak behind in every one of them, where a new thread inherits an old one's.
async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (runtime, (send, ended)) = (Handle::current(), oneshot::channel());
    std::thread::Builder::new().spawn(move || {
        let _inside = runtime.enter();
        send.send(work()).ok();
    })?;
    ended.await.map_err(|_| Error::Refused("the work on its files crashed".to_owned()))?
}

impl<T> Work<T> {
    /// Work that streams through files of `bytes` in all.
    pub fn streaming(bytes: u64, run: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self { mebibytes: ((8 * bytes) >> 20).min(250) as u32, run: Box::new(run) }
    }

    /// Work that sorts them.
    pub fn sorting(bytes: u64, run: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self { mebibytes: ((32 * bytes) >> 20).min(300) as u32, run: Box::new(run) }
    }
}

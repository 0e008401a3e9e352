//! Progress bars. They go to stderr, and only when that is a terminal.

use std::{pin::pin, sync::atomic::Ordering::Relaxed, time::Duration};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use polder_delta::Lake;

const TICK: Duration = Duration::from_millis(100);

/// A bar that clears itself when it is dropped.
pub fn bar(length: usize, message: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} [{bar:24}] {pos}/{len} {elapsed} {wide_msg}")
            .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
    let bar = ProgressBar::new(length as u64).with_style(style).with_message(message);
    bar.enable_steady_tick(TICK);
    bar.with_finish(ProgressFinish::AndClear)
}

/// Shows how many of the lake's tables `work` has read.
pub async fn reading<T>(lake: &Lake, work: impl Future<Output = T>) -> T {
    let bar = bar(0, "Reading tables");
    let mut work = pin!(work);
    loop {
        if let Ok(done) = tokio::time::timeout(TICK, &mut work).await {
            return done;
        }
        bar.set_length(lake.progress.found.load(Relaxed));
        bar.set_position(lake.progress.read.load(Relaxed));
    }
}

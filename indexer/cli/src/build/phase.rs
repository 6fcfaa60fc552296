//! Logs how long each part of a build takes. Some run side by side, so their times overlap.

use std::time::Instant;

pub(super) fn phase<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    tracing::info!(took = ?started.elapsed(), "{name}");
    result
}

//! The threads on which files are parsed and resolved.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::request::Tuning;

/// Extractors recurse as deep as their nesting limit. Stack that is never touched costs no memory.
pub(crate) const STACK_BYTES: usize = 64 << 20;
/// Each thread keeps a parser and its arenas, and no machine gains from more than this.
const MAX_JOBS: usize = 256;

pub(super) fn start(tuning: &Tuning) -> Result<ThreadPool> {
    let jobs = tuning.jobs.map_or(0, |jobs| jobs.get().min(MAX_JOBS));
    let threads = ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build();
    threads.context("cannot start threads; ask for fewer with --jobs")
}

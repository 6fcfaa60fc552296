//! `almanac-index watch`: builds again whenever the checkout changes.

mod changes;
mod lock;
mod relevance;

use std::io;
use std::path::PathBuf;

use almanac_host::catch_up::{self, Answer};
use almanac_host::terminal::{tell, warn};
use anyhow::{Result, ensure};
use changes::Changes;
use lock::WatchLock;
use relevance::{Weight, stamp_of_artifact};

use crate::allocator;
use crate::build::{self, Tuning};

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The folder to watch
    #[arg(default_value = ".")]
    repo: PathBuf,
    #[command(flatten)]
    tuning: Tuning,
    /// Exit when standard input closes, so as to end with the program that started this one
    #[arg(long)]
    until_stdin_closes: bool,
}

pub(crate) fn run(request: Request) -> Result<()> {
    if request.until_stdin_closes {
        std::thread::spawn(exit_when_stdin_closes);
    }
    let root = build::root_of(&request.repo)?;
    let mut lock = WatchLock::wait_for(&root)?;
    let mut changes = Changes::watch(&root)?;
    tell(format_args!("Watching {}", root.display()));

    // Flags may differ from those that made the artifact, so with any the first build is never
    // spared.
    let tuning = &request.tuning;
    let refresh = tuning.model.is_none() && tuning.history.is_none() && !tuning.line_history;
    let mut job = build::Request {
        repo: root.clone(),
        tuning: request.tuning,
        refresh,
        ..Default::default()
    };
    let mut reported = Vec::new();
    loop {
        let waiting = catch_up::Request::all_open(&root);
        let before = stamp_of_artifact(&root);
        let written = build_once(&job, &mut reported);
        let built = if written == Ok(true) { stamp_of_artifact(&root) } else { before };
        let answer = written.map_or_else(Answer::Failed, |_| Answer::CaughtUp);
        waiting.into_iter().for_each(|request| request.answer(&answer));
        job.refresh = true;
        allocator::release_memory();
        // What was written to a new folder before it was watched has sent no event.
        job.rewrite =
            !changes.watch_new_folders() && changes.wait(&answer, built) == Weight::Options;
        ensure!(root.is_dir(), "{} has been removed", root.display());
        if !lock.is_held() {
            lock = WatchLock::wait_for(&root)?;
        }
    }
}

/// Returns whether it wrote the artifact, or why it failed; the next edit may mend that. A complaint
/// is not repeated while it lasts.
fn build_once(job: &build::Request, reported: &mut Vec<String>) -> Result<bool, String> {
    let (written, complaints) = match build::run(job) {
        Ok(summary) => {
            if summary.written {
                tell(summary.headline());
            }
            (Ok(summary.written), summary.warnings)
        }
        Err(error) => {
            (Err(format!("{error:#}")), vec![format!("the artifact is not refreshed: {error:#}")])
        }
    };
    complaints.iter().filter(|complaint| !reported.contains(complaint)).for_each(warn);
    *reported = complaints;
    written
}

/// The system closes the pipe however the parent dies. A build that this cuts short leaves the old
/// artifact whole.
fn exit_when_stdin_closes() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    std::process::exit(0);
}

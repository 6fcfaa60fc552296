//! Keeps `almanac-index watch` running beside the server.

use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::command::complain;

/// The pause before a restart doubles between these, so that a watcher that cannot run costs little.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(super) fn start(root: &Path) -> Result<()> {
    let first = spawn(root)?;
    let root = root.to_owned();
    std::thread::spawn(move || keep_running(&root, first));
    Ok(())
}

fn spawn(root: &Path) -> Result<Child> {
    let mut command = almanac_host::indexer::command();
    command.arg("watch").arg(root).arg("--until-stdin-closes");
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn();
    child.context("--watch needs almanac-index beside almanac or on PATH")
}

fn keep_running(root: &Path, first: Child) {
    let mut watcher = Ok(first);
    let mut pause = FIRST_PAUSE;
    loop {
        let started = Instant::now();
        let ending = watcher.and_then(|mut child| {
            // The watcher ends when this pipe closes, which the system sees to however the server
            // ends.
            let _leash = child.stdin.take();
            Ok(child.wait()?)
        });
        // A worktree that was removed may be added again.
        while !root.is_dir() {
            std::thread::sleep(10 * FIRST_PAUSE);
        }
        let ending = ending.map_or_else(|error| format!("{error:#}"), |status| status.to_string());
        complain(&format!("the watcher has ended ({ending}); starting another"));
        if started.elapsed() > LONGEST_PAUSE {
            pause = FIRST_PAUSE;
        }
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(2 * pause);
        watcher = spawn(root);
    }
}

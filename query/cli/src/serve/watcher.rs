//! Keeps `almanac-index watch` running beside the server, and sees to a first index.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use almanac_engine::session::{Options, Session};
use almanac_host::{layout, progress};
use anyhow::{Context, Result};

use crate::command::complain;

/// The pause before a restart doubles between these, so that a watcher that cannot run costs little.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// Without an index, it first pulls one if a store is named. Failing that, the watcher builds one.
pub(crate) fn start(root: &Path) -> Result<()> {
    let session = Session::new(Options { root: Some(root.to_owned()), ..Options::default() })?;
    let is_first = !layout::index(root).exists();
    let pulls = is_first && session.settings().is_ok_and(|settings| settings.store.url.is_some());
    let running = (!pulls).then(|| spawn(root)).transpose()?;
    if is_first {
        let verb = if pulls { "pulling" } else { "building" };
        complain(&format!("{} has no index yet; {verb} one", root.display()));
        let root = root.to_owned();
        std::thread::spawn(move || tell_progress(&root));
    }
    std::thread::spawn(move || {
        let first = running.map(Ok).unwrap_or_else(|| {
            match crate::pull::first(&session) {
                Ok(said) => said.iter().for_each(|line| complain(line)),
                Err(error) => complain(&format!("building the index instead: {error:#}")),
            }
            spawn(session.root())
        });
        keep_running(session.root(), first);
    });
    Ok(())
}

/// For a client's log. A terminal has a bar.
fn tell_progress(root: &Path) {
    let mut told = None;
    while !std::io::stderr().is_terminal() && !layout::index(root).exists() {
        if let Some(progress) = progress::read(root).filter(|&it| Some(it) != told) {
            complain(&format!("first index: {progress}"));
            told = Some(progress);
        }
        std::thread::sleep(PROGRESS_INTERVAL);
    }
}

fn spawn(root: &Path) -> Result<Child> {
    let mut command = almanac_host::indexer::command();
    command.arg("watch").arg(root).arg("--until-stdin-closes");
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn();
    child.context("--watch needs almanac-index beside almanac or on PATH")
}

fn keep_running(root: &Path, mut watcher: Result<Child>) {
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

//! Runs `almanac-index watch` beside the server.

use std::path::Path;
use std::process::{ChildStdin, Stdio};

use anyhow::{Context, Result};

use crate::command::complain;

/// The watcher ends when this pipe closes, which the system sees to however the server ends.
pub(super) fn start(root: &Path) -> Result<Option<ChildStdin>> {
    let mut command = crate::indexer::command();
    command
        .arg("watch")
        .arg(root)
        .arg("--until-stdin-closes")
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    let mut child =
        command.spawn().context("--watch needs almanac-index beside almanac or on PATH")?;
    let leash = child.stdin.take();
    std::thread::spawn(move || {
        if let Some(status) = child.wait().ok().filter(|status| !status.success()) {
            complain(&format!(
                "the watcher has ended ({status}); answers will be marked stale as files change"
            ));
        }
    });
    Ok(leash)
}

//! Times a search for regular expressions beside ripgrep.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use almanac_tests::McpClient;
use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::scratch::Scratch;
use super::{Unit, row};
use crate::process::{finish, median};

/// As agents write them. The index rules files out for three of them.
const REGEXES: [&str; 8] = [
    r"\bretry\b",
    r"\b(TODO|FIXME)\b.*remove",
    r"is not (valid|supported) ",
    r" timeout = \d+",
    r"(?i)deadline.?exceeded",
    r"[a-z]+Handler\w*\(.*nil",
    r"\d{4}-\d{2}-\d{2}T",
    r"unmarshal|deserial",
];
const RUNS: usize = 5;

pub(super) fn measure(copy: &Scratch, ripgrep: &Path) -> Result<()> {
    let mut client = McpClient::spawn(&mut copy.almanac(&["serve"])?);
    client.initialize();
    let mut one_shot = Vec::new();
    let mut warm = Vec::new();
    let mut theirs = Vec::new();
    for regex in REGEXES.repeat(RUNS) {
        let mut peer = Command::new(ripgrep);
        peer.current_dir(&copy.root).args([
            "--line-number",
            "--hidden",
            "--glob=!.git",
            regex,
            ".",
        ]);
        let started = Instant::now();
        let output = peer.output()?;
        theirs.push(started.elapsed().as_secs_f64());
        ensure!(output.stderr.is_empty(), "ripgrep: {}", String::from_utf8_lossy(&output.stderr));

        one_shot.push(finish(&mut copy.almanac(&["search", "--mode", "regex", regex])?)?.seconds);
        let started = Instant::now();
        let arguments = json!({"query": regex, "mode": "regex"});
        client.call("search", arguments).map_err(|error| anyhow!(error))?;
        warm.push(started.elapsed().as_secs_f64());
    }
    let theirs = Some(median(theirs));
    row("one-shot regex search, against ripgrep", Unit::Seconds, median(one_shot), theirs);
    row("warm regex search, against ripgrep", Unit::Seconds, median(warm), theirs);
    Ok(())
}

//! What `almanac`, which has no parser, asks `almanac-index broken` about a change, and is told.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::{Deserialize, Serialize};

use crate::indexer;

#[derive(Default, Serialize, Deserialize)]
pub struct Question {
    /// An artifact whose facts spare parsing. It may be of any state of the repository.
    pub index: Option<PathBuf>,
    /// The only paths, sorted, in which the working tree differs from that artifact. With these
    /// given, no other file is read.
    pub differing: Option<Vec<String>>,
    /// The id of the commit before the change; `None` if no file's old text is to come from one.
    pub from: Option<String>,
    /// The id of the commit after it; `None` for the working tree.
    pub to: Option<String>,
    pub files: Vec<Changed>,
}

#[derive(Serialize, Deserialize)]
pub struct Changed {
    pub path: String,
    /// The text before the change, in place of that in `from`.
    pub before: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub broken: Vec<Broken>,
    /// The changed files that no longer parse, and so were not judged, each with why.
    pub unjudged: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Broken {
    /// As it was before the change.
    pub id: String,
    pub change: Change,
    /// Its new id or its new signature, if it has one.
    pub now: Option<String>,
    pub uses: Vec<Use>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Removed,
    Renamed,
    Signature,
}

/// A line of a file as it is after the change.
#[derive(Serialize, Deserialize)]
pub struct Use {
    pub path: String,
    pub line: u32,
}

pub fn ask(root: &Path, question: &Question) -> io::Result<Findings> {
    let mut command = indexer::command();
    command.arg("broken").arg(root);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| {
        io::Error::other(format!("that needs almanac-index beside almanac or on PATH ({error})"))
    })?;
    if let Some(mut input) = child.stdin.take() {
        // If it has ended already, its own complaint says why.
        let _ = input.write_all(&serde_json::to_vec(question)?);
    }
    let output = child.wait_with_output()?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let cause = complaint.lines().find_map(|line| line.strip_prefix("error: "));
        let cause = cause.map_or_else(|| output.status.to_string(), str::to_owned);
        return Err(io::Error::other(format!("almanac-index failed: {cause}")));
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

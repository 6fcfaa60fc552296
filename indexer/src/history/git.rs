//! Runs the `git` program, which reads history twice as fast as libgit2 and opens every kind of repository.
//!
//! Only plumbing commands are used, since the user's settings do not change what those print.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};

use super::commit::ObjectId;

const SETTINGS: [&str; 3] = [
    "core.fsmonitor=false",
    "protocol.allow=never",
    // Six times as much by default, and no faster.
    "core.deltaBaseCacheLimit=16m",
];

const ENVIRONMENT: [(&str, &str); 5] = [
    // A build never goes to the network for the objects that a partial clone lacks.
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", ""),
    // Replacements and grafts are local to one clone.
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_GRAFT_FILE", ""),
    ("GIT_LITERAL_PATHSPECS", "1"),
];

/// A hook exports the first four, which would point git away from the root. The others clash with literal paths.
const UNSET: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// Larger files are data rather than source, and are followed only when they move unchanged.
const MAX_OBJECT_BYTES: u64 = 1 << 20;

/// Their ids fit the smallest pipe, so asking never waits for git, which may itself be waiting to answer.
const REQUESTS_AT_ONCE: usize = 60;

const NO_GIT: &str = "the git program could not be run; install git and build again to get history";

pub struct Repository {
    top: PathBuf,
    prefix: String,
    /// The commits whose parents a shallow clone lacks.
    boundary: Vec<ObjectId>,
}

impl Repository {
    pub fn find(root: &Path) -> Result<Self> {
        let output =
            git(root).args(["rev-parse", "--show-prefix", "--git-path", "shallow"]).output().context(NO_GIT)?;
        let text = String::from_utf8_lossy(&output.stdout);
        // Git's own words would put this machine's paths into the artifact.
        let Some((prefix, shallow)) = text.split_once('\n').filter(|_| output.status.success()) else {
            bail!("git cannot open the repository, so there is no history; `git log` in it will say why");
        };
        let shallow = std::fs::read_to_string(root.join(shallow.trim_end_matches('\n'))).unwrap_or_default();
        Ok(Self {
            top: root.join("../".repeat(prefix.matches('/').count())),
            prefix: prefix.to_owned(),
            boundary: shallow.lines().filter_map(ObjectId::parse).collect(),
        })
    }

    /// The root's path inside the repository, with a closing `/`; empty at the top.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn is_shallow(&self) -> bool {
        !self.boundary.is_empty()
    }

    pub fn is_boundary(&self, commit: ObjectId) -> bool {
        self.boundary.contains(&commit)
    }

    /// Starts a command whose output is wanted in bulk.
    pub fn start(&self, arguments: &[&str]) -> Result<Process> {
        Process::start(git(&self.top).args(arguments).env("GIT_FLUSH", "0"))
    }

    pub fn objects(&self) -> Result<Objects> {
        Process::start(git(&self.top).args(["cat-file", "--batch"])).map(Objects)
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).envs(ENVIRONMENT);
    for name in UNSET {
        command.env_remove(name);
    }
    command
}

/// A running git command, which ends when this is dropped.
pub struct Process {
    pub child: Child,
    pub output: BufReader<ChildStdout>,
}

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().context(NO_GIT)?;
        let output = BufReader::with_capacity(64 << 10, child.stdout.take().context(NO_GIT)?);
        Ok(Self { child, output })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the process has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads objects by name. One that the clone lacks is `None`, and one that is too large reads as empty.
pub struct Objects(Process);

impl Objects {
    /// Calls `visit` with each blob, in order.
    pub fn read_each(&mut self, ids: &[ObjectId], mut visit: impl FnMut(ObjectId, Option<Vec<u8>>)) {
        for ids in ids.chunks(REQUESTS_AT_ONCE) {
            let sent = self.request(&ids.iter().map(|id| format!("{id}\n")).collect::<String>());
            ids.iter().for_each(|&id| visit(id, sent.and_then(|()| self.receive())));
        }
    }

    /// Empty if there is no such file.
    pub fn text(&mut self, name: &str) -> String {
        let bytes = self.request(&format!("{name}\n")).and_then(|()| self.receive());
        bytes.and_then(almanac_format::decode::decode).unwrap_or_default()
    }

    fn request(&mut self, lines: &str) -> Option<()> {
        self.0.child.stdin.as_mut()?.write_all(lines.as_bytes()).ok()
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        let output = &mut self.0.output;
        let mut header = String::new();
        output.read_line(&mut header).ok()?;
        let size: u64 = header.split_whitespace().nth(2)?.parse().ok()?;
        let mut bytes = vec![0; if size > MAX_OBJECT_BYTES { 0 } else { size as usize }];
        output.read_exact(&mut bytes).ok()?;
        // A line break follows the object.
        std::io::copy(&mut output.take(size + 1 - bytes.len() as u64), &mut std::io::sink()).ok()?;
        Some(bytes)
    }
}

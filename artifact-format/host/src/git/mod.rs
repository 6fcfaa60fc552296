//! The only way in which either program runs git. It switches off file monitors, text conversion,
//! external diffs and fetching, each of which would make git run another program, and whatever else
//! would make one clone answer unlike another.

pub mod process;
mod tracked;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use tracked::{refuse_tracked_folder, tracks_own_folder};

/// In the git folder of a checkout that is sparse, or once was.
pub const SPARSE_PATTERNS: &str = "info/sparse-checkout";

const GLOBAL_OPTIONS: &[&str] = &["--no-pager", "--no-optional-locks", "--no-replace-objects"];
const CONFIGURATION: &[&str] = &[
    "core.fsmonitor=false",
    "core.quotePath=false",
    "log.showSignature=false",
    "color.ui=never",
    "protocol.allow=never",
];
const ENVIRONMENT: &[(&str, &str)] = &[
    ("GIT_TERMINAL_PROMPT", "0"),
    // What a partial clone lacks is never fetched.
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", ""),
    // Grafts are local to one clone.
    ("GIT_GRAFT_FILE", ""),
    (LITERAL_PATHS, "1"),
];
/// A hook exports the first four, which would point git away from the root. The others clash with
/// literal paths.
const UNSET: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];
/// Added to every subcommand that can show a diff.
const DIFF_OPTIONS: &[&str] = &["--no-ext-diff", "--no-textconv", "--no-color"];
const DIFF_SUBCOMMANDS: &[&str] = &["diff", "diff-files", "diff-index", "diff-tree", "log", "show"];
const LITERAL_PATHS: &str = "GIT_LITERAL_PATHSPECS";

/// Git in a folder, before its subcommand. Paths are literal.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null()).args(GLOBAL_OPTIONS);
    command.args(CONFIGURATION.iter().flat_map(|&setting| ["-c", setting]));
    command.envs(ENVIRONMENT.iter().copied());
    for name in UNSET {
        command.env_remove(name);
    }
    command
}

/// As [`command`], for a subcommand that needs magic in its paths or refuses literal ones.
pub fn command_with_patterns(folder: &Path) -> Command {
    let mut command = command(folder);
    command.env_remove(LITERAL_PATHS);
    command
}

/// Logs a [`command`] that is about to start, without the options that all of them have.
pub fn log(git: &Command) {
    let own = git.get_args().skip(GLOBAL_OPTIONS.len() + 2 * CONFIGURATION.len());
    let folder = git.get_current_dir().map(tracing::field::debug);
    tracing::debug!(arguments = ?Vec::from_iter(own), folder, "git");
}

/// Runs a subcommand in a folder and returns its output.
pub fn run(folder: &Path, subcommand: &str, arguments: &[&str]) -> io::Result<Vec<u8>> {
    finish(command(folder), subcommand, arguments)
}

fn finish(mut git: Command, subcommand: &str, arguments: &[&str]) -> io::Result<Vec<u8>> {
    git.arg(subcommand);
    if DIFF_SUBCOMMANDS.contains(&subcommand) {
        git.args(DIFF_OPTIONS);
    }
    log(git.args(arguments));
    let output = git.output().map_err(|error| {
        io::Error::other(format!("cannot run git; install it or put it on PATH: {error}"))
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let reason = complaint.lines().next().unwrap_or("no reason");
    tracing::debug!(subcommand, reason, "git failed");
    Err(io::Error::other(format!("git {subcommand} failed: {reason}")))
}

/// The top of the working tree that holds a path, found without running git.
pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The git folder of the working tree that holds a path, found without running git.
pub fn folder_of(path: &Path) -> Option<PathBuf> {
    let top = top_of(path)?;
    let marker = top.join(".git");
    if !marker.is_file() {
        return Some(marker);
    }
    Some(top.join(fs::read_to_string(&marker).ok()?.strip_prefix("gitdir:")?.trim()))
}

/// The git folder that the working tree of a path shares with its repository's others.
pub fn common_folder_of(path: &Path) -> Option<PathBuf> {
    let own = folder_of(path)?;
    let shared = fs::read_to_string(own.join("commondir")).unwrap_or_default();
    own.join(shared.trim()).canonicalize().ok()
}

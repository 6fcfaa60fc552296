//! The only way in which this program runs git. It switches off file monitors, text conversion,
//! external diffs and fetching, each of which would make git run another program.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::answer::clip;

const GLOBAL_OPTIONS: &[&str] = &["--no-pager", "--no-optional-locks", "--literal-pathspecs"];
const CONFIGURATION: &[&str] = &[
    "core.fsmonitor=false",
    "core.quotePath=false",
    "log.showSignature=false",
    "color.ui=never",
    "protocol.allow=never",
];
/// Added to every subcommand that can show a diff.
const DIFF_OPTIONS: &[&str] = &["--no-ext-diff", "--no-textconv", "--no-color"];
const DIFF_SUBCOMMANDS: &[&str] = &["diff", "diff-files", "diff-index", "diff-tree", "log", "show"];
/// A hook that runs Almanac sets these, and they would aim git at another repository than the
/// root's.
const REDIRECTING_VARIABLES: &[&str] =
    &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

#[derive(Clone, Copy)]
pub struct Git<'a> {
    root: &'a Path,
}

impl<'a> Git<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root }
    }

    /// Runs a subcommand in the root and returns its output. Pass a user's revision through
    /// [`Self::commit`] first, and paths after `--`.
    pub fn run(&self, subcommand: &str, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new("git");
        command.current_dir(self.root).stdin(Stdio::null()).args(GLOBAL_OPTIONS);
        command.args(CONFIGURATION.iter().flat_map(|&setting| ["-c", setting])).arg(subcommand);
        if DIFF_SUBCOMMANDS.contains(&subcommand) {
            command.args(DIFF_OPTIONS);
        }
        command.args(arguments).env("GIT_TERMINAL_PROMPT", "0").env("GIT_NO_LAZY_FETCH", "1");
        for variable in REDIRECTING_VARIABLES {
            command.env_remove(variable);
        }
        let output = command.output().context("cannot run git; install it or put it on PATH")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "git {subcommand} failed: {}",
            complaint.lines().next().unwrap_or("no reason")
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The full id of the commit that a revision names. The revision is never read as an option.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let id = self
            .run("rev-parse", &["--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let id =
            id.map_err(|error| anyhow!("`{}` names no commit here ({error})", clip(revision, 80)))?;
        let id = id.trim();
        ensure!(
            id.bytes().all(|byte| byte.is_ascii_hexdigit()),
            "`{}` names no single commit",
            clip(revision, 80)
        );
        Ok(id.to_owned())
    }

    /// The files under the root that may differ from a commit's: edited, deleted, added and
    /// untracked ones.
    pub fn changed_since(&self, revision: &str) -> Result<Vec<String>> {
        let commit = self.commit(revision)?;
        let mut paths = self.paths(
            "diff-index",
            &["-z", "--name-only", "--no-renames", "--relative", &commit, "--"],
        )?;
        paths.extend(self.paths("ls-files", &["-z", "--others", "--exclude-standard"])?);
        Ok(paths)
    }

    /// The files under the root that git does not ignore.
    pub fn files(&self) -> Result<Vec<String>> {
        self.paths("ls-files", &["-z", "--cached", "--others", "--exclude-standard"])
    }

    /// Whether anything under a folder of the root is tracked. Git runs only if its index may hold
    /// that name.
    pub fn tracks(&self, folder: &str) -> bool {
        let Some(index) = self.folder().and_then(|git| std::fs::read(git.join("index")).ok())
        else {
            return false;
        };
        // Version 4 abbreviates its paths.
        let may_hold = index.get(7) == Some(&4)
            || memchr::memmem::find(&index, format!("{folder}/").as_bytes()).is_some();
        may_hold
            && self.paths("ls-files", &["-z", "--", folder]).is_ok_and(|paths| !paths.is_empty())
    }

    /// This worktree's git folder, found without running git.
    pub fn folder(&self) -> Option<PathBuf> {
        let marker = self
            .root
            .ancestors()
            .map(|folder| folder.join(".git"))
            .find(|marker| marker.exists())?;
        if !marker.is_file() {
            return Some(marker);
        }
        Some(
            marker
                .parent()?
                .join(std::fs::read_to_string(&marker).ok()?.strip_prefix("gitdir:")?.trim()),
        )
    }

    fn paths(&self, subcommand: &str, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(self.run(subcommand, arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }
}

/// A commit's id as text answers show it.
pub fn short_commit(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

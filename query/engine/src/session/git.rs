//! What this program asks of git.

use std::path::{Path, PathBuf};

use almanac_host::git;
use anyhow::{Result, anyhow, ensure};
use rustc_hash::FxHashMap;

use crate::phrase::clip;

/// Makes a diff list the paths under the root.
const NAMES: &[&str] = &["-z", "--name-only", "--no-renames", "--relative"];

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
        Ok(String::from_utf8_lossy(&git::run(self.root, subcommand, arguments)?).into_owned())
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
    pub(crate) fn changed_since(&self, revision: &str) -> Result<Vec<String>> {
        let commit = self.commit(revision)?;
        let mut paths = self.paths("diff-index", &[NAMES, &[&commit, "--"]].concat())?;
        paths.extend(self.paths("ls-files", &["-z", "--others", "--exclude-standard"])?);
        Ok(paths)
    }

    /// The files under the root that git does not ignore.
    pub fn files(&self) -> Result<Vec<String>> {
        self.paths("ls-files", &["-z", "--cached", "--others", "--exclude-standard"])
    }

    /// The tracked files that a sparse checkout leaves off the disk, each with whether it differs
    /// from this commit's.
    pub(super) fn sparse_files(&self, commit: Option<&str>) -> FxHashMap<String, bool> {
        let tagged = self.paths("ls-files", &["-z", "-t"]).unwrap_or_default();
        let sparse = tagged.iter().filter_map(|line| line.strip_prefix("S "));
        let mut files: FxHashMap<_, _> = sparse.map(|path| (path.to_owned(), false)).collect();
        let changed = commit.filter(|_| !files.is_empty()).and_then(|commit| {
            let commit = self.commit(commit).ok()?;
            self.paths("diff-index", &[NAMES, &["--cached", &commit, "--"]].concat()).ok()
        });
        for path in changed.unwrap_or_default() {
            files.entry(path).and_modify(|differs| *differs = true);
        }
        files
    }

    /// Whether this clone may lack the contents of files, as after `--filter=blob:none`.
    pub fn is_partial(&self) -> bool {
        let keys = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        self.run("config", &["--get-regexp", keys]).is_ok()
    }

    /// This worktree's git folder, found without running git.
    pub fn folder(&self) -> Option<PathBuf> {
        git::folder_of(self.root)
    }

    fn paths(&self, subcommand: &str, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(self.run(subcommand, arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }
}

/// A commit's id as text answers show it.
pub fn short_commit(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

//! Reads the live diff of a commit, a range or the uncommitted work.

use std::io::Read;

use almanac_engine::BadCall;
use almanac_engine::session::{Git, short_commit};
use almanac_format::graph::FileId;
use almanac_host::platform;
use anyhow::{Context as _, Error, Result, bail, ensure};

use crate::Evidence;

/// Plumbing commands take these from no setting. The context lines let a hunk be found in the
/// indexed text.
const PATCH: [&str; 6] = [
    "--patch",
    "--unified=2",
    "--find-renames",
    "--relative",
    "--no-prefix",
    "--ignore-submodules",
];
/// So that a command line stays within every system's limit.
const PATHS_AT_ONCE: usize = 100;
/// Lines of a new file are counted up to this many bytes.
const MAX_NEW_FILE_BYTES: u64 = 1 << 20;

/// The two sides of a change.
pub(super) struct Span {
    /// `None` before the first commit.
    pub from: Option<String>,
    /// `None` for the working tree.
    pub to: Option<String>,
    /// Set if the change is a single commit.
    pub commit: Option<String>,
    pub description: String,
}

#[derive(Debug, Default)]
pub(super) struct FileDiff {
    pub path: String,
    /// Differs from `path` after a rename.
    pub old_path: String,
    /// The indexed file, under either path.
    pub file: Option<FileId>,
    pub added: u32,
    pub removed: u32,
    pub hunks: Vec<Hunk>,
    /// Whether git has shown no lines, as for a file that `.gitattributes` marks `-diff`.
    is_binary: bool,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Hunk {
    pub old_start: u32,
    pub new_start: u32,
    /// Each starts with ` `, `-` or `+`.
    pub lines: Vec<String>,
}

impl Span {
    /// Git only ever sees the ids that the caller's revisions resolve to.
    pub(super) fn parse(git: Git, revspec: Option<&str>) -> Result<Self> {
        let Some(revspec) = revspec.map(str::trim) else {
            git.run("rev-parse", &["--git-dir"])
                .context("a change is read from a git checkout; pass its folder as --root")?;
            return Ok(Self {
                from: git.commit("HEAD").ok(),
                to: None,
                commit: None,
                description: "uncommitted work".into(),
            });
        };
        let resolve = |revision: &str| match revision {
            "" => git.commit("HEAD"),
            _ if revision.starts_with('-') => {
                Err(BadCall("`revspec` must be a commit or a range, not an option".into()).into())
            }
            _ => git.commit(revision),
        };
        let Some((from, to)) = revspec.split_once("..") else {
            return Self::of_commit(git, resolve(revspec)?);
        };
        let from = resolve(from)?;
        let to = resolve(to.strip_prefix('.').unwrap_or(to))?;
        // As in `git log`, a range is the work on one side; what the other side did meanwhile is no
        // part of it.
        let from = fork_point(git, from, &to)?;
        let description = format!("{}..{}", short_commit(&from), short_commit(&to));
        Ok(Self { from: Some(from), to: Some(to), commit: None, description })
    }

    fn of_commit(git: Git, commit: String) -> Result<Self> {
        let Ok(from) = parents(git, &commit)?.first().map(|it| git.commit(it)).transpose() else {
            bail!(
                "this shallow clone lacks the parent of {}; run `git fetch --deepen 1`",
                short_commit(&commit)
            );
        };
        let description = format!("commit {}", short_commit(&commit));
        Ok(Self { from, to: Some(commit.clone()), commit: Some(commit), description })
    }

    pub(super) fn read(&self, evidence: &Evidence) -> Result<Vec<FileDiff>> {
        let git = evidence.context.git();
        let graph = &evidence.graph;
        let mut diffs = self.patch(git, &["--"])?;
        if self.to.is_none() {
            let tracked: &[_] = if self.from.is_none() { &["--cached"] } else { &[] };
            let others = ["-z", "--others", "--exclude-standard"];
            let new = git.run("ls-files", &[&others, tracked].concat())?;
            diffs.extend(new.split_terminator('\0').map(|path| new_file(evidence, path)));
        }
        let indexed = |diff: &FileDiff| graph.file(&diff.path).or(graph.file(&diff.old_path));
        let is_hidden = |diff: &FileDiff| {
            diff.is_binary && indexed(diff).is_some_and(|it| graph.files.skipped.get(it).is_empty())
        };
        let hidden: Vec<_> = diffs.extract_if(.., |diff| is_hidden(diff)).collect();
        for some in hidden.chunks(PATHS_AT_ONCE) {
            let arguments =
                ["--text", "--"].into_iter().chain(some.iter().flat_map(FileDiff::paths));
            diffs.extend(self.patch(git, &Vec::from_iter(arguments))?);
        }
        diffs.iter_mut().for_each(|diff| diff.file = indexed(diff));
        Ok(diffs)
    }

    fn patch(&self, git: Git, arguments: &[&str]) -> Result<Vec<FileDiff>> {
        let (subcommand, sides): (_, &[&str]) = match (&self.from, &self.to) {
            (Some(from), Some(to)) => ("diff-tree", &[from, to]),
            (None, Some(to)) => ("diff-tree", &["--root", to]),
            (Some(from), None) => ("diff-index", &[from]),
            (None, None) => return Ok(Vec::new()),
        };
        let patch = git.run(subcommand, &[&PATCH, sides, arguments].concat());
        patch.map(|patch| parse(&patch)).map_err(|error| self.unread(git, error))
    }

    /// Nothing is ever fetched, so a partial clone's user is told how to.
    fn unread(&self, git: Git, error: Error) -> Error {
        if !git.is_partial() {
            return error;
        }
        let command = if self.from.is_some() { "diff" } else { "show" };
        let sides = Vec::from_iter(self.from.iter().chain(&self.to).map(|id| short_commit(id)));
        error.context(format!(
            "this partial clone lacks the files of {}; `git {command} --stat {}` fetches them",
            self.description,
            sides.join(" ")
        ))
    }
}

/// As the commit itself has them, whatever a shallow clone hides.
fn parents(git: Git, commit: &str) -> Result<Vec<String>> {
    let object = git.run("cat-file", &["commit", commit])?;
    let parents = object.lines().skip(1).map_while(|line| line.strip_prefix("parent "));
    Ok(parents.map(str::to_owned).collect())
}

/// Where `to` left `from`. Histories that have nothing in common are compared whole.
fn fork_point(git: Git, from: String, to: &str) -> Result<String> {
    if let Ok(base) = git.run("merge-base", &[&from, to]) {
        return Ok(base.trim().to_owned());
    }
    let is_shallow = git.run("rev-parse", &["--is-shallow-repository"])?.trim() == "true";
    // A pull request's job has the merge with its base, and may have fetched that base alone.
    ensure!(
        !is_shallow || parents(git, to)?.contains(&from),
        "this shallow clone lacks the commit at which {} and {} part; run `git fetch --unshallow`",
        short_commit(&from),
        short_commit(to)
    );
    Ok(from)
}

fn new_file(evidence: &Evidence, path: &str) -> FileDiff {
    let mut bytes = Vec::new();
    // A link or an unreadable file counts as empty.
    let _ = platform::open_without_links(evidence.context.root(), path)
        .and_then(|file| file.take(MAX_NEW_FILE_BYTES).read_to_end(&mut bytes));
    let added = if bytes.contains(&0) {
        0
    } else {
        bytes.split_inclusive(|&byte| byte == b'\n').count() as u32
    };
    FileDiff { path: path.to_owned(), added, ..FileDiff::default() }
}

fn parse(patch: &str) -> Vec<FileDiff> {
    let mut diffs: Vec<FileDiff> = Vec::new();
    for line in patch.lines() {
        if let Some(paths) = line.strip_prefix("diff --git ") {
            // The path is given twice. If it changed, the lines that follow give both.
            let path = unquoted(paths.get(..paths.len() / 2).unwrap_or_default());
            diffs.push(FileDiff { path, ..FileDiff::default() });
        } else if let Some(diff) = diffs.last_mut() {
            diff.take(line);
        }
    }
    diffs
}

impl FileDiff {
    /// Its path, and its old one after a rename.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        [&*self.path, &*self.old_path].into_iter().filter(|path| !path.is_empty())
    }

    fn take(&mut self, line: &str) {
        if let Some(ranges) = line.strip_prefix("@@ -") {
            let start = |range: &str| range.split([',', ' ']).next()?.parse().ok();
            let new_start =
                ranges.split_once(" +").and_then(|(_, range)| start(range)).unwrap_or(1);
            self.hunks.push(Hunk {
                old_start: start(ranges).unwrap_or(1),
                new_start,
                lines: Vec::new(),
            });
        } else if let Some(hunk) = self.hunks.last_mut().filter(|_| !line.starts_with('\\')) {
            self.added += u32::from(line.starts_with('+'));
            self.removed += u32::from(line.starts_with('-'));
            hunk.lines.push(if line.is_empty() { " " } else { line }.to_owned());
        } else if line.starts_with("Binary files ") {
            self.is_binary = true;
        } else if let Some(path) = line.strip_prefix("rename from ") {
            self.old_path = unquoted(path);
        } else if let Some(path) = line.strip_prefix("rename to ") {
            self.path = unquoted(path);
        }
    }
}

/// Git puts a path in quotes if it holds a quote, a backslash or a control character.
fn unquoted(path: &str) -> String {
    serde_json::from_str(path)
        .ok()
        .filter(|_| path.starts_with('"'))
        .unwrap_or_else(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_odd_paths_renames_and_lines_that_look_like_headers() {
        let patch = "diff --git a b.py a b.py\n--- a b.py\t\n+++ a b.py\t\n@@ -3,2 +4 @@ f\n--- \
                     x\n+++ y\n\\ No newline\ndiff --git old new.py\nrename from old\nrename to \
                     new.py\ndiff --git \"q\\\"\" \"q\\\"\"\n";
        let diffs = super::parse(patch);
        let found: Vec<_> =
            diffs.iter().map(|it| (&*it.path, &*it.old_path, it.added, it.removed)).collect();
        assert_eq!(found, [("a b.py", "", 1, 1), ("new.py", "old", 0, 0), ("q\"", "", 0, 0)]);
        assert_eq!((diffs[0].hunks[0].old_start, diffs[0].hunks[0].new_start), (3, 4));
    }
}

//! For a query that is the message of a later commit, finds the indexed functions which that commit
//! changed.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use almanac_engine::pack::Span;
use almanac_format::{Artifact, terms};
use anyhow::Result;

use super::Query;
use crate::process::git;

/// A set's query is a message without its links and names, so nearly all of its words are in the
/// message.
const SHARED_WORDS: f64 = 0.95;

pub(super) struct Commits<'a> {
    repository: &'a Path,
    base: &'a str,
    later: Vec<Commit>,
}

struct Commit {
    id: String,
    words: HashSet<String>,
    paths: Vec<String>,
}

/// Lines of the old file, and those of the new one that replace them. An empty range starts at the
/// line after it.
struct Hunk {
    old: Range<u32>,
    new: Range<u32>,
}

impl<'a> Commits<'a> {
    pub(super) fn after(repository: &'a Path, base: &'a str) -> Result<Self> {
        let format = "--format=%x1e%H%x1f%B%x1f";
        let log = git(
            repository,
            &["log", "--no-merges", "--no-renames", "--name-only", format, "--all", "--not", base],
        )?;
        let commit = |record: &str| {
            let mut fields = record.split('\x1f');
            let id = fields.next()?;
            let message = fields.next()?;
            let paths = fields.next()?;
            let words = terms::tokens(message).into_iter().map(str::to_owned).collect();
            Some(Commit {
                id: id.to_owned(),
                words,
                paths: paths.lines().map(str::to_owned).collect(),
            })
        };
        Ok(Self { repository, base, later: log.split('\x1e').filter_map(commit).collect() })
    }

    pub(super) fn changed_functions(
        &self,
        artifact: &Artifact,
        query: &Query,
    ) -> Result<Vec<Span>> {
        let Some(commit) = self.with_message(query) else { return Ok(Vec::new()) };
        let graph = artifact.graph()?;
        let parent = format!("{}^", commit.id);
        let mut functions = Vec::new();
        for (path, file) in query.relevant.iter().filter_map(|path| Some((path, graph.file(path)?)))
        {
            let since_base = self.hunks(self.base, &parent, path)?;
            for Hunk { old, .. } in self.hunks(&parent, &commit.id, path)? {
                let first = at_base(&since_base, old.start);
                let last = at_base(&since_base, old.end.saturating_sub(1));
                // For an insertion `last` is the line before `first`, so only a function that holds
                // both was changed.
                let changed = graph.symbols_in(file).map(|symbol| graph.symbols.row(symbol));
                let changed = changed.filter(|row| {
                    row.kind.is_callable() && row.line <= last && first <= row.end_line
                });
                functions.extend(changed.map(|row| Span {
                    repo: None,
                    path: path.clone(),
                    line: row.line,
                    end_line: row.end_line,
                }));
            }
        }
        Ok(functions)
    }

    fn with_message(&self, query: &Query) -> Option<&Commit> {
        let words = terms::tokens(&query.query);
        let shared =
            |commit: &Commit| words.iter().filter(|&&word| commit.words.contains(word)).count();
        let touching = self
            .later
            .iter()
            .filter(|commit| query.relevant.iter().all(|path| commit.paths.contains(path)));
        let best =
            touching.max_by_key(|commit| (shared(commit), std::cmp::Reverse(commit.words.len())));
        best.filter(|commit| {
            words.len() >= 5 && shared(commit) as f64 >= SHARED_WORDS * words.len() as f64
        })
    }

    fn hunks(&self, from: &str, to: &str, path: &str) -> Result<Vec<Hunk>> {
        let range = |text: &str| {
            let (start, count) = text[1..].split_once(',').unwrap_or((&text[1..], "1"));
            let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
            Some(if count == 0 { start + 1..start + 1 } else { start..start + count })
        };
        let hunk = |line: &str| {
            let mut ranges = line.strip_prefix("@@ ")?.split(' ');
            Some(Hunk { old: range(ranges.next()?)?, new: range(ranges.next()?)? })
        };
        Ok(git(self.repository, &["diff", "--no-color", "--unified=0", from, to, "--", path])?
            .lines()
            .filter_map(hunk)
            .collect())
    }
}

/// Where a line stood before these hunks. A line that they added stands where they begin.
fn at_base(hunks: &[Hunk], line: u32) -> u32 {
    match hunks.iter().rfind(|hunk| hunk.new.start <= line) {
        Some(hunk) if hunk.new.contains(&line) => hunk.old.start,
        Some(hunk) => line - hunk.new.end + hunk.old.end,
        None => line,
    }
}

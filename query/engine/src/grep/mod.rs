//! Finds every place where a word, a phrase or a regular expression occurs in the indexed text.
//!
//! The text index rules files out where it can, and the stored text of the others decides.

mod narrow;
mod pattern;
mod texts;

use std::sync::Arc;

use almanac_format::graph::FileId;
use anyhow::Result;
pub use pattern::{Pattern, word_positions, words};
use texts::Texts;

use crate::parallel::in_parallel;
use crate::session::Context;

/// Unpacking this many files takes longer than starting a thread.
const FILES_PER_JOB: usize = 64;

/// A file with at least one match.
pub struct Matches {
    pub file: FileId,
    pub text: Arc<String>,
    /// In source order, and at least one on each line that has any.
    pub places: Vec<Match>,
}

#[derive(Clone, Copy)]
pub struct Match {
    pub line: u32,
    /// Where it starts in the text.
    pub at: usize,
}

impl Matches {
    /// The places of each line.
    pub fn lines(&self) -> impl Iterator<Item = &[Match]> {
        self.places.chunk_by(|left, right| left.line == right.line)
    }
}

/// The matches in those of these files that were indexed, in their order.
pub fn grep(
    context: &Context,
    pattern: &Pattern,
    files: impl Iterator<Item = FileId>,
) -> Result<Vec<Matches>> {
    let artifact = context.artifact()?;
    let graph = artifact.graph()?;
    let holders = pattern.need().holders(&graph, artifact.text()?)?;
    let is_candidate = |file: &FileId| holders.as_ref().is_none_or(|it| it.contains(file));
    let files: Vec<_> = files.filter(is_candidate).collect();
    let frames = artifact.sources()?;
    let texts = context.kept()?.get_or_make(|| Ok(Texts::new(graph.files.len())))?;
    let search = |&file: &FileId| -> Result<Option<Matches>> {
        crate::leash::check();
        let text = texts.get(&frames, file)?;
        let places = on_lines(&text, pattern.starts(&text));
        Ok((!places.is_empty()).then_some(Matches { file, text, places }))
    };
    let jobs: Vec<_> = files.chunks(FILES_PER_JOB).collect();
    let found = in_parallel(jobs.len(), |job| {
        Vec::from_iter(jobs[job].iter().filter_map(|file| search(file).transpose()))
    });
    found.into_iter().flatten().collect()
}

/// Gives rising positions their lines.
pub fn on_lines(text: &str, starts: impl IntoIterator<Item = usize>) -> Vec<Match> {
    let mut last = Match { line: 1, at: 0 };
    let next = |at| {
        let passed = memchr::memchr_iter(b'\n', &text.as_bytes()[last.at..at]).count();
        last = Match { line: last.line + passed as u32, at };
        last
    };
    starts.into_iter().map(next).collect()
}

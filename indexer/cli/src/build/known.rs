//! What a build leaves in memory of each file, for a watcher.

use std::sync::Arc;

use almanac_format::decode::ContentHash;
use almanac_format::graph::{FileRow, Language, Role};
use almanac_resolve::Input;
use almanac_resolve::facts::FileFacts;

use super::files::File;
use crate::select::{Candidate, ENCODING_PROBLEM, Skip};

pub(crate) struct Known {
    pub(super) candidate: Candidate,
    pub(super) language: Language,
    /// As its own path and text suggest.
    pub(super) role: Role,
    lines: u32,
    problem: &'static str,
    /// The hash of its text, and its facts.
    pub(super) contents: Result<(ContentHash, Arc<FileFacts>), Skip>,
}

impl Known {
    /// There is a file for each candidate.
    pub(super) fn all(candidates: &[Candidate], files: &[File]) -> Vec<Self> {
        let of = |(candidate, File { row, indexed }): (&Candidate, &File)| Self {
            candidate: candidate.clone(),
            language: row.language,
            role: row.role,
            lines: row.lines,
            problem: if row.problem.is_empty() { "" } else { ENCODING_PROBLEM },
            contents: (indexed.as_ref().map(|it| (it.hash, it.facts.clone())))
                .ok_or_else(|| row.skip().unwrap_or(Skip::Unreadable)),
        };
        candidates.iter().zip(files).map(of).collect()
    }

    pub(super) fn input(&self) -> Input<'_> {
        let &Self { language, role, lines, problem, .. } = self;
        let skipped = self.contents.as_ref().err().map_or("", |skip| skip.name());
        let row = FileRow { path: &self.candidate.path, language, role, lines, skipped, problem };
        Input { row, facts: self.contents.as_ref().ok().map(|(_, facts)| &**facts) }
    }
}

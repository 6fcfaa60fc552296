//! "Grep, then read the top two files", with the benefits that a sensible agent would give it: stop
//! words are dropped, only product code is searched, and grep's own output is free.
//!
//! `benches/` compiles this file too, so it uses nothing else of this crate.

use std::cell::OnceCell;

use almanac_format::graph::Role;
use almanac_format::{Artifact, terms};
use anyhow::Result;

pub(super) const FILES_READ: usize = 2;
const SHORTEST_WORD: usize = 3;

pub(super) struct Grep {
    files: Vec<File>,
}

pub(super) struct File {
    pub path: String,
    text: String,
    lower_case: String,
    tokens: OnceCell<usize>,
}

impl Grep {
    pub(super) fn new(artifact: &Artifact, root: &str) -> Result<Self> {
        let graph = artifact.graph()?;
        let sources = artifact.sources()?;
        let mut files = Vec::new();
        for (id, row) in graph.files.ids().map(|id| (id, graph.files.row(id))) {
            if row.role == Role::Implementation
                && row.language.is_code()
                && row.path.starts_with(root)
            {
                let text = sources.text(id)?;
                files.push(File {
                    path: row.path.to_owned(),
                    lower_case: text.to_lowercase(),
                    text,
                    tokens: OnceCell::new(),
                });
            }
        }
        Ok(Self { files })
    }

    /// Every file with how many of the query's words it holds: the most first, and among equals the
    /// most matches.
    pub(super) fn rank(&self, query: &str) -> Vec<(&File, usize)> {
        let query = query.to_lowercase();
        let mut words = terms::tokens(&query);
        words.retain(|word| word.len() >= SHORTEST_WORD && !terms::is_stop_word(word));
        words.sort_unstable();
        words.dedup();
        let score = |file: &File| {
            let counts = words
                .iter()
                .map(|word| memchr::memmem::find_iter(file.lower_case.as_bytes(), word).count());
            counts.fold((0, 0), |(words, all), count| (words + usize::from(count > 0), all + count))
        };
        let mut files: Vec<_> = self.files.iter().map(|file| (file, score(file))).collect();
        files.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        files.into_iter().map(|(file, (words, _))| (file, words)).collect()
    }
}

impl File {
    /// Counted once, so always pass the same `count`.
    pub(super) fn tokens(&self, count: impl Fn(&str) -> usize) -> usize {
        *self.tokens.get_or_init(|| count(&self.text))
    }
}

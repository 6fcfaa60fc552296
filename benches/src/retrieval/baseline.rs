//! "Grep, then read the top two files", with the benefits that a sensible agent would give it: stop words are dropped,
//! only product code is searched, and grep's own output is free.

use std::cell::OnceCell;

use almanac_format::graph::Role;
use almanac_format::{Artifact, terms};
use anyhow::Result;
use tiktoken_rs::CoreBPE;

const FILES_READ: usize = 2;
const SHORTEST_WORD: usize = 3;

pub struct Grep {
    files: Vec<File>,
}

pub struct File {
    pub path: String,
    text: String,
    lower_case: String,
    tokens: OnceCell<usize>,
}

impl Grep {
    pub fn new(artifact: &Artifact, root: &str) -> Result<Self> {
        let (graph, sources) = (artifact.graph()?, artifact.sources()?);
        let mut files = Vec::new();
        for (id, row) in graph.files.ids().map(|id| (id, graph.files.row(id))) {
            if row.role == Role::Implementation && row.language.is_code() && row.path.starts_with(root) {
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

    /// The files that hold the most of the query's words, and among equals the most matches.
    pub fn top_files(&self, query: &str) -> Vec<&File> {
        let query = query.to_lowercase();
        let mut words = terms::tokens(&query);
        words.retain(|word| word.len() >= SHORTEST_WORD && !terms::is_stop_word(word));
        words.sort_unstable();
        words.dedup();
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort_by_cached_key(|file| {
            let counts = words.iter().map(|word| memchr::memmem::find_iter(file.lower_case.as_bytes(), word).count());
            std::cmp::Reverse(counts.fold((0, 0), |(words, all), count| (words + usize::from(count > 0), all + count)))
        });
        files.truncate(FILES_READ);
        files
    }
}

impl File {
    pub fn tokens(&self, tokenizer: &CoreBPE) -> usize {
        *self.tokens.get_or_init(|| tokenizer.encode_ordinary(&self.text).len())
    }
}

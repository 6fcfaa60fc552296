//! Reads where one term occurs, by symbol and by file.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::text::Field;
use anyhow::Result;

use super::Search;

// What a term counts in a name or a path, where one occurrence in a body counts 1.
const NAME_COUNT: f32 = 3.0;
const FILE_NAME_COUNT: f32 = 9.0;
const FOLDER_COUNT: f32 = 4.0;

/// How often one term occurs in one file.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub body: f32,
    file_name: f32,
    folder: f32,
}

impl Counts {
    pub(super) fn in_path(self) -> f32 {
        FILE_NAME_COUNT * self.file_name + FOLDER_COUNT * self.folder
    }
}

/// How often one term occurs in one symbol, and what else its score needs.
pub(super) struct Posting {
    pub symbol: SymbolId,
    pub count: f32,
    pub length: f32,
    pub in_name: f32,
    pub in_path: f32,
}

/// One term's postings within the scope. The buffers are reused from term to term.
pub(super) struct Matches {
    pub bodies: Vec<Posting>,
    /// The symbols that have the term in their name, as a list and by symbol.
    pub named: Vec<SymbolId>,
    is_named: Vec<bool>,
    pub files: Vec<FileId>,
    /// By file.
    pub counts: Vec<Option<Counts>>,
}

impl Matches {
    pub(super) fn new(symbols: usize, files: usize) -> Self {
        Self {
            bodies: Vec::new(),
            named: Vec::new(),
            is_named: vec![false; symbols],
            files: Vec::new(),
            counts: vec![None; files],
        }
    }

    pub(super) fn collect(&mut self, search: &Search, term: &str) -> Result<()> {
        let text = search.artifact.text()?;
        for field in Field::ALL {
            // A name is part of its symbol's body.
            if field == Field::Name && self.bodies.is_empty() {
                continue;
            }
            text.postings(field, term, |symbol, count| {
                if search.scope.symbols.contains(&symbol.index()) {
                    self.record(field, search.corpus.file_of[symbol.index()], symbol, count);
                }
            })?;
        }
        for posting in &mut self.bodies {
            let symbol = posting.symbol.index();
            let counts = self.counts[search.corpus.file_of[symbol].index()];
            posting.length = search.corpus.symbol_lengths[symbol];
            posting.in_name = NAME_COUNT * f32::from(self.is_named[symbol]);
            posting.in_path = counts.map_or(0.0, Counts::in_path);
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.bodies.clear();
        self.named.drain(..).for_each(|symbol| self.is_named[symbol.index()] = false);
        self.files.drain(..).for_each(|file| self.counts[file.index()] = None);
    }

    fn record(&mut self, field: Field, file: FileId, symbol: SymbolId, count: u32) {
        let counts = self.counts[file.index()].get_or_insert_with(|| {
            self.files.push(file);
            Counts::default()
        });
        match field {
            Field::Body => {
                counts.body += count as f32;
                let count = count as f32;
                self.bodies.push(Posting {
                    symbol,
                    count,
                    length: 0.0,
                    in_name: 0.0,
                    in_path: 0.0,
                });
            }
            Field::Name => {
                self.is_named[symbol.index()] = true;
                self.named.push(symbol);
            }
            Field::FileName => counts.file_name = 1.0,
            Field::Folder => counts.folder = 1.0,
        }
    }
}

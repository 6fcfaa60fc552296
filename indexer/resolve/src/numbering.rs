//! Which ids the symbols of each file get: first all files' definitions, then all their parts.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;

use crate::facts::{FileFacts, PartIndex, SymbolIndex};

/// With room, a file has twice as many ids as it needs, and this many more.
const SPARE_IDS: usize = 256;

pub struct Numbering {
    /// Where the ids of each file's definitions start, then those of its parts, then the end.
    starts: Vec<u32>,
    files: usize,
}

impl Numbering {
    /// As the graph is stored.
    pub fn dense<'a>(files: impl Iterator<Item = Option<&'a FileFacts>>) -> Self {
        Self::new(files, |count| count)
    }

    /// In the same order, with gaps into which files can grow.
    pub fn with_room<'a>(files: impl Iterator<Item = Option<&'a FileFacts>>) -> Self {
        Self::new(files, |count| 2 * count + SPARE_IDS)
    }

    fn new<'a>(
        files: impl Iterator<Item = Option<&'a FileFacts>>,
        ids_for: fn(usize) -> usize,
    ) -> Self {
        let counts = |facts: &FileFacts| (ids_for(facts.symbols.len()), ids_for(facts.parts.len()));
        let (symbols, parts): (Vec<_>, Vec<_>) = files.map(|it| it.map_or((0, 0), counts)).unzip();
        let mut starts = vec![0];
        starts.extend(symbols.iter().chain(&parts).scan(0, |end, &count| {
            *end += count as u32;
            Some(*end)
        }));
        Self { starts, files: symbols.len() }
    }

    #[inline]
    pub fn symbol(&self, file: FileId, symbol: SymbolIndex) -> SymbolId {
        SymbolId(self.starts[file.index()] + symbol.0)
    }

    #[inline]
    pub fn part(&self, file: FileId, part: PartIndex) -> SymbolId {
        SymbolId(self.starts[self.files + file.index()] + part.0)
    }

    #[inline]
    pub fn is_part(&self, symbol: SymbolId) -> bool {
        symbol.0 >= self.starts[self.files]
    }

    #[inline]
    pub fn file_of(&self, symbol: SymbolId) -> FileId {
        self.locate(symbol).0
    }

    /// A symbol's file, and its position among that file's definitions or parts.
    #[inline]
    pub fn locate(&self, symbol: SymbolId) -> (FileId, usize) {
        let starts = &self.starts[self.half_of(symbol)..][..self.files];
        let file = starts.partition_point(|&start| start <= symbol.0) - 1;
        (FileId::at(file), (symbol.0 - starts[file]) as usize)
    }

    pub fn is_in(&self, symbol: SymbolId, file: FileId) -> bool {
        let run = self.half_of(symbol) + file.index();
        (self.starts[run]..self.starts[run + 1]).contains(&symbol.0)
    }

    /// The same symbol's id in another numbering of the same files.
    pub fn translate(&self, symbol: SymbolId, into: &Self) -> SymbolId {
        let (file, position) = self.locate(symbol);
        SymbolId(into.starts[self.half_of(symbol) + file.index()] + position as u32)
    }

    /// Gives a file just the ids that it needs.
    pub fn fit(&mut self, file: FileId, facts: &FileFacts) {
        let runs = [file.index(), self.files + file.index()];
        for (run, count) in runs.into_iter().zip([facts.symbols.len(), facts.parts.len()]) {
            let shift = (self.starts[run] + count as u32).wrapping_sub(self.starts[run + 1]);
            self.starts[run + 1..].iter_mut().for_each(|start| *start = start.wrapping_add(shift));
        }
    }

    pub fn has_room(&self, file: FileId, facts: &FileFacts) -> bool {
        let room = |run: usize| (self.starts[run + 1] - self.starts[run]) as usize;
        facts.symbols.len() <= room(file.index())
            && facts.parts.len() <= room(self.files + file.index())
    }

    #[inline]
    fn half_of(&self, symbol: SymbolId) -> usize {
        if self.is_part(symbol) { self.files } else { 0 }
    }
}

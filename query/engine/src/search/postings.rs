//! Reads where one term occurs, by symbol and by file.

use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::text::{self, Field, Text};
use anyhow::Result;
use rustc_hash::FxHashMap;

// What a term counts in a name or a path, where one occurrence in a body counts 1.
const NAME_COUNT: u8 = 3;
const FILE_NAME_COUNT: u8 = 9;
const FOLDER_COUNT: u8 = 4;

/// A server keeps up to so many postings for each definition, which is about half of all.
const KEPT_PER_SYMBOL: usize = 32;
/// What a term's entry takes besides, in postings.
const ENTRY_WEIGHT: usize = 20;

/// How often one term occurs in one symbol or file.
#[derive(Clone, Copy)]
pub(super) struct Posting<I> {
    pub id: I,
    /// A score has long stopped growing at the greatest.
    pub count: u16,
    pub in_name: u8,
    pub in_path: u8,
}

/// One term's postings.
pub(super) struct Matches {
    pub bodies: Vec<Posting<SymbolId>>,
    /// The symbols that have the term in their name.
    pub named: Vec<SymbolId>,
    pub files: Vec<Posting<FileId>>,
    /// By the usual curve, once they have been worked out.
    pub scores: OnceLock<Scores>,
}

/// What each of a term's `bodies` and `files` gains if it weighs 1.
pub(super) struct Scores {
    pub bodies: Vec<f32>,
    pub files: Vec<f32>,
}

impl Matches {
    fn weight(&self) -> usize {
        ENTRY_WEIGHT + self.bodies.len() + self.named.len() / 2 + self.files.len()
    }
}

/// The postings of the terms that were asked for lately. The commonest terms take longest to read,
/// and come again soonest.
#[derive(Default)]
pub(super) struct Recent(Mutex<Generations>);

impl Recent {
    /// How many symbols have a term in their body, if that is known.
    pub(super) fn frequency(&self, term: &str) -> Option<u32> {
        Some(self.held().young.get(term)?.bodies.len() as u32)
    }

    fn held(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What was not asked for while `young` filled up is forgotten.
#[derive(Default)]
struct Generations {
    young: FxHashMap<String, Arc<Matches>>,
    old: FxHashMap<String, Arc<Matches>>,
    weight: usize,
}

/// Its buffers serve term after term.
pub(super) struct Reader<'a> {
    text: &'a Text,
    file_of: &'a [FileId],
    symbols: Range<usize>,
    recent: &'a Recent,
    is_named: Vec<bool>,
    /// By file: one more than its position in [`Matches::files`], or 0.
    places: Vec<u32>,
    found: Vec<text::Posting>,
}

impl<'a> Reader<'a> {
    /// Of the postings of these `symbols`. `file_of` has the file of each definition.
    pub(super) fn new(
        text: &'a Text,
        file_of: &'a [FileId],
        files: usize,
        symbols: Range<usize>,
        recent: &'a Recent,
    ) -> Self {
        let is_named = vec![false; file_of.len()];
        let places = vec![0; files];
        Self { text, file_of, symbols, recent, is_named, places, found: Vec::new() }
    }

    pub(super) fn matches(&mut self, term: &str) -> Result<Arc<Matches>> {
        if self.symbols.len() < self.file_of.len() {
            return self.read(term);
        }
        let recent = self.recent;
        let held = || recent.held();
        if let Some(matches) = held().young.get(term) {
            return Ok(matches.clone());
        }
        let old = held().old.remove(term);
        let matches = old.map_or_else(|| self.read(term), Ok)?;
        let mut held = held();
        if 2 * held.weight > KEPT_PER_SYMBOL * self.file_of.len() {
            *held = Generations { old: take(&mut held.young), ..Generations::default() };
        }
        held.weight += matches.weight();
        held.young.insert(term.to_owned(), matches.clone());
        Ok(matches)
    }

    fn read(&mut self, term: &str) -> Result<Arc<Matches>> {
        let mut files = Vec::new();
        for (field, count) in [(Field::FileName, FILE_NAME_COUNT), (Field::Folder, FOLDER_COUNT)] {
            self.find(field, term)?;
            for &(symbol, _) in &self.found {
                let file = entry(&mut files, &mut self.places, self.file_of[symbol.index()]);
                file.in_path = file.in_path.saturating_add(count);
            }
        }
        self.find(Field::Body, term)?;
        let in_bodies = take(&mut self.found);
        // A name is part of its symbol's body.
        if !in_bodies.is_empty() {
            self.find(Field::Name, term)?;
        }
        let named = Vec::from_iter(self.found.iter().map(|&(symbol, _)| symbol));
        named.iter().for_each(|symbol| self.is_named[symbol.index()] = true);

        let posting = |&(id, count): &text::Posting| {
            let count = count.try_into().unwrap_or(u16::MAX);
            let file = entry(&mut files, &mut self.places, self.file_of[id.index()]);
            file.count = file.count.saturating_add(count);
            let in_name = NAME_COUNT * u8::from(self.is_named[id.index()]);
            Posting { id, count, in_name, in_path: file.in_path }
        };
        let bodies = in_bodies.iter().map(posting).collect();
        self.found = in_bodies;
        named.iter().for_each(|symbol| self.is_named[symbol.index()] = false);
        files.iter().for_each(|file| self.places[file.id.index()] = 0);
        files.shrink_to_fit();
        Ok(Arc::new(Matches { bodies, named, files, scores: OnceLock::new() }))
    }

    fn find(&mut self, field: Field, term: &str) -> Result<()> {
        self.found.clear();
        self.text.append_postings(field, term, &mut self.found)?;
        if self.symbols.len() < self.file_of.len() {
            self.found.retain(|(symbol, _)| self.symbols.contains(&symbol.index()));
        }
        Ok(())
    }
}

#[inline]
fn entry<'f>(
    files: &'f mut Vec<Posting<FileId>>,
    places: &mut [u32],
    id: FileId,
) -> &'f mut Posting<FileId> {
    let place = &mut places[id.index()];
    if *place == 0 {
        files.push(Posting { id, count: 0, in_name: 0, in_path: 0 });
        *place = files.len() as u32;
    }
    &mut files[*place as usize - 1]
}

//! Finds where a name is written, in code, strings, comments, settings or documents.
//!
//! The text index narrows the files down, and their stored text settles it.

use std::cell::RefCell;
use std::rc::Rc;

use almanac_engine::grep::{on_lines, word_positions, words};
use almanac_engine::source_line::lines;
use almanac_format::frames::Frames;
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::text::Text;
use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::Evidence;

/// A file that is searched more often gets an index of its words.
const MAX_SCANS: usize = 64;

/// How often a file has been scanned, and the lines of each word once that is enough.
#[derive(Default)]
struct Searched {
    scans: usize,
    lines: Option<FxHashMap<String, Vec<u32>>>,
}

pub(crate) struct Mentions<'a> {
    graph: Graph<'a>,
    pub index: &'a Text,
    frames: Frames<'a>,
    sources: RefCell<FxHashMap<FileId, Rc<str>>>,
    searched: RefCell<FxHashMap<FileId, Searched>>,
    /// A name that many files define is asked for by each of them.
    candidates: RefCell<FxHashMap<String, Rc<[FileId]>>>,
}

impl<'a> Mentions<'a> {
    pub(crate) fn new(evidence: &Evidence<'a>) -> Result<Self> {
        let artifact = evidence.context.artifact()?;
        let index = artifact.text()?;
        Ok(Self {
            graph: evidence.graph,
            index,
            frames: artifact.sources()?,
            sources: RefCell::default(),
            searched: RefCell::default(),
            candidates: RefCell::default(),
        })
    }

    /// A file's indexed text, decompressed once for each call.
    pub(crate) fn source(&self, file: FileId) -> Result<Rc<str>> {
        almanac_engine::leash::check();
        if let Some(text) = self.sources.borrow().get(&file) {
            return Ok(text.clone());
        }
        let text = Rc::<str>::from(self.frames.text(file)?);
        self.sources.borrow_mut().insert(file, text.clone());
        Ok(text)
    }

    /// A symbol's lines, from the one with its name.
    pub(crate) fn definition(&self, symbol: SymbolId) -> Result<String> {
        let symbols = &self.graph.symbols;
        let source = self.source(symbols.file.get(symbol))?;
        Ok(lines(&source, symbols.line.get(symbol), symbols.end_line.get(symbol)).to_owned())
    }

    /// The files that may hold a name, in order. None that does is missing.
    pub(crate) fn candidates(&self, name: &str) -> Result<Vec<FileId>> {
        let symbols = self.index.mentions(name)?.into_iter();
        let mut files: Vec<_> =
            symbols.map(|(symbol, _)| self.graph.symbols.file.get(symbol)).collect();
        files.dedup();
        Ok(files)
    }

    /// The lines of a file that hold a name as a whole word, once for each time that they do.
    pub(crate) fn lines(&self, file: FileId, name: &str) -> Result<Vec<u32>> {
        let source = self.source(file)?;
        let mut searched = self.searched.borrow_mut();
        let Searched { scans, lines } = searched.entry(file).or_default();
        *scans += 1;
        if *scans > MAX_SCANS && words(name).eq([name]) {
            let lines = lines.get_or_insert_with(|| lines_by_word(&source));
            return Ok(lines.get(name).cloned().unwrap_or_default());
        }
        let places = on_lines(&source, word_positions(&source, name));
        Ok(places.into_iter().map(|place| place.line).collect())
    }

    /// The first line that holds a name, among the files that `wanted` accepts.
    pub(crate) fn first(
        &self,
        name: &str,
        wanted: impl Fn(FileId) -> bool,
    ) -> Result<Option<(FileId, u32)>> {
        let known = self.candidates.borrow().get(name).cloned();
        let files = known.map_or_else(|| self.candidates(name).map(Rc::from), Ok)?;
        self.candidates.borrow_mut().insert(name.to_owned(), files.clone());
        for &file in files.iter().filter(|&&file| wanted(file)) {
            if let Some(&line) = self.lines(file, name)?.first() {
                return Ok(Some((file, line)));
            }
        }
        Ok(None)
    }
}

fn lines_by_word(text: &str) -> FxHashMap<String, Vec<u32>> {
    let mut lines: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (number, line) in (1..).zip(text.lines()) {
        words(line).for_each(|word| lines.entry(word.to_owned()).or_default().push(number));
    }
    lines
}

pub(crate) fn has_word(text: &str, word: &str) -> bool {
    word_positions(text, word).next().is_some()
}

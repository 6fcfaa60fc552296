//! Turns text into the terms and vectors by which memories are compared.

use std::ops::Range;

use almanac_engine::session::Context;
use almanac_format::terms;
use almanac_format::vectors::Vector;
use almanac_format::words::Words;
use rustc_hash::FxHashMap;

use super::{Key, figures};
use crate::record::Memory;

/// Raised when a memory gets other keys or another vector, so that indexes are written anew.
pub(crate) const VERSION: u32 = 3;
/// An address such as `10.0.0.1` has this many starts, and no version has more.
const MAX_SERIES: usize = 3;

/// The artifact's word table.
#[derive(Clone, Copy)]
pub(crate) struct WordTable<'a> {
    words: Words<'a>,
    pub hash: &'a str,
}

impl<'a> WordTable<'a> {
    /// `None` if there is no artifact, or one without vectors.
    pub(crate) fn of(context: &'a Context) -> Option<Self> {
        let artifact = context.artifact().ok()?;
        Some(Self {
            words: artifact.words().ok()??,
            hash: artifact.manifest().word_table.as_deref()?,
        })
    }
}

/// A word that says something, or an identifier of several words as a whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Word {
    /// The hash of its [`Key::Term`].
    pub term: u32,
    vector: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Wording {
    /// Of the text proper, each once.
    pub words: Vec<Word>,
    /// Of the text and its labels, sorted, each once.
    pub terms: Vec<u32>,
}

impl Wording {
    pub(crate) fn has(&self, term: u32) -> bool {
        self.terms.binary_search(&term).is_ok()
    }

    /// The share of the words in either text that are in both.
    pub(crate) fn overlap(&self, other: &Self) -> f32 {
        let shared = self.words.iter().filter(|word| other.has(word.term)).count();
        shared as f32 / (self.words.len() + other.words.len()).saturating_sub(shared).max(1) as f32
    }
}

/// Splits, stems and looks up each token only once.
pub(crate) struct Lexicon<'a> {
    table: Option<WordTable<'a>>,
    tokens: FxHashMap<Box<str>, Range<usize>>,
    words: Vec<Word>,
    vectors: Vec<Vector>,
}

impl<'a> Lexicon<'a> {
    pub(crate) fn new(table: Option<WordTable<'a>>) -> Self {
        Self { table, tokens: FxHashMap::default(), words: Vec::new(), vectors: Vec::new() }
    }

    pub(crate) fn read(&mut self, text: &str) -> Wording {
        self.read_labelled(text, "")
    }

    /// A memory is also found by the names of its code and by its metadata, though these would blur
    /// its vector.
    pub(crate) fn read_memory(&mut self, memory: &Memory) -> Wording {
        let code =
            memory.about.iter().flat_map(|anchor| [anchor.path.clone(), anchor.symbol.clone()]);
        let metadata = memory.metadata.values().map(ToString::to_string);
        self.read_labelled(&memory.content, &code.chain(metadata).collect::<Vec<_>>().join(" "))
    }

    pub(crate) fn vector(&self, word: Word) -> Option<&Vector> {
        self.vectors.get(word.vector?)
    }

    /// The unit vector of a text; zero if none of its words has one.
    pub(crate) fn embed(&self, wording: &Wording, weight: impl Fn(usize) -> f32) -> Vector {
        let mut sum = Vector::ZERO;
        for (at, &word) in wording.words.iter().enumerate() {
            self.vector(word).into_iter().for_each(|vector| sum.add(vector, weight(at)));
        }
        sum.normalised()
    }

    fn read_labelled(&mut self, text: &str, labels: &str) -> Wording {
        let mut words = self.words_of(text);
        words.sort_unstable();
        words.dedup_by_key(|word| word.term);
        let mut terms: Vec<_> =
            words.iter().chain(&self.words_of(labels)).map(|word| word.term).collect();
        // Whoever asks for 3.11 wants to hear of 3.11.4, though not the other way round.
        for (version, _) in figures::versions(text) {
            let series = version.match_indices('.').take(MAX_SERIES);
            terms.extend(series.map(|(end, _)| Key::Term(&version[..end]).hash()));
        }
        terms.sort_unstable();
        terms.dedup();
        Wording { words, terms }
    }

    /// A version is one word, or `1.2.3` would be the same as `3.2.1`.
    fn words_of(&mut self, text: &str) -> Vec<Word> {
        let mut words = Vec::new();
        let mut end = 0;
        for (version, span) in figures::versions(text) {
            self.add_tokens(&text[end..span.start], &mut words);
            words.push(Word { term: Key::Term(version).hash(), vector: None });
            end = span.end;
        }
        self.add_tokens(&text[end..], &mut words);
        words
    }

    fn add_tokens(&mut self, text: &str, words: &mut Vec<Word>) {
        terms::for_each_token(text, |token| {
            let known = self.tokens.get(token).cloned().unwrap_or_else(|| self.learn(token));
            words.extend_from_slice(&self.words[known]);
        });
    }

    fn learn(&mut self, token: &str) -> Range<usize> {
        let start = self.words.len();
        let parts = terms::words(token);
        // The last term of an identifier is that of the whole, which has no word of its own.
        for (at, term) in terms::terms_of(&parts).enumerate() {
            let part = parts.get(at);
            if !part.is_some_and(|part| terms::is_stop_word(part)) {
                // The table gives all codes of one form, and all numbers, much the same sense.
                let spelt = part.filter(|part| !part.contains(|it: char| it.is_ascii_digit()));
                let vector = spelt.and_then(|part| self.table?.words.vector(part));
                self.words.push(Word {
                    term: Key::Term(&term).hash(),
                    vector: vector.map(|_| self.vectors.len()),
                });
                self.vectors.extend(vector);
            }
        }
        self.tokens.insert(token.into(), start..self.words.len());
        start..self.words.len()
    }
}

//! Turns text into terms and vectors. Code repeats its tokens, so each is split, stemmed and looked
//! up only once.

use std::ops::Range;

use almanac_format::table::Id;
use almanac_format::terms;
use almanac_format::text::TermId;
use almanac_format::vectors::Vector;
use almanac_format::words::Words;
use rustc_hash::FxHashMap;

/// Some analysed text.
#[derive(Clone, Default)]
pub(super) struct Passage {
    pub terms: Vec<TermId>,
    words: Vec<WordId>,
}

#[derive(Clone, Copy)]
struct WordId(u32);

/// Where a token's terms and words lie in the analyser's `known`.
#[derive(Clone)]
struct Token {
    terms: Range<u32>,
    words: Range<u32>,
}

/// Only its ids depend on what it has seen before, so it does not matter which thread gets which
/// one.
#[derive(Default)]
pub(super) struct Analyser<'a> {
    table: Option<Words<'a>>,
    /// By [`as_number`], which finds most tokens without a look at memory outside the table.
    short_tokens: FxHashMap<u128, Token>,
    long_tokens: FxHashMap<Box<str>, Token>,
    known: Passage,
    /// By the word that they are the stem of.
    stems: FxHashMap<Box<str>, TermId>,
    term_ids: FxHashMap<String, TermId>,
    terms: Vec<String>,
    words: FxHashMap<String, Option<WordId>>,
    vectors: Vec<Vector>,
    /// A count for each of `vectors`, all zero between calls of [`Self::embed`].
    counts: Vec<f32>,
}

impl<'a> Analyser<'a> {
    pub(super) fn new(table: Option<Words<'a>>) -> Self {
        Self { table, ..Self::default() }
    }

    pub(super) fn has_vectors(&self) -> bool {
        self.table.is_some()
    }

    /// The text of each [`TermId`].
    pub(super) fn terms(&self) -> &[String] {
        &self.terms
    }

    pub(super) fn read(&mut self, text: &str) -> Passage {
        let mut passage = Passage::default();
        self.extend(&mut passage, text);
        passage
    }

    pub(super) fn extend(&mut self, passage: &mut Passage, text: &str) {
        terms::for_each_token(text, |token| {
            let token = self.token(token);
            // Most tokens have one of each, which a loop copies sooner than a call of `memcpy`
            // does.
            token.terms.for_each(|at| passage.terms.push(self.known.terms[at as usize]));
            token.words.for_each(|at| passage.words.push(self.known.words[at as usize]));
        });
    }

    /// The unit vector of some weighted passages. Repeats of a word count less and less.
    pub(super) fn embed(&mut self, fields: &[(&Passage, f32)]) -> Vector {
        let mut sum = Vector::ZERO;
        for (passage, weight) in fields {
            passage.words.iter().for_each(|word| self.counts[word.0 as usize] += 1.0);
            for word in &passage.words {
                let count = std::mem::take(&mut self.counts[word.0 as usize]);
                if count > 0.0 {
                    // A square root and not a logarithm, because every processor rounds it alike.
                    sum.add(&self.vectors[word.0 as usize], weight * count.sqrt());
                }
            }
        }
        sum.normalised()
    }

    fn token(&mut self, text: &str) -> Token {
        let number = as_number(text);
        let known = number
            .map_or_else(|| self.long_tokens.get(text), |number| self.short_tokens.get(&number));
        known.cloned().unwrap_or_else(|| {
            let token = self.learn(text);
            match number {
                Some(number) => self.short_tokens.insert(number, token.clone()),
                None => self.long_tokens.insert(text.into(), token.clone()),
            };
            token
        })
    }

    fn learn(&mut self, token: &str) -> Token {
        let ends = |known: &Passage| (known.terms.len() as u32, known.words.len() as u32);
        let starts = ends(&self.known);
        let words = terms::words(token);
        for word in terms::unstemmed(&words) {
            let id = self.stem_id(&word);
            self.known.terms.push(id);
        }
        for word in words {
            let id = self.word_id(word);
            self.known.words.extend(id);
        }
        let ends = ends(&self.known);
        Token { terms: starts.0..ends.0, words: starts.1..ends.1 }
    }

    fn stem_id(&mut self, word: &str) -> TermId {
        if let Some(&id) = self.stems.get(word) {
            return id;
        }
        let id = *self.term_ids.entry(terms::stem(word)).or_insert_with_key(|term| {
            self.terms.push(term.clone());
            TermId::at(self.terms.len() - 1)
        });
        self.stems.insert(word.into(), id);
        id
    }

    fn word_id(&mut self, word: String) -> Option<WordId> {
        let table = self.table?;
        *self.words.entry(word).or_insert_with_key(|word| {
            self.vectors.push(table.vector(word)?);
            self.counts.push(0.0);
            Some(WordId(self.vectors.len() as u32 - 1))
        })
    }
}

/// A token's bytes, if they fit. None of them is zero, so different tokens give different numbers.
fn as_number(token: &str) -> Option<u128> {
    (token.len() <= size_of::<u128>())
        .then(|| token.bytes().fold(0, |number, byte| number << 8 | u128::from(byte)))
}

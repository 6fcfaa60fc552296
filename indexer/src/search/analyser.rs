//! Turns text into terms and vectors. Code repeats its tokens, so each is split, stemmed and looked up only once.

use std::ops::Range;

use almanac_format::terms;
use almanac_format::vectors::Vector;
use almanac_format::words::Words;
use rustc_hash::FxHashMap;

/// Some analysed text.
#[derive(Clone, Default)]
pub struct Passage {
    /// Each term is followed by a space.
    pub terms: String,
    words: Vec<WordId>,
}

#[derive(Clone, Copy)]
struct WordId(u32);

/// Where a token's terms and words lie in the analyser's `known`.
#[derive(Clone)]
struct Token {
    terms: Range<usize>,
    words: Range<usize>,
}

/// What it returns does not depend on what it has seen before, so it does not matter which thread gets which one.
pub struct Analyser<'a> {
    table: Option<Words<'a>>,
    tokens: FxHashMap<Box<str>, Token>,
    known: Passage,
    words: FxHashMap<String, Option<WordId>>,
    vectors: Vec<Vector>,
    /// A count for each of `vectors`, all zero between calls of [`Self::embed`].
    counts: Vec<f32>,
}

impl<'a> Analyser<'a> {
    pub fn new(table: Option<Words<'a>>) -> Self {
        Self {
            table,
            tokens: FxHashMap::default(),
            known: Passage::default(),
            words: FxHashMap::default(),
            vectors: Vec::new(),
            counts: Vec::new(),
        }
    }

    pub fn has_vectors(&self) -> bool {
        self.table.is_some()
    }

    pub fn read(&mut self, text: &str) -> Passage {
        let mut passage = Passage::default();
        self.extend(&mut passage, text);
        passage
    }

    pub fn extend(&mut self, passage: &mut Passage, text: &str) {
        terms::for_each_token(text, |token| {
            let token = self.tokens.get(token).cloned().unwrap_or_else(|| self.learn(token));
            passage.terms.push_str(&self.known.terms[token.terms]);
            passage.words.extend_from_slice(&self.known.words[token.words]);
        });
    }

    /// The unit vector of some weighted passages. Repeats of a word count less and less.
    pub fn embed(&mut self, fields: &[(&Passage, f32)]) -> Vector {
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

    fn learn(&mut self, token: &str) -> Token {
        let starts = (self.known.terms.len(), self.known.words.len());
        let words = terms::words(token);
        for term in terms::terms_of(&words) {
            self.known.terms.extend([&term, " "]);
        }
        for word in words {
            let id = self.word_id(word);
            self.known.words.extend(id);
        }
        let learnt = Token { terms: starts.0..self.known.terms.len(), words: starts.1..self.known.words.len() };
        self.tokens.insert(token.into(), learnt.clone());
        learnt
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

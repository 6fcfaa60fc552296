//! How near a text is to a question in meaning, by the word vectors that search uses.

use std::cell::RefCell;

use almanac_format::terms;
use almanac_format::vectors::Vector;
use almanac_format::words::Words;
use rustc_hash::FxHashMap;

/// A text states its subject first, and a longer sum is near to everything.
const MAX_TOKENS: usize = 40;
/// Single words are near to their opposites too.
const MIN_WORDS: usize = 2;
// Unrelated sentences of one project seldom reach the first cosine, and the second is a rewording.
const UNRELATED: f32 = 0.47;
const SAME: f32 = 0.72;

pub(super) struct Meaning<'a> {
    words: Words<'a>,
    question: Vector,
    /// Of each token so far, since texts repeat theirs.
    known: RefCell<FxHashMap<String, Option<Box<Vector>>>>,
}

impl<'a> Meaning<'a> {
    /// `None` if the table knows too few of these weighted words.
    pub(super) fn new<'w>(
        words: Words<'a>,
        asked: impl Iterator<Item = (&'w str, f32)>,
    ) -> Option<Self> {
        let vectors: Vec<_> =
            asked.filter_map(|(word, weight)| Some((words.vector(word)?, weight))).collect();
        let mut sum = Vector::ZERO;
        vectors.iter().for_each(|(vector, weight)| sum.add(vector, *weight));
        (vectors.len() >= MIN_WORDS).then(|| Self {
            words,
            question: sum.normalised(),
            known: RefCell::default(),
        })
    }

    /// From 0 for an unrelated text to 1 for a rewording.
    pub(super) fn nearness(&self, text: &str) -> f32 {
        let mut known = self.known.borrow_mut();
        let mut sum = Vector::ZERO;
        let mut count = 0;
        for token in terms::tokens(text).into_iter().take(MAX_TOKENS) {
            if !known.contains_key(token) {
                let vector = self.words.embed(token, |_| 1.0);
                known.insert(token.to_owned(), (vector != Vector::ZERO).then(|| vector.into()));
            }
            if let Some(vector) = &known[token] {
                sum.add(vector, 1.0);
                count += 1;
            }
        }
        let cosine = if count < MIN_WORDS { 0.0 } else { sum.normalised().dot(&self.question) };
        ((cosine - UNRELATED) / (SAME - UNRELATED)).clamp(0.0, 1.0)
    }
}

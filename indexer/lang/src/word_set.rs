//! A fixed set of words, which is written as one string.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub struct WordSet {
    text: &'static str,
    words: OnceLock<FxHashSet<&'static str>>,
}

impl WordSet {
    pub const fn new(text: &'static str) -> Self {
        Self { text, words: OnceLock::new() }
    }

    pub fn contains(&self, word: &str) -> bool {
        self.words.get_or_init(|| self.text.split_whitespace().collect()).contains(word)
    }
}

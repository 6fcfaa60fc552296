//! Tells a text that quotes a memory, though cut or reworded, from one that shares a word with it.

use almanac_format::terms;
use rustc_hash::{FxHashMap, FxHashSet};

/// One shared word is chance, unless the memory has no other.
const MIN_SHARED_WORDS: usize = 2;
/// The share of the shorter of two sentences that a quotation has in common with the other.
const MIN_SHARE: f32 = 0.6;

/// The sentences of the texts that are looked for.
#[derive(Default)]
pub(crate) struct Originals {
    sentences: Vec<Sentence>,
    /// For each word, the sentences that have it.
    places: FxHashMap<String, Vec<usize>>,
}

struct Sentence {
    words: usize,
    /// How many of them a quotation has at least.
    least: usize,
}

impl Originals {
    pub(crate) fn add(&mut self, text: &str) {
        let least = words(text).len().min(MIN_SHARED_WORDS);
        for words in sentences(text).map(words) {
            let position = self.sentences.len();
            self.sentences.push(Sentence { words: words.len(), least });
            words.into_iter().for_each(|word| self.places.entry(word).or_default().push(position));
        }
    }

    pub(crate) fn are_quoted_in(&self, text: &str) -> bool {
        sentences(text).map(words).any(|words| {
            let mut shared = FxHashMap::<usize, usize>::default();
            let places = words.iter().filter_map(|word| self.places.get(word)).flatten();
            places.for_each(|&position| *shared.entry(position).or_default() += 1);
            shared.into_iter().any(|(position, shared)| {
                let original = &self.sentences[position];
                let shorter = original.words.min(words.len());
                shared >= original.least && shared as f32 >= MIN_SHARE * shorter as f32
            })
        })
    }

    /// The words, as terms, that a text has in common with them.
    pub(crate) fn words_in(&self, text: &str) -> impl Iterator<Item = String> {
        words(text).into_iter().filter(|word| self.places.contains_key(word))
    }
}

/// A captured event's parts count as sentences too.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '?', '!', '·', '。']).flat_map(|part| part.split(". "))
}

fn words(text: &str) -> FxHashSet<String> {
    let tokens = terms::tokens(text).into_iter();
    tokens.filter(|it| !terms::is_stop_word(&it.to_lowercase())).map(terms::whole_term).collect()
}

#[cfg(test)]
mod tests {
    use super::Originals;

    #[test]
    fn a_quotation_has_most_of_a_sentence() {
        for (memory, text, is_quoted) in [
            ("Mira lives at 5 Elm Street", "Where does Mira live?", true),
            ("Mira is on leave. Ask Jo.", "Prompt · please remember: mira is on leave", true),
            ("gerbil", "what about the gerbil cage", true),
            ("The total number of desks is nine", "who calls total", false),
            ("Yes. The desks are sold", "yes", false),
            ("cart_total is owned by finance", "who calls cart_total", false),
            (
                "The cache of prices lasts nine hours",
                "is the price in the cart or a cache file of a user",
                false,
            ),
        ] {
            let mut originals = Originals::default();
            originals.add(memory);
            assert_eq!(originals.are_quoted_in(text), is_quoted, "{text}");
        }
    }
}

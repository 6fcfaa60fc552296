//! Whether one text repeats another, or may contradict it.

use std::collections::BTreeSet;

/// A note that adds one of these to another may take it back. `t` is what remains of `n't`.
const REVERSALS: &str = "avoid banned but cannot deprecated disable disabled dont except false \
    forbidden if instead neither never no nobody non none nor not nothing obsolete off rarely skip \
    stop t unless until used was without wrong";
const ARTICLES: &[&str] = &["a", "an", "the"];
/// The share of the shorter one's other words that two texts on the same point have in common.
const SAME_POINT_SHARE: f32 = 0.7;

/// A text's words with their signs, since `x < y` is not `x > y`, and `!ready` is not `ready`.
pub(super) struct Statement(Vec<String>);

impl Statement {
    pub(super) fn of(text: &str) -> Self {
        let words = text.split_whitespace().flat_map(|word| word.split(['\'', '’']));
        let words = words.map(|word| word.trim_end_matches(['.', ',', ';', ':']).to_lowercase());
        Self(words.filter(|word| !word.is_empty() && !ARTICLES.contains(&word.as_str())).collect())
    }

    /// Whether it has all the other's words in their order, and takes none of them back.
    pub(super) fn says_all_of(&self, other: &Self) -> bool {
        let mut rest = self.0.iter();
        self.reversals() == other.reversals()
            && other.0.iter().all(|word| rest.any(|own| own == word))
    }

    /// Whether they say much the same, but for a negation or a number.
    pub(super) fn may_contradict(&self, other: &Self) -> bool {
        let is_plain = |word: &str| !is_reversal(word) && !is_figure(word);
        let [own, others] = [self, other].map(|it| it.words(is_plain));
        let shared = own.intersection(&others).count();
        let [own_figures, other_figures] = [self, other].map(|it| it.words(is_figure));
        let differ_in_figures =
            !own_figures.is_subset(&other_figures) && !other_figures.is_subset(&own_figures);
        shared > 0
            && shared as f32 >= SAME_POINT_SHARE * own.len().min(others.len()) as f32
            && (differ_in_figures || self.is_qualified() != other.is_qualified())
    }

    /// Whether it denies or restricts anything.
    pub(super) fn is_qualified(&self) -> bool {
        self.reversals() > 0
    }

    fn reversals(&self) -> usize {
        self.0.iter().filter(|word| is_reversal(word)).count()
    }

    fn words(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<&str> {
        self.0.iter().map(String::as_str).filter(|word| is_wanted(word)).collect()
    }
}

fn is_reversal(word: &str) -> bool {
    REVERSALS.split_whitespace().any(|it| it == word)
}

fn is_figure(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
}

#[test]
fn a_negation_or_another_number_may_contradict() {
    for (one, other, expected) in [
        ("The port is 80", "The port is 8080", true),
        ("Cache the prices", "Never cache the prices", true),
        ("The port is 80", "The port is 80 since 2020", false),
        ("Prices are in cents", "Prices are not sent to the bank before noon", false),
    ] {
        assert_eq!(Statement::of(one).may_contradict(&Statement::of(other)), expected, "{other}");
    }
}

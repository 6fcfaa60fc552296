//! How well the best file matches, in measures that mean the same for any query and any repository.

use super::Confidence;

// Of questions on subjects that a repository has nothing of, over nine in ten fall below all three
// of these.
const WEAK_COVERAGE: f32 = 0.45;
const WEAK_WORDS: f32 = 3.0;
const WEAK_NEARNESS: f32 = 0.55;

const FULL_COVERAGE: f32 = 0.7;
const STRONG_WORDS: f32 = 6.0;
/// A smaller bonus is for a name mentioned in passing, or one in another spelling.
const NAMED_OUTRIGHT: f32 = 0.5;

#[derive(Default)]
pub(super) struct Fit {
    /// The share of the query's terms, weighed by their rarity, that the file holds.
    pub coverage: f32,
    /// The best symbol's BM25 over the logarithm of the number of symbols.
    pub words: f32,
    /// The cosine of the nearest file, if there are vectors.
    pub nearness: Option<f32>,
    /// The bonus that the file got because the query names it or something in it.
    pub named: f32,
    /// What the file's role makes it count.
    pub weight: f32,
}

impl Fit {
    pub(super) fn confidence(&self) -> Confidence {
        if self.named >= NAMED_OUTRIGHT
            || self.coverage >= FULL_COVERAGE
            || self.words >= STRONG_WORDS
        {
            Confidence::High
        } else if self.coverage >= WEAK_COVERAGE
            || self.words >= WEAK_WORDS
            || self.nearness >= Some(WEAK_NEARNESS)
        {
            Confidence::Medium
        } else {
            Confidence::Low
        }
    }

    /// Up to 1 for matching words and meaning, and more for being named.
    pub(super) fn strength(&self) -> f32 {
        let lexical = f32::midpoint(self.coverage, (self.words / STRONG_WORDS).min(1.0));
        self.weight * f32::midpoint(lexical, self.nearness.unwrap_or(lexical)) + self.named
    }
}

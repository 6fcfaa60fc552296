//! How well the best file matches, in measures that mean the same for any query and any repository.

use super::{Confidence, Hit, Ranking, Search};

/// The measures of a match, of which any one is enough.
struct Bar {
    coverage: f32,
    words: f32,
    nearness: f32,
}

/// Most questions on a subject that a repository lacks fall below this, and so does one paraphrase
/// in five.
const WEAK: Bar = Bar { coverage: 0.45, words: 3.0, nearness: 0.55 };
/// Most of those questions fall below this too, and hardly any that has an answer.
const FOREIGN: Bar = Bar { coverage: 0.3, words: 3.0, nearness: 0.5 };
/// This is near enough for a familiar subject, whose other words may be rare and yet say little:
/// "cookie storage and persistence", beside `cookies.py`.
const FAMILIAR_NEARNESS: f32 = 0.42;

// The chance of the best file. `docs/search.md` gives each level's hit rate.
const HIGH_CHANCE: f32 = 0.65;
const MEDIUM_CHANCE: f32 = 0.3;

/// A smaller bonus is for a name mentioned in passing, or one in another spelling.
const NAMED_OUTRIGHT: f32 = 0.5;

#[derive(Default)]
pub(super) struct Fit {
    /// The share of the query's terms, weighed by their rarity, that the file holds.
    pub coverage: f32,
    pub holds_half: bool,
    /// Whether the file's path has a word of the query, or the repository has them all.
    pub is_familiar: bool,
    /// The best symbol's BM25 over the logarithm of the number of symbols.
    pub words: f32,
    /// The cosine of the nearest file, if there are vectors.
    pub nearness: Option<f32>,
    /// The bonus that the file got because the query names it or something in it.
    pub named: f32,
    /// That it is the answer, if any file is.
    pub chance: f32,
    /// Whether a stack trace passes through the repository.
    pub is_traced: bool,
}

impl Fit {
    pub(super) fn words(search: &Search, best_symbol: f32) -> f32 {
        best_symbol / (search.scope.symbols.len() as f32 + 2.0).ln()
    }

    pub(super) fn ranking(&self, hits: Vec<Hit>, terms: Vec<(String, f32)>) -> Ranking {
        let is_named = self.named >= NAMED_OUTRIGHT;
        let clears = |bar: Bar| {
            is_named
                || self.is_traced
                || self.coverage >= bar.coverage
                || self.words >= bar.words
                || self.nearness >= Some(bar.nearness)
        };
        // Only vectors can tell that the other half, as in "how does billing work", says nothing.
        let may_be_subject =
            self.nearness.map_or(self.holds_half, |it| self.is_familiar && it >= FAMILIAR_NEARNESS);
        let lacks_subject = !(clears(FOREIGN) || may_be_subject);
        let confidence = match self.chance {
            _ if !clears(WEAK) => Confidence::Low,
            _ if is_named => Confidence::High,
            HIGH_CHANCE.. => Confidence::High,
            MEDIUM_CHANCE.. => Confidence::Medium,
            _ => Confidence::Low,
        };
        Ranking {
            hits,
            total: None,
            confidence,
            lacks_subject,
            is_fitted: false,
            standings: Vec::new(),
            terms,
        }
    }
}

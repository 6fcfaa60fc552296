//! Whether a memory bears on a query at all. Some memory is always the nearest, so its relevance is
//! set against what chance gives. The weights were chosen on questions with and without
//! an answer, among 4 to 700 notes.

use super::relevance::{Comparison, Query};

/// One word in common may be a pun, as "dress code" is on "source code". A second seldom is.
const BREADTH_WEIGHT: f32 = 1.0;
/// Besides their parts in relevance. A pun leaves the texts unlike as wholes.
const WHOLE_WEIGHT: f32 = 0.3;
const LITERAL_WEIGHT: f32 = 0.1;
/// For the logarithm of the query's length: the more it says, the less of it any one note has.
const LENGTH_WEIGHT: f32 = 0.1;
const MAX_LENGTH: f32 = 8.0;
/// For the logarithm of the number of memories: among more, the nearest is nearer by chance.
const CROWD_WEIGHT: f32 = 0.0377;
/// Beyond this, further notes mostly repeat the words of those before.
const MAX_CROWD: usize = 200;
/// Nine in ten questions on other subjects stay under this.
const MIN_EVIDENCE: f32 = 0.527;
/// Once the subject is known to be there, a memory that has a word of the query needs this much less.
const SLACK_WITH_WORD: f32 = 0.25;
const SLACK_IN_SENSE: f32 = 0.08;
/// A memory with this much of the query's very words is on its subject, however much else it says.
const CLEAR_LITERAL: f32 = 0.75;
/// Without vectors, words are all the evidence that there is.
const MIN_LITERAL: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bearing {
    None,
    /// Worth showing only beside a clear one.
    Faint,
    Clear,
}

impl Bearing {
    /// `crowd` is the number of memories that were searched.
    pub(super) fn of(query: &Query, comparison: &Comparison, crowd: usize) -> Self {
        let has_word = comparison.literal > 0.0;
        if !query.has_vector() {
            return Self::when(comparison.literal >= MIN_LITERAL, has_word);
        }
        let evidence = comparison.relevance
            + BREADTH_WEIGHT * comparison.breadth
            + WHOLE_WEIGHT * comparison.whole
            + LITERAL_WEIGHT * comparison.literal
            + LENGTH_WEIGHT * query.length.clamp(1.0, MAX_LENGTH).ln()
            - CROWD_WEIGHT * (crowd.clamp(1, MAX_CROWD) as f32).ln();
        let slack = if has_word { SLACK_WITH_WORD } else { SLACK_IN_SENSE };
        Self::when(
            evidence >= MIN_EVIDENCE || comparison.literal >= CLEAR_LITERAL,
            evidence >= MIN_EVIDENCE - slack,
        )
    }

    fn when(is_clear: bool, is_faint: bool) -> Self {
        match (is_clear, is_faint) {
            (true, _) => Self::Clear,
            (false, true) => Self::Faint,
            (false, false) => Self::None,
        }
    }
}

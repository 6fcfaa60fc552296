//! Lifts the hits that a caller knows to have been of use.

use almanac_format::graph::SymbolId;

use super::Ranking;

/// Use decides among hits that fit about equally. It cannot put a poor one above a good one.
const MAX_LIFT: f32 = 0.3;

impl Ranking {
    /// `boost` is from 0 to 1.
    pub fn lift(&mut self, boost: impl Fn(SymbolId) -> f32) {
        for hit in &mut self.hits {
            hit.score *= 1.0 + MAX_LIFT * boost(hit.symbol).clamp(0.0, 1.0);
        }
        self.hits.sort_by(|left, right| right.score.total_cmp(&left.score));
    }
}

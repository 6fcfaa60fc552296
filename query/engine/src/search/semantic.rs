//! How near each symbol's vector is to the query's.

use almanac_format::graph::FileId;
use almanac_format::vectors::Vector;
use anyhow::Result;

use super::Search;
use super::hits::greater;
use super::lexical::Lexical;

/// The share of a file's nearness that comes from its nearest symbol; the rest comes from the file
/// as a whole.
const NEAREST_SYMBOL_SHARE: f32 = 0.6;
/// Stored vectors cannot know which words are rare in this repository, so the query's vector makes
/// up for it.
const RARITY_POWER: f32 = 0.5;

pub(super) struct Semantic {
    /// By position among the scope's symbols.
    cosines: Vec<f32>,
    first: usize,
}

impl Semantic {
    /// `None` if the artifact has no vectors, or the word table knows none of the query's words.
    /// `weigh` is given a word's own weight and the position of its term.
    pub(super) fn score(
        search: &Search,
        lexical: &Lexical,
        weigh: impl Fn(f32, usize) -> f32,
    ) -> Result<Option<Self>> {
        let (Some(words), Some(vectors)) = (search.artifact.words()?, search.artifact.vectors()?)
        else {
            return Ok(None);
        };
        let mut sum = Vector::ZERO;
        for (word, weight, term) in &search.query.vocabulary.words {
            let weight = weigh(*weight, *term);
            if weight > 0.0
                && let Some(vector) = words.vector(word)
            {
                sum.add(&vector, weight * lexical.rarities[*term].0.powf(RARITY_POWER));
            }
        }
        if sum == Vector::ZERO {
            return Ok(None);
        }
        let rows = search.scope.symbols.clone();
        Ok(Some(Self { first: rows.start, cosines: vectors.scan(&sum.normalised(), rows)? }))
    }

    pub(super) fn symbol(&self, symbol: usize) -> f32 {
        self.cosines.get(symbol.wrapping_sub(self.first)).copied().unwrap_or(0.0)
    }

    pub(super) fn file(&self, search: &Search, file: FileId) -> f32 {
        let members = search.corpus.members(file);
        let cosines =
            self.cosines.get(members.start.wrapping_sub(self.first)..).unwrap_or_default();
        let weights = &search.scope.symbol_weights[members.clone()];
        let admitted = cosines.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
        let nearest = admitted.map(|(&cosine, _)| cosine).fold(-1.0, greater);
        NEAREST_SYMBOL_SHARE * nearest + (1.0 - NEAREST_SYMBOL_SHARE) * self.symbol(members.start)
    }
}

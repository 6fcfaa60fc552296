//! How near each symbol's vector is to the query's.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::vectors::Vector;
use anyhow::Result;

use super::hits::{greater, keep_best};
use super::lexical::Lexical;
use super::{Filter, Search};

/// The share of a file's nearness that comes from its nearest symbol; the rest comes from the file
/// as a whole.
const NEAREST_SYMBOL_SHARE: f32 = 0.6;
/// Stored vectors cannot know which words are rare in this repository, so the query's vector makes
/// up for it.
const RARITY_POWER: f32 = 0.5;
/// With an inverted index, so many files each are taken for their nearest symbols and for their
/// words. A ranking looks closely at 30 to 100.
const CANDIDATES: usize = 150;
/// Their median nearness stands for that of all files.
const SAMPLED_FILES: usize = 31;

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
        let query = sum.normalised();
        let rows = search.scope.symbols.clone();
        let is_file = |symbol: SymbolId| {
            let file = search.corpus.file_of.get(symbol.index());
            file.is_some_and(|&file| search.corpus.own_symbol(file) == symbol)
        };
        // The lists near the query may hold nothing that a filter admits.
        let near =
            if *search.filter == Filter::default() { vectors.near(&query, is_file)? } else { None };
        match near {
            None => Ok(Some(Self { first: rows.start, cosines: vectors.scan(&query, rows)? })),
            Some(near) => {
                let scan = |file| Ok(vectors.scan(&query, search.corpus.members(file))?);
                Self::of_candidates(search, &candidates(search, lexical, near), scan).map(Some)
            }
        }
    }

    /// Every other file counts as being as near as most are.
    fn of_candidates(
        search: &Search,
        files: &[FileId],
        scan: impl Fn(FileId) -> Result<Vec<f32>>,
    ) -> Result<Self> {
        let step = search.scope.files.len().div_ceil(SAMPLED_FILES).max(1);
        let mut sampled = Vec::new();
        for file in search.scope.admitted_files().step_by(step) {
            let own = Self { first: search.corpus.members(file).start, cosines: scan(file)? };
            sampled.push(own.file(search, file));
        }
        sampled.sort_unstable_by(f32::total_cmp);
        let usual = sampled.get(sampled.len() / 2).copied().unwrap_or_default();
        let mut cosines = vec![usual; search.corpus.file_of.len()];
        for &file in files {
            cosines[search.corpus.members(file)].copy_from_slice(&scan(file)?);
        }
        Ok(Self { first: 0, cosines })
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

/// The files whose nearness may matter, given the symbols that are `near`.
fn candidates(search: &Search, lexical: &Lexical, near: Vec<(SymbolId, f32)>) -> Vec<FileId> {
    let scope = &search.scope;
    let weighed = near.into_iter().map(|(symbol, cosine)| (symbol, cosine * scope.weight(symbol)));
    let mut near = Vec::from_iter(weighed);
    keep_best(&mut near, CANDIDATES, |&(symbol, score)| (score, symbol));
    let matched = scope
        .admitted_files()
        .map(|file| (file, lexical.files[file.index()] * scope.file_weights[file.index()]));
    let mut matched = Vec::from_iter(matched.filter(|&(_, score)| score > 0.0));
    keep_best(&mut matched, CANDIDATES, |&(file, score)| (score, file));
    let holders = near.iter().filter_map(|(symbol, _)| search.corpus.file_of.get(symbol.index()));
    let mut files = Vec::from_iter(holders.copied().chain(matched.iter().map(|&(file, _)| file)));
    files.sort_unstable();
    files.dedup();
    files
}

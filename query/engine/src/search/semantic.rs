//! How near each symbol's vector is to the query's.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::vectors::Vector;
use anyhow::{Context, Result};

use super::hits::{best_of, greater};
use super::lexical::{Lexical, rarity};
use super::{Filter, Query, Search};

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
/// So many vectors are scanned in a millisecond, which a thread may wait for its turn on a busy
/// machine.
const FEW_SYMBOLS: usize = 100_000;

pub(super) struct Semantic {
    /// By position among the scope's symbols.
    cosines: Vec<f32>,
    first: usize,
    /// With an inverted index: by file, whether it was scanned, and the nearness of all others.
    scanned: Option<(Vec<bool>, f32)>,
}

/// What the vectors say before the words are known.
pub(super) enum Scan {
    Whole(Semantic),
    /// With an inverted index: the query's vector, and the files with the symbols nearest to it.
    Near(Box<Vector>, Vec<FileId>),
}

impl Scan {
    /// Whether it takes longer than starting a thread.
    pub(super) fn is_long(search: &Search) -> bool {
        search.scope.symbols.len() > FEW_SYMBOLS
    }

    /// `None` if the artifact has no vectors, or the word table knows none of the query's words.
    /// `weigh` is given a word's own weight and the position of its term.
    pub(super) fn of(search: &Search, weigh: impl Fn(f32, usize) -> f32) -> Result<Option<Self>> {
        let Search { artifact, scope, corpus, query: Query { vocabulary, .. }, .. } = search;
        let (Some(words), Some(vectors)) = (artifact.words()?, artifact.vectors()?) else {
            return Ok(None);
        };
        let mut sum = Vector::ZERO;
        for (word, weight, term) in &vocabulary.words {
            let weight = weigh(*weight, *term);
            if weight > 0.0
                && let Some(vector) = words.vector(word)
            {
                let text = &vocabulary.terms[*term].text;
                let known = corpus.postings.frequency(text).map(Ok);
                let holders = known.unwrap_or_else(|| artifact.text()?.frequency(text))?;
                let rarity = rarity(holders as usize, corpus.file_of.len());
                sum.add(&vector, weight * rarity.powf(RARITY_POWER));
            }
        }
        if sum == Vector::ZERO {
            return Ok(None);
        }
        let query = sum.normalised();
        let file_of = |symbol: SymbolId| corpus.file_of.get(symbol.index()).copied();
        let is_file = |symbol| file_of(symbol).is_some_and(|it| corpus.own_symbol(it) == symbol);
        // The lists near the query may hold nothing that a filter admits.
        let near =
            if *search.filter == Filter::default() { vectors.near(&query, is_file)? } else { None };
        let Some(near) = near else {
            let cosines = vectors.scan(&query, scope.symbols.clone())?;
            return Ok(Some(Self::Whole(Semantic::of_all(scope.symbols.start, cosines))));
        };
        let weighed = near.into_iter().map(|(id, cosine)| (id, cosine * scope.weight(id)));
        let files = best_of(weighed, CANDIDATES).into_iter().filter_map(|(id, _)| file_of(id));
        Ok(Some(Self::Near(query.into(), files.collect())))
    }

    /// Adds the files that match the words best.
    pub(super) fn complete(self, search: &Search, lexical: &Lexical) -> Result<Semantic> {
        let (query, mut files) = match self {
            Self::Whole(semantic) => return Ok(semantic),
            Self::Near(query, files) => (query, files),
        };
        let scope = &search.scope;
        let matched = scope
            .admitted_files()
            .map(|file| (file, lexical.files[file.index()] * scope.file_weights[file.index()]));
        let matched = best_of(matched.filter(|&(_, score)| score > 0.0), CANDIDATES);
        files.extend(matched.into_iter().map(|(file, _)| file));
        files.sort_unstable();
        files.dedup();
        let vectors = search.artifact.vectors()?.context("the vectors are gone")?;
        let scan = |file| Ok(vectors.scan(&query, search.corpus.members(file))?);
        Semantic::of_candidates(search, &files, scan)
    }
}

impl Semantic {
    fn of_all(first: usize, cosines: Vec<f32>) -> Self {
        Self { cosines, first, scanned: None }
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
            let own = Self::of_all(search.corpus.members(file).start, scan(file)?);
            sampled.push(own.file(search, file));
        }
        sampled.sort_unstable_by(f32::total_cmp);
        let usual = sampled.get(sampled.len() / 2).copied().unwrap_or_default();
        // Zeros cost nothing until they are written.
        let mut cosines = vec![0.0; search.corpus.file_of.len()];
        let mut is_scanned = vec![false; search.graph.files.len()];
        for &file in files {
            cosines[search.corpus.members(file)].copy_from_slice(&scan(file)?);
            is_scanned[file.index()] = true;
        }
        Ok(Self { cosines, first: 0, scanned: Some((is_scanned, usual)) })
    }

    /// The median of some files' nearness, which there is at least one of.
    pub(super) fn median(&self, of_files: &[f32]) -> f32 {
        let middle = (of_files.len() - 1) / 2;
        let select = || *of_files.to_vec().select_nth_unstable_by(middle, f32::total_cmp).1;
        self.scanned.as_ref().map_or_else(select, |&(_, usual)| usual)
    }

    fn assumed(&self, file: FileId) -> Option<f32> {
        self.scanned.as_ref().filter(|it| !it.0[file.index()]).map(|&(_, usual)| usual)
    }

    pub(super) fn symbol(&self, file: FileId, symbol: usize) -> f32 {
        let own = || self.cosines.get(symbol.wrapping_sub(self.first)).copied();
        self.assumed(file).or_else(own).unwrap_or(0.0)
    }

    pub(super) fn file(&self, search: &Search, file: FileId) -> f32 {
        if let Some(usual) = self.assumed(file) {
            return usual;
        }
        let members = search.corpus.members(file);
        let cosines =
            self.cosines.get(members.start.wrapping_sub(self.first)..).unwrap_or_default();
        let weights = &search.scope.symbol_weights[members.clone()];
        let admitted = cosines.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
        let nearest = admitted.map(|(&cosine, _)| cosine).fold(-1.0, greater);
        let whole = self.symbol(file, members.start);
        NEAREST_SYMBOL_SHARE * nearest + (1.0 - NEAREST_SYMBOL_SHARE) * whole
    }
}

//! BM25F over symbols and, from the same postings, over whole files.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use anyhow::Result;

use super::Search;
use super::corpus::Corpus;
use super::hits::{greatest, share};
use super::postings::{Matches, Posting, Reader, Scores};
use super::vocabulary::Term;

/// BM25's k1, and its b for symbols.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Curve {
    saturation: f32,
    length_bias: f32,
}

impl Curve {
    /// Code repeats the terms that it is about, so repeats count for longer than in prose.
    pub(super) const USUAL: Self = Self { saturation: 3.0, length_bias: 0.5 };
    /// A term counts once, however long the text is.
    pub(super) const ONCE: Self = Self { saturation: 0.1, length_bias: 0.0 };
    /// For short symbols that have little else.
    pub(super) const DENSE: Self = Self { saturation: 1.2, length_bias: 0.9 };

    fn saturated(self, count: f32) -> f32 {
        count * (self.saturation + 1.0) / (count + self.saturation)
    }

    fn scores(self, corpus: &Corpus, matches: &Matches) -> Scores {
        let of_symbol = |&Posting { id, count, in_name, in_path }: &Posting<SymbolId>| {
            let [in_name, in_path] = [in_name, in_path].map(f32::from);
            let count =
                discounted(count.into(), corpus.symbol_lengths[id.index()], self.length_bias);
            self.saturated(count + in_name + in_path) - self.saturated(in_path)
        };
        let of_file = |&Posting { id, count, in_path, .. }: &Posting<FileId>| {
            let count = discounted(count.into(), corpus.file_lengths[id.index()], FILE_LENGTH_BIAS);
            self.saturated(count + f32::from(in_path))
        };
        Scores {
            bodies: matches.bodies.iter().map(of_symbol).collect(),
            files: matches.files.iter().map(of_file).collect(),
        }
    }
}

const FILE_LENGTH_BIAS: f32 = 0.75;

pub(super) struct Lexical {
    curve: Curve,
    /// Without the share that all symbols of a file get from its path.
    symbols: Vec<f32>,
    pub from_path: Vec<f32>,
    pub files: Vec<f32>,
    /// The summed weight of the query's terms that are in each symbol's name.
    pub name_matches: Vec<f32>,
    /// The rarity of the query's own terms that each file holds.
    coverage: Vec<f32>,
    /// How many of those each file holds, and how many there are.
    held: Vec<u16>,
    own_terms: u16,
    own_weight: f32,
    /// Whether one of them occurs nowhere.
    lacks_term: bool,
    /// The rarity of all the query's own terms; one that occurs nowhere is the rarest of all.
    possible_coverage: f32,
    /// The inverse document frequency of each term of the query, and whether it occurs at all.
    pub rarities: Vec<(f32, bool)>,
}

impl Lexical {
    pub(super) fn score(search: &Search) -> Result<Self> {
        Self::score_each(search, [Curve::USUAL], |term| [term.weight]).map(|[lexical]| lexical)
    }

    /// For several ways to weigh the terms, whose postings are read once.
    pub(super) fn score_each<const N: usize>(
        search: &Search,
        curves: [Curve; N],
        weights: impl Fn(&Term) -> [f32; N],
    ) -> Result<[Self; N]> {
        let symbols = search.graph.definitions().len();
        let files = search.graph.files.len();
        let mut all = curves.map(|curve| Self {
            curve,
            symbols: vec![0.0; symbols],
            from_path: vec![0.0; files],
            files: vec![0.0; files],
            name_matches: vec![0.0; symbols],
            coverage: vec![0.0; files],
            held: vec![0; files],
            own_terms: 0,
            own_weight: 0.0,
            lacks_term: false,
            possible_coverage: 0.0,
            rarities: Vec::new(),
        });
        let Search { artifact, corpus, scope, .. } = search;
        let within = scope.symbols.clone();
        let mut reader =
            Reader::new(artifact.text()?, &corpus.file_of, files, within, &corpus.postings);
        for term in &search.query.vocabulary.terms {
            crate::leash::check();
            let matches = reader.matches(&term.text)?;
            for (lexical, weight) in all.iter_mut().zip(weights(term)) {
                lexical.add(search, term, weight, &matches);
            }
        }
        Ok(all)
    }

    /// The query's terms that occur in the repository, each with how much a match of it says.
    pub(super) fn known_terms(
        &self,
        search: &Search,
        weight: impl Fn(&Term) -> f32,
    ) -> Vec<(String, f32)> {
        let terms = search.query.vocabulary.terms.iter().zip(&self.rarities);
        let known = terms.filter(|(term, (_, occurs))| *occurs && weight(term) > 0.0);
        known.map(|(term, (rarity, _))| (term.text.clone(), weight(term) * rarity)).collect()
    }

    /// The share of the query's terms, weighed by their rarity, that a file holds.
    pub(super) fn covered(&self, file: FileId) -> f32 {
        share(self.coverage[file.index()], self.possible_coverage)
    }

    /// Whether a file holds half of the query's terms, however common they are.
    pub(super) fn holds_half(&self, file: FileId) -> bool {
        self.held[file.index()] >= self.own_terms.div_ceil(2)
    }

    /// Whether a file's path has one of the query's terms, or the repository has them all.
    pub(super) fn is_familiar(&self, file: FileId) -> bool {
        self.from_path[file.index()] > 0.0 || !self.lacks_term
    }

    /// A file's score for each of the query's terms, on average.
    pub(super) fn file_by_term(&self, file: FileId) -> f32 {
        share(self.files[file.index()], self.own_weight)
    }

    pub(super) fn symbol(&self, file: FileId, symbol: usize) -> f32 {
        self.symbols[symbol] + self.from_path[file.index()]
    }

    /// The greatest score of a file's symbols, each times its weight.
    pub(super) fn best_symbol(&self, search: &Search, file: FileId) -> f32 {
        if self.files[file.index()] == 0.0 {
            return 0.0;
        }
        let members = search.corpus.members(file);
        let from_path = self.from_path[file.index()];
        let weighted =
            self.symbols[members.clone()].iter().zip(&search.scope.symbol_weights[members]);
        greatest(weighted.map(|(score, weight)| (score + from_path) * weight))
    }

    fn add(&mut self, search: &Search, term: &Term, weight: f32, matches: &Matches) {
        let scope = &search.scope;
        let corpus = &search.corpus;
        let rarity = rarity(matches.bodies.len(), scope.symbols.len());
        let file_weight = weight * self::rarity(matches.files.len(), scope.files.len());
        let symbol_weight = weight * rarity;
        let coverage = if term.is_pair { 0.0 } else { symbol_weight };
        self.rarities.push((rarity, !matches.files.is_empty()));
        self.possible_coverage += coverage;
        if weight == 0.0 {
            return;
        }
        if !term.is_pair {
            self.own_terms += 1;
            self.own_weight += weight;
            self.lacks_term |= matches.files.is_empty();
        }

        let curve = self.curve;
        let work_out = || curve.scores(corpus, matches);
        let scores =
            if curve == Curve::USUAL { matches.scores.get_or_init(work_out) } else { &work_out() };
        for (posting, score) in matches.bodies.iter().zip(&scores.bodies) {
            self.symbols[posting.id.index()] += symbol_weight * score;
        }
        for symbol in &matches.named {
            self.name_matches[symbol.index()] += weight.min(1.0);
        }
        for (&Posting { id: file, in_path, .. }, score) in matches.files.iter().zip(&scores.files) {
            self.files[file.index()] += file_weight * score;
            if in_path > 0 {
                self.from_path[file.index()] += symbol_weight * curve.saturated(in_path.into());
            }
            self.coverage[file.index()] += coverage;
            self.held[file.index()] += u16::from(!term.is_pair);
        }
    }
}

pub(super) fn rarity(matching: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(matching) as f32 + 0.5) / (matching as f32 + 0.5)).ln()
}

fn discounted(count: f32, relative_length: f32, bias: f32) -> f32 {
    count / (1.0 - bias + bias * relative_length)
}

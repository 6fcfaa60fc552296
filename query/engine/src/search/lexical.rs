//! BM25F over symbols and, from the same postings, over whole files.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::text::Field;
use anyhow::Result;

use super::Search;
use super::hits::{greatest, share};
use super::vocabulary::Term;

// BM25's k1 and b. Code repeats the terms that it is about, so repeats count for longer than in
// prose.
const SATURATION: f32 = 3.0;
const SYMBOL_LENGTH_BIAS: f32 = 0.5;
const FILE_LENGTH_BIAS: f32 = 0.75;

// What a term counts in a name or a path, where one occurrence in a body counts 1.
const NAME_COUNT: f32 = 3.0;
const FILE_NAME_COUNT: f32 = 9.0;
const FOLDER_COUNT: f32 = 4.0;

pub(super) struct Lexical {
    /// Without the share that all symbols of a file get from its path.
    symbols: Vec<f32>,
    from_path: Vec<f32>,
    pub files: Vec<f32>,
    /// The summed weight of the query's terms that are in each symbol's name.
    pub name_matches: Vec<f32>,
    /// The rarity of the query's own terms that each file holds.
    coverage: Vec<f32>,
    /// How many of those each file holds, and how many there are.
    held: Vec<u16>,
    own_terms: u16,
    /// The rarity of all the query's own terms; one that occurs nowhere is the rarest of all.
    possible_coverage: f32,
    /// The inverse document frequency of each term of the query, and whether it occurs at all.
    pub rarities: Vec<(f32, bool)>,
}

/// How often one term occurs in one file.
#[derive(Clone, Copy, Default)]
struct Counts {
    body: f32,
    file_name: f32,
    folder: f32,
}

/// One term's postings within the scope. The buffers are reused from term to term.
struct Matches {
    bodies: Vec<(SymbolId, u32)>,
    /// The symbols that have the term in their name, as a list and by symbol.
    named: Vec<SymbolId>,
    is_named: Vec<bool>,
    files: Vec<FileId>,
    /// By file.
    counts: Vec<Option<Counts>>,
}

impl Lexical {
    pub(super) fn score(search: &Search) -> Result<Self> {
        Self::score_each(search, |term| [term.weight]).map(|[lexical]| lexical)
    }

    /// For several ways to weigh the terms, whose postings are read once.
    pub(super) fn score_each<const N: usize>(
        search: &Search,
        weights: impl Fn(&Term) -> [f32; N],
    ) -> Result<[Self; N]> {
        let symbols = search.graph.definitions().len();
        let files = search.graph.files.len();
        let mut all = std::array::from_fn(|_| Self {
            symbols: vec![0.0; symbols],
            from_path: vec![0.0; files],
            files: vec![0.0; files],
            name_matches: vec![0.0; symbols],
            coverage: vec![0.0; files],
            held: vec![0; files],
            own_terms: 0,
            possible_coverage: 0.0,
            rarities: Vec::new(),
        });
        let mut matches = Matches {
            bodies: Vec::new(),
            named: Vec::new(),
            is_named: vec![false; symbols],
            files: Vec::new(),
            counts: vec![None; files],
        };
        for term in &search.query.vocabulary.terms {
            crate::leash::check();
            matches.collect(search, &term.text)?;
            for (lexical, weight) in all.iter_mut().zip(weights(term)) {
                lexical.add(search, term, weight, &matches);
            }
            matches.clear();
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

    pub(super) fn symbol(&self, file: FileId, symbol: usize) -> f32 {
        self.symbols[symbol] + self.from_path[file.index()]
    }

    /// The greatest score of a file's symbols, each times its weight.
    pub(super) fn best_symbol(&self, search: &Search, file: FileId) -> f32 {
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
        self.own_terms += u16::from(!term.is_pair);

        let in_path =
            |counts: Counts| FILE_NAME_COUNT * counts.file_name + FOLDER_COUNT * counts.folder;
        for &(symbol, count) in &matches.bodies {
            let in_path =
                matches.counts[corpus.file_of[symbol.index()].index()].map_or(0.0, in_path);
            let in_name = NAME_COUNT * f32::from(matches.is_named[symbol.index()]);
            let length = corpus.symbol_lengths[symbol.index()];
            let count = discounted(count as f32, length, SYMBOL_LENGTH_BIAS) + in_name + in_path;
            self.symbols[symbol.index()] += symbol_weight * (saturated(count) - saturated(in_path));
        }
        for symbol in &matches.named {
            self.name_matches[symbol.index()] += weight.min(1.0);
        }
        for file in &matches.files {
            let counts = matches.counts[file.index()].unwrap_or_default();
            let length = corpus.file_lengths[file.index()];
            let count = discounted(counts.body, length, FILE_LENGTH_BIAS) + in_path(counts);
            self.files[file.index()] += file_weight * saturated(count);
            self.from_path[file.index()] += symbol_weight * saturated(in_path(counts));
            self.coverage[file.index()] += coverage;
            self.held[file.index()] += u16::from(!term.is_pair);
        }
    }
}

impl Matches {
    fn collect(&mut self, search: &Search, term: &str) -> Result<()> {
        let text = search.artifact.text()?;
        for field in Field::ALL {
            // A name is part of its symbol's body.
            if field == Field::Name && self.bodies.is_empty() {
                continue;
            }
            text.postings(field, term, |symbol, count| {
                if search.scope.symbols.contains(&symbol.index()) {
                    self.record(field, search.corpus.file_of[symbol.index()], symbol, count);
                }
            })?;
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.bodies.clear();
        self.named.drain(..).for_each(|symbol| self.is_named[symbol.index()] = false);
        self.files.drain(..).for_each(|file| self.counts[file.index()] = None);
    }

    fn record(&mut self, field: Field, file: FileId, symbol: SymbolId, count: u32) {
        let counts = self.counts[file.index()].get_or_insert_with(|| {
            self.files.push(file);
            Counts::default()
        });
        match field {
            Field::Body => {
                counts.body += count as f32;
                self.bodies.push((symbol, count));
            }
            Field::Name => {
                self.is_named[symbol.index()] = true;
                self.named.push(symbol);
            }
            Field::FileName => counts.file_name = 1.0,
            Field::Folder => counts.folder = 1.0,
        }
    }
}

fn rarity(matching: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(matching) as f32 + 0.5) / (matching as f32 + 0.5)).ln()
}

fn discounted(count: f32, relative_length: f32, bias: f32) -> f32 {
    count / (1.0 - bias + bias * relative_length)
}

fn saturated(count: f32) -> f32 {
    count * (SATURATION + 1.0) / (count + SATURATION)
}

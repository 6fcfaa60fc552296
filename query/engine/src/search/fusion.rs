//! Weighs all evidence to rank files, then picks the best symbols of the best files.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::terms;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::fit::Fit;
use super::hits::{self, best_of, chance_of_score, greatest, keep_best, share};
use super::lexical::Lexical;
use super::semantic::{Scan, Semantic};
use super::{
    Hit, Mode, Pin, Quota, Ranking, Search, names, paths, priors, quotes, standing, trace,
};
use crate::parallel::side_by_side;

/// The share of a file's lexical score that comes from its best symbol; the rest is from the file
/// as a whole.
const BEST_SYMBOL_SHARE: f32 = 0.55;

// Vectors count most when the query's words match little, which is when it paraphrases the code. A
// match's strength is the best symbol's BM25 over the logarithm of the number of symbols.
const WEAK_MATCH: f32 = 1.5;
const STRONG_MATCH: f32 = 3.0;
const VECTORS_WHEN_WEAK: f32 = 0.8;
const VECTORS_WHEN_STRONG: f32 = 0.15;

/// Only this many files get the evidence that is costly to gather.
const SHORTLIST: usize = 30;
/// For a file that holds all the query's terms. BM25 alone lets many matches of one term pass for
/// that.
const COVERAGE_BONUS: f32 = 0.15;
/// A file with two matching symbols is more likely about the subject than one with a single match.
const SECOND_SYMBOL_BONUS: f32 = 0.15;

/// For a symbol whose name is all words of the query: `push`, when asked how the context is pushed.
/// It orders the symbols of a file, whose bodies all share the file's words.
const NAME_BONUS: f32 = 0.25;
/// The bonus fades for a query of more words, among which some name is bound to be.
const NAME_BONUS_WORDS: f32 = 5.0;

struct Evidence<'a> {
    search: &'a Search<'a>,
    lexical: Lexical,
    semantic: Option<Semantic>,
    pins: FxHashMap<SymbolId, Pin>,
    /// The greatest bonus of each file's pins.
    named_files: FxHashMap<FileId, f32>,
    /// The greatest weighted BM25 of any symbol.
    best_symbol: f32,
    /// The share of a score that comes from vectors.
    vector_share: f32,
    /// The median and the greatest nearness of a file, which are scaled to 0 and 1.
    nearness: (f32, f32),
}

pub(super) fn rank(search: &Search, mode: Mode, quota: Quota) -> Result<Ranking> {
    let mut evidence = Evidence::gather(search, mode)?;
    let files = evidence.best_files(mode, SHORTLIST.max(quota.hits));

    let terms = evidence.lexical.known_terms(search, |term| term.weight);
    let shortlist: Vec<_> = files.iter().map(|&(file, _)| file).take(SHORTLIST).collect();
    let standing = |&(file, _): &(FileId, f32)| {
        standing::of(
            search,
            &evidence.lexical,
            evidence.semantic.as_ref(),
            file,
            evidence.named(file),
        )
    };
    let standings = files.iter().map(standing).collect();
    let priors =
        priors::bonuses(search, &shortlist, &terms)?.into_iter().chain(std::iter::repeat(0.0));
    let finish = |((file, score), prior): ((FileId, f32), f32)| {
        let mut symbols = evidence.score_symbols(file);
        keep_best(&mut symbols, quota.hits.max(2), |hit| (hit.score, hit.symbol));
        let second = symbols.get(1).map_or(0.0, |hit| hit.score.min(1.0));
        let bonus =
            prior + COVERAGE_BONUS * evidence.lexical.covered(file) + SECOND_SYMBOL_BONUS * second;
        (file, score + bonus * search.scope.file_weights[file.index()], symbols)
    };
    let mut files: Vec<_> = files.into_iter().zip(priors).map(finish).collect();
    let odds: f32 = files.iter().take(SHORTLIST).map(|it| chance_of_score(it.1)).sum();
    keep_best(&mut files, quota.hits, |&(file, score, _)| (score, file));

    let fit = files.first().map(|it| evidence.fit(it.0, share(chance_of_score(it.1), odds)));
    let hits =
        hits::interleave(files.into_iter().map(|(_, score, symbols)| (score, symbols)), quota);
    Ok(Ranking { standings, ..fit.unwrap_or_default().ranking(hits, terms) })
}

impl<'a> Evidence<'a> {
    fn gather(search: &'a Search, mode: Mode) -> Result<Self> {
        // Both read it, and would each open it.
        search.artifact.text()?;
        let scan = || Scan::of(search, |weight, _| weight);
        let (lexical, scan) = side_by_side(|| Lexical::score(search), Scan::is_long(search), scan);
        let lexical = lexical?;
        // A name that occurs nowhere is a misspelling or is absent, and whatever lies near it would
        // only mislead.
        let is_unknown_name = !search.query.shape.is_prose()
            && mode != Mode::Concept
            && lexical.rarities.iter().all(|(_, occurs)| !occurs);
        let scan = scan?.filter(|_| !is_unknown_name);
        let semantic = scan.map(|scan| scan.complete(search, &lexical)).transpose()?;
        let mut pins = FxHashMap::<_, Pin>::default();
        if mode != Mode::Concept {
            for pin in names::pins(search)
                .into_iter()
                .chain(paths::pins(search)?)
                .chain(trace::pins(search))
                .chain(quotes::pins(search, &lexical)?)
            {
                if search.scope.weight(pin.symbol) > 0.0
                    && pins.get(&pin.symbol).is_none_or(|other| other.bonus < pin.bonus)
                {
                    pins.insert(pin.symbol, pin);
                }
            }
        }
        let mut named_files = FxHashMap::<FileId, f32>::default();
        for pin in pins.values() {
            let bonus = named_files.entry(search.corpus.file_of[pin.symbol.index()]).or_default();
            *bonus = bonus.max(pin.bonus);
        }
        Ok(Self {
            search,
            lexical,
            semantic,
            pins,
            named_files,
            best_symbol: 0.0,
            vector_share: 0.0,
            nearness: (0.0, 1.0),
        })
    }

    /// Sets the scales, which depend on all files, and gives the best of those for which there is
    /// any evidence.
    fn best_files(&mut self, mode: Mode, count: usize) -> Vec<(FileId, f32)> {
        let scope = &self.search.scope;
        let files: Vec<_> = scope.admitted_files().collect();
        let weight = |file: FileId| scope.file_weights[file.index()];
        let by_symbol: Vec<_> =
            files.iter().map(|&file| self.lexical.best_symbol(self.search, file)).collect();
        let by_file: Vec<_> =
            files.iter().map(|&file| self.lexical.files[file.index()] * weight(file)).collect();
        let best_file = greatest(by_file.iter().copied());
        self.best_symbol = greatest(by_symbol.iter().copied());

        let mut by_vector = vec![0.0; files.len()];
        if let Some(semantic) = self.semantic.as_ref().filter(|_| !files.is_empty()) {
            by_vector = files.iter().map(|&file| semantic.file(self.search, file)).collect();
            let median = semantic.median(&by_vector);
            let best = greatest(by_vector.iter().copied());
            self.nearness = (if median < best { median } else { 0.0 }, best);
            let strength =
                if mode == Mode::Concept { 0.0 } else { Fit::words(self.search, self.best_symbol) };
            let slide = ((strength - WEAK_MATCH) / (STRONG_MATCH - WEAK_MATCH)).clamp(0.0, 1.0);
            self.vector_share =
                VECTORS_WHEN_WEAK + slide * (VECTORS_WHEN_STRONG - VECTORS_WHEN_WEAK);
        }

        let scores = files.iter().enumerate().map(|(at, &file)| {
            let lexical = BEST_SYMBOL_SHARE * share(by_symbol[at], self.best_symbol)
                + (1.0 - BEST_SYMBOL_SHARE) * share(by_file[at], best_file);
            (file, self.mix(lexical, by_vector[at], weight(file)) + self.named(file))
        });
        best_of(scores.filter(|&(_, score)| score > 0.0), count)
    }

    fn score_symbols(&self, file: FileId) -> Vec<Hit> {
        let scope = &self.search.scope;
        let members = self.search.corpus.members(file);
        let name_bonus = NAME_BONUS
            * (NAME_BONUS_WORDS / self.search.query.vocabulary.words.len() as f32).min(1.0).powi(2);
        let hit = |symbol: usize| {
            let weight = scope.symbol_weights[symbol];
            // A file's own vector stands for all of it, not for the imports that its own symbol
            // holds.
            let is_header = symbol == members.start && members.len() > 1;
            let nearness = self
                .semantic
                .as_ref()
                .filter(|_| !is_header)
                .map_or(0.0, |semantic| semantic.symbol(file, symbol));
            let lexical = share(self.lexical.symbol(file, symbol) * weight, self.best_symbol);
            let pin = self.pins.get(&SymbolId::at(symbol));
            let name = weight * name_bonus * self.name_share(SymbolId::at(symbol));
            let score =
                self.mix(lexical, nearness, weight) + name + pin.map_or(0.0, |pin| pin.bonus);
            Hit { symbol: SymbolId::at(symbol), score, line: pin.and_then(|pin| pin.line) }
        };
        members.clone().filter(|&symbol| scope.symbol_weights[symbol] > 0.0).map(hit).collect()
    }

    /// The share of a symbol's name that is words of the query.
    fn name_share(&self, symbol: SymbolId) -> f32 {
        let matches = self.lexical.name_matches[symbol.index()];
        let mut words = 0.0;
        if matches > 0.0 {
            terms::for_each_word(self.search.graph.symbols.name.get(symbol), |_| words += 1.0);
        }
        share(matches, words).min(1.0)
    }

    /// `lexical` is weighted already.
    fn mix(&self, lexical: f32, nearness: f32, weight: f32) -> f32 {
        let (median, best) = self.nearness;
        (1.0 - self.vector_share) * lexical
            + self.vector_share * weight * share(nearness - median, best - median).max(0.0)
    }

    fn named(&self, file: FileId) -> f32 {
        self.named_files.get(&file).copied().unwrap_or(0.0)
    }

    fn fit(&self, best: FileId, chance: f32) -> Fit {
        Fit {
            coverage: self.lexical.covered(best),
            words: Fit::words(self.search, self.best_symbol),
            nearness: self.semantic.as_ref().map(|_| self.nearness.1),
            named: self.named(best),
            is_familiar: self.lexical.is_familiar(best),
            holds_half: self.lexical.holds_half(best),
            chance,
            is_traced: false,
        }
    }
}

//! Gathers the picked tests, and puts them in order.
//!
//! The tests of a large suite are often all about as likely to run an edit. Those that are about
//! it, as their names and their history show, are likelier to notice a fault in it.

use std::collections::BTreeMap;

use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::terms;
use almanac_format::text::path_fields;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Edit;
use super::cases::{Suite, is_case, unit_of};
use super::walk::Walk;

/// Puts a test that was seen to run the edit before any that is only likely to.
pub(super) const MEASURED: f32 = 3.0;
/// What a file gains by being about the edit in every way, beside a likelihood of up to 1.
const FAVOUR: f32 = 0.5;
/// A case is named only if it is about as likely as the best of its file. The file is run whole.
const NEAR_THE_BEST: f32 = 0.5;
/// A file whose cases are all picked, and more than this many, is named in their place.
const MANY_CASES: usize = 8;
/// Lets the next file's best case come before a long row of cases from one file.
const REPETITION: f32 = 0.1;

pub(super) struct Pick {
    pub path: String,
    /// `None` if the index lacks the file.
    pub symbol: Option<SymbolId>,
    pub reason: String,
    rank: f32,
}

struct Offer {
    likelihood: f32,
    reason: String,
}

#[derive(Default)]
struct Offers {
    /// Cases, and what sets cases up.
    units: BTreeMap<SymbolId, Offer>,
    /// The best that names no unit.
    vague: Option<Offer>,
}

pub(super) struct Picks<'a> {
    graph: &'a Graph<'a>,
    suite: &'a Suite,
    files: BTreeMap<FileId, Offers>,
    favours: FxHashMap<FileId, f32>,
    new_files: Vec<String>,
    settled: FxHashSet<FileId>,
}

impl<'a> Picks<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, suite: &'a Suite) -> Self {
        Self {
            graph,
            suite,
            files: BTreeMap::new(),
            favours: FxHashMap::default(),
            new_files: Vec::new(),
            settled: FxHashSet::default(),
        }
    }

    pub(super) fn take(&mut self, walk: &Walk, is_wanted: impl Fn(FileId, f32) -> bool) {
        let graph = self.graph;
        for &(symbol, likelihood) in &walk.reached {
            if is_wanted(graph.symbols.file.get(symbol), likelihood) {
                self.offer(symbol, likelihood, || walk.reason(graph, symbol));
            }
        }
    }

    /// Anything but test code in a test file is passed over.
    pub(super) fn offer(
        &mut self,
        symbol: SymbolId,
        likelihood: f32,
        reason: impl FnOnce() -> String,
    ) {
        let file = self.graph.symbols.file.get(symbol);
        if !self.graph.symbols.test.get(symbol) || !self.is_open(file) {
            return;
        }
        let Some(unit) = unit_of(self.graph, symbol) else {
            return self.offer_file(file, likelihood, reason);
        };
        let units = &mut self.files.entry(file).or_default().units;
        if units.get(&unit).is_none_or(|known| known.likelihood < likelihood) {
            units.insert(unit, Offer { likelihood, reason: reason() });
        }
    }

    pub(super) fn offer_file(
        &mut self,
        file: FileId,
        likelihood: f32,
        reason: impl FnOnce() -> String,
    ) {
        if self.is_open(file) {
            let vague = &mut self.files.entry(file).or_default().vague;
            if vague.as_ref().is_none_or(|known| known.likelihood < likelihood) {
                *vague = Some(Offer { likelihood, reason: reason() });
            }
        }
    }

    /// Takes no further offers for these files.
    pub(super) fn settle(&mut self, files: FxHashSet<FileId>) {
        self.settled = files;
    }

    /// Whether a file has a test that is about this likely already, or likelier.
    pub(super) fn is_near(&self, file: FileId, likelihood: f32) -> bool {
        let mut known = self.files.get(&file).into_iter().flat_map(|offers| offers.units.values());
        known.any(|offer| offer.likelihood >= NEAR_THE_BEST * likelihood)
    }

    fn is_open(&self, file: FileId) -> bool {
        self.suite.files.contains(&file) && !self.settled.contains(&file)
    }

    pub(super) fn offer_new(&mut self, path: &str) {
        self.new_files.push(path.to_owned());
    }

    /// Moves a file up, if it is picked. `amount` is at most 1.
    pub(super) fn favour(&mut self, file: FileId, amount: f32) {
        let favour = self.favours.entry(file).or_default();
        *favour += (1.0 - *favour) * amount;
    }

    pub(super) fn forget<'p>(&mut self, paths: impl Iterator<Item = &'p str>) {
        paths
            .filter_map(|path| self.graph.file(path))
            .for_each(|file| _ = self.files.remove(&file));
    }

    pub(super) fn in_order(self, edit: &Edit) -> Vec<Pick> {
        let graph = self.graph;
        let topic = Topic::of(graph, edit, self.files.keys().copied());
        let new = |path| Pick { path, symbol: None, reason: "is new".to_owned(), rank: f32::MAX };
        let mut picks: Vec<_> = self.new_files.into_iter().map(new).collect();
        for (file, offers) in self.files {
            let favour = self.favours.get(&file).copied().unwrap_or_default();
            let gain = FAVOUR * (favour + topic.share(graph.symbols_in(file)));
            let mut units = offers.chosen(graph, file);
            let best = units.iter().map(|(_, offer)| offer.likelihood).fold(0.0, f32::max);
            let merit = |(unit, offer): &(SymbolId, Offer)| {
                offer.likelihood + FAVOUR * topic.share(graph.lineage(*unit))
            };
            units.sort_by(|one, other| merit(other).total_cmp(&merit(one)));
            picks.extend(units.into_iter().enumerate().map(|(place, (unit, offer))| Pick {
                path: graph.files.path.get(file).to_owned(),
                symbol: Some(unit),
                reason: offer.reason,
                rank: best + gain - REPETITION * (place as f32).sqrt(),
            }));
        }
        picks.sort_by(|one, other| other.rank.total_cmp(&one.rank));
        picks
    }
}

impl Offers {
    fn chosen(self, graph: &Graph, file: FileId) -> Vec<(SymbolId, Offer)> {
        let all = self.units.values().chain(&self.vague);
        let best = all.map(|offer| offer.likelihood).fold(0.0, f32::max);
        let mut units: Vec<_> = self
            .units
            .into_iter()
            .filter(|(_, it)| it.likelihood >= NEAR_THE_BEST * best)
            .collect();
        let is_picked = |case| units.binary_search_by_key(&case, |(unit, _)| *unit).is_ok();
        let are_all = units.len() > MANY_CASES
            && graph.symbols_in(file).filter(|&it| is_case(graph, it)).all(is_picked);
        let whole = match units.is_empty() {
            true => self.vague,
            false if are_all => units
                .drain(..)
                .map(|(_, it)| it)
                .max_by(|one, other| one.likelihood.total_cmp(&other.likelihood)),
            false => None,
        };
        units.extend(graph.file_symbol(file).zip(whole));
        units
    }
}

/// The words in the names of what was edited. One that few test files have counts for more.
struct Topic {
    weights: Vec<f32>,
    /// For each symbol of a picked file, the words that its name has.
    found: FxHashMap<SymbolId, Vec<usize>>,
}

fn stems(name: &str) -> impl Iterator<Item = String> {
    let words = terms::tokens(name).into_iter().flat_map(terms::words);
    words.filter(|word| !terms::is_stop_word(word)).map(|word| terms::stem(&word))
}

impl Topic {
    fn of(graph: &Graph, edit: &Edit, files: impl ExactSizeIterator<Item = FileId>) -> Self {
        let names = edit
            .symbols
            .iter()
            .flat_map(|&it| [graph.symbols.qualified.get(it), path_fields(graph.path_of(it)).1]);
        let mut words: Vec<_> =
            names.chain(edit.nameless_lines.iter().map(String::as_str)).flat_map(stems).collect();
        words.sort_unstable();
        words.dedup();
        let total = files.len() as f32;
        let mut counts = vec![0.0_f32; words.len()];
        let mut found = FxHashMap::default();
        for file in files {
            let mut in_file = FxHashSet::<usize>::default();
            for symbol in graph.symbols_in(file).filter(|&it| graph.symbols.test.get(it)) {
                let known: Vec<_> = stems(graph.symbols.name.get(symbol))
                    .filter_map(|it| words.binary_search(&it).ok())
                    .collect();
                in_file.extend(known.iter().copied());
                found.extend((!known.is_empty()).then_some((symbol, known)));
            }
            in_file.into_iter().for_each(|word| counts[word] += 1.0);
        }
        let weight = |count: f32| if count > 0.0 { ((total + 1.0) / count).ln() } else { 0.0 };
        Self { weights: counts.into_iter().map(weight).collect(), found }
    }

    /// How much of the topic the names of these symbols have, below 1.
    fn share(&self, symbols: impl Iterator<Item = SymbolId>) -> f32 {
        let mut words: Vec<_> = symbols.filter_map(|it| self.found.get(&it)).flatten().collect();
        words.sort_unstable();
        words.dedup();
        words.into_iter().map(|&word| self.weights[word]).sum::<f32>()
            / (1.0 + self.weights.iter().sum::<f32>())
    }
}

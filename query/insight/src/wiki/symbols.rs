//! The definitions that someone new to a module should read first.

use std::cmp::Reverse;

use almanac_engine::walk;
use almanac_format::graph::{FileId, SymbolId, SymbolKind};
use almanac_format::paths::{file_name, split_extension};
use rustc_hash::FxHashSet;

use crate::dependencies::needed;
use crate::overview::{Centrality, Part, lines};
use crate::{Evidence, summary};

/// A use by the product counts this many times more than one by a test or an example.
const PRODUCT_WEIGHT: u32 = 4;
/// A definition of this many lines counts as much as one more file that uses it.
const LINES_PER_USER: u32 = 15;
const MAX_KEY_SYMBOLS: usize = 10;
/// How many of them a folder's own files may claim, with definitions that something else uses.
const MAX_OWN: usize = 5;
const MIN_WEIGHT_OF_OWN: u32 = 32;
const MAX_MEMBERS: usize = 6;
/// A definition with this share of a module's lines is what the module is for.
const DOMINANT_PERCENT: u64 = 50;

pub struct KeySymbol {
    pub symbol: SymbolId,
    pub summary: String,
    /// How many other files of the product use it.
    pub users: u32,
    /// Of a type, its most used public methods.
    pub members: Vec<SymbolId>,
}

pub(super) struct Ranker<'e> {
    evidence: &'e Evidence<'e>,
    by_product: Centrality,
    by_all: Centrality,
}

impl<'e> Ranker<'e> {
    pub(super) fn new(evidence: &'e Evidence<'e>, product: &[FileId]) -> Self {
        let graph = &evidence.graph;
        let by_product = Centrality::among(graph, product.iter().copied());
        Self { evidence, by_product, by_all: Centrality::among(graph, graph.files.ids()) }
    }

    /// The outermost definitions, one of each name, the weightiest first.
    pub(super) fn ranked(&self, files: &[FileId]) -> Vec<SymbolId> {
        let graph = &self.evidence.graph;
        let all = files.iter().flat_map(|&file| graph.symbols_in(file));
        // A file may have little but methods of a type that is defined elsewhere.
        let is_loose_method = |symbol| {
            let row = graph.symbols.row(symbol);
            files.len() == 1
                && row.kind == SymbolKind::Method
                && graph.lineage(symbol).count() == 2
                && !row.test
        };
        self.in_order(all.filter(|&it| self.is_candidate(it) || is_loose_method(it)).collect())
    }

    /// A folder's own files come before those of the folders in it, and a module of few definitions
    /// adds the methods of its first.
    pub(super) fn key_symbols(&self, whole: &[FileId], loose: &[FileId]) -> Vec<KeySymbol> {
        let symbols = &self.evidence.graph.symbols;
        let mut chosen = self.ranked(loose);
        chosen.retain(|&symbol| self.weight(symbol) >= MIN_WEIGHT_OF_OWN);
        chosen.truncate(MAX_OWN);
        let mut others = self.ranked(whole);
        others.retain(|symbol| !chosen.contains(symbol));
        let is_private = |symbol: &SymbolId| symbols.name.get(*symbol).starts_with('_');
        if !others.iter().all(is_private) {
            others.retain(|symbol| !is_private(symbol));
        }
        chosen.extend(others);
        chosen.truncate(MAX_KEY_SYMBOLS);
        let mut keys: Vec<_> = chosen.iter().map(|&symbol| self.describe(symbol)).collect();
        if let [first, ..] = chosen[..]
            && chosen.len() <= MAX_KEY_SYMBOLS / 2
        {
            let methods = self.methods(first).into_iter().filter(|it| !chosen.contains(it));
            let methods = methods.take(MAX_KEY_SYMBOLS - chosen.len());
            keys[0].members.clear();
            keys.splice(1..1, methods.map(|method| self.describe(method)));
        }
        keys
    }

    fn in_order(&self, mut symbols: Vec<SymbolId>) -> Vec<SymbolId> {
        symbols.sort_by_cached_key(|&symbol| Reverse(self.weight(symbol)));
        let mut names = FxHashSet::default();
        symbols.retain(|&symbol| names.insert(self.evidence.graph.symbols.name.cell(symbol)));
        symbols
    }

    /// It doubles for being no constant, for being public, and for being documented.
    fn weight(&self, symbol: SymbolId) -> u32 {
        let row = self.evidence.graph.symbols.row(symbol);
        let (by_product, by_all) = self.users(symbol);
        let is_value = matches!(row.kind, SymbolKind::Variable | SymbolKind::Constant);
        let size = if is_value { 0 } else { self.size(symbol) / LINES_PER_USER };
        let merits = [!is_value, row.exported || row.name == "main", !row.doc.is_empty()];
        let weight = 1 + PRODUCT_WEIGHT * by_product + by_all + size;
        weight.saturating_mul(1 << merits.iter().filter(|&&it| it).count())
    }

    /// How many other files use it: of the product, and in all.
    fn users(&self, symbol: SymbolId) -> (u32, u32) {
        let graph = &self.evidence.graph;
        if graph.symbols.kind.get(symbol) != SymbolKind::Method {
            return (self.by_product.users(symbol), self.by_all.users(symbol));
        }
        let edges = graph.incoming(symbol).filter(|&edge| needed(graph, edge).is_some());
        let mut files: FxHashSet<_> =
            edges.map(|edge| graph.symbols.file.get(graph.edges.from.get(edge))).collect();
        files.remove(&graph.symbols.file.get(symbol));
        let of_product = files.iter().filter(|&&file| self.evidence.is_product(file)).count();
        (of_product as u32, files.len() as u32)
    }

    fn is_candidate(&self, symbol: SymbolId) -> bool {
        let graph = &self.evidence.graph;
        let row = graph.symbols.row(symbol);
        let mut around = graph.lineage(symbol).skip(1).map(|outer| graph.symbols.kind.get(outer));
        let is_wanted = match row.kind {
            SymbolKind::Variable | SymbolKind::Constant => self.by_all.users(symbol) > 0,
            kind => kind.is_type() || matches!(kind, SymbolKind::Function | SymbolKind::Macro),
        };
        is_wanted
            && !row.test
            && around.all(|kind| matches!(kind, SymbolKind::File | SymbolKind::Module))
    }

    /// With its methods, wherever they are written.
    fn size(&self, symbol: SymbolId) -> u32 {
        let graph = &self.evidence.graph;
        let span =
            |it| graph.symbols.end_line.get(it).saturating_sub(graph.symbols.start_line.get(it));
        let elsewhere = graph.members(symbol).filter(|&member| {
            graph.parent(member) != Some(symbol) && !graph.symbols.test.get(member)
        });
        elsewhere.map(span).fold(span(symbol), u32::saturating_add)
    }

    /// A type's public ones, the weightiest first.
    fn methods(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let graph = &self.evidence.graph;
        let is_wanted = |&member: &SymbolId| {
            let row = graph.symbols.row(member);
            graph.symbols.kind.get(symbol).is_type()
                && row.kind == SymbolKind::Method
                && row.exported
                && !row.test
                && !row.name.starts_with('_')
                && !walk::is_constructor(graph, member)
        };
        self.in_order(graph.members(symbol).filter(is_wanted).collect())
    }

    fn describe(&self, symbol: SymbolId) -> KeySymbol {
        KeySymbol {
            symbol,
            summary: summary::of_symbol(self.evidence, symbol),
            users: self.users(symbol).0,
            members: self.methods(symbol).into_iter().take(MAX_MEMBERS).collect(),
        }
    }

    /// The documented definition that speaks for a part which says nothing of itself: one of its
    /// name, or one that makes up most of it.
    pub(super) fn spokesman(&self, part: Part, ranked: &[SymbolId]) -> Option<SymbolId> {
        let symbols = &self.evidence.graph.symbols;
        let name =
            split_extension(file_name(part.path).trim_end_matches('/')).0.replace(['_', '-'], "");
        let total = lines(self.evidence, part.files);
        let documented = || ranked.iter().copied().filter(|&it| !symbols.doc.get(it).is_empty());
        let is_namesake = |&symbol: &SymbolId| {
            let own = symbols.name.get(symbol).replace('_', "").to_lowercase();
            let is_near = self.evidence.graph.path_of(symbol).strip_prefix(part.path);
            name.to_lowercase().strip_prefix(&own).is_some_and(|rest| ["", "s"].contains(&rest))
                && is_near.is_some_and(|rest| !rest.contains('/'))
        };
        let dominates = |&it: &SymbolId| 100 * u64::from(self.size(it)) >= DOMINANT_PERCENT * total;
        documented().find(is_namesake).or_else(|| documented().find(dominates))
    }
}

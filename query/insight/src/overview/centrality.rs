//! How many other files use each definition. A type is credited with the uses of its members.

use std::sync::Arc;

use almanac_format::graph::{EdgeKind, FileId, Graph, SymbolId, SymbolKind};
use almanac_format::table::Id;
use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::Evidence;
use crate::dependencies::needed;

pub(crate) struct Centrality(Vec<u32>);

impl Centrality {
    pub(super) fn of(evidence: &Evidence) -> Result<Arc<Self>> {
        let graph = &evidence.graph;
        evidence.context.kept()?.get_or_make(|| Ok(Self::among(graph, graph.files.ids())))
    }

    /// Only these files count as users.
    pub(crate) fn among(graph: &Graph, files: impl Iterator<Item = FileId>) -> Self {
        let mut users = vec![(0, None); graph.symbols.len()];
        for file in files {
            let targets = graph.edges_in(file).filter_map(|edge| needed(graph, edge));
            for symbol in targets.filter(|&target| graph.symbols.file.get(target) != file) {
                if let Some((count, last)) = users.get_mut(owner(graph, symbol).index()) {
                    *count += u32::from(last.replace(file) != Some(file));
                }
            }
        }
        Self(users.into_iter().map(|(count, _)| count).collect())
    }

    pub(crate) fn users(&self, symbol: SymbolId) -> u32 {
        self.0.get(symbol.index()).copied().unwrap_or_default()
    }

    /// The types and functions of these files that are used elsewhere, with their users, public and
    /// much used ones first.
    pub(super) fn leaders(&self, evidence: &Evidence, files: &[FileId]) -> Vec<(SymbolId, u32)> {
        let symbols = &evidence.graph.symbols;
        let all = files.iter().flat_map(|&file| evidence.graph.symbols_in(file));
        let mut leaders: Vec<_> = all
            .filter_map(|symbol| {
                Some((symbol, *self.0.get(symbol.index()).filter(|&&users| users > 0)?))
            })
            .filter(|&(symbol, _)| {
                symbols.kind.get(symbol).is_type() || symbols.kind.get(symbol).is_callable()
            })
            .collect();
        leaders.retain(|&(symbol, _)| !symbols.test.get(symbol));
        leaders.sort_by_key(|&(symbol, users)| {
            (!symbols.exported.get(symbol), std::cmp::Reverse(users))
        });
        // Build tags and overloads define one name several times.
        let mut names = FxHashSet::default();
        leaders.retain(|&(symbol, _)| names.insert(symbols.name.cell(symbol)));
        leaders
    }
}

/// The type of a member, or else the symbol itself.
fn owner(graph: &Graph, symbol: SymbolId) -> SymbolId {
    let kind = graph.symbols.kind.get(symbol);
    if !matches!(kind, SymbolKind::Method | SymbolKind::Property) && !graph.is_part(symbol) {
        return symbol;
    }
    let enclosing = graph.parent(symbol).filter(|&parent| graph.symbols.kind.get(parent).is_type());
    let declared =
        || graph.outgoing(symbol).find(|&edge| graph.edges.kind.get(edge) == EdgeKind::Member);
    enclosing.or_else(|| graph.edges.to.get(declared()?)).unwrap_or(symbol)
}

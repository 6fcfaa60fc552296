//! Finds the graph's definitions and parts the ways that an index names them.

use almanac_format::graph::{FileId, GraphRows, SymbolId, SymbolRow};
use almanac_format::table::Id;
use rustc_hash::FxHashMap;

use super::symbols::bare;

pub(super) struct Outline<'r, 'g> {
    pub graph: &'r GraphRows<'g>,
    by_place: FxHashMap<(FileId, u32, &'g str), SymbolId>,
    by_qualified: FxHashMap<(FileId, &'g str), SymbolId>,
}

impl<'r, 'g> Outline<'r, 'g> {
    pub(super) fn of(graph: &'r GraphRows<'g>) -> Self {
        let mut outline =
            Self { graph, by_place: FxHashMap::default(), by_qualified: FxHashMap::default() };
        for (id, row) in named(graph) {
            outline.by_place.entry((row.file, row.line, bare(row.name))).or_insert(id);
            outline.by_qualified.entry((row.file, row.qualified)).or_insert(id);
        }
        outline
    }

    pub(super) fn at(&self, file: FileId, line: u32, word: &'g str) -> Option<SymbolId> {
        self.by_place.get(&(file, line, bare(word))).copied()
    }

    pub(super) fn called(&self, file: FileId, qualified: &'g str) -> Option<SymbolId> {
        self.by_qualified.get(&(file, qualified)).copied()
    }

    /// The type that a symbol is written in.
    pub(super) fn owner(&self, symbol: SymbolId) -> Option<SymbolId> {
        self.graph.symbol(symbol).parent.filter(|&it| self.graph.symbol(it).kind.is_type())
    }
}

/// All that code can name.
pub(super) fn named<'r, 'g>(
    graph: &'r GraphRows<'g>,
) -> impl Iterator<Item = (SymbolId, &'r SymbolRow<'g>)> {
    let all = graph.symbols.iter().chain(&graph.parts).enumerate();
    all.filter(|(_, row)| row.kind.has_identifier()).map(|(at, row)| (SymbolId::at(at), row))
}

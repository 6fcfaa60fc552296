//! A declaration and its definitions, which are one thing. Uses lead to the definitions, so a
//! question about the declaration is one about those.

use almanac_format::graph::{self, EdgeKind, Graph, Language, SymbolId};

use super::{Direction, related};

pub fn is_declaration(graph: &Graph, symbol: SymbolId) -> bool {
    let language = super::family_of(graph, symbol);
    language == Language::C && graph::is_declaration(language, graph.symbols.signature.get(symbol))
}

/// One for each system or program. None if the symbol is no declaration.
pub fn definitions(graph: &Graph, symbol: SymbolId) -> Vec<SymbolId> {
    if is_declaration(graph, symbol) {
        joined(graph, symbol, Direction::Callers)
    } else {
        Vec::new()
    }
}

pub fn declarations(graph: &Graph, symbol: SymbolId) -> Vec<SymbolId> {
    joined(graph, symbol, Direction::Callees)
}

/// The symbol itself, then its definitions.
pub(crate) fn with_definitions(
    graph: &Graph,
    symbol: SymbolId,
) -> impl Iterator<Item = SymbolId> + use<> {
    std::iter::once(symbol).chain(definitions(graph, symbol))
}

fn joined(graph: &Graph, symbol: SymbolId, direction: Direction) -> Vec<SymbolId> {
    related(graph, symbol, &[EdgeKind::Define], direction).into_iter().map(|(it, _)| it).collect()
}

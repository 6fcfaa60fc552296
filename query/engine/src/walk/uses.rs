//! The uses of a symbol that no link stands for, and the order in which users are listed.

use almanac_format::graph::reason::IMPORTED;
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, Language, Role, SymbolId, Usage};
use rustc_hash::FxHashSet;

use super::Direction;

/// Calls with no known target: towards `Callers` those of the symbol's name, towards `Callees`
/// those that it makes.
pub fn unresolved_calls(graph: &Graph, symbol: SymbolId, direction: Direction) -> Vec<EdgeId> {
    let edges = &graph.edges;
    let is_call = |edge: &EdgeId| edges.kind.get(*edge) == EdgeKind::Call;
    let is_unknown = |edge: &EdgeId| edges.confidence.get(*edge) == Confidence::Unknown;
    match direction {
        Direction::Callers => unresolved_uses(graph, symbol).into_iter().filter(is_call).collect(),
        Direction::Callees => graph.outgoing(symbol).filter(is_call).filter(is_unknown).collect(),
    }
}

/// The calls and references of a symbol's name whose target is unknown.
pub fn unresolved_uses(graph: &Graph, symbol: SymbolId) -> Vec<EdgeId> {
    let edges = &graph.edges;
    let could_name_it = |edge: &EdgeId| {
        edges.confidence.get(*edge) == Confidence::Unknown
            && matches!(edges.kind.get(*edge), EdgeKind::Call | EdgeKind::Reference)
            && family_of(graph, edges.from.get(*edge)) == family_of(graph, symbol)
    };
    graph.edges_naming(symbol).filter(could_name_it).collect()
}

/// The uses of a symbol that are no calls. Its own code says nothing, nor does an import in a file
/// that goes on to use it.
pub fn other_uses(graph: &Graph, symbol: SymbolId) -> Vec<EdgeId> {
    let edges = &graph.edges;
    let is_import = |edge| edges.reason.get(edge) == IMPORTED;
    let file_of = |edge| graph.symbols.file.get(edges.from.get(edge));
    let mut uses: Vec<_> = graph
        .incoming(symbol)
        .filter(|&edge| edges.kind.get(edge) == EdgeKind::Reference)
        .filter(|&edge| edges.usage.get(edge) != Usage::Receiver)
        .collect();
    if !uses.is_empty() {
        let own = FxHashSet::from_iter(super::seeds(graph, symbol));
        let using: FxHashSet<_> =
            graph.incoming(symbol).filter(|&edge| !is_import(edge)).map(file_of).collect();
        uses.retain(|&edge| {
            !(own.contains(&edges.from.get(edge))
                || is_import(edge) && using.contains(&file_of(edge)))
        });
    }
    uses
}

/// The same for symbols whose languages can name each other.
pub(crate) fn family_of(graph: &Graph, symbol: SymbolId) -> Language {
    graph.files.language.get(graph.symbols.file.get(symbol)).family()
}

/// Sorts the product's own code before examples, and those before tests.
pub fn remoteness(graph: &Graph, symbol: SymbolId) -> (bool, bool) {
    (
        graph.symbols.test.get(symbol),
        graph.files.role.get(graph.symbols.file.get(symbol)) != Role::Implementation,
    )
}

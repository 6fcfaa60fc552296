//! The uses of a symbol that no link stands for, and the order in which users are listed.

use almanac_format::graph::reason::IMPORTED;
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, Role, SymbolId};
use rustc_hash::FxHashSet;

use super::Direction;

/// Calls with no known target: towards `Callers` those of the symbol's name, towards `Callees`
/// those that it makes.
pub fn unresolved_calls(graph: &Graph, symbol: SymbolId, direction: Direction) -> Vec<EdgeId> {
    let edges = &graph.edges;
    let is_unresolved = |edge: &EdgeId| {
        edges.confidence.get(*edge) == Confidence::Unknown
            && edges.kind.get(*edge) == EdgeKind::Call
    };
    let family = |symbol| graph.files.language.get(graph.symbols.file.get(symbol)).family();
    let could_name_it = |edge: &EdgeId| family(edges.from.get(*edge)) == family(symbol);
    match direction {
        Direction::Callers => {
            graph.edges_naming(symbol).filter(is_unresolved).filter(could_name_it).collect()
        }
        Direction::Callees => graph.outgoing(symbol).filter(is_unresolved).collect(),
    }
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

/// Sorts the product's own code before examples, and those before tests.
pub fn remoteness(graph: &Graph, symbol: SymbolId) -> (bool, bool) {
    (
        graph.symbols.test.get(symbol),
        graph.files.role.get(graph.symbols.file.get(symbol)) != Role::Implementation,
    )
}

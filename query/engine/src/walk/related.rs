//! The other ends of a symbol's edges. Where one interface stands for many alike, they are given as
//! if each had edges of its own.

use almanac_format::graph::reason::ALIKE;
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, SymbolId};

use super::Direction;

/// Of edges of some kinds: their sources towards `Callers`, their targets towards `Callees`.
pub fn related(
    graph: &Graph,
    symbol: SymbolId,
    kinds: &[EdgeKind],
    direction: Direction,
) -> Vec<(SymbolId, EdgeId)> {
    let edges = &graph.edges;
    let is_alike = |edge| edges.reason.get(edge) == ALIKE;
    let less_sure = |one, other| {
        if edges.confidence.get(other) == Confidence::Resolved { one } else { other }
    };
    let mut found = Vec::new();
    for (other, edge) in stored(graph, symbol, kinds, direction) {
        let kind = edges.kind.get(edge);
        if !matches!(kind, EdgeKind::Implement | EdgeKind::Override) {
            found.push((other, edge));
            continue;
        }
        let beyond = || stored(graph, other, &[kind], direction).into_iter();
        match (direction, is_alike(edge)) {
            (Direction::Callers, true) => {
                found.extend(beyond().map(|(heir, its)| (heir, less_sure(its, edge))));
            }
            (Direction::Callers, false) => found.push((other, edge)),
            (Direction::Callees, true) => {}
            (Direction::Callees, false) => {
                found.push((other, edge));
                let alike = beyond().filter(|&(_, its)| is_alike(its));
                found.extend(alike.map(|(twin, its)| (twin, less_sure(edge, its))));
            }
        }
    }
    found
}

fn stored(
    graph: &Graph,
    symbol: SymbolId,
    kinds: &[EdgeKind],
    direction: Direction,
) -> Vec<(SymbolId, EdgeId)> {
    let edges = &graph.edges;
    let is_wanted = |edge: &EdgeId| kinds.contains(&edges.kind.get(*edge));
    match direction {
        Direction::Callers => graph
            .incoming(symbol)
            .filter(is_wanted)
            .map(|edge| (edges.from.get(edge), edge))
            .collect(),
        Direction::Callees => graph
            .outgoing(symbol)
            .filter(is_wanted)
            .filter_map(|edge| Some((edges.to.get(edge)?, edge)))
            .collect(),
    }
}

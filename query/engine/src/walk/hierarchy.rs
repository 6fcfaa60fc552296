//! What inherits from what, and what overrides what.

use almanac_format::graph::{Confidence, EdgeKind, Graph, SymbolId, SymbolKind};
use rustc_hash::FxHashSet;

use super::{Direction, Link, Via, related};

/// A call names the very class that it makes, so these never dispatch.
pub(crate) const CONSTRUCTORS: &[&str] = &["__init__", "__new__", "constructor"];

/// The classes that a class inherits from (towards `Callees`) or that inherit from it, nearest
/// first.
pub(super) fn inheritance(
    graph: &Graph,
    class: SymbolId,
    direction: Direction,
) -> impl Iterator<Item = SymbolId> + use<> {
    closure(graph, class, &[EdgeKind::Inherit], direction).into_iter().map(|(other, _)| other)
}

/// Whether a type has an ancestor whose members are unknown: one outside the repository, or beyond
/// as many as the indexer looks at.
pub fn has_outside_base(graph: &Graph, class: SymbolId) -> bool {
    const MAX_ANCESTORS: usize = 100;
    let kinds = [EdgeKind::Inherit, EdgeKind::Implement];
    let mut lineage = vec![class];
    for next in 0..MAX_ANCESTORS {
        let Some(&heir) = lineage.get(next) else { return false };
        let bases = related(graph, heir, &kinds, Direction::Callees);
        if bases.len() < graph.symbols.bases.get(heir).lines().count() {
            return true;
        }
        for (base, _) in bases {
            // One that declares no base adds nothing.
            if !graph.symbols.bases.get(base).is_empty() && !lineage.contains(&base) {
                lineage.push(base);
            }
        }
    }
    true
}

/// Towards `Callees`, the declarations that a method overrides at any distance; towards `Callers`,
/// the methods that override it. Each comes with whether it rests on a guess.
pub fn overridden(graph: &Graph, method: SymbolId, direction: Direction) -> Vec<(SymbolId, bool)> {
    match graph.symbols.kind.get(method) {
        SymbolKind::Method | SymbolKind::Property | SymbolKind::Function | SymbolKind::Field => {
            closure(graph, method, &[EdgeKind::Override], direction)
        }
        _ => Vec::new(),
    }
}

/// The types that extend or implement a type, or the members that override a member, at any
/// distance.
pub fn heirs(graph: &Graph, symbol: SymbolId) -> Vec<SymbolId> {
    let kinds = [EdgeKind::Inherit, EdgeKind::Implement, EdgeKind::Override];
    closure(graph, symbol, &kinds, Direction::Callers).into_iter().map(|(heir, _)| heir).collect()
}

/// A link to each member that overrides this one, at any distance.
pub(super) fn implementations(graph: &Graph, member: SymbolId) -> Vec<Link> {
    let link = |(symbol, is_guess)| {
        let edge =
            graph.outgoing(symbol).find(|&it| graph.edges.kind.get(it) == EdgeKind::Override)?;
        Some(Link { symbol, edge, via: Via::Override, is_guess })
    };
    let is_constructor = CONSTRUCTORS.contains(&graph.symbols.name.get(member));
    let overrides = overridden(graph, member, Direction::Callers).into_iter();
    overrides.filter(|_| !is_constructor).filter_map(link).collect()
}

fn closure(
    graph: &Graph,
    start: SymbolId,
    kinds: &[EdgeKind],
    direction: Direction,
) -> Vec<(SymbolId, bool)> {
    let mut found = vec![(start, false)];
    let mut seen = FxHashSet::default();
    for next in 0.. {
        let Some(&(symbol, is_guess)) = found.get(next) else { break };
        for (other, edge) in related(graph, symbol, kinds, direction) {
            if other != start && seen.insert(other) {
                found.push((
                    other,
                    is_guess || graph.edges.confidence.get(edge) != Confidence::Resolved,
                ));
            }
        }
    }
    found.split_off(1)
}

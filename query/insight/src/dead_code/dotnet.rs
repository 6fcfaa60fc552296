//! What .NET and its libraries reach without naming it.

use almanac_engine::walk;
use almanac_format::graph::{Graph, SymbolId, SymbolRow};

use super::conventions::lists;
use super::wiring;
use crate::mentions::has_word;

/// The methods that `foreach`, `await`, `using`, initialisers and queries stand for.
const CALLED_BY_SYNTAX: &str = "Add Deconstruct Dispose DisposeAsync GetAsyncEnumerator GetAwaiter GetEnumerator \
    GetPinnableReference GetResult MoveNext MoveNextAsync OnCompleted PrintMembers Select SelectMany Slice Where";

/// A constructor that nothing calls is there for a container or a serialiser, or to forbid
/// instances. A class of extensions is used without being named.
pub(super) fn may_be_dead(graph: &Graph, symbol: SymbolId) -> bool {
    let row = graph.symbols.row(symbol);
    let is_outside = |edge| graph.lineage(graph.edges.from.get(edge)).all(|it| it != symbol);
    let is_reached = |member| {
        !graph.symbols.dynamic.get(member).is_empty() && graph.symbols.name.get(member) == "Main"
            || graph.incoming(member).any(is_outside)
    };
    if row.kind.is_type() {
        let extends = |member| graph.symbols.signature.get(member).contains("(this ");
        return !graph.children(symbol).any(extends)
            && !graph.descendants(symbol).chain(graph.parts_of(symbol)).any(is_reached);
    }
    row.parent.is_none_or(|parent| graph.symbols.name.get(parent) != row.name)
        && !has_word(row.signature, "override")
        && !lists(CALLED_BY_SYNTAX, row.name)
}

/// How a symbol may well be reached without its name.
pub(super) fn sign(graph: &Graph, symbol: SymbolId) -> Option<&'static str> {
    let is_partial = |it| has_word(graph.symbols.signature.get(it), "partial");
    if graph.lineage(symbol).take(2).any(is_partial) {
        return Some("another part of its type, or generated code, may use it");
    }
    let row = graph.symbols.row(symbol);
    if !row.kind.is_type() {
        // An interface asks only for public methods, where a base class may call any by its name.
        let first_base = row.parent.and_then(|class| graph.symbols.bases.get(class).lines().next());
        let is_interface =
            |name: &str| matches!(name.as_bytes(), [b'I', b'A'..=b'Z', b'a'..=b'z', ..]);
        let is_asked =
            has_word(row.signature, "public") || first_base.is_some_and(|it| !is_interface(it));
        return wiring::sign(graph, symbol).filter(|_| is_asked);
    }
    (!row.bases.is_empty()).then(|| match walk::has_outside_base(graph, symbol) {
        true => "a library may find it by its base",
        false => "code may look for the heirs of its base",
    })
}

/// What is only `internal` is open to reflection, and to other assemblies that are let in.
pub(super) fn doubt(row: &SymbolRow) -> Option<&'static str> {
    let is_private =
        !["public", "protected", "internal"].iter().any(|it| has_word(row.signature, it))
            && row.qualified.contains('.');
    (!is_private).then_some("reflection, or an assembly that sees its internals, may reach it")
}

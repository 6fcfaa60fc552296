//! What the JVM and its libraries reach without naming it.

use almanac_format::graph::{Graph, SymbolId, SymbolRow};

use super::conventions::lists;
use crate::mentions::has_word;

/// The methods of `Object`, and those that serialisation and agents look for.
const CALLED_BY_NAME: &str = "equals hashCode toString clone finalize readObject writeObject \
    readObjectNoData readResolve writeReplace premain agentmain";

/// A constructor that nothing calls is there for reflection, or to forbid instances.
pub(super) fn may_be_dead(graph: &Graph, symbol: SymbolId) -> bool {
    let row = graph.symbols.row(symbol);
    row.parent.is_none_or(|parent| graph.symbols.name.get(parent) != row.name)
        && !row.decorators.lines().any(|it| it == "@Override")
        && !has_word(row.signature, "override")
        && !lists(CALLED_BY_NAME, row.name)
}

/// What is only hidden by its package, or by the class around it, is open to reflection.
pub(super) fn doubt(row: &SymbolRow) -> Option<&'static str> {
    if has_word(row.signature, "native") || has_word(row.signature, "external") {
        return Some("native code may register it");
    }
    (!has_word(row.signature, "private"))
        .then_some("reflection, or its package in another module, may reach it")
}

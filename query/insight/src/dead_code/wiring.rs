//! The signs in the graph that a definition is reached without its name.

use almanac_engine::walk;
use almanac_format::graph::{EdgeKind, Graph, Language, SymbolId, SymbolKind};

use super::conventions::{GO_INTERFACE_METHODS, REGISTERING_BASES, lists};

/// No more of a class's relatives are looked at.
const MAX_RELATIVES: usize = 64;

pub(super) fn sign(graph: &Graph, symbol: SymbolId) -> Option<&'static str> {
    let row = graph.symbols.row(symbol);
    let parent = row.parent?;
    let language = graph.files.language.get(row.file).family();
    let is_in_type = graph.symbols.kind.get(parent).is_type();
    let is_open_method = row.kind == SymbolKind::Method && !row.name.starts_with('#');
    let has_outside_base = |class| walk::has_outside_base(graph, class);
    // In Kotlin, an override says that it is one.
    let may_override = is_open_method && graph.files.language.get(row.file) != Language::Kotlin;
    if may_override && is_in_type && heirs(graph, parent).into_iter().any(has_outside_base) {
        Some("it may override a library's method")
    } else if is_open_method && language == Language::Go && lists(GO_INTERFACE_METHODS, row.name) {
        Some("the standard library calls methods of that name")
    } else if is_open_method && language == Language::JavaScript && is_loose(graph, symbol) {
        Some("whoever gets its object may call it")
    } else if row.kind == SymbolKind::Class && is_registered(graph, symbol) {
        Some("its base takes note of each class that derives from it")
    } else if row.exported && !is_in_type && is_loaded_by_pattern(graph, parent) {
        Some("its file is imported by a pattern")
    } else {
        None
    }
}

/// A class and those that derive from it. A mixin overrides the methods of their other bases.
fn heirs(graph: &Graph, class: SymbolId) -> Vec<SymbolId> {
    relatives(class, |class| {
        let edges =
            graph.incoming(class).filter(|&it| graph.edges.kind.get(it) == EdgeKind::Inherit);
        edges.map(|edge| graph.edges.from.get(edge)).take(MAX_RELATIVES).collect()
    })
}

fn is_registered(graph: &Graph, class: SymbolId) -> bool {
    let ancestors = relatives(class, |class| {
        let edges =
            graph.outgoing(class).filter(|&it| graph.edges.kind.get(it) == EdgeKind::Inherit);
        edges.filter_map(|edge| graph.edges.to.get(edge)).collect()
    });
    ancestors.into_iter().any(|ancestor| {
        let mut bases = graph.symbols.bases.get(ancestor).lines();
        let mut members = graph.children(ancestor).map(|it| graph.symbols.name.get(it));
        bases.any(|base| lists(REGISTERING_BASES, base.rsplit('.').next().unwrap_or(base)))
            || ancestor != class && members.any(|name| name == "__init_subclass__")
    })
}

fn relatives(class: SymbolId, next: impl Fn(SymbolId) -> Vec<SymbolId>) -> Vec<SymbolId> {
    let mut all = vec![class];
    for position in 0..MAX_RELATIVES {
        let Some(&known) = all.get(position).filter(|_| all.len() < MAX_RELATIVES) else { break };
        all.extend(next(known));
    }
    all
}

/// Whether a method is set on an object that is not the repository's, as `self.onmessage` is, or
/// stands in a literal that has no name.
fn is_loose(graph: &Graph, method: SymbolId) -> bool {
    let is_outermost = graph.parent(method) == graph.file_symbol(graph.symbols.file.get(method));
    is_outermost
        && !graph.path_of(method).ends_with(".vue")
        && !graph.outgoing(method).any(|edge| graph.edges.kind.get(edge) == EdgeKind::Member)
}

fn is_loaded_by_pattern(graph: &Graph, module: SymbolId) -> bool {
    graph.incoming(module).any(|edge| {
        graph.edges.kind.get(edge) == EdgeKind::Import && graph.edges.name.get(edge).contains('*')
    })
}

//! The way between what a call names and what it runs, for a call from another repository. That one
//! knows only a name, so it names a class for its constructor and a declaration for its
//! implementations.

use almanac_format::graph::{Graph, SymbolId, SymbolKind};

use super::hierarchy::{CONSTRUCTORS, inheritance, overridden};
use super::{Direction, Via};

#[derive(Clone, Copy)]
pub struct Callee {
    pub symbol: SymbolId,
    pub via: Via,
    pub is_guess: bool,
}

impl Callee {
    fn direct(symbol: SymbolId) -> Self {
        Self { symbol, via: Via::Call, is_guess: false }
    }

    fn dispatched((symbol, is_guess): (SymbolId, bool)) -> Self {
        Self { symbol, via: Via::Dispatch, is_guess }
    }
}

/// What a call may name to run a symbol: first itself, then a constructor's classes or what a
/// method overrides.
pub fn called_as(graph: &Graph, symbol: SymbolId) -> Vec<Callee> {
    let mut names = vec![Callee::direct(symbol)];
    if is_constructor(graph, symbol) {
        names.extend(constructed_classes(graph, symbol).into_iter().map(Callee::direct));
    } else {
        names.extend(
            overridden(graph, symbol, Direction::Callees).into_iter().map(Callee::dispatched),
        );
    }
    names
}

/// What may run when a call names a symbol: first itself, then a class's constructor or a method's
/// overrides.
pub fn run_by_calling(graph: &Graph, symbol: SymbolId) -> Vec<Callee> {
    let mut run = vec![Callee::direct(symbol)];
    if graph.symbols.kind.get(symbol) == SymbolKind::Class {
        run.extend(constructor_of(graph, symbol).map(Callee::direct));
    } else if !is_constructor(graph, symbol) {
        run.extend(
            overridden(graph, symbol, Direction::Callers).into_iter().map(Callee::dispatched),
        );
    }
    run
}

pub fn is_constructor(graph: &Graph, symbol: SymbolId) -> bool {
    graph.symbols.kind.get(symbol) == SymbolKind::Method
        && CONSTRUCTORS.contains(&graph.symbols.name.get(symbol))
}

/// The class's own constructor, or the nearest one that it inherits.
fn constructor_of(graph: &Graph, class: SymbolId) -> Option<SymbolId> {
    let own = |class| graph.children(class).find(|&member| is_constructor(graph, member));
    own(class).or_else(|| inheritance(graph, class, Direction::Callees).find_map(own))
}

/// The constructor's class, and the subclasses that inherit it.
fn constructed_classes(graph: &Graph, constructor: SymbolId) -> Vec<SymbolId> {
    let Some(class) = graph.parent(constructor) else { return Vec::new() };
    let subclasses = inheritance(graph, class, Direction::Callers);
    std::iter::once(class)
        .chain(subclasses.filter(|&it| constructor_of(graph, it) == Some(constructor)))
        .collect()
}

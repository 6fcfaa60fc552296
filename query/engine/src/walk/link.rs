//! One hop along calls. A call is stored against the declaration that it names, so dispatch is
//! added here.

use almanac_format::graph::reason::{ON_SELF, ON_SUPER};
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, SymbolId, SymbolKind};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::hierarchy::{CONSTRUCTORS, inheritance, overridden};

almanac_format::vocabulary! {
    pub enum Direction {
        Callers = 0 as "callers",
        Callees = 1 as "callees",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    Call,
    /// The call names an interface, trait or base method that the callee implements.
    Dispatch,
    /// A request whose URL matches a route: a heuristic.
    Http,
    /// Any other use of the name: a read, a write, a type, a function passed as a value.
    Reference,
    /// It overrides or implements the other, and so must keep to its signature.
    Override,
}

impl Via {
    /// What text answers put after a name.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Call => "",
            Self::Dispatch => " [dispatch]",
            Self::Http => " [HTTP, heuristic]",
            Self::Reference => "",
            Self::Override => " [implements it]",
        }
    }
}

/// `S` is whatever names a symbol: its id, with its repository if there are several.
#[derive(Clone, Copy, Debug)]
pub struct Link<S = SymbolId> {
    /// The caller or the callee, whichever was asked for.
    pub symbol: S,
    /// The call site.
    pub edge: EdgeId,
    pub via: Via,
    pub is_guess: bool,
}

impl Link {
    /// As sure as its edge is.
    pub(super) fn along(graph: &Graph, symbol: SymbolId, edge: EdgeId, via: Via) -> Self {
        Self {
            symbol,
            edge,
            via,
            is_guess: graph.edges.confidence.get(edge) != Confidence::Resolved,
        }
    }

    pub(super) fn new(graph: &Graph, symbol: SymbolId, edge: EdgeId) -> Option<Self> {
        match graph.edges.kind.get(edge) {
            EdgeKind::Call => Some(Self::along(graph, symbol, edge, Via::Call)),
            EdgeKind::Http => Some(Self { symbol, edge, via: Via::Http, is_guess: false }),
            _ => None,
        }
    }

    pub fn leading_to<S>(self, symbol: S) -> Link<S> {
        Link { symbol, edge: self.edge, via: self.via, is_guess: self.is_guess }
    }

    pub(super) fn dispatched(self, symbol: SymbolId, is_guess: bool) -> Self {
        Self { symbol, via: Via::Dispatch, is_guess: self.is_guess || is_guess, ..self }
    }
}

/// A link for each call site, direct calls first.
pub fn links(graph: &Graph, symbol: SymbolId, direction: Direction) -> Vec<Link> {
    crate::leash::check();
    let of_one = |symbol| match direction {
        Direction::Callers => callers(graph, symbol),
        Direction::Callees => callees(graph, symbol),
    };
    super::with_definitions(graph, symbol).flat_map(of_one).collect()
}

fn callers(graph: &Graph, symbol: SymbolId) -> Vec<Link> {
    let direct = |callee| {
        graph.incoming(callee).filter_map(|edge| Link::new(graph, graph.edges.from.get(edge), edge))
    };
    let mut links: Vec<_> = direct(symbol).collect();
    for (declaration, is_guess) in overridden(graph, symbol, Direction::Callees) {
        let dispatching = direct(declaration).filter(|link| may_dispatch(graph, link, symbol));
        links.extend(dispatching.map(|link| link.dispatched(link.symbol, is_guess)));
    }
    links
}

fn callees(graph: &Graph, symbol: SymbolId) -> Vec<Link> {
    let direct =
        graph.outgoing(symbol).filter_map(|edge| Link::new(graph, graph.edges.to.get(edge)?, edge));
    let mut links: Vec<_> = direct.collect();
    for link in links.clone() {
        let implementations = overridden(graph, link.symbol, Direction::Callers).into_iter();
        let reached = implementations
            .filter(|&(implementation, _)| may_dispatch(graph, &link, implementation));
        links.extend(
            reached.map(|(implementation, is_guess)| link.dispatched(implementation, is_guess)),
        );
    }
    links
}

/// Whether a call of a declaration may run this implementation of it.
pub(super) fn may_dispatch(graph: &Graph, call: &Link, implementation: SymbolId) -> bool {
    if call.via == Via::Http || CONSTRUCTORS.contains(&graph.symbols.name.get(implementation)) {
        return false;
    }
    let class_of = |symbol| {
        graph
            .lineage(symbol)
            .skip(1)
            .find(|&owner| graph.symbols.kind.get(owner) == SymbolKind::Class)
    };
    let with_subclasses = |class| inheritance(graph, class, Direction::Callers).chain([class]);
    match (
        graph.edges.reason.get(call.edge),
        class_of(graph.edges.from.get(call.edge)),
        class_of(implementation),
    ) {
        (ON_SUPER, ..) => false,
        // Some class must have both the caller and the implementation, which siblings do only
        // through a mixin.
        (ON_SELF, Some(caller), Some(owner))
            if graph.edges.to.get(call.edge).and_then(class_of) != Some(caller) =>
        {
            let heirs: FxHashSet<_> = with_subclasses(owner).collect();
            with_subclasses(caller).any(|class| heirs.contains(&class))
        }
        _ => true,
    }
}

//! One hop to all that depends on a symbol: its calls and other uses, and those that reach it
//! through a declaration which it implements.

use std::collections::BTreeMap;

use almanac_format::graph::reason::ON_SUPER;
use almanac_format::graph::{Graph, SymbolId};
use rustc_hash::FxHashMap;

use super::hierarchy::overridden;
use super::link::may_dispatch;
use super::{Direction, Link, Via, other_uses};

/// A link for each site.
pub fn users(graph: &Graph, symbol: SymbolId) -> Vec<Link> {
    Users::new(graph).take(symbol)
}

/// Each user of any of these symbols, with the sorted lines on which it uses them.
pub fn lines_of_use(graph: &Graph, symbols: &[SymbolId]) -> BTreeMap<SymbolId, Vec<u32>> {
    let mut users = Users::new(graph);
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for link in symbols.iter().flat_map(|&symbol| users.take(symbol)) {
        all.entry(link.symbol).or_default().push(graph.edges.line.get(link.edge));
    }
    for lines in all.values_mut() {
        lines.sort_unstable();
        lines.dedup();
    }
    all
}

/// The users of one symbol after another. Each use of a declaration is given for only one of its
/// implementations, or a walk would cost their number times that of the uses.
pub struct Users<'g> {
    graph: &'g Graph<'g>,
    /// What is left of each declaration's uses, by whether only a guess leads to it.
    left: FxHashMap<(SymbolId, bool), Vec<Link>>,
}

impl<'g> Users<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, left: FxHashMap::default() }
    }

    pub fn take(&mut self, symbol: SymbolId) -> Vec<Link> {
        super::with_definitions(self.graph, symbol).flat_map(|it| self.take_own(it)).collect()
    }

    fn take_own(&mut self, symbol: SymbolId) -> Vec<Link> {
        crate::leash::check();
        let graph = self.graph;
        let mut links = direct(graph, symbol);
        for (declaration, is_guess) in overridden(graph, symbol, Direction::Callees) {
            let left = self.left.entry((declaration, is_guess)).or_insert_with(|| {
                let mut uses = direct(graph, declaration);
                uses.retain(|link| graph.edges.reason.get(link.edge) != ON_SUPER);
                uses
            });
            let taken = left.extract_if(.., |link| may_dispatch(graph, link, symbol));
            links.extend(taken.map(|link| link.dispatched(link.symbol, is_guess)));
        }
        self.left.insert((symbol, false), Vec::new());
        links
    }
}

fn direct(graph: &Graph, symbol: SymbolId) -> Vec<Link> {
    let source = |edge| graph.edges.from.get(edge);
    let calls = graph.incoming(symbol).filter_map(|edge| Link::new(graph, source(edge), edge));
    let others = other_uses(graph, symbol).into_iter();
    calls.chain(others.map(|edge| Link::along(graph, source(edge), edge, Via::Reference))).collect()
}

//! Follows the graph from what a report names to what implements it.

use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

use crate::search::hits::{greatest, keep_best};

/// How much of what reaches a definition goes on from it. One with many ways on gives each less.
const ONWARD: f32 = 0.6;
/// Only this many definitions are followed at each step.
const FRONTIER: usize = 40;
const GUESS_SHARE: f32 = 0.4;
/// What everything uses is reached from anywhere, so it gets less by this power of its uses.
const POPULARITY_POWER: f32 = 0.35;
// More than these say nothing of any one of them.
const MAX_OVERRIDES: usize = 60;
const MAX_USES: usize = 480;

pub(super) type Flow = FxHashMap<SymbolId, f32>;

/// What the seeds use, at up to `steps` removes. The greatest value is 1.
pub(super) fn down(graph: &Graph, seeds: &Flow, steps: usize) -> Flow {
    spread(graph, seeds, steps, |symbol| {
        let mut ways: Vec<_> = graph
            .outgoing(symbol)
            .filter_map(|edge| Some((graph.edges.to.get(edge)?, sureness(graph, edge))))
            .collect();
        if graph.symbols.kind.get(symbol).is_type() {
            ways.extend(graph.members(symbol).map(|member| (member, 1.0)));
        } else {
            let is_override = |&edge: &EdgeId| graph.edges.kind.get(edge) == EdgeKind::Override;
            let overrides = graph.incoming(symbol).filter(is_override).take(MAX_OVERRIDES);
            ways.extend(overrides.map(|edge| (graph.edges.from.get(edge), GUESS_SHARE)));
        }
        ways
    })
}

/// What uses the seeds.
pub(super) fn up(graph: &Graph, seeds: &Flow) -> Flow {
    spread(graph, seeds, 1, |symbol| {
        let uses = graph.incoming(symbol).filter(|_| graph.incoming(symbol).len() <= MAX_USES);
        uses.map(|edge| (graph.edges.from.get(edge), sureness(graph, edge))).collect()
    })
}

/// The types that the seeds inherit from, whose methods they have too.
pub(super) fn bases(graph: &Graph, seeds: &Flow) -> Flow {
    spread(graph, seeds, 3, |symbol| {
        let is_base = |&edge: &EdgeId| graph.edges.kind.get(edge) == EdgeKind::Inherit;
        let bases = graph.outgoing(symbol).filter(is_base);
        bases.filter_map(|edge| Some((graph.edges.to.get(edge)?, 1.0))).collect()
    })
}

fn spread(
    graph: &Graph,
    seeds: &Flow,
    steps: usize,
    ways_from: impl Fn(SymbolId) -> Vec<(SymbolId, f32)>,
) -> Flow {
    let mut reached = Flow::default();
    let mut frontier = Vec::from_iter(seeds.clone());
    for _ in 0..steps {
        keep_best(&mut frontier, FRONTIER, |&(symbol, amount)| (amount, symbol));
        let mut next = Flow::default();
        for (symbol, amount) in frontier {
            let mut ways = ways_from(symbol);
            ways.retain(|&(to, _)| {
                to != symbol
                    && !graph.is_part(to)
                    && !graph.symbols.test.get(to)
                    && graph.symbols.kind.get(to) != SymbolKind::File
            });
            ways.sort_unstable_by(|left, right| {
                left.0.cmp(&right.0).then(right.1.total_cmp(&left.1))
            });
            ways.dedup_by_key(|way| way.0);
            let each = ONWARD * amount / (ways.len() as f32).sqrt();
            for (to, sureness) in ways {
                let popularity = (graph.incoming(to).len() as f32 + 1.0).powf(POPULARITY_POWER);
                *next.entry(to).or_default() += each * sureness / popularity;
            }
        }
        next.iter().for_each(|(&symbol, amount)| *reached.entry(symbol).or_default() += amount);
        frontier = Vec::from_iter(next);
    }
    let most = greatest(reached.values().copied()).max(f32::MIN_POSITIVE);
    reached.values_mut().for_each(|amount| *amount = (*amount / most).sqrt());
    reached
}

fn sureness(graph: &Graph, edge: EdgeId) -> f32 {
    if graph.edges.confidence.get(edge) == Confidence::Resolved { 1.0 } else { GUESS_SHARE }
}

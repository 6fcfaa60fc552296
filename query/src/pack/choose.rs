//! Picks a pack's definitions: the best hits, and the callers, callees and types that connect them.

use almanac_format::graph::{Confidence, EdgeId, EdgeKind, FileId, Graph, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::{Quota, Ranking, keep_best};

/// An explanation often lies within one file, so a pack takes more from each than a search does.
pub const QUOTA: Quota = Quota { hits: 40, per_file: 6 };

/// A hit with less than this share of the best score is noise beside it.
const WEAKEST_SHARE: f32 = 0.4;
/// The neighbours of this many of the best hits are considered.
const SEEDS: usize = 8;
/// How much of a seed's score flows to its neighbours. A seed with many gives each less.
const FLOW: f32 = 0.45;
/// A symbol with more users than this is a utility that connects everything, and so explains nothing.
const MAX_USERS: usize = 40;
/// A neighbour never outranks the best hit.
const GREATEST_SHARE: f32 = 0.95;

pub struct Pick {
    pub symbol: SymbolId,
    pub file: FileId,
    /// Lines that show why it was picked: a stack frame, or its calls of other picks.
    pub anchors: Vec<u32>,
}

/// Best first.
pub fn picks(graph: &Graph, ranking: &Ranking) -> Vec<Pick> {
    let Some(best) = ranking.hits.first() else { return Vec::new() };
    let mut scores: FxHashMap<_, _> = ranking.hits.iter().map(|hit| (hit.symbol, hit.score / best.score)).collect();
    let wants_tests = graph.symbols.test.get(best.symbol);
    let seeds: Vec<_> = ranking.hits.iter().take(SEEDS).map(|hit| (hit.symbol, hit.score / best.score)).collect();

    let mut flows = FxHashMap::<SymbolId, Vec<f32>>::default();
    for &(seed, score) in seeds.iter().filter(|(_, score)| *score >= WEAKEST_SHARE) {
        for side in neighbours(graph, seed, wants_tests) {
            let flow = FLOW * score / (side.len() as f32).sqrt();
            side.into_iter().for_each(|neighbour| flows.entry(neighbour).or_default().push(flow));
        }
    }
    // Where few things match, as for a name, what surrounds the match is the rest of the answer.
    let is_sparse = seeds.iter().filter(|(_, score)| *score >= WEAKEST_SHARE).count() < SEEDS / 2;
    for (neighbour, flows) in flows.into_iter().filter(|(neighbour, _)| *neighbour != best.symbol) {
        let own = scores.get(&neighbour).copied().filter(|&own| own >= WEAKEST_SHARE);
        let start = own.or((flows.len() > 1 || is_sparse).then_some(WEAKEST_SHARE));
        if let Some(start) = start {
            let gain = (GREATEST_SHARE - start).max(0.0) * flows.iter().sum::<f32>().min(1.0);
            scores.insert(neighbour, start + gain);
        }
    }

    let mut ranked: Vec<_> = scores.into_iter().filter(|&(_, score)| score >= WEAKEST_SHARE).collect();
    keep_best(&mut ranked, QUOTA.hits, |&(symbol, score)| (score, symbol));
    let leaders: FxHashSet<_> = ranked.iter().take(SEEDS).map(|&(symbol, _)| symbol).collect();
    let pick = |(symbol, _)| {
        let links = graph.outgoing(symbol).filter(|&edge| callee(graph, edge).is_some_and(|to| leaders.contains(&to)));
        let pointed = ranking.hits.iter().filter(|hit| hit.symbol == symbol).filter_map(|hit| hit.line);
        let anchors = pointed.chain(links.map(|edge| graph.edges.line.get(edge))).collect();
        Pick { symbol, file: graph.symbols.file.get(symbol), anchors }
    };
    ranked.into_iter().map(pick).collect()
}

/// The target of an edge that is certainly a call.
pub fn callee(graph: &Graph, edge: EdgeId) -> Option<SymbolId> {
    let is_call =
        graph.edges.kind.get(edge) == EdgeKind::Call && graph.edges.confidence.get(edge) == Confidence::Resolved;
    graph.edges.to.get(edge).filter(|_| is_call)
}

/// What calls a symbol, and what it calls or is built from.
fn neighbours(graph: &Graph, symbol: SymbolId, with_tests: bool) -> [FxHashSet<SymbolId>; 2] {
    let is_telling = |&other: &SymbolId| {
        other != symbol
            && (with_tests || !graph.symbols.test.get(other))
            && graph.symbols.kind.get(other) != SymbolKind::File
            && graph
                .incoming(other)
                .filter(|&edge| !graph.symbols.test.get(graph.edges.from.get(edge)))
                .nth(MAX_USERS)
                .is_none()
    };
    let used = |edge| {
        let is_proven = graph.edges.confidence.get(edge) == Confidence::Resolved;
        callee(graph, edge).or(graph.edges.to.get(edge).filter(|&to| is_proven && graph.symbols.kind.get(to).is_type()))
    };
    let callers =
        graph.incoming(symbol).filter(|&edge| callee(graph, edge).is_some()).map(|edge| graph.edges.from.get(edge));
    [
        callers.filter(is_telling).take(MAX_USERS).collect(),
        graph.outgoing(symbol).filter_map(used).filter(is_telling).take(MAX_USERS).collect(),
    ]
}

/// The picks in their order, except that the best of each file not yet shown goes first: one more file is worth more
/// to a reader than one more signature.
pub fn one_per_file_first(picks: &[Pick], is_shown: impl Fn(FileId) -> bool) -> Vec<&Pick> {
    const NEW_FILES: usize = 5;
    let mut new_files = FxHashSet::default();
    let (mut first, rest): (Vec<_>, Vec<_>) = picks
        .iter()
        .partition(|pick| new_files.len() < NEW_FILES && !is_shown(pick.file) && new_files.insert(pick.file));
    first.extend(rest);
    first
}

//! Picks a pack's definitions: the best hits, and the callers, callees and types that connect them.

use almanac_format::graph::{Confidence, EdgeId, EdgeKind, FileId, Graph, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::views;
use crate::search::{Filter, Hit, Quota, Ranking, Spread, chance_of_score, keep_best};

/// An explanation often lies within one file, so a pack takes more from each than a search does.
pub const QUOTA: Quota = Quota { hits: 60, spread: Spread::Bodies };

/// A hit with less than this share of the best score is noise beside it.
const WEAKEST_SHARE: f32 = 0.4;
/// A question is more often answered by what code does than by a type or a constant.
const DECLARATION_SHARE: f32 = 0.8;
/// What no definition of a file encloses is mostly imports.
const TOP_LEVEL_SHARE: f32 = 0.55;
/// The neighbours of this many of the best hits are considered.
const SEEDS: usize = 8;
/// How much of a seed's score flows to its neighbours. A seed with many gives each less.
const FLOW: f32 = 0.45;
/// A symbol with more users than this is a utility that connects everything, and so explains
/// nothing.
const MAX_USERS: usize = 40;
/// A type of no more lines is cheap enough to outline.
const SMALL_TYPE_LINES: u32 = 20;
/// A function of fewer lines is a getter or a shorthand, and connects nothing.
const TRIVIAL_LINES: u32 = 6;
/// This many of the best picks bring their component's markup and styles.
const COMPONENTS: usize = 2;
// A change to a component often goes on into its markup, and less often into its styles.
const MARKUP_SHARE: f32 = 0.4;
const STYLES_SHARE: f32 = 0.15;
/// Fitted chances are even within a file, and would fill a pack with its short functions.
const FAVOURITE_POWER: f32 = 0.5;
/// A neighbour never outranks the best hit.
const GREATEST_SHARE: f32 = 0.95;

pub(super) struct Pick {
    pub symbol: SymbolId,
    pub file: FileId,
    /// That it is the answer, if any pick is.
    pub chance: f32,
    /// Lines that show why it was picked: a stack frame, or its calls of other picks.
    pub anchors: Vec<u32>,
    /// Whether it only gives context to other picks: a class to its methods, or a file's top level
    /// to its definitions.
    pub is_brief: bool,
}

/// Best first.
pub(super) fn picks(graph: &Graph, ranking: &Ranking, filter: &Filter) -> Vec<Pick> {
    let Some(best) = ranking.hits.first() else { return Vec::new() };
    let worth = |hit: &Hit| {
        hit.score / best.score * if hit == best { 1.0 } else { kind_share(graph, hit.symbol) }
    };
    let mut ranked: Vec<_> = ranking.hits.iter().map(|hit| (hit.symbol, worth(hit))).collect();
    ranked.retain(|&(_, score)| score >= WEAKEST_SHARE);
    // Where few things match, as for a name, what surrounds the match is the rest of the answer.
    let is_sparse = ranked.len() < SEEDS / 2;
    if !ranking.is_fitted {
        ranked = with_connectors(graph, &ranked, is_sparse).into_iter().collect();
    }
    keep_best(&mut ranked, QUOTA.hits, |&(symbol, score)| (score, symbol));
    let odds_of = odds(graph, &ranked, if ranking.is_fitted { FAVOURITE_POWER } else { 0.0 });
    let odds: f32 = ranked.iter().map(|&(symbol, _)| odds_of[&symbol]).sum();

    let leaders: FxHashSet<_> = ranked.iter().take(SEEDS).map(|&(symbol, _)| symbol).collect();
    let pick = |(symbol, _)| {
        let links = graph
            .outgoing(symbol)
            .filter(|&edge| callee(graph, edge).is_some_and(|to| leaders.contains(&to)));
        let pointed =
            ranking.hits.iter().filter(|hit| hit.symbol == symbol).filter_map(|hit| hit.line);
        let anchors = pointed.chain(links.map(|edge| graph.edges.line.get(edge))).collect();
        let is_brief = !(is_sparse && symbol == best.symbol) && is_container(graph, symbol);
        Pick {
            symbol,
            file: graph.symbols.file.get(symbol),
            chance: odds_of[&symbol] / odds,
            anchors,
            is_brief,
        }
    };
    let mut picks: Vec<_> = ranked.into_iter().map(pick).collect();
    add_views(graph, &mut picks);
    picks.retain(|pick| filter.selects(pick.file));
    picks
}

/// Each one's chance, times this power of its share of its file's.
fn odds(graph: &Graph, ranked: &[(SymbolId, f32)], power: f32) -> FxHashMap<SymbolId, f32> {
    let mut files = FxHashMap::<FileId, f32>::default();
    for &(symbol, score) in ranked {
        *files.entry(graph.symbols.file.get(symbol)).or_default() += chance_of_score(score);
    }
    let odds = |&(symbol, score): &(SymbolId, f32)| {
        let own = chance_of_score(score);
        (symbol, own * (own / files[&graph.symbols.file.get(symbol)]).powf(power))
    };
    ranked.iter().map(odds).collect()
}

/// Puts a component's markup right after the best pick of it, and its styles after the leaders.
fn add_views(graph: &Graph, picks: &mut Vec<Pick>) {
    let mut seen = FxHashSet::default();
    let leaders = picks.iter().take(COMPONENTS).filter(|pick| seen.insert(pick.file));
    let leaders: Vec<_> = leaders.map(|pick| (pick.symbol, pick.file, pick.chance)).collect();
    for (leader, file, chance) in leaders {
        for (view, is_markup) in views::of(graph, file) {
            let position = |symbol| picks.iter().position(|pick| pick.symbol == symbol);
            let wanted = if is_markup { position(leader).map_or(0, |at| at + 1) } else { SEEDS };
            let known = position(view);
            if known.is_some_and(|at| at <= wanted) {
                continue;
            }
            let links =
                graph.outgoing(view).filter(|&edge| graph.edges.to.get(edge) == Some(leader));
            let anchors = links.map(|edge| graph.edges.line.get(edge)).collect();
            let file = graph.symbols.file.get(view);
            let chance = chance * if is_markup { MARKUP_SHARE } else { STYLES_SHARE };
            let new = Pick { symbol: view, file, chance, anchors, is_brief: false };
            let mut pick = known.map_or(new, |at| picks.remove(at));
            pick.chance = pick.chance.max(chance);
            picks.insert(wanted.min(picks.len()), pick);
        }
    }
}

/// The hits' scores, raised for those that are linked to the best ones, and with the symbols that
/// link several.
fn with_connectors(
    graph: &Graph,
    hits: &[(SymbolId, f32)],
    is_sparse: bool,
) -> FxHashMap<SymbolId, f32> {
    let wants_tests = hits.first().is_some_and(|&(best, _)| graph.symbols.test.get(best));
    let mut flows = FxHashMap::<SymbolId, Vec<f32>>::default();
    for &(seed, score) in hits.iter().take(SEEDS) {
        for side in neighbours(graph, seed, wants_tests) {
            let flow = FLOW * score / (side.len() as f32).sqrt();
            side.into_iter().for_each(|neighbour| flows.entry(neighbour).or_default().push(flow));
        }
    }
    let mut scores: FxHashMap<_, _> = hits.iter().copied().collect();
    for (neighbour, flows) in flows {
        let connects = is_sparse || (flows.len() > 1 && length(graph, neighbour) >= TRIVIAL_LINES);
        if let Some(start) = scores.get(&neighbour).copied().or(connects.then_some(WEAKEST_SHARE)) {
            scores.insert(
                neighbour,
                start + (GREATEST_SHARE - start).max(0.0) * flows.iter().sum::<f32>().min(1.0),
            );
        }
    }
    scores
}

fn kind_share(graph: &Graph, symbol: SymbolId) -> f32 {
    match graph.symbols.kind.get(symbol) {
        kind if kind.is_callable() || !is_code(graph, symbol) => 1.0,
        SymbolKind::File => TOP_LEVEL_SHARE,
        _ => DECLARATION_SHARE,
    }
}

/// Whether it is a file of code, or a type with too many methods to outline in passing.
fn is_container(graph: &Graph, symbol: SymbolId) -> bool {
    let has_methods =
        || graph.children(symbol).any(|member| graph.symbols.kind.get(member).is_callable());
    match graph.symbols.kind.get(symbol) {
        SymbolKind::File => is_code(graph, symbol) && graph.children(symbol).next().is_some(),
        kind => kind.is_type() && length(graph, symbol) > SMALL_TYPE_LINES && has_methods(),
    }
}

fn is_code(graph: &Graph, symbol: SymbolId) -> bool {
    graph.files.language.get(graph.symbols.file.get(symbol)).is_code()
}

fn length(graph: &Graph, symbol: SymbolId) -> u32 {
    graph.symbols.end_line.get(symbol).saturating_sub(graph.symbols.line.get(symbol))
}

/// The target of an edge that is certainly a call.
pub(super) fn callee(graph: &Graph, edge: EdgeId) -> Option<SymbolId> {
    let is_call = graph.edges.kind.get(edge) == EdgeKind::Call
        && graph.edges.confidence.get(edge) == Confidence::Resolved;
    graph.edges.to.get(edge).filter(|_| is_call)
}

/// What calls a symbol, and what it calls or is built from.
fn neighbours(graph: &Graph, symbol: SymbolId, with_tests: bool) -> [FxHashSet<SymbolId>; 2] {
    let is_telling = |&other: &SymbolId| {
        other != symbol
            && (with_tests || !graph.symbols.test.get(other))
            && graph.symbols.kind.get(other) != SymbolKind::File
            && users(graph, other, |_| true)
                .filter(|&it| !graph.symbols.test.get(it))
                .nth(MAX_USERS)
                .is_none()
    };
    let used = |edge| {
        let is_proven = graph.edges.confidence.get(edge) == Confidence::Resolved;
        callee(graph, edge).or(graph
            .edges
            .to
            .get(edge)
            .filter(|&to| is_proven && graph.symbols.kind.get(to).is_type()))
    };
    let callers = users(graph, symbol, |edge| callee(graph, edge).is_some());
    let mut seen = FxHashSet::default();
    let used = graph.outgoing(symbol).filter_map(used).filter(|&it| seen.insert(it));
    [
        callers.filter(is_telling).take(MAX_USERS).collect(),
        used.filter(is_telling).take(MAX_USERS).collect(),
    ]
}

/// Each once, though it has an edge for every site.
fn users(
    graph: &Graph,
    symbol: SymbolId,
    counts: impl Fn(EdgeId) -> bool,
) -> impl Iterator<Item = SymbolId> {
    let mut last = None;
    let sources = graph.incoming(symbol).filter(move |&edge| counts(edge));
    sources.map(|edge| graph.edges.from.get(edge)).filter(move |&it| last.replace(it) != Some(it))
}

//! All that calls and other uses lead to, breadth first, so that each symbol has its fewest hops.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use almanac_format::graph::{EdgeKind, Graph, SymbolId, SymbolKind, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hierarchy::implementations;
use super::users::Users;
use super::{Direction, Link, Via, links, related};

/// Keeps a walk from the most used function of a huge repository within some tens of milliseconds.
const MAX_STEPS: usize = 50_000;

#[derive(Clone, Copy, Debug)]
pub struct Step<S = SymbolId> {
    pub link: Link<S>,
    /// The symbol one hop nearer to the seeds.
    pub previous: S,
    pub depth: u32,
}

pub struct Reach<S = SymbolId> {
    /// Nearest first; each symbol once, and no seed.
    pub steps: Vec<Step<S>>,
    /// What only a guess leads to. The walk does not go on from these.
    pub guesses: Vec<Step<S>>,
    /// Whether the walk ended at its size limit.
    pub is_cut: bool,
    /// `None` for a seed.
    positions: FxHashMap<S, Option<usize>>,
}

/// What a question about a symbol is about: a type with its members, a file or function with all
/// that it encloses.
pub fn seeds(graph: &Graph, symbol: SymbolId) -> Vec<SymbolId> {
    let mut seeds: Vec<_> = std::iter::once(symbol).chain(graph.descendants(symbol)).collect();
    if graph.symbols.kind.get(symbol).is_type() {
        seeds.extend(graph.members(symbol).filter(|&member| graph.parent(member) != Some(symbol)));
    }
    let defined: Vec<_> = seeds.iter().flat_map(|&seed| super::definitions(graph, seed)).collect();
    if !defined.is_empty() {
        let mut seen = FxHashSet::from_iter(seeds.iter().copied());
        seeds.extend(defined.into_iter().filter(|&it| seen.insert(it)));
    }
    let parts: Vec<_> = seeds.iter().flat_map(|&seed| graph.parts_of(seed)).collect();
    [seeds, parts].concat()
}

/// What a symbol calls, and the functions that it runs in other ways: properties, callbacks and
/// components.
fn run_by(graph: &Graph, symbol: SymbolId) -> Vec<Link> {
    let mut run = links(graph, symbol, Direction::Callees);
    for (target, edge) in related(graph, symbol, &[EdgeKind::Reference], Direction::Callees) {
        let runs = match graph.edges.usage.get(edge) {
            Usage::Jsx => true,
            Usage::Import | Usage::Type => false,
            _ => graph.symbols.kind.get(target).is_callable(),
        };
        run.extend(runs.then(|| Link::along(graph, target, edge, Via::Reference)));
    }
    run
}

impl Reach {
    pub fn of(graph: &Graph, seeds: &[SymbolId], direction: Direction, max_depth: u32) -> Self {
        let mut users = Users::new(graph);
        Self::along(seeds, max_depth, |symbol| match direction {
            Direction::Callers => users.take(symbol),
            Direction::Callees => run_by(graph, symbol),
        })
    }

    /// What a changed signature breaks: the seeds' users, their implementations at any distance,
    /// and the users of those.
    pub fn of_change(graph: &Graph, seeds: &[SymbolId], max_depth: u32) -> Self {
        let changed: FxHashSet<_> = seeds.iter().copied().collect();
        let mut users = Users::new(graph);
        Self::along(seeds, max_depth, |symbol| {
            let mut links = users.take(symbol);
            if changed.contains(&symbol) {
                links.extend(implementations(graph, symbol));
            }
            links
        })
    }

    /// The test code that was reached, nearest first. A function inside a test stands for that
    /// test.
    pub fn tests(&self, graph: &Graph) -> Vec<Step> {
        let is_function = |symbol: &SymbolId| {
            let kind = graph.symbols.kind.get(*symbol);
            kind.is_callable() || kind == SymbolKind::Test
        };
        let mut seen = FxHashSet::default();
        let tests =
            self.steps.iter().filter(|step| graph.symbols.test.get(step.link.symbol)).map(|step| {
                let symbol = graph
                    .lineage(step.link.symbol)
                    .filter(is_function)
                    .last()
                    .unwrap_or(step.link.symbol);
                Step { link: Link { symbol, ..step.link }, ..*step }
            });
        // What sets a suite or a file up runs for all of its tests.
        let is_runnable = |symbol| {
            is_function(&symbol)
                || matches!(graph.symbols.kind.get(symbol), SymbolKind::File | SymbolKind::Suite)
        };
        tests
            .filter(|step| is_runnable(step.link.symbol) && seen.insert(step.link.symbol))
            .collect()
    }
}

impl<S: Copy + Eq + Hash> Reach<S> {
    /// As [`Reach::of`], over any links.
    pub fn along(seeds: &[S], max_depth: u32, mut links: impl FnMut(S) -> Vec<Link<S>>) -> Self {
        let positions = seeds.iter().map(|&seed| (seed, None)).collect();
        let mut reach = Self { steps: Vec::new(), guesses: Vec::new(), is_cut: false, positions };
        let mut frontier = seeds.to_vec();
        for depth in 1..=max_depth {
            let start = reach.steps.len();
            for previous in frontier {
                links(previous)
                    .into_iter()
                    .for_each(|link| reach.add(Step { link, previous, depth }));
            }
            frontier = reach.steps[start..].iter().map(|step| step.link.symbol).collect();
            if frontier.is_empty() || reach.is_cut {
                break;
            }
        }
        reach
    }

    fn add(&mut self, step: Step<S>) {
        let is_full = self.steps.len() + self.guesses.len() >= MAX_STEPS;
        match self.positions.entry(step.link.symbol) {
            Entry::Occupied(known) => {
                // Of two equally short ways, a plain call says more than dispatch.
                let rival = known.get().map(|position| &mut self.steps[position]);
                if let Some(rival) =
                    rival.filter(|it| it.depth == step.depth && step.link.via < it.link.via)
                    && !step.link.is_guess
                {
                    *rival = step;
                }
            }
            Entry::Vacant(_) if is_full => self.is_cut = true,
            Entry::Vacant(_) if step.link.is_guess => self.guesses.push(step),
            Entry::Vacant(slot) => {
                slot.insert(Some(self.steps.len()));
                self.steps.push(step);
            }
        }
    }

    /// How a symbol was reached, unless it is a seed or was not.
    pub fn step_to(&self, symbol: S) -> Option<&Step<S>> {
        self.positions.get(&symbol)?.map(|position| &self.steps[position])
    }

    /// The steps from a seed to a symbol.
    pub fn path_to(&self, symbol: S) -> Vec<Step<S>> {
        let backwards =
            std::iter::successors(self.step_to(symbol), |step| self.step_to(step.previous));
        let mut path: Vec<_> = backwards.copied().collect();
        path.reverse();
        path
    }
}

//! From an edit outwards, likeliest first, so that each symbol has its likeliest way to the edit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use almanac_format::graph::{Graph, SymbolId, SymbolKind};
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::cases::Suite;
use super::ties::{Tie, Ties};
use crate::Evidence;
use crate::coverage::Coverage;

/// A test is picked from this likelihood on: one that is left out wrongly costs far more than a
/// dozen that are run for nothing.
pub(super) const LEAST_LIKELIHOOD: f32 = 0.08;
/// For a way through a function that never ran. The report may be of only some of the tests.
const NEVER_RAN: f32 = 0.25;
/// A longer way is told by its first steps and its end.
const STEPS_TOLD: usize = 2;

pub(super) struct Start {
    pub symbol: SymbolId,
    pub likelihood: f32,
    /// How it is tied to the edit, if it is not edited itself.
    pub cause: Option<String>,
}

struct Way {
    likelihood: f32,
    /// `None` at a start.
    next: Option<(Tie, SymbolId)>,
}

pub(super) struct Walk {
    /// Likeliest first.
    pub reached: Vec<(SymbolId, f32)>,
    ways: FxHashMap<SymbolId, Way>,
    causes: FxHashMap<SymbolId, String>,
}

impl Walk {
    pub(super) fn from(
        evidence: &Evidence,
        suite: &Suite,
        coverage: Option<&Coverage>,
        mut starts: Vec<Start>,
    ) -> Result<Self> {
        let mut walk =
            Self { reached: Vec::new(), ways: FxHashMap::default(), causes: FxHashMap::default() };
        // The bits of positive floats are in the floats' order.
        let mut waiting = BinaryHeap::new();
        starts.sort_by(|one, other| other.likelihood.total_cmp(&one.likelihood));
        for Start { symbol, likelihood, cause } in starts {
            if walk.improve(symbol, Way { likelihood, next: None }) {
                waiting.push((likelihood.to_bits(), Reverse(symbol)));
                walk.causes.extend(cause.map(|cause| (symbol, cause)));
            }
        }
        let mut ties = Ties::new(evidence, suite)?;
        while let Some((bits, Reverse(symbol))) = waiting.pop() {
            let Way { mut likelihood, next } = walk.ways[&symbol];
            if likelihood.to_bits() != bits {
                continue;
            }
            walk.reached.push((symbol, likelihood));
            let is_passed = next.is_some() && evidence.graph.symbols.kind.get(symbol).is_callable();
            if is_passed && coverage.is_some_and(|it| it.ran(symbol) == Some(false)) {
                likelihood *= NEVER_RAN;
            }
            for user in ties.users_of(symbol) {
                let likelihood = likelihood * user.likelihood;
                if walk.improve(user.symbol, Way { likelihood, next: Some((user.tie, symbol)) }) {
                    waiting.push((likelihood.to_bits(), Reverse(user.symbol)));
                }
            }
        }
        Ok(walk)
    }

    fn improve(&mut self, symbol: SymbolId, way: Way) -> bool {
        let is_better = way.likelihood >= LEAST_LIKELIHOOD
            && self.ways.get(&symbol).is_none_or(|known| known.likelihood < way.likelihood);
        if is_better {
            self.ways.insert(symbol, way);
        }
        is_better
    }

    /// `calls pay, which calls total`
    pub(super) fn reason(&self, graph: &Graph, symbol: SymbolId) -> String {
        let next = |symbol: SymbolId| self.ways.get(&symbol)?.next;
        let steps: Vec<_> = std::iter::successors(next(symbol), |&(_, it)| next(it)).collect();
        let start = steps.last().map_or(symbol, |&(_, start)| start);
        let told = if steps.len() > STEPS_TOLD + 1 { STEPS_TOLD } else { steps.len() };
        let mut clauses: Vec<_> = steps[..told]
            .iter()
            .map(|&(tie, it)| format!("{} {}", tie.verb(), label(graph, it)))
            .collect();
        if told < steps.len() {
            clauses.push(format!(
                "leads to {} in {} steps",
                label(graph, start),
                steps.len() - told
            ));
        }
        clauses.extend(self.causes.get(&start).cloned());
        if clauses.is_empty() { "is changed".to_owned() } else { clauses.join(", which ") }
    }
}

fn label<'a>(graph: &Graph<'a>, symbol: SymbolId) -> &'a str {
    match graph.symbols.kind.get(symbol) {
        SymbolKind::File => graph.path_of(symbol),
        _ => graph.symbols.qualified.get(symbol),
    }
}

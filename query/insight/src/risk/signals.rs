//! What a score is made of, and the formula.

use std::ops::Range;

use almanac_engine::phrase::{counted, rounded};
use almanac_format::graph::{FileId, SymbolId};
use rustc_hash::FxHashSet;

use super::activity::Activity;
use crate::coverage::Tested;
use crate::dependencies::{Dependencies, needed};
use crate::{Evidence, manifests};

/// A signal's name, its weight, and its value.
type Term = (&'static str, f64, fn(&Signals) -> f64);

/// The score sums the signals' logarithms, so doubling one adds the same wherever it starts. The
/// weights are those that benches/risk/fit.py prints.
const TERMS: [Term; 7] = [
    // More code holds more faults, and most of all where it decides something.
    ("lines", 0.18, |it| it.lines as f64),
    ("branches", 0.21, |it| it.branches.into()),
    // Code that joins many others must be right about each of them, and follow their changes.
    ("uses", 0.36, |it| it.uses as f64),
    // Faults in what many others use are found.
    ("users", 0.16, |it| it.users as f64),
    // What changed lately will change again, and changes bring faults.
    ("churn", 0.85, |it| it.activity.churn),
    // Changes of behaviour bring more than tidying does.
    ("rework", 0.38, |it| it.activity.rework),
    // Faults cluster.
    ("mending", 0.17, |it| it.activity.mending),
];
/// Added for code that no test runs, and in part for a part. It is not fitted, since past commits
/// come with no reports; it is about what a fourfold size adds.
const UNTESTED_WEIGHT: f64 = 0.5;
/// The sum that gets a score of 0.5.
const MIDPOINT: f64 = 4.0;

/// Of a file or of some lines. Only code has any but its activity.
#[derive(Clone, Copy, Default)]
pub struct Signals {
    lines: usize,
    branches: u32,
    /// The files and outside modules that it uses.
    uses: usize,
    /// The product's other files that call or name it.
    users: usize,
    pub(super) tested: Option<Tested>,
    pub(super) activity: Activity,
}

impl Signals {
    pub(super) fn of_file(
        evidence: &Evidence,
        dependencies: &Dependencies,
        file: FileId,
        activity: Activity,
        tested: Option<Tested>,
    ) -> Self {
        let graph = &evidence.graph;
        let outside = manifests::external_imports(evidence, std::iter::once(file));
        Self {
            lines: if evidence.is_code(file) { graph.files.lines.get(file) as usize } else { 0 },
            branches: branches(evidence, graph.symbols_in(file)),
            uses: dependencies.uses(file).len() + outside.len(),
            users: dependencies.used_by(file).iter().filter(|&&it| evidence.is_product(it)).count(),
            tested,
            activity,
        }
    }

    /// `lines` count from 0.
    pub(super) fn of_lines(
        evidence: &Evidence,
        file: FileId,
        lines: &Range<usize>,
        activity: Activity,
        tested: Option<Tested>,
    ) -> Self {
        let graph = &evidence.graph;
        let holds = |line: u32| lines.contains(&(line as usize).wrapping_sub(1));
        let symbols = graph.symbols_in(file).skip(1).chain(graph.parts_in(file));
        let symbols: Vec<_> = symbols.filter(|&it| holds(graph.symbols.line.get(it))).collect();
        let edges = graph.edges_in(file).filter(|&edge| holds(graph.edges.line.get(edge)));
        let used = edges.filter_map(|edge| needed(graph, edge));
        let users = symbols.iter().flat_map(|&symbol| evidence.callers(symbol)).map(|(it, _)| it);
        let other_files = |symbols: Vec<SymbolId>| {
            let files = symbols.into_iter().map(|symbol| graph.symbols.file.get(symbol));
            files.filter(|&other| other != file).collect::<FxHashSet<_>>()
        };
        Self {
            lines: lines.len(),
            branches: branches(evidence, symbols.iter().copied()),
            uses: other_files(used.collect()).len(),
            users: other_files(users.collect())
                .into_iter()
                .filter(|&it| evidence.is_product(it))
                .count(),
            tested,
            activity,
        }
    }

    /// From 0 to 1; higher is riskier.
    pub(super) fn score(&self) -> f64 {
        let fitted: f64 = TERMS.iter().map(|(_, weight, value)| weight * value(self).ln_1p()).sum();
        let untested = self.tested.map_or(0.0, |tested| UNTESTED_WEIGHT * (1.0 - tested.share()));
        rounded(1.0 / (1.0 + (MIDPOINT - fitted - untested).exp()), 4)
    }

    /// The fitted signals by name.
    pub fn values(self) -> impl Iterator<Item = (&'static str, f64)> {
        TERMS.into_iter().map(move |(name, _, value)| (name, rounded(value(&self), 4)))
    }

    /// The signals as figures that a reader can check.
    pub(super) fn reasons(&self, evidence: &Evidence, file: FileId) -> Vec<String> {
        let Self { branches, uses, users, activity, .. } = *self;
        let lines = if evidence.is_code(file) {
            self.lines
        } else {
            evidence.graph.files.lines.get(file) as usize
        };
        let size = match evidence.graph.files.skipped.get(file) {
            "" => counted(lines, "line"),
            why => format!("not indexed ({why})"),
        };
        let commits = counted(activity.recent_commits as usize, "commit");
        let others = [
            (branches > 0, counted(branches as usize, "branch")),
            (uses > 0, format!("uses {}", counted(uses, "module"))),
            (users > 0, format!("used by {users}")),
            (evidence.history.is_some(), format!("{commits} in the last year")),
            (activity.recent_fixes > 0, counted(activity.recent_fixes as usize, "recent fix")),
        ];
        let others = others.into_iter().filter_map(|(applies, reason)| applies.then_some(reason));
        std::iter::once(size).chain(others).collect()
    }
}

/// A function with no branch has a complexity of 1. Tests among the product's code do not count.
fn branches(evidence: &Evidence, symbols: impl Iterator<Item = SymbolId>) -> u32 {
    let table = &evidence.graph.symbols;
    let own = symbols.filter(|&symbol| !table.test.get(symbol));
    own.map(|symbol| table.complexity.get(symbol).saturating_sub(1)).fold(0, u32::saturating_add)
}

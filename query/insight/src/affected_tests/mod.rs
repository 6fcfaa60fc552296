//! Which tests to run for an edit.
//!
//! Proven calls alone miss most tests that run a function, and imports alone name nearly all. So
//! every way in which code comes to run has a likelihood (`ties`), a walk finds each symbol's
//! likeliest way to the edit (`walk`), and the tests that are likely enough are picked.

mod cases;
mod commands;
mod hints;
mod order;
mod ties;
mod walk;

use almanac_engine::phrase::{counted, listed};
use almanac_engine::place::Site;
use almanac_format::graph::{FileId, SymbolId};
use anyhow::Result;
use serde::Serialize;

use self::cases::Suite;
use self::order::{Pick, Picks};
use self::walk::{Start, Walk};
use crate::Evidence;
use crate::coverage::Coverage;

/// A test that calls the edit this surely is kept even if coverage did not see it there.
const BEYOND_DOUBT: f32 = 0.8;
/// How many tests a first, quick run has at most.
const QUICK_TESTS: usize = 5;

/// What a change touched.
#[derive(Default)]
pub struct Edit {
    /// The innermost that hold the changed lines. A file's own symbol stands for its top level.
    pub symbols: Vec<SymbolId>,
    /// The changed lines and those around them, where no definition gives the change a name.
    pub nameless_lines: Vec<String>,
    /// Files of code in which the change could not be placed.
    pub whole_files: Vec<FileId>,
    /// Every changed path, and whether it is there afterwards.
    pub paths: Vec<(String, bool)>,
}

#[derive(Default, Serialize)]
pub struct AffectedTests {
    pub tests: Vec<Test>,
    /// They run the whole files of `tests`.
    pub commands: Vec<String>,
    /// They run only the first few of `tests`.
    pub quick_commands: Vec<String>,
    /// How many the repository has.
    pub test_files: usize,
    /// The changed functions that never ran when coverage was measured.
    pub untested: Vec<Site>,
}

#[derive(Serialize)]
pub struct Test {
    #[serde(flatten)]
    pub site: Site,
    pub reason: String,
}

pub fn select(evidence: &Evidence, edit: &Edit, limit: usize) -> Result<AffectedTests> {
    let graph = &evidence.graph;
    let suite = Suite::of(evidence)?;
    let coverage = Coverage::of(evidence)?;
    let mut picks = Picks::new(graph, &suite);
    let mut starts = hints::starts(evidence, &suite, edit)?;
    edit.paths
        .iter()
        .for_each(|(path, _)| hints::pick_by_settings(evidence, &suite, path, &mut picks));
    if let Some(coverage) = &coverage {
        pick_by_coverage(evidence, &suite, coverage, &mut starts, &mut picks)?;
    }
    picks.take(&Walk::from(evidence, &suite, coverage.as_ref(), starts)?, |_, _| true);
    hints::pick(evidence, &suite, edit, &mut picks)?;

    let mut picks = picks.in_order(edit);
    evidence.context.cut(&mut picks, limit, "tests", "raise limit");
    let (commands, left_out) = commands::for_files(evidence, &picks)?;
    if !left_out.is_empty() {
        let files = counted(left_out.len(), "test file");
        let example = listed(left_out, 1);
        evidence
            .context
            .warn(format!("No runner is known for {files}, which no command has: {example}."));
    }
    let quick = &picks[..picks.len().min(QUICK_TESTS)];
    let never_ran = |symbol: &&SymbolId| {
        graph.symbols.kind.get(**symbol).is_callable()
            && !evidence.is_test(**symbol)
            && coverage.as_ref().is_some_and(|it| it.ran(**symbol) == Some(false))
    };
    Ok(AffectedTests {
        commands,
        quick_commands: commands::for_cases(evidence, quick)?,
        test_files: suite.files.len(),
        untested: edit.symbols.iter().filter(never_ran).map(|&it| Site::of(graph, it)).collect(),
        tests: picks.into_iter().map(|pick| describe(evidence, pick)).collect(),
    })
}

/// Takes the starts of which coverage knows the very tests. Guesses are then needed only for the
/// test files that it has not traced.
fn pick_by_coverage(
    evidence: &Evidence,
    suite: &Suite,
    coverage: &Coverage,
    starts: &mut Vec<Start>,
    picks: &mut Picks,
) -> Result<()> {
    let graph = &evidence.graph;
    let mut known = Vec::new();
    for start in std::mem::take(starts) {
        let is_function = graph.symbols.kind.get(start.symbol).is_callable();
        let runners = if is_function { coverage.runners(start.symbol) } else { Vec::new() };
        // What ran outside any test, as on import, may have run for all of them.
        let is_known =
            !runners.is_empty() || is_function && coverage.ran(start.symbol) == Some(false);
        let name = graph.symbols.name.get(start.symbol);
        for test in runners {
            picks.offer(test, start.likelihood * order::MEASURED, || {
                format!("ran {name} under coverage")
            });
        }
        if is_known { known.push(start) } else { starts.push(start) }
    }
    let traced = coverage.traced_files();
    let walk = Walk::from(evidence, suite, Some(coverage), known)?;
    picks.take(&walk, |file, likelihood| likelihood >= BEYOND_DOUBT || !traced.contains(&file));
    if starts.is_empty() {
        picks.settle(traced);
    }
    Ok(())
}

fn describe(evidence: &Evidence, Pick { path, symbol, reason, .. }: Pick) -> Test {
    let site = match symbol {
        Some(symbol) => Site::of(&evidence.graph, symbol),
        None => Site { id: path.clone(), path, line: 1 },
    };
    Test { site, reason }
}

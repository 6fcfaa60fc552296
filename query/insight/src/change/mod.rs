//! What a change touches and how it ranks, and what changed lately.

mod broken;
mod diff;
mod edit;
mod exposure;
pub mod recent;
mod spans;

use almanac_engine::phrase::{counted, rounded};
use almanac_engine::place::Site;
use almanac_format::graph::{FileId, SymbolId};
use almanac_host::breakage::{Broken, Changed, Question};
use almanac_memory::{self as memory, Note};
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::broken::broken;
use self::diff::{FileDiff, Span};
pub use self::edit::read_edit;
pub use self::exposure::Filter;
use crate::affected_tests::{self, AffectedTests};
use crate::dependencies::Dependencies;
use crate::risk::Scores;
use crate::{Evidence, co_change};

/// A partner is worth a reminder only if it was in many commits like this one.
const USUAL_COMMITS: usize = 3;
const USUAL_SHARE: f64 = 0.4;
/// The percentiles from which a change is called high and medium.
const LEVELS: [(u32, &str); 3] = [(85, "high"), (50, "medium"), (0, "low")];
/// A rank among fewer commits says little.
const MIN_BASELINE: usize = 5;
const MAX_MEMORIES: usize = 5;

#[derive(Default, Serialize)]
pub struct ChangeRisk {
    /// What was compared, in words.
    pub change: String,
    /// `None` if that could not be checked.
    pub broken: Option<Vec<Broken>>,
    pub score: f64,
    /// The share of recent commits that scored lower; `None` if there are too few.
    pub percentile: Option<u32>,
    pub level: Option<&'static str>,
    /// How many commits it was ranked against.
    pub baseline: usize,
    /// The largest share of the score first.
    pub files: Vec<ChangedFile>,
    /// How many files the filters left out.
    pub ignored: usize,
    pub symbols: Vec<Site>,
    /// Outside the change.
    pub callers: Vec<Site>,
    pub tests: Vec<Site>,
    #[serde(skip)]
    pub affected: AffectedTests,
    pub missing_partners: Vec<MissingPartner>,
    pub memories: Vec<Note>,
}

#[derive(Serialize)]
pub struct ChangedFile {
    /// Not called `path`: a changed file differs from the index by its nature, and need not be
    /// reported as stale.
    pub file: String,
    pub added: u32,
    pub removed: u32,
    /// `None` for a file that the index lacks.
    pub risk: Option<f64>,
    pub fixes: usize,
    pub recent_fixes: u32,
}

#[derive(Serialize)]
pub struct MissingPartner {
    pub path: String,
    /// The changed file that it usually comes with, and in what share of that file's commits.
    pub with: String,
    pub share: f64,
}

pub fn assess(
    evidence: &Evidence,
    revspec: Option<&str>,
    filter: &Filter,
    baseline: usize,
) -> Result<ChangeRisk> {
    let scores = Scores::of(evidence)?;
    let span = Span::parse(evidence.context.git(), revspec)?;
    let (mut diffs, ignored): (Vec<_>, Vec<_>) =
        span.read(evidence)?.into_iter().partition(|it| filter.keeps(&it.path));
    let change = span.description.clone();
    let ignored_count = ignored.len();
    let broken = what_broke(evidence, &span, &diffs, &ignored);
    if diffs.is_empty() {
        return Ok(ChangeRisk { change, broken, ignored: ignored_count, ..ChangeRisk::default() });
    }
    let exposure = |diff: &FileDiff| {
        exposure::of_file(evidence, &scores, diff.file, diff.added + diff.removed)
    };
    diffs.sort_by(|one, other| exposure(other).total_cmp(&exposure(one)));
    let score = diffs.iter().map(exposure).sum();
    let others =
        exposure::of_recent_commits(evidence, &scores, filter, baseline, span.commit.as_deref());
    let lower = others.iter().filter(|&&other| other < score).count();
    let percentile = (others.len() >= MIN_BASELINE).then(|| (100 * lower / others.len()) as u32);

    evidence.context.warn_of_outline(&evidence.graph, diffs.iter().filter_map(|diff| diff.file));
    let symbols = touched_symbols(evidence, &diffs)?;
    let affected = affected_tests::select(evidence, &edit::of(evidence, &diffs)?, usize::MAX)?;
    let changed: FxHashSet<_> = diffs.iter().chain(&ignored).filter_map(|diff| diff.file).collect();
    let files = diffs.iter().filter_map(|diff| evidence.graph.file_symbol(diff.file?));
    let touched: Vec<_> = symbols.iter().copied().chain(files).collect();
    Ok(ChangeRisk {
        change,
        broken,
        memories: memory::touching(evidence.context, &touched, MAX_MEMORIES),
        score: rounded(score, 2),
        percentile,
        level: LEVELS
            .iter()
            .find(|&&(least, _)| percentile >= Some(least))
            .map(|&(_, level)| level),
        baseline: others.len(),
        ignored: ignored_count,
        symbols: symbols.iter().map(|&symbol| Site::of(&evidence.graph, symbol)).collect(),
        callers: callers(evidence, &symbols),
        tests: affected.tests.iter().map(|test| test.site.clone()).collect(),
        affected,
        missing_partners: missing_partners(evidence, &diffs, &changed, filter)?,
        files: diffs.into_iter().map(|diff| describe(evidence, &scores, diff)).collect(),
    })
}

/// What is left out of the score is part of the change all the same, and may hold what was moved.
fn what_broke(
    evidence: &Evidence,
    span: &Span,
    diffs: &[FileDiff],
    ignored: &[FileDiff],
) -> Option<Vec<Broken>> {
    if diffs.is_empty() && ignored.is_empty() {
        return Some(Vec::new());
    }
    let is_indexed = |path: &&str| {
        path.match_indices('/').all(|(at, _)| evidence.graph.file(&path[..=at]).is_none())
    };
    let paths = diffs.iter().chain(ignored).flat_map(FileDiff::paths).filter(is_indexed);
    let paths = std::collections::BTreeSet::from_iter(paths).into_iter();
    let files = paths.map(|path| Changed { path: path.to_owned(), before: None }).collect();
    let context = evidence.context;
    let question =
        Question { from: span.from.clone(), to: span.to.clone(), files, ..Question::default() };
    let found = broken(context, question);
    found.map_err(|why| context.warn_first(format!("Not checked for what broke: {why:#}."))).ok()
}

fn describe(evidence: &Evidence, scores: &Scores, diff: FileDiff) -> ChangedFile {
    ChangedFile {
        added: diff.added,
        removed: diff.removed,
        risk: diff.file.map(|file| scores.score(file)),
        fixes: diff
            .file
            .map_or(0, |file| evidence.steps(file).filter(|step| step.is_fix()).count()),
        recent_fixes: diff.file.map_or(0, |file| scores.activity(file).recent_fixes),
        file: diff.path,
    }
}

fn touched_symbols(evidence: &Evidence, diffs: &[FileDiff]) -> Result<Vec<SymbolId>> {
    let mut symbols = Vec::new();
    let mut lost = 0;
    for (diff, file) in
        diffs.iter().filter_map(|diff| Some((diff, diff.file.filter(|&it| evidence.is_code(it))?)))
    {
        let (found, unplaced) =
            spans::symbols(&evidence.graph, file, &evidence.context.source(file)?, &diff.hunks);
        symbols.extend(found.into_iter().filter(|&it| evidence.graph.parent(it).is_some()));
        lost += unplaced;
    }
    symbols.sort_by_key(|&symbol| evidence.is_test(symbol));
    if lost > 0 {
        let hunks = counted(lost, "hunk");
        evidence.context.warn(format!(
            "{hunks} did not match the indexed text, so some symbols and callers are missing."
        ));
    }
    Ok(symbols)
}

/// The direct callers that are not tests.
fn callers(evidence: &Evidence, symbols: &[SymbolId]) -> Vec<Site> {
    let graph = &evidence.graph;
    let mut callers: Vec<_> = symbols.iter().flat_map(|&symbol| evidence.callers(symbol)).collect();
    let touched: FxHashSet<_> = symbols.iter().collect();
    callers.retain(|&(caller, _)| !touched.contains(&caller) && !evidence.is_test(caller));
    callers.sort_unstable();
    callers.dedup_by_key(|(caller, _)| *caller);
    callers.into_iter().map(|(caller, line)| Site::at(graph, caller, line)).collect()
}

fn missing_partners(
    evidence: &Evidence,
    diffs: &[FileDiff],
    changed: &FxHashSet<FileId>,
    filter: &Filter,
) -> Result<Vec<MissingPartner>> {
    let dependencies = Dependencies::of(evidence)?;
    let mut missing: Vec<MissingPartner> = Vec::new();
    let mut files: Vec<_> = diffs.iter().filter_map(|diff| diff.file).collect();
    // Tests and documents follow the code, so their own partners matter only in a change without
    // any.
    evidence.prefer_product(&mut files);
    for file in files {
        for partner in co_change::partners(evidence, &dependencies, file) {
            let is_new = !changed.contains(&partner.file)
                && missing.iter().all(|known| known.path != partner.path);
            if is_new
                && partner.share >= USUAL_SHARE
                && partner.commits >= USUAL_COMMITS
                && filter.keeps(&partner.path)
            {
                missing.push(MissingPartner {
                    path: partner.path,
                    with: evidence.path(file).into(),
                    share: partner.share,
                });
            }
        }
    }
    missing.sort_by(|one, other| other.share.total_cmp(&one.share));
    Ok(missing)
}

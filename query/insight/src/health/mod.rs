//! Which code is hard to work on, and what to do about it first.

mod blocks;
mod course;
mod markers;
mod plans;
mod stale_docs;

use almanac_engine::BadCall;
use almanac_engine::phrase::rounded;
use almanac_engine::place::Site;
use almanac_engine::target::Target;
use almanac_format::graph::{FileId, SymbolId};
use anyhow::{Result, bail};
use serde::Serialize;

pub use self::course::{Course, Direction};
use self::markers::{Marker, Twins};
pub use self::plans::Plan;
use self::stale_docs::StaleDoc;
use crate::Evidence;
use crate::coverage::{Coverage, Tested};
use crate::lines::Versions;
use crate::risk::Scores;

/// The summed severity at which a score has fallen halfway from 10 to 1.
const HALFWAY_SEVERITY: f64 = 8.0;

almanac_format::vocabulary! {
    pub enum Part {
        Files = 0 as "files",
        Functions = 1 as "functions",
        Plans = 2 as "plans",
        Docs = 3 as "docs",
    }
}

#[derive(Serialize)]
pub struct Health {
    /// From 1 to 10: the mean of the files' scores, weighted by their lines.
    pub score: f64,
    pub functions_checked: usize,
    pub functions_marked: usize,
    pub files: Vec<FileHealth>,
    pub functions: Vec<FunctionHealth>,
    pub plans: Vec<Plan>,
    pub stale_docs: Vec<StaleDoc>,
}

#[derive(Serialize)]
pub struct FileHealth {
    #[serde(skip)]
    file: FileId,
    #[serde(skip)]
    lines: u32,
    pub path: String,
    pub score: f64,
    /// Severity times churn, by which files are ranked.
    pub priority: f64,
    /// The sum over its functions.
    pub complexity: u32,
    pub functions_marked: usize,
    pub recent_commits: u32,
    pub trend: Option<Course>,
}

#[derive(Serialize)]
pub struct FunctionHealth {
    #[serde(skip)]
    symbol: SymbolId,
    #[serde(flatten)]
    pub site: Site,
    pub end_line: u32,
    pub score: f64,
    pub priority: f64,
    pub markers: Vec<Marker>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Tested>,
}

impl FunctionHealth {
    fn severity(&self) -> f64 {
        self.markers.iter().map(Marker::severity).sum()
    }
}

/// The worst first. Each list has at most `limit` items, and those of the other parts are empty.
pub fn examine(
    evidence: &Evidence,
    targets: &[Target],
    parts: &[Part],
    limit: usize,
) -> Result<Health> {
    let twins = Twins::of(evidence);
    let checked = functions_in(evidence, targets);
    let (mut files, mut functions) = measure(evidence, &twins, &checked)?;
    let score = mean_score(&files);
    files.retain(|file| file.functions_marked > 0);
    files.sort_by(|one, other| other.priority.total_cmp(&one.priority));
    functions.sort_by(|one, other| other.priority.total_cmp(&one.priority));

    let wanted = |part| if parts.contains(&part) { limit } else { 0 };
    let mut health = Health {
        score,
        functions_checked: checked.len(),
        functions_marked: functions.len(),
        plans: plans::draw_up(evidence, &twins, &functions, wanted(Part::Plans))?,
        stale_docs: if parts.contains(&Part::Docs) {
            stale_docs::find(evidence, targets)?
        } else {
            Vec::new()
        },
        files,
        functions,
    };
    keep(evidence, &mut health.files, wanted(Part::Files), "files");
    let mut versions = Versions::new(evidence)?;
    for file in &mut health.files {
        file.trend = Course::of(evidence, &mut versions, file.file)?;
    }
    keep(evidence, &mut health.functions, wanted(Part::Functions), "functions");
    if let Some(coverage) = Coverage::of(evidence)? {
        health.functions.iter_mut().for_each(|it| it.coverage = coverage.symbol(it.symbol));
    }
    keep(evidence, &mut health.stale_docs, wanted(Part::Docs), "stale names in documents");
    Ok(health)
}

/// The plan with this id, or the one for the function of this name.
pub fn plan_named(evidence: &Evidence, id: &str) -> Result<Plan> {
    let id = id.trim();
    let parts = id.split_once(':').filter(|(action, _)| plans::ACTIONS.contains(action));
    let symbol = evidence.context.targets()?.symbol(parts.map_or(id, |(_, name)| name), None)?;
    let twins = Twins::of(evidence);
    let (_, functions) = measure(evidence, &twins, &[symbol])?;
    let name = evidence.graph.public_id(symbol);
    match plans::draw_up(evidence, &twins, &functions, 1)?.pop() {
        Some(plan) if parts.is_none_or(|(action, _)| action == plan.action) => Ok(plan),
        Some(plan) => {
            bail!(BadCall(format!("there is no such plan; that for {name} is {}", plan.id)))
        }
        None => {
            bail!(BadCall(format!("{name} has no open plan; `get_health` lists those that have")))
        }
    }
}

/// Each file of these sorted functions, and the functions that are past a limit.
fn measure(
    evidence: &Evidence,
    twins: &Twins,
    checked: &[SymbolId],
) -> Result<(Vec<FileHealth>, Vec<FunctionHealth>)> {
    let graph = &evidence.graph;
    let scores = Scores::of(evidence)?;
    let mut files = Vec::new();
    let mut functions = Vec::new();
    for symbols in checked
        .chunk_by(|&one, &other| graph.symbols.file.get(one) == graph.symbols.file.get(other))
    {
        let file = graph.symbols.file.get(symbols[0]);
        // Bad code that nobody touches costs little.
        let pressure = 1.0 + scores.activity(file).churn.ln_1p();
        let marked: Vec<_> =
            symbols.iter().filter_map(|&it| function(evidence, twins, it, pressure)).collect();
        let severity = marked.iter().map(FunctionHealth::severity).sum();
        files.push(FileHealth {
            file,
            trend: None,
            lines: graph.files.lines.get(file),
            path: evidence.path(file).to_owned(),
            score: score(severity),
            priority: rounded(severity * pressure, 2),
            complexity: symbols
                .iter()
                .map(|&symbol| graph.symbols.complexity.get(symbol))
                .fold(0, u32::saturating_add),
            functions_marked: marked.len(),
            recent_commits: scores.activity(file).recent_commits,
        });
        functions.extend(marked);
    }
    Ok((files, functions))
}

fn mean_score(files: &[FileHealth]) -> f64 {
    let lines: f64 = files.iter().map(|file| f64::from(file.lines)).sum();
    let weighted: f64 = files.iter().map(|file| file.score * f64::from(file.lines)).sum();
    if lines > 0.0 { rounded(weighted / lines, 1) } else { score(0.0) }
}

fn keep<T>(evidence: &Evidence, items: &mut Vec<T>, limit: usize, what: &str) {
    if limit == 0 {
        items.clear();
    }
    evidence.context.cut(items, limit, what, "raise limit");
}

/// Sorted. Tests count only where they are what was asked about.
fn functions_in(evidence: &Evidence, targets: &[Target]) -> Vec<SymbolId> {
    let graph = &evidence.graph;
    let mut symbols = Vec::new();
    for target in targets {
        match target {
            Target::Symbol(symbol) => symbols.extend(graph.members(*symbol).chain([*symbol])),
            Target::Place(place) => {
                symbols.extend(evidence.main_files(place).into_iter().flat_map(|file| {
                    graph.symbols_in(file).filter(move |&symbol| {
                        !(evidence.is_product(file) && graph.symbols.test.get(symbol))
                    })
                }))
            }
        }
    }
    symbols.retain(|&symbol| graph.symbols.complexity.get(symbol) > 0);
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}

fn function(
    evidence: &Evidence,
    twins: &Twins,
    symbol: SymbolId,
    pressure: f64,
) -> Option<FunctionHealth> {
    let markers = markers::of(evidence, twins, symbol);
    let severity: f64 = markers.iter().map(Marker::severity).sum();
    (!markers.is_empty()).then(|| FunctionHealth {
        symbol,
        site: Site::of(&evidence.graph, symbol),
        end_line: evidence.graph.symbols.end_line.get(symbol),
        score: score(severity),
        priority: rounded(severity * pressure, 2),
        markers,
        coverage: None,
    })
}

fn score(severity: f64) -> f64 {
    rounded(1.0 + 9.0 / (1.0 + severity / HALFWAY_SEVERITY), 1)
}

//! The indexed lines that whoever carries out a plan has to see.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use almanac_engine::walk;
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_insight::Evidence;
use almanac_insight::health::Plan;
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Enough for a call that is spread over several lines, and for a hunk's context.
const MARGIN: u32 = 5;
/// Of what stands before a file's first definition, the imports come last.
const MAX_HEAD: u32 = 40;

#[derive(Serialize)]
pub(super) struct Excerpt {
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub text: String,
}

/// The `limit` lines that matter most, and how many there are in all.
pub(super) fn of(evidence: &Evidence, plan: &Plan, limit: usize) -> Result<(Vec<Excerpt>, usize)> {
    let graph = &evidence.graph;
    let mut seen = FxHashSet::default();
    let mut chosen = BTreeMap::<FileId, BTreeSet<u32>>::new();
    for (file, lines) in regions(graph, plan) {
        let last = graph.files.lines.get(file);
        for line in lines.take_while(|&line| line <= last).filter(|&line| line > 0) {
            if seen.insert((file, line)) && seen.len() <= limit {
                chosen.entry(file).or_default().insert(line);
            }
        }
    }
    let mut excerpts = Vec::new();
    for (file, numbers) in chosen {
        let source = evidence.context.source(file)?;
        let lines: Vec<_> = source.lines().collect();
        for run in Vec::from_iter(numbers).chunk_by(|one, next| one + 1 == *next) {
            let text = run.iter().filter_map(|&line| lines.get(line as usize - 1).copied());
            excerpts.push(Excerpt {
                path: evidence.path(file).to_owned(),
                line: run[0],
                end_line: run[run.len() - 1],
                text: Vec::from_iter(text).join("\n"),
            });
        }
    }
    excerpts.sort_by_key(|excerpt| excerpt.path != plan.path);
    Ok((excerpts, seen.len()))
}

/// Those that matter most come first.
fn regions(graph: &Graph, plan: &Plan) -> Vec<(FileId, RangeInclusive<u32>)> {
    let symbols = &graph.symbols;
    let file_of = |symbol: SymbolId| symbols.file.get(symbol);
    let around = |first: u32, last: u32| first.saturating_sub(MARGIN)..=last.saturating_add(MARGIN);
    let whole = |it: SymbolId| symbols.start_line.get(it)..=symbols.end_line.get(it);
    let function = plan.function;
    let home = file_of(function);
    let mut regions = vec![
        (home, symbols.line.get(function)..=symbols.signature_end_line.get(function)),
        (home, plan.line..=plan.end_line),
        (home, around(plan.line, plan.end_line)),
    ];
    regions.extend(plan.affects.iter().map(|&symbol| (file_of(symbol), whole(symbol))));
    if !plan.stays_within_its_function() {
        for (user, lines) in walk::lines_of_use(graph, &plan.affects) {
            regions.extend(lines.into_iter().map(|line| (file_of(user), around(line, line))));
        }
    }
    for &symbol in &plan.affects {
        regions.push((file_of(symbol), around(*whole(symbol).start(), *whole(symbol).end())));
    }
    let files: BTreeSet<_> = regions.iter().map(|&(file, _)| file).collect();
    for file in files {
        let definitions = graph.symbols_in(file).filter(|&it| graph.parent(it).is_some());
        let first = definitions.map(|it| symbols.start_line.get(it)).min().unwrap_or_default();
        regions.push((file, first.saturating_sub(MAX_HEAD)..=first.saturating_sub(1)));
    }
    regions
}

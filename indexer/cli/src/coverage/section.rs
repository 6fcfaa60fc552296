//! Sums a report's lines up by definition, and stores them.

use std::collections::{BTreeMap, BTreeSet};

use almanac_format::container::ContainerWriter;
use almanac_format::coverage::{
    CoverageRows, MeasureId, MeasureRow, MeasuredFileRow, RunnerId, RunnerRow, text_hash,
};
use almanac_format::frames::{self, FrameRow};
use almanac_format::graph::{GraphRows, SymbolId, SymbolRow};
use almanac_format::manifest::{Manifest, Measurement};
use almanac_format::table::Id;
use almanac_format::text::line_owners;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::contexts::Tests;
use super::report::{ContextId, FileReport, Report};

pub(super) fn write(
    report: &Report,
    graph: &GraphRows,
    sources: &[FrameRow],
    manifest: &mut Manifest,
    out: &mut ContainerWriter,
) -> Result<()> {
    let mut rows = CoverageRows::default();
    let runners = add_runners(report, graph, sources, &mut rows);
    let mut first = 0;
    for symbols in graph.symbols.chunk_by(|one, other| one.file == other.file) {
        let file = symbols[0].file.index();
        let path = graph.files[file].path;
        if let Some(measured) = report.files.get(path) {
            let text = String::from_utf8(frames::decompress(sources[file].frame)?)?;
            for (row, contexts) in measures(measured, symbols, first, &text) {
                let id = MeasureId::at(rows.measures.len());
                let tests: BTreeSet<_> = contexts.iter().filter_map(|it| runners.get(it)).collect();
                rows.runs.extend(tests.into_iter().map(|&test| (id, test)));
                rows.measures.push(row);
            }
            let end = rows.measures.len() as u32;
            rows.files.push(MeasuredFileRow { path, hash: sources[file].hash, end });
        }
        first += symbols.len();
    }
    manifest.coverage = Some(Measurement {
        commit: manifest.commit.clone(),
        files: rows.files.len() as u64,
        tests: rows.runners.len() as u64,
    });
    Ok(rows.write(out)?)
}

fn add_runners<'a>(
    report: &Report,
    graph: &'a GraphRows<'a>,
    sources: &[FrameRow<'a>],
    rows: &mut CoverageRows<'a>,
) -> FxHashMap<ContextId, RunnerId> {
    let tests = Tests::of(graph);
    let mut by_test = BTreeMap::<SymbolId, Vec<_>>::new();
    for (label, &context) in &report.contexts {
        tests
            .named_by(label)
            .into_iter()
            .for_each(|test| by_test.entry(test).or_default().push(context));
    }
    let mut runners = FxHashMap::default();
    for (test, contexts) in by_test {
        let SymbolRow { file, qualified, .. } = graph.symbols[test.index()];
        runners.extend(contexts.into_iter().map(|it| (it, RunnerId::at(rows.runners.len()))));
        let path = graph.files[file.index()].path;
        rows.runners.push(RunnerRow { path, hash: sources[file.index()].hash, qualified });
    }
    runners
}

/// In the order of their names. `first` is the id of the first of `symbols`.
fn measures<'a>(
    report: &FileReport,
    symbols: &[SymbolRow<'a>],
    first: usize,
    text: &str,
) -> Vec<(MeasureRow<'a>, BTreeSet<ContextId>)> {
    let lines: Vec<_> = text.lines().collect();
    let owners = line_owners(lines.len(), symbols.iter().map(|it| (it.start_line, it.end_line)));
    // A function's heading runs when it is defined, and so says nothing of whether it was called.
    let owner = |line: u32| {
        let at = *owners.get((line as usize).checked_sub(1)?)? as usize;
        let symbol = &symbols[at];
        let is_heading =
            line <= symbol.signature_end_line && symbol.signature_end_line < symbol.end_line;
        let parent = symbol.parent.filter(|_| symbol.kind.is_callable() && is_heading);
        Some(parent.map_or(at, |parent| parent.index() - first))
    };
    let blank = |symbol: &SymbolRow<'a>| {
        let text = text_hash(&lines, symbol.start_line, symbol.end_line);
        let row =
            MeasureRow { qualified: symbol.qualified, text, ran: false, lines: 0, covered: 0 };
        (row, BTreeSet::new())
    };
    let mut measures: Vec<_> = symbols.iter().map(blank).collect();
    for (line, ran) in each_line(report, &lines) {
        if let Some((row, _)) = owner(line).map(|at| &mut measures[at]) {
            row.ran |= ran;
            row.lines += u32::from(report.has_misses);
            row.covered += u32::from(report.has_misses && ran);
        }
    }
    for &(line, context) in &report.runs {
        owner(line).into_iter().for_each(|at| _ = measures[at].1.insert(context));
    }
    let could_run = |symbol: &SymbolRow| !report.has_misses && symbol.complexity > 0;
    let known = measures.into_iter().zip(symbols);
    let known = known.filter(|((row, _), symbol)| row.ran || row.lines > 0 || could_run(symbol));
    let mut measures: Vec<_> = known.map(|(measure, _)| measure).collect();
    measures.sort_by_key(|(row, _)| row.qualified);
    measures
}

/// Whether each line ran. A block's blank lines, comments and closing brackets are no code.
fn each_line(report: &FileReport, lines: &[&str]) -> BTreeMap<u32, bool> {
    let is_code = |line: u32| {
        let text = lines.get(line as usize - 1).map_or("", |text| text.trim());
        !text.starts_with("//") && text.contains(char::is_alphanumeric)
    };
    let mut ran_by_line = BTreeMap::new();
    for (&(first, last), &ran) in &report.spans {
        for line in (first..=last).filter(|&line| first == last || is_code(line)) {
            *ran_by_line.entry(line).or_default() |= ran;
        }
    }
    ran_by_line
}

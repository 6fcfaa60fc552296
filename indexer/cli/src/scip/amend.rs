//! Applies the findings that still hold to the resolver's edges, file by file.

use std::collections::BTreeMap;

use almanac_format::frames::FrameRow;
use almanac_format::graph::{
    Confidence, EdgeKind, EdgeRow, FileId, FileRow, GraphRows, Role, SymbolId,
};
use almanac_format::manifest::{Compiled, Manifest, Resolution};
use almanac_format::scip::{CompiledRow, FindingRow, ScipRows};
use almanac_format::table::Id;
use almanac_format::text::line_owners;
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::site::{Answer, Site};
use super::symbols::bare;

/// A compiled file in the graph.
#[derive(Clone, Copy)]
struct Found {
    file: FileId,
    is_unchanged: bool,
}

/// Returns all edges, in the graph's order.
pub(super) fn apply<'g>(
    rows: &ScipRows<'g>,
    graph: &mut GraphRows<'g>,
    edges: impl Iterator<Item = EdgeRow<'g>>,
    sources: &[FrameRow],
    manifest: &mut Manifest,
) -> Vec<EdgeRow<'g>> {
    let find = |row: &CompiledRow| {
        let at = graph.files.binary_search_by_key(&row.path, |file| file.path).ok()?;
        Some(Found { file: FileId::at(at), is_unchanged: sources[at].hash == row.hash })
    };
    let files: Vec<_> = rows.files.iter().map(find).collect();
    let mut by_file = vec![Vec::new(); graph.files.len()];
    edges.for_each(|edge| by_file[graph.symbol(edge.from).file.index()].push(edge));
    let mut is_exact = vec![false; graph.files.len()];
    let mut amender =
        Amender { outline: Outline::of(graph), files: &files, calls: &mut manifest.counts.calls };
    for (found, findings) in files.iter().zip(rows.by_file()) {
        if let Some(Found { file, is_unchanged: true }) = *found {
            amender.file(file, findings, &mut by_file[file.index()]);
            is_exact[file.index()] = true;
        }
    }
    for (found, row) in files.iter().zip(&rows.files) {
        // What the grammar could not read, the compiler has.
        if let Some(Found { file, is_unchanged: true }) = *found
            && row.is_whole
            && graph.files[file.index()].problem.starts_with("syntax error")
        {
            graph.files[file.index()].problem = "";
        }
    }
    // No compiler is given a `Rakefile`.
    let is_compilable = |row: &FileRow| row.skipped.is_empty() && row.role != Role::Config;
    let mut languages = BTreeMap::new();
    for (row, is_exact) in graph.files.iter().zip(&is_exact).filter(|(row, _)| is_compilable(row)) {
        *languages.entry(row.language.name()).or_insert(true) &= is_exact;
    }
    let count = |is_unchanged| {
        files.iter().flatten().filter(|it| it.is_unchanged == is_unchanged).count() as u64
    };
    manifest.scip = Some(Compiled {
        files: count(true),
        edited: count(false),
        languages: languages.into_iter().filter(|it| it.1).map(|it| it.0.to_owned()).collect(),
    });
    let mut edges: Vec<_> = by_file.into_iter().flatten().collect();
    edges.sort_by_key(|edge| {
        (edge.from, edge.line, edge.kind, edge.to, edge.confidence, edge.usage)
    });
    edges.dedup();
    edges
}

struct Amender<'r, 'g> {
    outline: Outline<'r, 'g>,
    files: &'r [Option<Found>],
    calls: &'r mut Resolution,
}

impl<'g> Amender<'_, 'g> {
    fn file(&mut self, file: FileId, findings: &[FindingRow<'g>], edges: &mut Vec<EdgeRow<'g>>) {
        let graph = self.outline.graph;
        let first = graph.symbols.partition_point(|it| it.file < file);
        let symbols = graph.symbols[first..].iter().take_while(|it| it.file == file);
        let lines = graph.files[file.index()].lines as usize;
        let owners = line_owners(lines, symbols.map(|it| (it.start_line, it.end_line)));
        let is_use = |kind| matches!(kind, EdgeKind::Call | EdgeKind::Reference);
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for edge in edges.extract_if(.., |edge| is_use(edge.kind)) {
            uses.entry((edge.line, bare(edge.name))).or_default().push(edge);
        }
        let mut relations = FxHashMap::<_, Vec<_>>::default();
        edges.drain(..).for_each(|edge| relations.entry(edge.from).or_default().push(edge));
        for of_name in
            findings.chunk_by(|one, other| (one.line, one.name) == (other.line, other.name))
        {
            let FindingRow { line, name, .. } = of_name[0];
            let answers = of_name.iter().filter_map(|finding| self.answer(finding));
            let (of_uses, of_definition): (Vec<_>, Vec<_>) =
                answers.partition(|it| is_use(it.finding.kind));
            if let Some(from) = self.outline.at(file, line, name) {
                of_definition
                    .iter()
                    .for_each(|it| self.relate(from, it, relations.entry(from).or_default()));
            }
            let Some(&owner) = owners.get((line as usize).wrapping_sub(1)) else { continue };
            let known = uses.entry((line, bare(name))).or_default();
            let from = known.first().map_or(SymbolId::at(first + owner as usize), |it| it.from);
            let before = confidence_of_call(known);
            Site { graph, from, edges: known }.settle(of_uses);
            self.recount(before, confidence_of_call(known));
        }
        edges.extend(uses.into_values().chain(relations.into_values()).flatten());
        // Ties are broken by name, so that the order of the maps leaves no trace.
        edges.sort_by_key(|edge| edge.name);
    }

    /// `None` if the target is gone.
    fn answer(&self, finding: &FindingRow<'g>) -> Option<Answer<'g>> {
        let Some(file) = finding.file else {
            return Some(Answer { finding: *finding, target: None, is_current: true });
        };
        let Found { file, is_unchanged } = (*self.files.get(file.index())?)?;
        let target = self.outline.called(file, finding.qualified)?;
        Some(Answer { finding: *finding, target: Some(target), is_current: is_unchanged })
    }

    /// `edges` are those that leave `from`, and are no uses.
    fn relate(&self, from: SymbolId, answer: &Answer<'g>, edges: &mut Vec<EdgeRow<'g>>) {
        let Some(to) = answer.target else { return };
        let name = self.outline.graph.symbol(to).name;
        let is_it = |edge: &EdgeRow| {
            matches!(edge.kind, EdgeKind::Inherit | EdgeKind::Implement | EdgeKind::Override)
                && edge.to.map_or(edge.name == name, |it| it == to)
        };
        let is_known =
            |edge: &EdgeRow| edge.confidence == Confidence::Resolved || !answer.is_current;
        if !edges.iter().any(|edge| is_it(edge) && is_known(edge)) {
            edges.retain(|edge| !is_it(edge));
            edges.push(EdgeRow { name, ..answer.edge(from) });
        }
    }

    fn recount(&mut self, before: Option<Confidence>, after: Option<Confidence>) {
        for (confidence, change) in [(before, -1), (after, 1)] {
            let count = match confidence {
                Some(Confidence::Resolved) => &mut self.calls.resolved,
                Some(Confidence::Possible) => &mut self.calls.possible,
                Some(Confidence::External) => &mut self.calls.external,
                Some(Confidence::Unknown) => &mut self.calls.unknown,
                None => continue,
            };
            *count = count.saturating_add_signed(change);
        }
    }
}

fn confidence_of_call(edges: &[EdgeRow]) -> Option<Confidence> {
    edges.iter().find(|edge| edge.kind == EdgeKind::Call).map(|edge| edge.confidence)
}

//! Files that import each other as they are loaded.
//!
//! Go's compiler forbids that, and those of Rust, Java, Kotlin and C# do not mind. So only Python,
//! JavaScript, TypeScript and the includes of C and C++ are looked at.

use std::collections::VecDeque;

use almanac_engine::source_line::indent;
use almanac_engine::walk::imports;
use almanac_format::graph::{FileId, Language, Usage};
use anyhow::Result;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Evidence;
use crate::dependencies::needed;

#[derive(Serialize)]
pub struct Cycle {
    /// `cycle:` and its first file.
    pub id: String,
    /// Each can be reached from every other.
    pub files: Vec<String>,
    /// A shortest loop through the first file: each import leads to the next one's file.
    pub example: Vec<Import>,
}

#[derive(Serialize)]
pub struct Import {
    pub path: String,
    pub line: u32,
}

/// For each file, the positions of the files that it imports, with the line.
type Imports = Vec<Vec<(usize, u32)>>;

/// `files` are sorted.
pub(super) fn find(evidence: &Evidence, files: &[FileId]) -> Result<Vec<Cycle>> {
    let imports: Imports =
        files.iter().map(|&file| imports_of(evidence, files, file)).collect::<Result<_>>()?;
    let path = |member: usize| evidence.path(files[member]).to_owned();
    let describe = |members: Vec<usize>| Cycle {
        id: format!("cycle:{}", path(members[0])),
        example: shortest_loop(&imports, members[0])
            .into_iter()
            .map(|(at, line)| Import { path: path(at), line })
            .collect(),
        files: members.into_iter().map(path).collect(),
    };
    let mut cycles: Vec<_> = components(&imports).into_iter().map(describe).collect();
    cycles.sort_by(|one, other| {
        other.files.len().cmp(&one.files.len()).then_with(|| one.id.cmp(&other.id))
    });
    Ok(cycles)
}

fn imports_of(evidence: &Evidence, files: &[FileId], file: FileId) -> Result<Vec<(usize, u32)>> {
    let graph = &evidence.graph;
    let family = graph.files.language.get(file).family();
    if !matches!(family, Language::Python | Language::JavaScript | Language::C) {
        return Ok(Vec::new());
    }
    let mut edges = imports::edges(graph, file);
    edges.retain(|&edge| graph.edges.usage.get(edge) != Usage::Deferred);
    if edges.iter().any(|&edge| graph.edges.usage.get(edge) == Usage::Unstated) {
        let source = evidence.context.source(file)?;
        let lines: Vec<_> = source.lines().collect();
        edges.retain(|&edge| {
            !looks_deferred(&lines[..lines.len().min(graph.edges.line.get(edge) as usize)])
        });
    }
    let imported = edges.into_iter().filter_map(|edge| {
        let target =
            Some(graph.symbols.file.get(needed(graph, edge)?)).filter(|&target| target != file)?;
        Some((files.binary_search(&target).ok()?, graph.edges.line.get(edge)))
    });
    Ok(imported.collect())
}

/// For an artifact that does not say: whether the import that ends these lines is inside a block,
/// or brings in types only.
fn looks_deferred(lines: &[&str]) -> bool {
    let last = lines.iter().rev().find(|line| line.contains("import") || line.contains("require("));
    last.is_some_and(|line| {
        indent(line) > 0 || line.starts_with("import type ") || line.contains("import(")
    })
}

/// The strongly connected components with more than one member, each sorted.
fn components(imports: &Imports) -> Vec<Vec<usize>> {
    let edges = imports.iter().enumerate();
    let edges = edges.flat_map(|(file, targets)| targets.iter().map(move |&(to, _)| (file, to)));
    // Tarjan's recurses as deep as the longest chain of imports.
    let components = kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(edges));
    let cycles = components.into_iter().filter(|members| members.len() > 1);
    let sorted = |members: Vec<NodeIndex<usize>>| {
        let mut members: Vec<_> = members.into_iter().map(NodeIndex::index).collect();
        members.sort_unstable();
        members
    };
    cycles.map(sorted).collect()
}

fn shortest_loop(imports: &Imports, start: usize) -> Vec<(usize, u32)> {
    let mut reached_by = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    while let Some(file) = queue.pop_front().filter(|_| !reached_by.contains_key(&start)) {
        for &(target, line) in &imports[file] {
            reached_by.entry(target).or_insert_with(|| {
                queue.push_back(target);
                (file, line)
            });
        }
    }
    let before =
        |&(file, _): &(usize, u32)| reached_by.get(&file).copied().filter(|_| file != start);
    let mut steps: Vec<_> =
        std::iter::successors(reached_by.get(&start).copied(), before).collect();
    steps.reverse();
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_cycle_and_its_shortest_loop() {
        let targets: [&[usize]; 6] = [&[1], &[2, 0], &[0, 3], &[4], &[3], &[0]];
        let imports =
            targets.iter().map(|targets| targets.iter().copied().zip(1..).collect()).collect();
        let mut components = components(&imports);
        components.sort();
        assert_eq!(components, [vec![0, 1, 2], vec![3, 4]]);
        assert_eq!(shortest_loop(&imports, 0), [(0, 1), (1, 2)]);
    }
}

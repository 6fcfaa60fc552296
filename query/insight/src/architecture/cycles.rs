//! Files that import each other as they are loaded.
//!
//! Go's compiler forbids that and Rust's does not mind, so only Python, JavaScript and TypeScript
//! are looked at.

use std::collections::VecDeque;

use almanac_engine::source_line::indent;
use almanac_engine::walk::imports;
use almanac_format::graph::{FileId, Language, Usage};
use anyhow::Result;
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
    if matches!(graph.files.language.get(file), Language::Go | Language::Rust) {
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

/// The strongly connected components with more than one member, each sorted. This is Kosaraju's
/// algorithm.
fn components(imports: &Imports) -> Vec<Vec<usize>> {
    let mut finished = Vec::new();
    let mut seen = vec![false; imports.len()];
    let mut importers = vec![Vec::new(); imports.len()];
    for root in 0..imports.len() {
        let mut stack =
            Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then_some((root, 0)));
        while let Some((file, next)) = stack.pop() {
            let Some(&(target, _)) = imports[file].get(next) else {
                finished.push(file);
                continue;
            };
            importers[target].push(file);
            stack.push((file, next + 1));
            stack.extend((!std::mem::replace(&mut seen[target], true)).then_some((target, 0)));
        }
    }
    let mut components = Vec::new();
    for root in finished.into_iter().rev() {
        let mut members = Vec::new();
        let mut stack = vec![root];
        while let Some(file) = stack.pop() {
            if std::mem::take(&mut seen[file]) {
                members.push(file);
                stack.extend(&importers[file]);
            }
        }
        members.sort_unstable();
        components.extend((members.len() > 1).then_some(members));
    }
    components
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
        assert_eq!(components(&imports), [vec![0, 1, 2], vec![3, 4]]);
        assert_eq!(shortest_loop(&imports, 0), [(0, 1), (1, 2)]);
    }
}

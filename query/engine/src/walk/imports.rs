//! Imports between files.

use almanac_format::graph::{EdgeId, EdgeKind, FileId, Graph, Language};
use almanac_format::paths::prefix_of;
use almanac_format::table::Id;
use rustc_hash::FxHashSet;

use super::{Direction, related};

pub const KINDS: &[EdgeKind] = &[EdgeKind::Import, EdgeKind::ReExport];

/// How a module is reached from the one before it.
pub struct Hop {
    pub file: FileId,
    pub previous: FileId,
    pub depth: u32,
}

/// Every module that the files import (towards `Callees`) or that imports them, at any distance,
/// nearest first.
pub fn reach(graph: &Graph, files: &[FileId], direction: Direction) -> Vec<Hop> {
    let mut seen: FxHashSet<_> = files.iter().map(|&file| module_of(graph, file)).collect();
    let mut hops = Vec::<Hop>::new();
    let mut frontier = files.to_vec();
    for depth in 1.. {
        let start = hops.len();
        for previous in frontier {
            let next = if direction == Direction::Callees { imported } else { importers };
            let fresh = next(graph, previous)
                .into_iter()
                .filter(|&(file, _)| seen.insert(module_of(graph, file)));
            hops.extend(fresh.map(|(file, _)| Hop { file, previous, depth }));
        }
        // Each file of a package has imports of its own, but all have the same importers.
        let whole =
            |file| if direction == Direction::Callees { unit(graph, file) } else { vec![file] };
        frontier = hops[start..].iter().flat_map(|hop| whole(hop.file)).collect();
        if frontier.is_empty() {
            break;
        }
    }
    hops
}

/// The path of what is imported when this file is: its own, or its Go package's.
pub fn module_of<'a>(graph: &Graph<'a>, file: FileId) -> &'a str {
    match package(graph, file) {
        Some("") => "./",
        Some(folder) => folder,
        None => graph.files.path.get(file),
    }
}

/// A file's import edges, with or without a target, wherever in the file they are.
pub fn edges(graph: &Graph, file: FileId) -> Vec<EdgeId> {
    graph.edges_in(file).filter(|&edge| KINDS.contains(&graph.edges.kind.get(edge))).collect()
}

/// The files that a file imports, each once, with its first import.
pub fn imported(graph: &Graph, file: FileId) -> Vec<(FileId, EdgeId)> {
    let targets =
        edges(graph, file).into_iter().filter_map(|edge| Some((graph.edges.to.get(edge)?, edge)));
    each_once(file, targets.map(|(target, edge)| (graph.symbols.file.get(target), edge)))
}

/// The files that import a file, each once, with its first import. Go imports a file's whole
/// package.
pub fn importers(graph: &Graph, file: FileId) -> Vec<(FileId, EdgeId)> {
    let symbols = unit(graph, file).into_iter().filter_map(|file| graph.file_symbol(file));
    let sources = symbols.flat_map(|symbol| related(graph, symbol, KINDS, Direction::Callers));
    each_once(file, sources.map(|(source, edge)| (graph.symbols.file.get(source), edge)))
}

/// The files that are imported together with this one: its Go package without the tests, or just
/// itself.
pub fn unit(graph: &Graph, file: FileId) -> Vec<FileId> {
    let Some(folder) = package(graph, file) else { return vec![file] };
    graph
        .files_with_prefix(folder)
        .map(FileId::at)
        .filter(|&other| package(graph, other) == Some(folder))
        .collect()
}

/// The folder of a file that is imported as part of it, with a closing `/`, or empty for the root.
pub fn package<'a>(graph: &Graph<'a>, file: FileId) -> Option<&'a str> {
    let path = graph.files.path.get(file);
    let is_packaged = graph.files.language.get(file) == Language::Go && !path.ends_with("_test.go");
    is_packaged.then(|| prefix_of(path))
}

fn each_once(own: FileId, pairs: impl Iterator<Item = (FileId, EdgeId)>) -> Vec<(FileId, EdgeId)> {
    let mut pairs: Vec<_> = pairs.filter(|&(file, _)| file != own).collect();
    pairs.sort_unstable();
    pairs.dedup_by_key(|&mut (file, _)| file);
    pairs
}

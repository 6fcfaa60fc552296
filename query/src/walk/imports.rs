//! Imports between files.

use almanac_format::graph::{EdgeId, EdgeKind, FileId, Graph, Language};
use almanac_format::table::Id;

use super::{Direction, related};

pub const KINDS: &[EdgeKind] = &[EdgeKind::Import, EdgeKind::ReExport];

/// A file's import edges, with or without a target, wherever in the file they are.
pub fn edges(graph: &Graph, file: FileId) -> Vec<EdgeId> {
    let all = graph.symbols_in(file).flat_map(|symbol| graph.outgoing(symbol));
    all.filter(|&edge| KINDS.contains(&graph.edges.kind.get(edge))).collect()
}

/// The files that a file imports, each once, with its first import.
pub fn imported(graph: &Graph, file: FileId) -> Vec<(FileId, EdgeId)> {
    let targets = edges(graph, file).into_iter().filter_map(|edge| Some((graph.edges.to.get(edge)?, edge)));
    each_once(file, targets.map(|(target, edge)| (graph.symbols.file.get(target), edge)))
}

/// The files that import a file, each once, with its first import. Go imports a file's whole package.
pub fn importers(graph: &Graph, file: FileId) -> Vec<(FileId, EdgeId)> {
    let symbols = unit(graph, file).into_iter().filter_map(|file| graph.file_symbol(file));
    let sources = symbols.flat_map(|symbol| related(graph, symbol, KINDS, Direction::Callers));
    each_once(file, sources.map(|(source, edge)| (graph.symbols.file.get(source), edge)))
}

/// The files that are imported together with this one: its Go package without the tests, or just itself.
pub fn unit(graph: &Graph, file: FileId) -> Vec<FileId> {
    let Some(folder) = package(graph, file) else { return vec![file] };
    graph.files_with_prefix(folder).map(FileId::at).filter(|&other| package(graph, other) == Some(folder)).collect()
}

/// The folder of a file that is imported as part of it, with a closing `/`, or empty for the root.
pub fn package<'a>(graph: &Graph<'a>, file: FileId) -> Option<&'a str> {
    let path = graph.files.path.get(file);
    let is_packaged = graph.files.language.get(file) == Language::Go && !path.ends_with("_test.go");
    is_packaged.then(|| &path[..path.rfind('/').map_or(0, |at| at + 1)])
}

fn each_once(own: FileId, pairs: impl Iterator<Item = (FileId, EdgeId)>) -> Vec<(FileId, EdgeId)> {
    let mut pairs: Vec<_> = pairs.filter(|&(file, _)| file != own).collect();
    pairs.sort_unstable();
    pairs.dedup_by_key(|&mut (file, _)| file);
    pairs
}

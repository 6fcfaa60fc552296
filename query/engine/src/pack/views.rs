//! A component's markup and styles, in its own file or in those that it names.

use almanac_format::graph::{EdgeKind, FileId, Graph, SymbolId};

const STYLES: [&str; 4] = [".css", ".scss", ".sass", ".less"];
/// A file that imports more is an application's start, and no component.
const MAX_VIEWS: usize = 3;

/// Each view of the component in a file, and whether it is markup.
pub(super) fn of(graph: &Graph, file: FileId) -> Vec<(SymbolId, bool)> {
    let Some(top) = graph.file_symbol(file) else { return Vec::new() };
    // A block of a component in one file has a tag for its signature.
    let blocks = graph.children(top).filter_map(|symbol| {
        let tag = graph.symbols.signature.get(symbol).strip_prefix('<')?.strip_suffix('>')?;
        (tag == graph.symbols.name.get(symbol)).then_some((symbol, tag != "style"))
    });
    let imports =
        graph.outgoing(top).filter(|&edge| graph.edges.kind.get(edge) == EdgeKind::Import);
    let files = imports.filter_map(|edge| graph.edges.to.get(edge)).filter_map(|imported| {
        let path = graph.path_of(imported);
        let is_markup = path.ends_with(".html");
        (is_markup || STYLES.iter().any(|it| path.ends_with(it))).then_some((imported, is_markup))
    });
    let views: Vec<_> = blocks.chain(files).take(MAX_VIEWS + 1).collect();
    if views.len() > MAX_VIEWS { Vec::new() } else { views }
}

//! What an agent is told after a grep for a symbol.

use std::sync::LazyLock;

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted};
use almanac_engine::session::Context;
use almanac_engine::walk;
use almanac_format::graph::{Confidence, EdgeKind, SymbolKind};
use anyhow::Result;
use regex::Regex;

/// A name that more definitions have is a word, and no symbol.
const MOST_DEFINITIONS: usize = 4;
const MAX_SIGNATURE: usize = 120;

/// A name, perhaps as a whole word, as a definition, as a member or as a call.
static SYMBOL: LazyLock<Regex> = LazyLock::new(|| {
    let keyword = "class|const|def|enum|fn|func|function|interface|struct|trait|type";
    let before = format!(r"\^?(?:\\b|\\<)?(?:(?:{keyword})(?: +|\\s[+*]?)|\\?\.)?");
    let name = r"(?:([0-9A-Z_a-z]+)\\?\.)?([$A-Z_a-z][$0-9A-Z_a-z]{2,})";
    Regex::new(&format!(r"(?-u)^{before}{name}(?:\\b|\\>|\\?\((?:\\?\))?)?$"))
        .expect("the pattern is valid")
});

pub(super) fn write(context: &Context, pattern: &str, page: &mut Page) -> Result<()> {
    let Some(found) = SYMBOL.captures(pattern.trim()) else { return Ok(()) };
    let name = &found[2];
    let Ok(graph) = context.graph() else { return Ok(()) };
    let symbols = &graph.symbols;
    // Fields have the names of plain words, which are mostly looked for as such.
    let is_compound = name.contains('_') || name[1..].contains(char::is_uppercase);
    let parts = graph.parts_named(name).filter(|_| is_compound);
    let mut named = Vec::from_iter(graph.named(name).chain(parts).filter(|&it| {
        symbols.name.get(it) == name
            && !matches!(symbols.kind.get(it), SymbolKind::File | SymbolKind::Section)
    }));
    if let Some(owner) = found.get(1).map(|owner| format!("{}.{name}", owner.as_str()))
        && named.iter().any(|&it| symbols.qualified.get(it).ends_with(&owner))
    {
        named.retain(|&it| symbols.qualified.get(it).ends_with(&owner));
    }
    if named.is_empty() || named.len() > MOST_DEFINITIONS {
        return Ok(());
    }
    named.sort_by_key(|&symbol| walk::remoteness(&graph, symbol));
    for symbol in named {
        let edges = &graph.edges;
        let uses = graph.incoming(symbol).filter(|&edge| {
            edges.confidence.get(edge) == Confidence::Resolved
                && matches!(edges.kind.get(edge), EdgeKind::Call | EdgeKind::Reference)
        });
        let place = |edge| (symbols.file.get(edges.from.get(edge)), edges.line.get(edge));
        let lines = std::collections::BTreeSet::from_iter(uses.map(place));
        let mut files = Vec::from_iter(lines.iter().map(|&(file, _)| file));
        files.dedup();
        let path = graph.path_of(symbol);
        let is_stale = !context.stale([path])?.is_empty();
        page.location(path, symbols.line.get(symbol)).line(format_args!(
            " defines `{}`: {} in {}{}",
            clip(symbols.signature.get(symbol), MAX_SIGNATURE),
            counted(lines.len(), "use"),
            counted(files.len(), "file"),
            if is_stale { ", as indexed; the file has changed since" } else { "" }
        ));
    }
    page.line("find_references lists these proven uses, and possible ones.");
    Ok(())
}

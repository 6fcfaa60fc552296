//! What C and C++ use though no code names it.

use almanac_engine::source_line::lines;
use almanac_engine::walk;
use almanac_format::graph::{Graph, Language, SymbolId, SymbolKind};
use almanac_format::terms::is_identifier_char;
use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::mentions::Mentions;

/// Libraries and the compiler look these up by the types of their arguments.
const HOOKS: [&str; 14] = [
    "AbslHashValue",
    "AbslStringify",
    "PrintTo",
    "await_ready",
    "await_resume",
    "await_suspend",
    "begin",
    "end",
    "from_json",
    "get",
    "hash_value",
    "qHash",
    "swap",
    "to_json",
];
/// A file that comes to more macros than this is taken to paste names somewhere.
const MAX_MACROS: usize = 2_000;

/// Not a declaration, for which its definition stands; nor a constructor, which conversions,
/// containers and heirs run; nor a type whose members are in use; nor a macro that is there for a
/// library's headers to test.
pub(super) fn may_be_dead(graph: &Graph, symbol: SymbolId) -> bool {
    let row = graph.symbols.row(symbol);
    let mut path = row.qualified.split('#').next().unwrap_or_default().rsplit('.');
    let is_constructor = row.kind == SymbolKind::Method && path.nth(1) == Some(row.name);
    let is_outside = |user| graph.lineage(user).all(|outer| outer != symbol);
    let is_used = |part| graph.incoming(part).any(|edge| is_outside(graph.edges.from.get(edge)));
    let is_specialised = row.kind.is_type() && row.signature.contains(&format!("{}<", row.name));
    let is_switch = row.kind == SymbolKind::Macro
        && (row.signature == format!("#define {}", row.name) || row.name.ends_with("_SOURCE"));
    !(walk::is_declaration(graph, symbol)
        || is_constructor
        || is_specialised
        || is_switch
        || HOOKS.contains(&row.name)
        || graph.parts_of(symbol).any(is_used))
}

/// Why deleting a private symbol is not known to be safe, if it is not.
pub(super) fn doubt(
    graph: &Graph,
    mentions: &Mentions,
    symbol: SymbolId,
) -> Result<Option<&'static str>> {
    let row = graph.symbols.row(symbol);
    if graph.files.language.get(row.file).family() != Language::C {
        return Ok(None);
    }
    let source = mentions.source(row.file)?;
    let head = lines(&source, row.line.saturating_sub(1).max(1), row.signature_end_line);
    let is_macro = |word: &str| {
        word.starts_with("__")
            || word.len() > 2
                && word.contains(char::is_uppercase)
                && !word.contains(char::is_lowercase)
    };
    Ok(match row.kind {
        SymbolKind::Macro => Some("a header or a library may test for the macro"),
        kind if !kind.is_callable() => Some("its declaration may have other effects"),
        _ if head.contains("[[") || head.split(|it| !is_identifier_char(it)).any(is_macro) => {
            Some("an attribute or a macro in its head may put it to use")
        }
        _ if pastes_names(graph, mentions, symbol)? => {
            Some("a macro that its file uses pastes names together")
        }
        _ => None,
    })
}

fn pastes_names(graph: &Graph, mentions: &Mentions, symbol: SymbolId) -> Result<bool> {
    let mut edges: Vec<_> = graph.edges_in(graph.symbols.file.get(symbol)).collect();
    let mut seen = FxHashSet::default();
    while let Some(edge) = edges.pop() {
        let used =
            graph.edges.to.get(edge).filter(|&it| graph.symbols.kind.get(it) == SymbolKind::Macro);
        let Some(used) = used.filter(|&it| seen.insert(it)) else { continue };
        if seen.len() > MAX_MACROS || mentions.definition(used)?.contains("##") {
            return Ok(true);
        }
        edges.extend(graph.outgoing(used));
    }
    Ok(false)
}

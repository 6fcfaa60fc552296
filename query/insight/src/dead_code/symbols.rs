//! Definitions that no edge leads to.

use almanac_engine::walk;
use almanac_format::graph::{EdgeKind, FileId, Graph, Language, SymbolId, SymbolKind, SymbolRow};
use almanac_format::paths::{ancestors, folder_of};
use almanac_format::terms::is_identifier_char;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::safety::{Safety, getattr_fragments};
use super::{CERTAIN, DOUBTFUL, Finding, Kind, LIKELY, MENTIONED, POSSIBLE, c_family};
use crate::Evidence;
use crate::manifests::{Ecosystem, Manifest};
use crate::mentions::Mentions;

pub(super) fn find(
    evidence: &Evidence,
    mentions: &Mentions,
    manifests: &[Manifest],
    files: &[FileId],
) -> Result<Vec<Finding>> {
    let graph = &evidence.graph;
    let fragments = getattr_fragments(evidence, mentions)?;
    let is_private = |manifest: &Manifest| {
        let folder = folder_of(evidence.path(manifest.file));
        ((manifest.ecosystem, folder), manifest.declared.is_private)
    };
    let named =
        manifests.iter().filter(|it| it.declared.is_private || !it.declared.name.is_empty());
    let privacy: FxHashMap<_, _> = named.map(is_private).collect();
    let mut findings = Vec::new();
    for &file in files.iter().filter(|&&file| !evidence.path(file).ends_with(".d.ts")) {
        let nominees: Vec<_> =
            graph.symbols_in(file).filter(|&symbol| is_nominated(graph, symbol)).collect();
        if nominees.is_empty() {
            continue;
        }
        let source = mentions.source(file)?;
        let safety = Safety::new(evidence, &fragments, file, &source);
        let is_closed = is_closed(evidence, &privacy, file);
        // The members of an unused type go with it.
        let mut reported_until = 0;
        for symbol in nominees {
            let row = graph.symbols.row(symbol);
            if row.line <= reported_until && graph.parent(symbol) != graph.file_symbol(file) {
                continue;
            }
            let (confidence, reason) = judge(evidence, mentions, &safety, is_closed, symbol)?;
            reported_until = if confidence > MENTIONED { row.end_line } else { reported_until };
            findings.push(Finding {
                id: graph.public_id(symbol),
                path: evidence.path(file).to_owned(),
                line: row.line,
                end_line: row.end_line,
                kind: if row.exported { Kind::UnusedExport } else { Kind::UnusedInternal },
                confidence,
                safe_to_delete: confidence == CERTAIN,
                reason,
                triage: None,
                symbol: Some(symbol),
            });
        }
    }
    Ok(findings)
}

/// Whether a symbol is something that code would have to name in order to use, and no edge does.
fn is_nominated(graph: &Graph, symbol: SymbolId) -> bool {
    let symbols = &graph.symbols;
    let edges = &graph.edges;
    let Some(parent) = graph.parent(symbol) else { return false };
    let is_inside = |user: SymbolId| graph.lineage(user).any(|outer| outer == symbol);
    if graph.incoming(symbol).any(|edge| !is_inside(edges.from.get(edge))) {
        return false;
    }
    if graph.files.language.get(symbols.file.get(symbol)).family() == Language::C
        && !c_family::may_be_dead(graph, symbol)
    {
        return false;
    }
    let kind = symbols.kind.get(symbol);
    let name = symbols.name.get(symbol);
    let stands_alone = match symbols.kind.get(parent) {
        SymbolKind::File | SymbolKind::Module => {
            kind != SymbolKind::Module && kind != SymbolKind::Property
        }
        SymbolKind::Class | SymbolKind::Struct | SymbolKind::Enum | SymbolKind::Type => {
            kind == SymbolKind::Method
        }
        _ => false,
    };
    let is_special = matches!(name, "_" | "main" | "init" | "constructor" | "default")
        || (name.starts_with('_') && name.ends_with('_'))
        || !name.trim_start_matches('#').chars().all(is_identifier_char);
    // A component's markup is as dead as its file.
    let is_markup = symbols.signature.get(symbol).starts_with('<');
    let is_on_jvm = graph.files.language.get(symbols.file.get(symbol)).family() == Language::Java;
    stands_alone
        && (graph.files.language.get(symbols.file.get(symbol)) != Language::CSharp
            || super::dotnet::may_be_dead(graph, symbol))
        && (!is_on_jvm || super::jvm::may_be_dead(graph, symbol))
        && !is_special
        && !is_markup
        && !symbols.test.get(symbol)
        && symbols.dynamic.get(symbol).is_empty()
        && !graph.outgoing(symbol).any(|edge| edges.kind.get(edge) == EdgeKind::Override)
}

fn judge(
    evidence: &Evidence,
    mentions: &Mentions,
    safety: &Safety,
    is_closed: bool,
    symbol: SymbolId,
) -> Result<(f64, String)> {
    let symbols = &evidence.graph.symbols;
    if let Some((file, line)) = other_mention(&evidence.graph, mentions, symbol)? {
        return Ok((
            MENTIONED,
            format!("no proven use, but the name occurs at {}:{line}", evidence.path(file)),
        ));
    }
    let (confidence, reason) = if let Some(sign) = safety.hidden_use(symbol) {
        (MENTIONED, format!("named nowhere else, but {sign}"))
    } else if !symbols.exported.get(symbol) {
        match safety.doubt(symbol).or(c_family::doubt(&evidence.graph, mentions, symbol)?) {
            None => (CERTAIN, "private, and its name occurs nowhere else".to_owned()),
            Some(doubt) => (LIKELY, format!("private and named nowhere else, but {doubt}")),
        }
    } else if symbols.kind.get(symbol) == SymbolKind::Method {
        (
            DOUBTFUL,
            "named nowhere else, but a public method that a library or a user may call".to_owned(),
        )
    } else if safety.is_made_by_call(symbol) {
        (DOUBTFUL, "named nowhere else, but the call that makes it may have effects".to_owned())
    } else if is_closed {
        (LIKELY, "exported from an internal package, and named nowhere else".to_owned())
    } else {
        (POSSIBLE, "named nowhere else, but it may be public API".to_owned())
    };
    Ok((confidence, reason))
}

/// Whether no other repository can import a file: it is under Go's `internal`, or its package is not
/// to be published. `privacy` says that of the package in each folder.
fn is_closed(
    evidence: &Evidence,
    privacy: &FxHashMap<(Ecosystem, &str), bool>,
    file: FileId,
) -> bool {
    let path = evidence.path(file);
    let ecosystem = match evidence.graph.files.language.get(file) {
        Language::Go => return path.split('/').any(|it| it == "internal"),
        Language::Python => Ecosystem::Python,
        Language::Rust => Ecosystem::Rust,
        Language::JavaScript | Language::TypeScript => Ecosystem::Node,
        _ => return false,
    };
    ancestors(folder_of(path)).find_map(|it| privacy.get(&(ecosystem, it)).copied()) == Some(true)
}

/// Where the name is written outside the definition, its declarations and the comments above them.
fn other_mention(
    graph: &Graph,
    mentions: &Mentions,
    symbol: SymbolId,
) -> Result<Option<(FileId, u32)>> {
    let row = graph.symbols.row(symbol);
    let name = row.name.trim_start_matches('#');
    let own = [symbol].into_iter().chain(walk::declarations(graph, symbol));
    let own: Vec<_> = own.map(|it| graph.symbols.row(it)).collect();
    for SymbolRow { file, line: named_at, .. } in &own {
        let lines = mentions.lines(*file, name)?;
        let is_own = |line: &u32| {
            own.iter().any(|it| it.file == *file && (it.start_line..=it.end_line).contains(line))
        };
        // A second use on the line of the name may be another statement.
        let twice = lines.windows(2).find(|pair| pair == &[*named_at; 2]).map(|pair| pair[0]);
        if let Some(line) = lines.iter().copied().find(|line| !is_own(line)).or(twice) {
            return Ok(Some((*file, line)));
        }
    }
    mentions.first(name, |file| own.iter().all(|it| it.file != file))
}

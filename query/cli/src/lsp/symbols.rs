//! The symbols of a file, and those of the workspace by name.

// The protocol's `deprecated` field is itself deprecated, and has to be given all the same.
#![allow(deprecated)]

use almanac_engine::search::{self, Filter, Mode, Query, Quota, Spread};
use almanac_engine::walk;
use almanac_format::graph::{Graph, SymbolId, SymbolKind};
use almanac_insight::network::Node;
use anyhow::Result;
use gen_lsp_types::{self as lsp, BaseSymbolInformation, DocumentSymbol, SymbolInformation};
use rustc_hash::FxHashMap;

use super::view::{Here, View};

/// An editor asks again with each letter, and shows a screenful.
const MAX_FOUND: usize = 100;

pub(super) fn outline(view: &View, here: Here) -> Result<Vec<DocumentSymbol>> {
    let graph = view.graph(here.repo);
    let mut children = FxHashMap::<Option<SymbolId>, Vec<DocumentSymbol>>::default();
    // Backwards, since a parent comes before its children.
    for symbol in in_file(graph, here).into_iter().rev() {
        let mut inner = children.remove(&Some(symbol)).unwrap_or_default();
        inner.sort_by_key(|child| child.selection_range.start);
        let parent = graph.parent(symbol).filter(|&parent| graph.parent(parent).is_some());
        let siblings = children.entry(parent).or_default();
        let Some((location, range)) = view.extent(Node { repo: here.repo, symbol })? else {
            siblings.extend(inner);
            continue;
        };
        let signature = graph.symbols.signature.get(symbol);
        siblings.push(DocumentSymbol {
            name: name(graph, symbol),
            detail: (!signature.is_empty()).then(|| signature.to_owned()),
            kind: kind(graph, symbol),
            tags: None,
            deprecated: None,
            range,
            selection_range: location.range,
            children: (!inner.is_empty()).then_some(inner),
        });
    }
    let mut outermost = children.remove(&None).unwrap_or_default();
    outermost.sort_by_key(|symbol| symbol.selection_range.start);
    Ok(outermost)
}

/// For a client that nests nothing.
pub(super) fn list(view: &View, here: Here) -> Result<Vec<SymbolInformation>> {
    let symbols = in_file(view.graph(here.repo), here).into_iter();
    let mut list = describe(view, symbols.map(|symbol| Node { repo: here.repo, symbol }))?;
    list.sort_by_key(|symbol| symbol.location.range.start);
    Ok(list)
}

fn in_file(graph: &Graph, here: Here) -> Vec<SymbolId> {
    graph.symbols_in(here.file).skip(1).chain(graph.parts_in(here.file)).collect()
}

pub(super) fn find(view: &View, query: &str) -> Result<Vec<SymbolInformation>> {
    let quota = Quota { hits: MAX_FOUND, spread: Spread::Definitions };
    let mut hits = Vec::new();
    for repo in view.network.ids().filter(|_| !query.trim().is_empty()) {
        let context = view.context(repo);
        let found =
            search::rank(context, &Query::parse(query), Mode::Symbol, &Filter::default(), quota)?;
        hits.extend(found.hits.iter().map(|hit| (hit.score, Node { repo, symbol: hit.symbol })));
    }
    hits.sort_by(|one, other| other.0.total_cmp(&one.0));
    describe(view, hits.into_iter().take(MAX_FOUND).map(|(_, node)| node))
}

fn describe(view: &View, nodes: impl Iterator<Item = Node>) -> Result<Vec<SymbolInformation>> {
    let mut found = Vec::new();
    for node in nodes {
        let graph = view.graph(node.repo);
        let container = graph.symbols.qualified.get(node.symbol).rsplit_once('.');
        let container = container.filter(|_| !graph.symbols.kind.get(node.symbol).is_titled());
        found.extend(view.extent(node)?.map(|(location, _)| SymbolInformation {
            deprecated: None,
            location,
            base_symbol_information: BaseSymbolInformation {
                name: name(graph, node.symbol),
                kind: kind(graph, node.symbol),
                tags: None,
                container_name: container.map(|(outer, _)| outer.to_owned()),
            },
        }));
    }
    Ok(found)
}

/// Clients refuse a blank one.
pub(super) fn name(graph: &Graph, symbol: SymbolId) -> String {
    let name = graph.symbols.name.get(symbol);
    if name.trim().is_empty() { "(anonymous)" } else { name }.to_owned()
}

pub(super) fn kind(graph: &Graph, symbol: SymbolId) -> lsp::SymbolKind {
    use lsp::SymbolKind as Shown;
    match graph.symbols.kind.get(symbol) {
        _ if walk::is_constructor(graph, symbol) => Shown::Constructor,
        SymbolKind::Variable => Shown::Variable,
        SymbolKind::File => Shown::File,
        SymbolKind::Function | SymbolKind::Macro | SymbolKind::Test => Shown::Function,
        SymbolKind::Method => Shown::Method,
        SymbolKind::Class | SymbolKind::Type => Shown::Class,
        SymbolKind::Struct => Shown::Struct,
        SymbolKind::Interface | SymbolKind::Trait => Shown::Interface,
        SymbolKind::Enum => Shown::Enum,
        SymbolKind::Constant => Shown::Constant,
        SymbolKind::Module | SymbolKind::Suite => Shown::Module,
        SymbolKind::Property => Shown::Property,
        SymbolKind::Section => Shown::String,
        SymbolKind::Field => Shown::Field,
        SymbolKind::EnumMember => Shown::EnumMember,
    }
}

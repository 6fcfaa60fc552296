//! What the graph knows of the lines that use a symbol, or name another like it.

use almanac_format::graph::reason::BY_LOMBOK;
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, SymbolId, SymbolKind, Usage};
use rustc_hash::FxHashSet;

use super::{Certainty, Kind, Reference};
use crate::walk::{self, Direction, Users, Via};

const FEW_NAMESAKES: usize = 64;

pub(super) fn find(graph: &Graph, symbols: &[SymbolId]) -> Vec<Reference> {
    let mut found = Vec::new();
    let named = FxHashSet::from_iter(symbols.iter().copied());
    let symbols = &Vec::from_iter(symbols.iter().flat_map(|&it| walk::with_definitions(graph, it)));
    let mut users = Users::new(graph);
    // If all members of the name are meant, their own edges give the uses of each other. To walk
    // from each to all would cost the square of their number.
    let is_meant = |other| named.contains(&other) || !is_member(graph, other);
    let has_all =
        symbols.len() > FEW_NAMESAKES && definitions_like(graph, symbols[0]).all(is_meant);
    for &symbol in symbols {
        crate::leash::check();
        let others = walk::declarations(graph, symbol).into_iter().chain([symbol]);
        let others = others.filter(|it| !named.contains(it));
        found.extend(others.map(|it| of_symbol(graph, it, Certainty::Resolved, Kind::Definition)));
        found.extend(
            graph.incoming(symbol).flat_map(|edge| past_accessor(graph, edge)).filter_map(|edge| {
                let is_proven = graph.edges.confidence.get(edge) == Confidence::Resolved
                    && graph.edges.kind.get(edge) != EdgeKind::Http;
                of_edge(
                    graph,
                    edge,
                    if is_proven { Certainty::Resolved } else { Certainty::Possible },
                )
            }),
        );
        if !has_all || stands_in_for_other_name(graph, symbol) {
            found.extend(through_relatives(graph, symbol, &mut users));
        }
    }
    if let Some(&first) = symbols.first() {
        found.extend(namesakes(graph, first, symbols));
    }
    found
}

/// An edge, or the uses of the generated accessor that it leaves, which is named after its field.
fn past_accessor(graph: &Graph, edge: EdgeId) -> Vec<EdgeId> {
    let user = graph.edges.from.get(edge);
    let is_accessor = matches!(graph.edges.usage.get(edge), Usage::Read | Usage::Write)
        && graph.symbols.dynamic.get(user) == BY_LOMBOK;
    if is_accessor { graph.incoming(user).collect() } else { vec![edge] }
}

fn stands_in_for_other_name(graph: &Graph, symbol: SymbolId) -> bool {
    let overrides =
        graph.outgoing(symbol).filter(|&it| graph.edges.kind.get(it) == EdgeKind::Override);
    let mut declarations = overrides.filter_map(|edge| graph.edges.to.get(edge));
    declarations.any(|it| graph.symbols.name.cell(it) != graph.symbols.name.cell(symbol))
}

/// What a rename must reach too: the members that the symbol overrides or that override it, and
/// the uses that may come to it through them.
fn through_relatives(graph: &Graph, symbol: SymbolId, users: &mut Users) -> Vec<Reference> {
    let [above, below] =
        [Direction::Callees, Direction::Callers].map(|way| walk::overridden(graph, symbol, way));
    let name = graph.symbols.name.cell(symbol);
    let relatives = above.iter().chain(&below).map(|&(relative, _)| relative);
    let relatives = relatives.flat_map(|it| walk::declarations(graph, it).into_iter().chain([it]));
    let relatives = relatives.filter(|&relative| graph.symbols.name.cell(relative) == name);
    let mut found: Vec<_> =
        relatives.map(|it| of_symbol(graph, it, Certainty::Possible, Kind::Override)).collect();
    if !above.is_empty() {
        let dispatched = users.take(symbol).into_iter().filter(|it| it.via == Via::Dispatch);
        found.extend(dispatched.filter_map(|link| of_edge(graph, link.edge, Certainty::Possible)));
    }
    let of_overrides = below.iter().flat_map(|&(relative, _)| graph.incoming(relative));
    let of_overrides = of_overrides.filter(|&edge| graph.edges.name.cell(edge) == name);
    found.extend(of_overrides.filter_map(|edge| of_edge(graph, edge, Certainty::Possible)));
    found
}

/// Every definition and use of the name. A use may be of the symbols unless something proves that
/// it is not.
fn namesakes(graph: &Graph, first: SymbolId, symbols: &[SymbolId]) -> Vec<Reference> {
    let edges = &graph.edges;
    let mut families: Vec<_> =
        symbols.iter().map(|&symbol| walk::family_of(graph, symbol)).collect();
    families.dedup();
    let has_members = symbols.iter().any(|&symbol| is_member(graph, symbol));
    let uses = graph.edges_naming(first).filter_map(|edge| {
        let is_open = match edges.confidence.get(edge) {
            Confidence::Resolved => false,
            Confidence::External => has_members && edges.usage.get(edge) == Usage::OnResult,
            Confidence::Unknown | Confidence::Possible => true,
        };
        let may_be = is_open && families.contains(&walk::family_of(graph, edges.from.get(edge)));
        of_edge(graph, edge, if may_be { Certainty::Possible } else { Certainty::Other })
    });
    let definitions = definitions_like(graph, first);
    uses.chain(definitions.map(|it| of_symbol(graph, it, Certainty::Other, Kind::Definition)))
        .collect()
}

/// All of a symbol's name.
fn definitions_like(graph: &Graph, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
    let name = graph.symbols.name.get(symbol);
    graph.named(name).chain(graph.parts_named(name)).filter(move |&other| {
        graph.symbols.name.get(other) == name && graph.symbols.kind.get(other).has_identifier()
    })
}

pub(super) fn is_member(graph: &Graph, symbol: SymbolId) -> bool {
    matches!(
        graph.symbols.kind.get(symbol),
        SymbolKind::Method | SymbolKind::Property | SymbolKind::Field
    )
}

fn of_symbol(graph: &Graph, symbol: SymbolId, certainty: Certainty, kind: Kind) -> Reference {
    let file = graph.symbols.file.get(symbol);
    Reference { file, line: graph.symbols.line.get(symbol), certainty, kind }
}

/// `None` for an edge that is inferred, and written nowhere.
fn of_edge(graph: &Graph, edge: EdgeId, certainty: Certainty) -> Option<Reference> {
    let edges = &graph.edges;
    let kind = match (edges.kind.get(edge), edges.usage.get(edge)) {
        (EdgeKind::Call | EdgeKind::Reference, Usage::Jsx) => Kind::Jsx,
        (EdgeKind::Call, _) => Kind::Call,
        (EdgeKind::Http, _) => Kind::Http,
        (EdgeKind::Import | EdgeKind::ReExport, _) | (EdgeKind::Reference, Usage::Import) => {
            Kind::Import
        }
        (EdgeKind::Reference, Usage::Type | Usage::Receiver) => Kind::Type,
        (EdgeKind::Reference, Usage::Read) => Kind::Read,
        (EdgeKind::Reference, Usage::Write) => Kind::Write,
        (EdgeKind::Reference, Usage::Value) => Kind::Value,
        (EdgeKind::Reference, Usage::Inheritance) => Kind::Inheritance,
        (EdgeKind::Reference, _) => Kind::Code,
        _ => return None,
    };
    let file = graph.symbols.file.get(edges.from.get(edge));
    Some(Reference { file, line: edges.line.get(edge), certainty, kind })
}

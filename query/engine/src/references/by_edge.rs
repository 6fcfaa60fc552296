//! What the graph knows of the lines that use a symbol, or name another like it.

use almanac_format::graph::reason::BY_LOMBOK;
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, SymbolId, SymbolKind, Usage};

use super::{Certainty, Kind, Reference};
use crate::walk::{self, Direction, Via};

pub(super) fn find(graph: &Graph, symbols: &[SymbolId]) -> Vec<Reference> {
    let mut found = Vec::new();
    let named = symbols;
    let symbols = &Vec::from_iter(named.iter().flat_map(|&it| walk::with_definitions(graph, it)));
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
        found.extend(through_relatives(graph, symbol));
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

/// What a rename must reach too: the members that the symbol overrides or that override it, and
/// the uses that may come to it through them.
fn through_relatives(graph: &Graph, symbol: SymbolId) -> Vec<Reference> {
    let [above, below] =
        [Direction::Callees, Direction::Callers].map(|way| walk::overridden(graph, symbol, way));
    let name = graph.symbols.name.cell(symbol);
    let relatives = above.iter().chain(&below).map(|&(relative, _)| relative);
    let relatives = relatives.flat_map(|it| walk::declarations(graph, it).into_iter().chain([it]));
    let relatives = relatives.filter(|&relative| graph.symbols.name.cell(relative) == name);
    let mut found: Vec<_> =
        relatives.map(|it| of_symbol(graph, it, Certainty::Possible, Kind::Override)).collect();
    if !above.is_empty() {
        let dispatched =
            walk::users(graph, symbol).into_iter().filter(|it| it.via == Via::Dispatch);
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
    let name = graph.symbols.name.get(first);
    let definitions = graph.named(name).chain(graph.parts_named(name)).filter(|&other| {
        graph.symbols.name.get(other) == name && graph.symbols.kind.get(other).has_identifier()
    });
    uses.chain(definitions.map(|it| of_symbol(graph, it, Certainty::Other, Kind::Definition)))
        .collect()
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

//! `subgraph`: what lies around a symbol, over every kind of edge.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::place::Site;
use almanac_engine::session::Context;
use almanac_format::graph::{Confidence, EdgeKind, Graph, SymbolId, SymbolKind};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::diagram::{self, Arrow};
use crate::answer::{Answer, Found, answer};
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "subgraph",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "Show the neighbourhood of a symbol or file over calls, references, imports, \
        inheritance and membership, as text or as a diagram.",
    returns: "\
`status`; `nodes: [{id, path, line, kind, depth}]`, the entity first; `edges: [{from, to, kind}]` between those ids;
`total`, the nodes within the depth; `beyond`, whether more lie deeper; `diagram`, the Mermaid or DOT source, or null.
Guessed edges are left out, and test code comes last.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(subgraph(context, &arguments.into())),
};

almanac_format::vocabulary! {
    enum Notation {
        Text = 0 as "text",
        Mermaid = 1 as "mermaid",
        Dot = 2 as "dot",
    }
}

choice!(Notation);

parameters! {
    struct Request {
        /// A symbol or file
        entity: String,
        depth: u32 [1..=6] = 2,
        format: Notation = "text",
        /// The most nodes
        limit: usize [1..=2_000] = 30,
    }
}

#[derive(Default, Serialize)]
struct Subgraph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    total: usize,
    beyond: bool,
    diagram: Option<String>,
    #[serde(skip)]
    arrows: Vec<Arrow>,
}

#[derive(Serialize)]
struct Node {
    #[serde(flatten)]
    site: Site,
    kind: SymbolKind,
    depth: u32,
}

#[derive(Serialize)]
struct Edge {
    from: String,
    to: String,
    kind: &'static str,
}

fn subgraph(context: &Context, request: &Request) -> Result<Found<Subgraph>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, targets.symbol(&request.entity, None), |centre| {
        context.warn_of_guesses(&targets.graph, [targets.graph.symbols.file.get(centre)]);
        let (mut found, beyond) = around(graph, centre, request.depth);
        let total = found.len();
        if request.format == Notation::Text {
            context.cut(&mut found, request.limit, "nodes", "raise limit for more");
        } else if total > request.limit {
            // A note under a diagram would break the program that it is piped to, so the diagram's
            // title says it.
            found.truncate(request.limit);
            context.mark_truncated();
        }
        let arrows = arrows(graph, &found);
        let node = |&(symbol, depth)| Node {
            site: Site::of(graph, symbol),
            kind: graph.symbols.kind.get(symbol),
            depth,
        };
        let nodes: Vec<_> = found.iter().map(node).collect();
        let id = |position: usize| nodes[position].site.id.clone();
        let edges = arrows
            .iter()
            .map(|it| Edge { from: id(it.from), to: id(it.to), kind: it.kind.name() })
            .collect();
        let labels: Vec<_> = nodes.iter().map(Node::label).collect();
        let title = format!(
            "{} of {} within {}",
            nodes.len(),
            counted(total, "node"),
            counted(request.depth as usize, "hop")
        );
        let diagram = match request.format {
            Notation::Text => None,
            Notation::Mermaid => Some(diagram::mermaid(&title, &labels, &arrows)),
            Notation::Dot => Some(diagram::dot(&title, &labels, &arrows)),
        };
        Ok(Subgraph { nodes, edges, total, beyond, diagram, arrows })
    })
}

/// The symbols within the depth, nearest first, and whether there are more.
fn around(graph: &Graph, centre: SymbolId, max_depth: u32) -> (Vec<(SymbolId, u32)>, bool) {
    let mut seen = FxHashSet::from_iter([centre]);
    let mut found = vec![(centre, 0)];
    let mut frontier = vec![centre];
    for depth in 1..=max_depth {
        let next = frontier.iter().flat_map(|&symbol| neighbours(graph, symbol, symbol == centre));
        frontier = next.filter(|&symbol| seen.insert(symbol)).collect();
        found.extend(frontier.iter().map(|&symbol| (symbol, depth)));
        // All that a test touches is no neighbour of what it tests.
        frontier
            .retain(|&symbol| !graph.symbols.test.get(symbol) || graph.symbols.test.get(centre));
    }
    found[1..].sort_by_key(|&(symbol, _)| {
        graph.symbols.test.get(symbol) != graph.symbols.test.get(centre)
    });
    let beyond = frontier
        .iter()
        .flat_map(|&symbol| neighbours(graph, symbol, false))
        .any(|it| !seen.contains(&it));
    (found, beyond)
}

/// Only the centre's members count, or two hops from any method would be its whole class.
fn neighbours(graph: &Graph, symbol: SymbolId, is_centre: bool) -> Vec<SymbolId> {
    let edges = &graph.edges;
    let incoming = graph
        .incoming(symbol)
        .filter(|&edge| is_centre || edges.kind.get(edge) != EdgeKind::Member);
    let sources = incoming.filter(|&edge| is_sure(graph, edge)).map(|edge| edges.from.get(edge));
    let mut all: Vec<_> = targets(graph, symbol).map(|(target, _)| target).chain(sources).collect();
    all.extend(is_centre.then(|| graph.children(symbol)).into_iter().flatten());
    all
}

fn is_sure(graph: &Graph, edge: almanac_format::graph::EdgeId) -> bool {
    graph.edges.confidence.get(edge) == Confidence::Resolved
        || graph.edges.kind.get(edge) == EdgeKind::Http
}

fn targets(graph: &Graph, symbol: SymbolId) -> impl Iterator<Item = (SymbolId, EdgeKind)> {
    let owner =
        graph.parent(symbol).filter(|&owner| graph.symbols.kind.get(owner) != SymbolKind::File);
    let sure = graph.outgoing(symbol).filter(|&edge| is_sure(graph, edge));
    let targets =
        sure.filter_map(|edge| Some((graph.edges.to.get(edge)?, graph.edges.kind.get(edge))));
    targets.chain(owner.map(|owner| (owner, EdgeKind::Member)))
}

fn arrows(graph: &Graph, found: &[(SymbolId, u32)]) -> Vec<Arrow> {
    let positions: FxHashMap<_, _> =
        found.iter().enumerate().map(|(position, &(symbol, _))| (symbol, position)).collect();
    let mut arrows = Vec::new();
    for (from, &(symbol, _)) in found.iter().enumerate() {
        let in_file = graph.parent(symbol).map(|owner| (owner, EdgeKind::Member));
        let ends = targets(graph, symbol).chain(in_file);
        arrows.extend(
            ends.filter_map(|(target, kind)| {
                Some(Arrow { from, kind, to: *positions.get(&target)? })
            }),
        );
    }
    arrows.sort_unstable();
    arrows.dedup();
    arrows
}

impl Node {
    fn label(&self) -> &str {
        if self.kind == SymbolKind::File { &self.site.path } else { self.site.name() }
    }
}

impl Answer for Subgraph {
    fn render(&self, page: &mut Page) {
        if let Some(diagram) = &self.diagram {
            return page.line(diagram);
        }
        for (position, node) in self.nodes.iter().enumerate() {
            page.text(format_args!("[{position}] "));
            node.site.write(page);
            let own: Vec<_> = self.arrows.iter().filter(|arrow| arrow.from == position).collect();
            for same_kind in own.chunk_by(|left, right| left.kind == right.kind) {
                page.dim(format_args!("  {} →", same_kind[0].kind));
                for arrow in same_kind {
                    page.text(format_args!(" [{}]", arrow.to));
                }
            }
            page.end();
        }
        if self.beyond {
            page.gap().line("More lies beyond this depth.");
        }
    }
}

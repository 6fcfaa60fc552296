//! Definitions, implementations and references.

use almanac_engine::phrase::{counted, listed};
use almanac_engine::references::{self, Certainty, Kind, Reference, Wanted};
use almanac_engine::walk::{self, Direction};
use almanac_format::graph::{Confidence, EdgeKind, Graph, SymbolId};
use almanac_insight::network::Node;
use anyhow::Result;
use gen_lsp_types::{Location, Position, Range};
use rustc_hash::FxHashSet;

use super::document::Document;
use super::spots::{Meaning, keep_best};
use super::view::{Here, View};

/// As many as fit an editor's message line.
const POSSIBLE_NAMED: usize = 3;

pub(super) fn definition(view: &View, here: Here, position: Position) -> Result<Vec<Location>> {
    names(view, view.at(here, position)?.1.iter().map(|target| target.node))
}

pub(super) fn implementations(view: &View, here: Here, at: Position) -> Result<Vec<Location>> {
    let mut found = Vec::new();
    for target in view.at(here, at)?.1 {
        let below = |node: Node| {
            let heirs = walk::heirs(view.graph(node.repo), node.symbol).into_iter();
            heirs.map(move |symbol| Node { symbol, ..node })
        };
        let at_home: Vec<_> = below(target.node).collect();
        let bases = at_home.iter().chain([&target.node]);
        let abroad = bases.flat_map(|&base| view.network.crossings(base, Direction::Callers));
        let abroad = abroad.filter(|it| matches!(it.kind, EdgeKind::Inherit | EdgeKind::Implement));
        found.extend(&at_home);
        found.extend(abroad.flat_map(|it| std::iter::once(it.from).chain(below(it.from))));
    }
    names(view, found)
}

fn names(view: &View, nodes: impl IntoIterator<Item = Node>) -> Result<Vec<Location>> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for node in nodes.into_iter().filter(|&node| seen.insert(node)) {
        found.extend(view.extent(node)?.map(|(name, _)| name));
    }
    Ok(found)
}

struct Use<'a> {
    is_possible: bool,
    path: &'a str,
    location: Location,
}

/// The resolved ones first. The protocol cannot mark the others, so a remark names them.
pub(super) fn references(
    view: &View,
    here: Here,
    position: Position,
    with_definitions: bool,
) -> Result<Vec<Location>> {
    let mut uses = Vec::new();
    for target in view.at(here, position)?.1 {
        uses.extend(uses_of(view, here, target.node, with_definitions)?);
    }
    uses.sort_by_key(|it| (it.is_possible, it.path, it.location.range.start));
    let mut seen = FxHashSet::default();
    uses.retain(|it| seen.insert(it.location.clone()));
    let possible = &uses[uses.partition_point(|it| !it.is_possible)..];
    if !possible.is_empty() {
        let lines = possible.iter().map(|it| (it.path, it.location.range.start.line + 1));
        view.remarks.borrow_mut().push(format!(
            "Possible but not proven, {} of {}: {}",
            possible.len(),
            counted(uses.len(), "reference"),
            listed(lines.map(|(path, line)| format!("{path}:{line}")), POSSIBLE_NAMED)
        ));
    }
    Ok(uses.into_iter().map(|it| it.location).collect())
}

fn uses_of<'a>(
    view: &View<'a>,
    here: Here,
    node: Node,
    with_definitions: bool,
) -> Result<Vec<Use<'a>>> {
    let graph = view.graph(node.repo);
    let name = graph.symbols.name.get(node.symbol);
    let wanted = Wanted { name, symbols: &[node.symbol], kind: None, is_exhaustive: false };
    let all_files = Vec::from_iter(graph.files.ids());
    let mut lines = references::find(view.context(node.repo), &wanted, &all_files)?.lines;
    lines.retain(|it| {
        it.certainty <= Certainty::Possible && (with_definitions || it.kind != Kind::Override)
    });

    let mut uses = Vec::new();
    let mut add = |repo, file, is_possible, find: &dyn Fn(&Document) -> Vec<Range>| -> Result<()> {
        let Some(document) = view.document(repo, file)? else { return Ok(()) };
        let path = view.graph(repo).files.path.get(file);
        let locations = find(&document).into_iter().map(|range| document.location(range));
        uses.extend(locations.map(|location| Use { is_possible, path, location }));
        Ok(())
    };
    let own_file = graph.symbols.file.get(node.symbol);
    if with_definitions {
        let name = |it: &Document| Vec::from_iter(it.extent(graph, node.symbol).map(|it| it[0]));
        add(node.repo, own_file, false, &name)?;
    }
    for line in &lines {
        let is_possible = line.certainty != Certainty::Resolved;
        add(node.repo, line.file, is_possible, &|it| on_line(graph, it, node.symbol, line))?;
    }
    for named in walk::called_as(graph, node.symbol) {
        let named_node = Node { symbol: named.symbol, ..node };
        for crossing in view.network.crossings(named_node, Direction::Callers) {
            let repo = crossing.from.repo;
            let file = view.graph(repo).symbols.file.get(crossing.from.symbol);
            let is_possible = crossing.is_guess || named.via != walk::Via::Call;
            if named_node == node || crossing.kind == EdgeKind::Call {
                add(repo, file, is_possible, &|it| it.ranges_of(Meaning::Uses(crossing.edge)))?;
            }
        }
    }
    let mut files: Vec<_> = lines.iter().map(|line| (node.repo, line.file)).collect();
    files.extend([(node.repo, own_file), (here.repo, here.file)]);
    files.dedup();
    for (repo, file) in files {
        add(repo, file, true, &|document| {
            let mut words = document.new_words(name);
            words.retain(|word| view.targets(repo, word).iter().any(|it| it.node == node));
            words.iter().map(|word| word.range).collect()
        })?;
    }
    Ok(uses)
}

/// The names of a line that make it a reference: those whose edges lead to the symbol, or else the
/// likeliest of its namesakes.
fn on_line(graph: &Graph, document: &Document, symbol: SymbolId, line: &Reference) -> Vec<Range> {
    let spots = &document.spots;
    let name = graph.symbols.name.get(symbol);
    let leads_there = |meaning| match meaning {
        Meaning::Uses(edge) => graph.edges.to.get(edge) == Some(symbol),
        Meaning::Defines(_) => false,
    };
    let mut meanings: Vec<_> = spots.meanings_on(line.line).collect();
    meanings.retain(|&meaning| leads_there(meaning) || spots.name(meaning) == name);
    keep_best(&mut meanings, |&meaning| match meaning {
        Meaning::Defines(_) => (line.kind == Kind::Override, false, false),
        Meaning::Uses(edge) => {
            (leads_there(meaning), true, graph.edges.confidence.get(edge) != Confidence::External)
        }
    });
    match meanings.is_empty() {
        true => document.carry_all(spots.occurrences(line.line, name), line.line),
        false => meanings.iter().flat_map(|&meaning| document.ranges_of(meaning)).collect(),
    }
}

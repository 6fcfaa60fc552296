//! The call hierarchy. An item carries its symbol's id, which outlasts edits and builds.

use std::collections::BTreeMap;

use almanac_engine::walk::{Direction, Link};
use almanac_format::graph::SymbolKind;
use almanac_insight::network::Node;
use anyhow::Result;
use gen_lsp_types::{CallHierarchyItem, Position, Range};

use super::spots::Meaning;
use super::symbols;
use super::view::{Here, View};

const POSSIBLE: &str = " [possible]";

pub(super) fn prepare(view: &View, here: Here, at: Position) -> Result<Vec<CallHierarchyItem>> {
    let mut items = Vec::new();
    for target in view.at(here, at)?.1 {
        if view.graph(target.node.repo).symbols.kind.get(target.node.symbol) != SymbolKind::Section
        {
            items.extend(item(view, target.node, if target.is_guess { POSSIBLE } else { "" })?);
        }
    }
    Ok(items)
}

/// Each caller or callee, with the calls' places in the caller.
pub(super) fn calls(
    view: &View,
    here: Here,
    asked: &CallHierarchyItem,
    direction: Direction,
) -> Result<Vec<(CallHierarchyItem, Vec<Range>)>> {
    let graph = view.graph(here.repo);
    let id = asked.data.as_ref().and_then(|data| data.as_str());
    let mut symbols = graph.symbols_in(here.file).chain(graph.parts_in(here.file));
    let node = match id {
        Some(id) => symbols
            .find(|&it| graph.public_id(it) == id)
            .map(|symbol| Node { repo: here.repo, symbol }),
        None => view.at(here, asked.selection_range.start)?.1.first().map(|target| target.node),
    };
    let Some(node) = node else { return Ok(Vec::new()) };

    let mut by_end = BTreeMap::<Node, Vec<Link<Node>>>::new();
    for link in view.network.links(node, direction) {
        by_end.entry(link.symbol).or_default().push(link);
    }
    let mut found = Vec::new();
    for (other, mut links) in by_end {
        let caller = if direction == Direction::Callers { other } else { node };
        let Some(document) = view.document_of(caller)? else { continue };
        let mut ranges = Vec::new();
        links.retain(|link| {
            let own = document.ranges_of(Meaning::Uses(link.edge));
            ranges.extend(&own);
            !own.is_empty()
        });
        ranges.sort_unstable();
        ranges.dedup();
        let Some(surest) = links.iter().min_by_key(|it| (it.is_guess, it.via)) else { continue };
        let marks = [surest.via.mark(), if surest.is_guess { POSSIBLE } else { "" }].concat();
        found.extend(item(view, other, &marks)?.map(|item| (item, ranges)));
    }
    Ok(found)
}

fn item(view: &View, node: Node, marks: &str) -> Result<Option<CallHierarchyItem>> {
    let graph = view.graph(node.repo);
    let id = graph.public_id(node.symbol);
    Ok(view.extent(node)?.map(|(name, whole)| CallHierarchyItem {
        name: symbols::name(graph, node.symbol),
        kind: symbols::kind(graph, node.symbol),
        tags: None,
        detail: Some(format!("{id}{marks}")),
        uri: name.uri,
        range: whole,
        selection_range: name.range,
        data: Some(id.into()),
    }))
}

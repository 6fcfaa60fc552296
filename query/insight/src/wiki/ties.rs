//! How much the modules use each other, counted in resolved uses.

use std::collections::BTreeMap;

use almanac_format::graph::{FileId, Role};
use almanac_format::table::Id;

use super::tree::Node;
use crate::dependencies::needed;
use crate::overview::Part;
use crate::{Evidence, tally};

/// A diagram with more boxes or arrows than this is a tangle.
const MAX_BOXES: usize = 10;
const MAX_ARROWS: usize = 16;
/// On each side of a module that has no parts to draw.
const MAX_NEIGHBOURS_DRAWN: usize = 5;

/// A module, or a file or folder without a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour<'a> {
    pub path: &'a str,
    pub article: Option<usize>,
}

#[derive(Default)]
pub struct Diagram<'a> {
    pub boxes: Vec<&'a str>,
    /// From a box to another, with the number of uses.
    pub arrows: Vec<(usize, usize, usize)>,
    /// Whether it shows the module's parts, and not its neighbours.
    pub is_inside: bool,
    /// Whether only the strongest ties are drawn.
    pub is_cut: bool,
}

pub(super) type Weighted<T> = Vec<(T, usize)>;

/// By file.
pub(super) struct Ties {
    uses: Vec<Weighted<FileId>>,
    used_by: Vec<Weighted<FileId>>,
}

impl Ties {
    pub(super) fn new(evidence: &Evidence) -> Self {
        let graph = &evidence.graph;
        let of_file = |file| {
            let targets = graph.edges_in(file).filter_map(|edge| needed(graph, edge));
            tally(targets.map(|it| graph.symbols.file.get(it)).filter(|&other| other != file))
        };
        let uses: Vec<_> = graph.files.ids().map(of_file).collect();
        let mut used_by = vec![Vec::new(); uses.len()];
        for (file, used) in graph.files.ids().zip(&uses) {
            for &(other, count) in used {
                used_by.get_mut(other.index()).into_iter().for_each(|it| it.push((file, count)));
            }
        }
        Self { uses, used_by }
    }

    /// What a module uses, and what uses it.
    pub(super) fn around<'a>(&self, nodes: &[Node<'a>], at: usize) -> [Weighted<Neighbour<'a>>; 2] {
        let part = nodes[at].part;
        [&self.uses, &self.used_by].map(|lists| {
            let outside = ends(lists, part.files).filter(|&(file, _)| !holds(part, file));
            summed(outside.filter_map(|(file, count)| Some((seen_from(nodes, at, file)?, count))))
        })
    }

    pub(super) fn tests(&self, evidence: &Evidence, files: &[FileId]) -> Vec<FileId> {
        let tests =
            ends(&self.used_by, files).filter(|&(file, _)| evidence.role(file) == Role::Test);
        summed(tests).into_iter().map(|(file, _)| file).collect()
    }

    pub(super) fn diagram<'a>(&self, nodes: &[Node<'a>], at: usize) -> Diagram<'a> {
        let node = &nodes[at];
        let mut inner = Vec::new();
        for &file in node.part.files {
            let Some(from) = within(nodes, at, file) else { continue };
            let used = self.uses[file.index()].iter();
            let used = used.filter_map(|&(other, count)| Some((within(nodes, at, other)?, count)));
            let used = used.filter(|(to, _)| *to != from);
            inner.extend(used.map(|(to, count)| ((from.path, to.path), count)));
        }
        let has_pages = node.children.iter().filter(|(_, page)| page.is_some()).count() > 1;
        if !inner.is_empty() && (has_pages || at == 0) {
            return Diagram { is_inside: true, ..drawn(summed(inner.into_iter()), MAX_BOXES) };
        }
        let [uses, used_by] = self.around(nodes, at);
        let own = node.part.path;
        let incoming = used_by.iter().map(|&(from, count)| ((from.path, own), count));
        let outgoing = uses.iter().map(|&(to, count)| ((own, to.path), count));
        let arrows = incoming.take(MAX_NEIGHBOURS_DRAWN).chain(outgoing.take(MAX_NEIGHBOURS_DRAWN));
        let is_cut = uses.len().max(used_by.len()) > MAX_NEIGHBOURS_DRAWN;
        Diagram { is_cut, ..drawn(arrows.collect(), usize::MAX) }
    }
}

fn ends(lists: &[Weighted<FileId>], files: &[FileId]) -> impl Iterator<Item = (FileId, usize)> {
    files.iter().flat_map(|file| &lists[file.index()]).copied()
}

fn holds(part: Part, file: FileId) -> bool {
    part.files.binary_search(&file).is_ok()
}

/// The part that holds a file, in the nearest module that holds both it and the one `at`.
fn seen_from<'a>(nodes: &[Node<'a>], at: usize, file: FileId) -> Option<Neighbour<'a>> {
    std::iter::successors(Some(at), |&it| nodes[it].parent).find_map(|it| within(nodes, it, file))
}

/// A module's loose files count as the module itself, unless other files there have pages.
fn within<'a>(nodes: &[Node<'a>], at: usize, file: FileId) -> Option<Neighbour<'a>> {
    let Node { part: whole, children, .. } = &nodes[at];
    let next = children.partition_point(|(part, _)| part.files.last() < Some(&file));
    let &(part, page) = children.get(next).filter(|(part, _)| holds(*part, file))?;
    let is_file = |part: &Part| !part.path.ends_with('/');
    let is_loose = is_file(&part)
        && !whole.path.is_empty()
        && !children.iter().any(|(other, page)| is_file(other) && page.is_some());
    Some(match is_loose {
        true => Neighbour { path: whole.path, article: Some(at) },
        false => Neighbour { path: part.path, article: page },
    })
}

/// The heaviest first.
fn summed<T: Ord>(items: impl Iterator<Item = (T, usize)>) -> Weighted<T> {
    let mut sums = BTreeMap::new();
    items.for_each(|(item, count)| *sums.entry(item).or_default() += count);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    sums
}

/// Takes the ties in their order while there is room.
fn drawn<'a>(ties: Weighted<(&'a str, &'a str)>, max_boxes: usize) -> Diagram<'a> {
    let mut diagram = Diagram::default();
    for ((from, to), count) in ties {
        let new = [from, to].into_iter().filter(|end| !diagram.boxes.contains(end));
        let new = Vec::from_iter(new);
        if diagram.boxes.len() + new.len() > max_boxes || diagram.arrows.len() == MAX_ARROWS {
            diagram.is_cut = true;
            continue;
        }
        diagram.boxes.extend(new);
        let position = |end| diagram.boxes.iter().position(|&it| it == end).unwrap_or_default();
        diagram.arrows.push((position(from), count, position(to)));
    }
    diagram
}

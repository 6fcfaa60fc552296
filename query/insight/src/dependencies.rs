//! Which files depend on which, by proven edges only.

use std::sync::Arc;

use almanac_format::graph::{Confidence, EdgeId, EdgeKind, FileId, Graph, Language, SymbolId};
use almanac_format::table::Id;
use anyhow::Result;

use crate::Evidence;

/// Both lists are sorted.
pub(crate) struct Dependencies {
    uses: Vec<Vec<FileId>>,
    used_by: Vec<Vec<FileId>>,
}

/// The target of an edge, if the edge proves that its source needs that symbol.
pub(crate) fn needed(graph: &Graph, edge: EdgeId) -> Option<SymbolId> {
    let edges = &graph.edges;
    let target =
        edges.to.get(edge).filter(|_| edges.confidence.get(edge) == Confidence::Resolved)?;
    let is_go = || graph.files.language.get(graph.symbols.file.get(target)) == Language::Go;
    match edges.kind.get(edge) {
        EdgeKind::Http => None,
        // Go imports whole packages, and a type fits an interface without naming it. Its uses say
        // what is needed.
        EdgeKind::Import | EdgeKind::Implement | EdgeKind::Override if is_go() => None,
        _ => Some(target),
    }
}

impl Dependencies {
    pub(crate) fn of(evidence: &Evidence) -> Result<Arc<Self>> {
        evidence.context.kept()?.get_or_make(|| Ok(Self::new(&evidence.graph)))
    }

    fn new(graph: &Graph) -> Self {
        let mut uses = vec![Vec::new(); graph.files.len()];
        let mut used_by = uses.clone();
        for file in graph.files.ids() {
            for target in graph.edges_in(file).filter_map(|edge| needed(graph, edge)) {
                let other = graph.symbols.file.get(target);
                let is_new =
                    |users: &&mut Vec<FileId>| other != file && users.last() != Some(&file);
                if let Some(users) = used_by.get_mut(other.index()).filter(is_new) {
                    users.push(file);
                    uses[file.index()].push(other);
                }
            }
            uses[file.index()].sort_unstable();
        }
        Self { uses, used_by }
    }

    pub(crate) fn uses(&self, file: FileId) -> &[FileId] {
        self.uses.get(file.index()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn used_by(&self, file: FileId) -> &[FileId] {
        self.used_by.get(file.index()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn are_linked(&self, one: FileId, other: FileId) -> bool {
        self.uses(one).binary_search(&other).is_ok() || self.uses(other).binary_search(&one).is_ok()
    }

    /// The other files that depend on a file, directly or through any number of others.
    pub(crate) fn all_dependents(&self, file: FileId) -> Vec<FileId> {
        let mut seen = vec![false; self.used_by.len()];
        let mut found = vec![file];
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            next += 1;
            let users = self.used_by(current).iter().copied().filter(|&user| user != file);
            found.extend(users.filter(|user| !std::mem::replace(&mut seen[user.index()], true)));
        }
        found.split_off(1)
    }
}

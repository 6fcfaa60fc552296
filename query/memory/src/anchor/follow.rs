//! Finds an anchor's code again.

use almanac_engine::target::Targets;
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::vocabulary;
use serde::Serialize;

use super::{Code, code, last_name, with_qualified_name};
use crate::record::Anchor;

/// Each costs the decompression of a file, and a name such as `__init__` has thousands.
const MAX_NAMESAKES_READ: usize = 32;

vocabulary! {
    pub enum Standing {
        /// There is nothing to compare with.
        Unchecked = 0 as "unchecked",
        Current = 1 as "current",
        /// The same text, somewhere else or under another name.
        Moved = 2 as "moved",
        Changed = 3 as "changed",
        Gone = 4 as "gone",
    }
}

impl Standing {
    pub fn is_stale(self) -> bool {
        matches!(self, Self::Changed | Self::Gone)
    }
}

/// An anchor's code today.
#[derive(Clone, Serialize)]
pub struct Subject {
    /// A symbol's id or a path; the old one if it is gone.
    pub id: String,
    pub state: Standing,
}

impl Code<'_> {
    pub(crate) fn subject(&self, anchor: &Anchor) -> Subject {
        let path = anchor.path.strip_prefix(&self.prefix);
        let parts = [path.unwrap_or(&anchor.path), &anchor.symbol];
        let old_id =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("::");
        let Some((graph, symbol)) = self.graph.zip(self.whereabouts(anchor)) else {
            let id = if old_id.is_empty() { ".".to_owned() } else { old_id };
            return Subject {
                id,
                state: path.map_or(Standing::Unchecked, |path| self.outside_index(anchor, path)),
            };
        };
        let id = graph.public_id(symbol);
        let state = match self.fingerprint(&graph, symbol) {
            None => Standing::Gone,
            Some(_) if anchor.hash.is_empty() => Standing::Unchecked,
            Some(hash) if hash != anchor.hash && !self.is_only_renamed(&graph, symbol, anchor) => {
                Standing::Changed
            }
            Some(_) if id == old_id => Standing::Current,
            Some(_) => Standing::Moved,
        };
        Subject { id, state }
    }

    /// The symbol that an anchor stands for now. A file stands for its own symbol.
    pub(crate) fn whereabouts(&self, anchor: &Anchor) -> Option<SymbolId> {
        let graph = self.graph.as_ref()?;
        if anchor.path.is_empty() && !anchor.symbol.is_empty() {
            return Targets { graph: *graph, root: self.context.root() }
                .symbol(&anchor.symbol, None)
                .ok();
        }
        let path = anchor.path.strip_prefix(&self.prefix).filter(|path| !is_folder(path))?;
        let in_file = |file: FileId| {
            graph.symbols_in(file).find(|&it| graph.symbols.qualified.get(it) == anchor.symbol)
        };
        if let Some(symbol) = graph.file(path).and_then(in_file) {
            return Some(symbol);
        }
        if anchor.symbol.is_empty() {
            let moved = || self.renamed(path).or_else(|| self.file_with_hash(&anchor.hash));
            return if self.exists(path) { None } else { in_file(moved()?) };
        }
        let renamed = self.renamed(path);
        renamed
            .and_then(in_file)
            .or_else(|| self.with_same_text(graph, anchor))
            .or_else(|| only_namesake(graph, anchor))
            .or_else(|| self.under_new_name(graph, graph.file(path).or(renamed), anchor))
    }

    fn with_same_text(&self, graph: &Graph, anchor: &Anchor) -> Option<SymbolId> {
        let namesakes = with_qualified_name(graph, &anchor.symbol)
            .chain(graph.named(last_name(&anchor.symbol)));
        let is_same = |&symbol: &SymbolId| {
            self.fingerprint(graph, symbol).is_some_and(|hash| hash == anchor.hash)
        };
        namesakes.take(MAX_NAMESAKES_READ).find(is_same)
    }

    /// Judges a folder, and code that the index does not have, by the checkout.
    fn outside_index(&self, anchor: &Anchor, path: &str) -> Standing {
        let is_indexed = self.graph.is_some_and(|graph| !graph.files_with_prefix(path).is_empty());
        if path.is_empty() || (is_folder(path) && (is_indexed || self.exists(path))) {
            return Standing::Unchecked;
        }
        match (self.on_disk(path), anchor.symbol.as_str(), anchor.hash.as_str()) {
            (None, "", _) if self.exists(path) => Standing::Unchecked,
            (None, ..) => Standing::Gone,
            (Some(_), "", "") => Standing::Unchecked,
            (Some(text), "", hash) if hash == code::hash(&text) => Standing::Current,
            (Some(_), "", _) => Standing::Changed,
            // An index that has the file as it is would have the definition too.
            _ if is_indexed && self.context.stale([path]).is_ok_and(|stale| stale.is_empty()) => {
                Standing::Gone
            }
            (Some(_), symbol, _) if self.mentions(path, symbol) => Standing::Unchecked,
            (Some(_), ..) => Standing::Gone,
        }
    }
}

/// A definition that was both moved and edited is known by its name, if nothing else has had that
/// name.
fn only_namesake(graph: &Graph, anchor: &Anchor) -> Option<SymbolId> {
    let mut namesakes = with_qualified_name(graph, &anchor.symbol);
    namesakes
        .next()
        .filter(|_| !anchor.namesakes && !anchor.hash.is_empty() && namesakes.next().is_none())
}

fn is_folder(path: &str) -> bool {
    path.is_empty() || path.ends_with('/')
}

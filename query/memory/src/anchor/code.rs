//! The code as it is now: the indexed text, or the checkout's where that has moved on.

use std::cell::RefCell;
use std::io::Read;
use std::rc::Rc;

use almanac_engine::session::Context;
use almanac_format::decode::{ContentHash, decode};
use almanac_format::frames::MAX_FRAME_BYTES;
use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use almanac_format::history::{ChangeId, History};
use almanac_format::secrets;
use almanac_format::table::Id;
use almanac_host::platform;
use rustc_hash::FxHashMap;

use super::definition::Definition;

pub(crate) struct Code<'a> {
    pub(super) context: &'a Context,
    /// `None` if there is no artifact.
    pub graph: Option<Graph<'a>>,
    /// The root's path in its worktree. Anchors start at the top, since all roots there share one
    /// log.
    pub(super) prefix: String,
    versions: RefCell<FxHashMap<FileId, Rc<Versions>>>,
}

pub(super) struct Versions {
    pub(super) indexed: String,
    disk: Disk,
}

enum Disk {
    Same,
    Edited(String),
    Deleted,
}

impl<'a> Code<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        let root = context.root();
        let inside = root
            .ancestors()
            .find(|top| top.join(".git").exists())
            .and_then(|top| root.strip_prefix(top).ok());
        let prefix =
            inside.into_iter().flatten().map(|part| format!("{}/", part.display())).collect();
        Self { context, graph: context.graph().ok(), prefix, versions: RefCell::default() }
    }

    /// The hash of a definition's or a file's present text; `None` if it has been deleted from the
    /// checkout.
    pub(super) fn fingerprint(&self, graph: &Graph, symbol: SymbolId) -> Option<String> {
        self.present_text(graph, symbol).map(|text| hash(&text))
    }

    pub(super) fn present_text(&self, graph: &Graph, symbol: SymbolId) -> Option<String> {
        let symbols = &graph.symbols;
        let versions = self.versions(graph, symbols.file.get(symbol))?;
        let definition = || {
            Definition::new(
                &versions.indexed,
                symbols.line.get(symbol),
                symbols.end_line.get(symbol),
            )
        };
        match (&versions.disk, symbols.kind.get(symbol)) {
            (Disk::Deleted, _) => None,
            (Disk::Same, SymbolKind::File) => Some(versions.indexed.clone()),
            (Disk::Edited(text), SymbolKind::File) => Some(text.clone()),
            (Disk::Same, _) => Some(definition()?.text()),
            (Disk::Edited(text), _) => {
                Some(definition()?.find_in(text, symbols.name.get(symbol))?.text())
            }
        }
    }

    /// A file of the checkout, as it would be indexed.
    pub(crate) fn on_disk(&self, path: &str) -> Option<String> {
        let file = platform::open_without_links(self.context.root(), inside_root(path)?).ok()?;
        let mut bytes = Vec::new();
        file.take(MAX_FRAME_BYTES as u64).read_to_end(&mut bytes).ok()?;
        Some(secrets::redact(path, &decode(bytes)?).into_owned())
    }

    pub(super) fn exists(&self, path: &str) -> bool {
        inside_root(path)
            .is_some_and(|path| self.context.root().join(path).symlink_metadata().is_ok())
    }

    /// The indexed file whose text has this hash.
    pub(super) fn file_with_hash(&self, wanted: &str) -> Option<FileId> {
        let hashes = self.context.artifact().ok()?.sources().ok()?.table.hash;
        let wanted = u128::from_str_radix(wanted, 16).ok()?.to_be_bytes();
        hashes.iter().position(|hash| hash == wanted).map(FileId::at)
    }

    pub(super) fn indexed_hash(&self, file: FileId) -> Option<String> {
        Some(hex(self.context.artifact().ok()?.sources().ok()?.table.hash.get(file)))
    }

    /// The paths that a file has had, as far as the indexed history goes.
    pub(super) fn former_paths(&self, file: FileId) -> impl Iterator<Item = &'a str> + use<'a> {
        let of = move |history: History<'a>| {
            history.touches(file).map(move |it| history.changes.from.get(it.change))
        };
        self.history().into_iter().flat_map(of).filter(|path| !path.is_empty())
    }

    /// The file that once had this path.
    pub(super) fn renamed(&self, path: &str) -> Option<FileId> {
        let history = self.history()?;
        let change = ChangeId::at(history.changes.from.iter().position(|from| from == path)?);
        let mut files = history.files_of(history.changes.commit.get(change));
        files.find(|&file| history.touches(file).any(|touch| touch.change == change))
    }

    fn history(&self) -> Option<History<'a>> {
        History::open(self.context.artifact().ok()?.container()).ok()?
    }

    pub(super) fn versions(&self, graph: &Graph, file: FileId) -> Option<Rc<Versions>> {
        if let Some(known) = self.versions.borrow().get(&file) {
            return Some(known.clone());
        }
        let path = graph.files.path.get(file);
        let is_same = self.context.stale([path]).ok()?.is_empty();
        let disk = if is_same {
            Disk::Same
        } else {
            self.on_disk(path).map_or(Disk::Deleted, Disk::Edited)
        };
        let versions = Rc::new(Versions { indexed: self.context.source(file).ok()?, disk });
        self.versions.borrow_mut().insert(file, versions.clone());
        Some(versions)
    }
}

/// A team log may name any path.
fn inside_root(path: &str) -> Option<&str> {
    let path = path.trim_end_matches('/');
    path.split(['/', '\\'])
        .all(|part| !["", ".", ".."].contains(&part) && !part.ends_with(':'))
        .then_some(path)
}

pub(super) fn hash(text: &str) -> String {
    hex(ContentHash::of(text).as_bytes())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

//! Ties memories to code, and tells later where that code went and whether it still reads the same.

mod code;
mod definition;
mod edit;
mod follow;
mod rename;

use std::path::Path;

use almanac_engine::BadCall;
use almanac_engine::phrase::clip;
use almanac_engine::target::{Place, Target, Targets};
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::terms;
use anyhow::{Result, bail};
pub(crate) use code::Code;
pub use follow::{Standing, Subject};

use crate::catalog::Key;
use crate::record::{Anchor, plain_name};

/// What to do with a name that fits nothing, or several things.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unmatched {
    Refuse,
    /// For records that programs make, or whose files may have been deleted on purpose.
    Skip,
}

impl Code<'_> {
    /// Anchors for what a user named.
    pub(crate) fn anchors(&self, names: &[String], unmatched: Unmatched) -> Result<Vec<Anchor>> {
        let mut anchors = Vec::new();
        for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            match self.anchor(name) {
                Ok(anchor) if anchors.contains(&anchor) => {}
                Ok(anchor) => anchors.push(anchor),
                Err(error) if unmatched == Unmatched::Refuse => {
                    bail!(BadCall(format!("nothing was stored, because of `about`: {error}")));
                }
                Err(_) => self.context.warn(format!(
                    "`{}` names no single file, so it is no anchor.",
                    clip(name, 80)
                )),
            }
        }
        Ok(anchors)
    }

    fn anchor(&self, name: &str) -> Result<Anchor> {
        let Some(graph) = self.graph else {
            return Ok(self.unindexed(name).unwrap_or_else(|| {
                self.context.warn(format!(
                    "With no index, `{}` is anchored by its name alone.",
                    clip(name, 80)
                ));
                self.by_name_alone(name)
            }));
        };
        match (Targets { graph, root: self.context.root() }).any(name) {
            Ok(Target::Symbol(symbol)) => Ok(self.of_symbol(&graph, symbol)),
            Ok(Target::Place(Place::Folder { prefix, .. })) => Ok(self.at(&prefix, "", None)),
            Ok(Target::Place(Place::File(file))) => Ok(match graph.file_symbol(file) {
                Some(symbol) => self.of_symbol(&graph, symbol),
                None => self.of_path(graph.files.path.get(file)),
            }),
            Err(miss) => {
                self.unindexed(name).filter(|_| !miss.is_ambiguous()).ok_or_else(|| miss.into())
            }
        }
    }

    fn of_symbol(&self, graph: &Graph, symbol: SymbolId) -> Anchor {
        let qualified = graph.symbols.qualified.get(symbol);
        let namesakes =
            !qualified.is_empty() && with_qualified_name(graph, qualified).nth(1).is_some();
        let anchor = self.at(graph.path_of(symbol), qualified, self.fingerprint(graph, symbol));
        self.with_traits(graph, symbol, Anchor { namesakes, ..anchor })
    }

    fn of_path(&self, path: &str) -> Anchor {
        match self.context.root().join(path).is_dir() {
            true => self.at(&format!("{}/", path.trim_end_matches('/')), "", None),
            false => self.at(path, "", self.on_disk(path).map(|text| code::hash(&text))),
        }
    }

    /// A file, or a `path::name` in one, that is newer than the index.
    fn unindexed(&self, name: &str) -> Option<Anchor> {
        let (path, symbol) = self.split(name);
        match symbol.is_empty() {
            true => self.exists(path).then(|| self.of_path(path)),
            false => self.mentions(path, &symbol).then(|| self.at(path, &symbol, None)),
        }
    }

    fn by_name_alone(&self, name: &str) -> Anchor {
        match self.split(name) {
            (path, symbol) if path.contains('/') => self.at(path, &symbol, None),
            _ => Anchor { symbol: name.replace("::", "."), ..Anchor::default() },
        }
    }

    fn split<'n>(&self, name: &'n str) -> (&'n str, String) {
        let (path, symbol) = name.split_once("::").unwrap_or((name, ""));
        let inside = Path::new(path).strip_prefix(self.context.root()).ok().and_then(Path::to_str);
        (inside.unwrap_or(path).trim_start_matches("./"), symbol.replace("::", "."))
    }

    fn mentions(&self, path: &str, symbol: &str) -> bool {
        self.on_disk(path).is_some_and(|text| terms::tokens(&text).contains(&last_name(symbol)))
    }

    fn at(&self, path: &str, symbol: &str, hash: Option<String>) -> Anchor {
        let path = format!("{}{path}", self.prefix);
        Anchor {
            path,
            symbol: symbol.to_owned(),
            hash: hash.unwrap_or_default(),
            ..Anchor::default()
        }
    }

    /// The key of the memories that were anchored to a symbol where it is now.
    pub(crate) fn key_in_place(&self, graph: &Graph, symbol: SymbolId) -> u32 {
        Key::At(
            &format!("{}{}", self.prefix, graph.path_of(symbol)),
            graph.symbols.qualified.get(symbol),
        )
        .hash()
    }

    /// The keys of the memories about the folders that hold a symbol, the innermost first.
    pub(crate) fn keys_of_folders(&self, graph: &Graph, symbol: SymbolId) -> Vec<u32> {
        let path = format!("{}{}", self.prefix, graph.path_of(symbol));
        path.rmatch_indices('/').map(|(at, _)| Key::At(&path[..=at], "").hash()).collect()
    }

    /// The keys of the memories about any definition of a file, under each path that it has had.
    pub(crate) fn keys_of_definitions(&self, graph: &Graph, file: FileId) -> Vec<u32> {
        let key = |path: &str| Key::In(&format!("{}{path}", self.prefix)).hash();
        let mut keys = vec![key(graph.files.path.get(file))];
        keys.extend(self.former_paths(file).map(key));
        keys
    }

    /// The keys of memories that may have been anchored to a symbol before it moved.
    pub(crate) fn keys_elsewhere(&self, graph: &Graph, symbol: SymbolId) -> Vec<u32> {
        let symbols = &graph.symbols;
        if graph.parent(symbol).is_some() {
            let names = [plain_name(symbols.qualified.get(symbol)), symbols.name.get(symbol)];
            let keys =
                [Key::Named(names[0]), Key::Named(names[1]), Key::Shape(symbols.shape.get(symbol))];
            return keys.map(Key::hash).into();
        }
        let file = symbols.file.get(symbol);
        let former = self
            .former_paths(file)
            .map(|path| Key::At(&format!("{}{path}", self.prefix), "").hash());
        former.chain(self.indexed_hash(file).map(|hash| Key::Content(&hash).hash())).collect()
    }
}

fn last_name(qualified: &str) -> &str {
    plain_name(qualified).rsplit('.').next().unwrap_or_default()
}

fn with_qualified_name(graph: &Graph, qualified: &str) -> impl Iterator<Item = SymbolId> {
    graph
        .named(last_name(qualified))
        .filter(move |&symbol| graph.symbols.qualified.get(symbol) == qualified)
}

//! What a user's argument names: a symbol, a file or a folder. Among several, nothing is ever
//! picked.

mod glob;
mod miss;
pub mod near;
mod path;
mod symbol;

use std::ops::Range;
use std::path::Path;

use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::table::Id;
pub use glob::Selection;
pub use miss::{Miss, Status};
pub use symbol::member_named;

/// From [`Context::targets`](crate::session::Context::targets).
///
/// A [`Miss`] becomes an answer with candidates, or through `?` an error that lists them.
pub struct Targets<'a> {
    pub graph: Graph<'a>,
    pub root: &'a Path,
}

/// A file, or a folder with all that is under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    File(FileId),
    Folder {
        /// With a closing `/`, or empty for the root.
        prefix: String,
        files: Range<usize>,
    },
}

impl Place {
    /// The positions of its files, skipped ones included.
    pub fn range(&self) -> Range<usize> {
        match self {
            Self::File(file) => file.index()..file.index() + 1,
            Self::Folder { files, .. } => files.clone(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + Clone + use<> {
        self.range().map(FileId::at)
    }

    pub fn contains(&self, file: FileId) -> bool {
        self.range().contains(&file.index())
    }

    /// As answers show it: `.`, `src/` or `src/app.py`.
    pub fn path<'a>(&'a self, graph: &Graph<'a>) -> &'a str {
        match self {
            Self::File(file) => graph.files.path.get(*file),
            Self::Folder { prefix, .. } if prefix.is_empty() => ".",
            Self::Folder { prefix, .. } => prefix,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Never a file's own symbol.
    Symbol(SymbolId),
    Place(Place),
}

impl Targets<'_> {
    /// Everything that `text` may name. Unlike [`Self::any`], it spends nothing on near names.
    pub(crate) fn all_meant(&self, text: &str) -> Vec<Target> {
        if let Some(place) = self.exact_place(text) {
            return vec![Target::Place(place)];
        }
        let symbols = self.matches(text.trim());
        if symbols.is_empty() {
            return self.places(text).into_iter().map(Target::Place).collect();
        }
        symbols.into_iter().map(|symbol| self.target_of(symbol)).collect()
    }

    fn target_of(&self, symbol: SymbolId) -> Target {
        match self.graph.parent(symbol) {
            Some(_) => Target::Symbol(symbol),
            None => Target::Place(Place::File(self.graph.symbols.file.get(symbol))),
        }
    }

    /// A path from the root, else a symbol, else the end of a path.
    pub fn any(&self, text: &str) -> Result<Target, Miss> {
        if let Some(place) = self.exact_place(text) {
            return Ok(Target::Place(place));
        }
        match self.symbol(text, None) {
            Ok(symbol) => Ok(self.target_of(symbol)),
            Err(miss) if miss.is_ambiguous() => Err(miss),
            Err(miss) => self
                .place(text)
                .map(Target::Place)
                .map_err(|other| if other.is_ambiguous() { other } else { miss }),
        }
    }
}

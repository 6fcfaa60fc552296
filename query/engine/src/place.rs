//! The two ways in which answers point at code.

use almanac_format::frames::MAX_FRAME_BYTES;
use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use almanac_format::table::Id;
use almanac_format::text::line_owners;
use serde::{Deserialize, Serialize};

use crate::page::Page;
use crate::phrase::{clip, name_in};

/// Enough for a signature's name and first parameters.
const MAX_SIGNATURE: usize = 160;

/// A symbol and one line of its file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub id: String,
    pub path: String,
    pub line: u32,
}

impl Site {
    /// At the symbol's name.
    pub fn of(graph: &Graph, symbol: SymbolId) -> Self {
        Self::at(graph, symbol, graph.symbols.line.get(symbol))
    }

    pub fn at(graph: &Graph, symbol: SymbolId, line: u32) -> Self {
        Self { id: graph.public_id(symbol), path: graph.path_of(symbol).to_owned(), line }
    }

    /// The id without its path.
    pub fn name(&self) -> &str {
        name_in(&self.id, &self.path).unwrap_or("(top level)")
    }

    /// `path:line Outer.name`
    pub fn write<'p>(&self, page: &'p mut Page) -> &'p mut Page {
        page.location(&self.path, self.line).text(" ").strong(self.name())
    }
}

/// A symbol, with enough to tell it from others of its name.
#[derive(Clone, Debug, Serialize)]
pub struct Definition {
    pub id: String,
    pub name: String,
    pub kind: SymbolKind,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub signature: String,
}

impl Definition {
    pub fn of(graph: &Graph, symbol: SymbolId) -> Self {
        let symbols = &graph.symbols;
        Self {
            id: graph.public_id(symbol),
            name: symbols.name.get(symbol).to_owned(),
            kind: symbols.kind.get(symbol),
            path: graph.path_of(symbol).to_owned(),
            line: symbols.line.get(symbol),
            end_line: symbols.end_line.get(symbol),
            signature: symbols.signature.get(symbol).to_owned(),
        }
    }

    /// The start of the signature, or the name where there is none.
    pub fn declaration(&self) -> std::borrow::Cow<'_, str> {
        clip(if self.signature.is_empty() { &self.name } else { &self.signature }, MAX_SIGNATURE)
    }
}

/// Groups items by their paths, in the order in which each path first occurs.
pub fn by_file<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    path_of: impl Fn(&'a T) -> &'a str,
) -> Vec<(&'a str, Vec<&'a T>)> {
    let mut groups: Vec<(&str, Vec<&T>)> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for item in items {
        let position = *positions.entry(path_of(item)).or_insert_with(|| {
            groups.push((path_of(item), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(item);
    }
    groups
}

/// The innermost definition of each line of an indexed file.
pub struct LineOwners {
    first: usize,
    positions: Vec<u32>,
}

impl LineOwners {
    pub fn of(graph: &Graph, file: FileId) -> Self {
        let symbols = graph.symbol_range(file);
        let starts = graph.symbols.start_line.range(symbols.clone());
        let spans = starts.zip(graph.symbols.end_line.range(symbols.clone()));
        // A stored file has no more lines than bytes, whatever an artifact says.
        let lines = (graph.files.lines.get(file) as usize).min(MAX_FRAME_BYTES);
        Self { first: symbols.start, positions: line_owners(lines, spans) }
    }

    pub fn get(&self, line: u32) -> SymbolId {
        let position = line.checked_sub(1).and_then(|index| self.positions.get(index as usize));
        SymbolId::at(self.first + position.map_or(0, |&position| position as usize))
    }
}

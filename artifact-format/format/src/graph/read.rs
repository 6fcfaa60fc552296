//! Navigates the mapped graph.

use std::ops::Range;

use super::asides::AsideTable;
use super::{
    EdgeId, EdgeKind, EdgeTable, ExportTable, FileId, FileTable, RouteTable, SymbolId, SymbolKind,
    SymbolTable, compare_names,
};
use crate::table::{Adjacency, Column, Id, Tables};

/// The mapped graph. Its tables are public: `graph.symbols.name.get(id)`.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub files: FileTable<'a>,
    pub symbols: SymbolTable<'a>,
    pub edges: EdgeTable<'a>,
    pub routes: RouteTable<'a>,
    pub exports: ExportTable<'a>,
    symbol_ends: Column<'a, FileId, u32>,
    pub(super) edge_ends: Column<'a, SymbolId, u32>,
    incoming: Adjacency<'a, SymbolId, EdgeId>,
    pub(super) by_name: Column<'a, usize, SymbolId>,
    pub(super) parts_by_name: Column<'a, usize, SymbolId>,
    pub(super) aside_table: AsideTable<'a>,
    pub(super) aside_ends: Column<'a, FileId, u32>,
}

fn ids<I: Id>(
    range: Range<usize>,
) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
    range.map(I::at)
}

impl<'a> Graph<'a> {
    pub(crate) fn open(tables: &Tables<'a>) -> Self {
        Self {
            files: FileTable::open(tables),
            symbols: SymbolTable::open(tables),
            edges: EdgeTable::open(tables),
            routes: RouteTable::open(tables),
            exports: ExportTable::open(tables),
            symbol_ends: tables.column("files.symbol_ends"),
            edge_ends: tables.column("symbols.edge_ends"),
            incoming: Adjacency::open(tables, "incoming"),
            by_name: tables.column("by_name"),
            parts_by_name: tables.column("parts_by_name"),
            aside_table: AsideTable::open(tables),
            aside_ends: tables.column("files.aside_ends"),
        }
    }

    /// The file with exactly this path.
    pub fn file(&self, path: &str) -> Option<FileId> {
        let index = self.files.path.partition_point(|other| other < path);
        (index < self.files.len())
            .then(|| FileId::at(index))
            .filter(|&file| self.files.path.get(file) == path)
    }

    /// The positions of the files whose paths start with `prefix`.
    pub fn files_with_prefix(&self, prefix: &str) -> Range<usize> {
        let paths = self.files.path;
        paths.partition_point(|path| path < prefix)
            ..paths.partition_point(|path| path < prefix || path.starts_with(prefix))
    }

    /// Every symbol that is no part.
    pub fn definitions(
        &self,
    ) -> impl DoubleEndedIterator<Item = SymbolId> + ExactSizeIterator + Clone + use<> {
        ids(0..self.symbols.file.len().saturating_sub(self.parts_by_name.len()))
    }

    pub fn is_part(&self, symbol: SymbolId) -> bool {
        symbol.index() >= self.definitions().len()
    }

    /// The parts whose parent is this definition, in source order.
    pub fn parts_of(&self, parent: SymbolId) -> impl ExactSizeIterator<Item = SymbolId> + use<> {
        ids(self.parts_below(parent.index()..parent.index() + 1))
    }

    /// The parts of all of a file's definitions.
    pub fn parts_in(&self, file: FileId) -> impl ExactSizeIterator<Item = SymbolId> + use<> {
        ids(self.parts_below(self.symbol_range(file)))
    }

    pub(super) fn parts_below(&self, parents: Range<usize>) -> Range<usize> {
        let parts = self.definitions().len()..self.symbols.file.len();
        let first_of = |parent| {
            self.symbols
                .parent
                .partition_point_in(parts.clone(), |other| other < Some(SymbolId::at(parent)))
        };
        first_of(parents.start)..first_of(parents.end)
    }

    /// The positions of a file's definitions, of which the first is the file itself. A skipped file
    /// has none.
    pub fn symbol_range(&self, file: FileId) -> Range<usize> {
        self.symbol_ends.run(file, self.symbols.file.len())
    }

    pub fn symbols_in(
        &self,
        file: FileId,
    ) -> impl DoubleEndedIterator<Item = SymbolId> + ExactSizeIterator + Clone + use<> {
        ids(self.symbol_range(file))
    }

    /// The symbol that stands for a file, unless the file was skipped.
    pub fn file_symbol(&self, file: FileId) -> Option<SymbolId> {
        self.symbols_in(file).next()
    }

    /// The innermost definition that spans a line.
    pub fn symbol_at(&self, file: FileId, line: u32) -> Option<SymbolId> {
        let spans = |id: &SymbolId| {
            (self.symbols.start_line.get(*id)..=self.symbols.end_line.get(*id)).contains(&line)
        };
        self.symbols_in(file).rev().find(spans)
    }

    pub fn path_of(&self, symbol: SymbolId) -> &'a str {
        self.files.path.get(self.symbols.file.get(symbol))
    }

    /// The id that users see: `path::Outer.name`, or the path alone for a file.
    pub fn public_id(&self, symbol: SymbolId) -> String {
        match self.symbols.kind.get(symbol) {
            SymbolKind::File => self.path_of(symbol).to_owned(),
            _ => format!("{}::{}", self.path_of(symbol), self.symbols.qualified.get(symbol)),
        }
    }

    /// What encloses a symbol. A walk up the parents ends, whatever the artifact holds.
    pub fn parent(&self, symbol: SymbolId) -> Option<SymbolId> {
        self.symbols.parent.get(symbol).filter(|&parent| parent < symbol)
    }

    /// A symbol and all that encloses it, from the inside out.
    pub fn lineage(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(symbol), |&inner| self.parent(inner))
    }

    /// The definitions that a symbol encloses, at any depth.
    pub fn descendants(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        let parents = self.symbols.parent;
        ids(symbol.index() + 1..self.symbol_range(self.symbols.file.get(symbol)).end)
            .take_while(move |&other| parents.get(other) >= Some(symbol))
    }

    /// The symbols that a symbol encloses directly.
    pub fn children(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        let parents = self.symbols.parent;
        self.descendants(symbol).filter(move |&other| parents.get(other) == Some(symbol))
    }

    /// A symbol's children, then the methods that are defined for it elsewhere.
    pub fn members(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        let kinds = self.edges.kind;
        let sources = self.edges.from;
        let elsewhere =
            self.incoming(symbol).filter(move |&edge| kinds.get(edge) == EdgeKind::Member);
        self.children(symbol).chain(elsewhere.map(move |edge| sources.get(edge)))
    }

    pub fn outgoing(
        &self,
        symbol: SymbolId,
    ) -> impl DoubleEndedIterator<Item = EdgeId> + ExactSizeIterator + Clone + use<> {
        ids(self.edge_ends.run(symbol, self.edges.from.len()))
    }

    /// The edges that leave any symbol of a file.
    pub fn edges_in(&self, file: FileId) -> impl Iterator<Item = EdgeId> {
        self.symbols_in(file).flat_map(|symbol| self.outgoing(symbol))
    }

    /// The edges whose target is this symbol, in the order of their sources.
    pub fn incoming(
        &self,
        symbol: SymbolId,
    ) -> impl DoubleEndedIterator<Item = EdgeId> + ExactSizeIterator + use<'a> {
        self.incoming.get(symbol)
    }

    /// The edges, with or without a target, whose name token is this symbol's name.
    pub fn edges_naming(&self, symbol: SymbolId) -> impl Iterator<Item = EdgeId> + use<'a> {
        self.edges.name.rows_with_cell(self.symbols.name.cell(symbol))
    }

    /// The definitions with this name in any ASCII letter case, in id order.
    pub fn named(&self, name: &str) -> impl ExactSizeIterator<Item = SymbolId> + use<'a> {
        self.look_up(self.by_name, name)
    }

    /// As [`Self::named`], for parts.
    pub fn parts_named(&self, name: &str) -> impl ExactSizeIterator<Item = SymbolId> + use<'a> {
        self.look_up(self.parts_by_name, name)
    }

    fn look_up(
        &self,
        index: Column<'a, usize, SymbolId>,
        name: &str,
    ) -> impl ExactSizeIterator<Item = SymbolId> + use<'a> {
        let order = |symbol| compare_names(self.symbols.name.get(symbol), name);
        let start = index.partition_point(|symbol| order(symbol).is_lt());
        index.range(start..index.partition_point(|symbol| order(symbol).is_le()))
    }

    /// Every definition, in the order of their names.
    pub fn by_name(&self) -> impl ExactSizeIterator<Item = SymbolId> + use<'a> {
        self.by_name.iter()
    }
}

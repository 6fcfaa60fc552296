//! Patches a stored graph so that it reads as [`GraphRows::write`](super::GraphRows::write) would
//! have stored the edited one. The files stay the same ones.

use std::ops::Range;

use super::asides::AsideRow;
use super::renumbering::Renumbering;
use super::{
    Aside, EdgeId, EdgeRow, ExportId, ExportRow, FileId, FileRow, Graph, RouteRow, SECTION,
    SymbolId, SymbolRow,
};
use crate::container::Container;
use crate::table::{Id, PatchWriter, Patches, Splice, Strings, Tables};
use crate::{Error, Result};

/// All of the graph that belongs to one file, with the ids of the edited graph.
pub struct FileRows<'a> {
    pub id: FileId,
    pub file: FileRow<'a>,
    pub symbols: Vec<SymbolRow<'a>>,
    pub parts: Vec<SymbolRow<'a>>,
    pub asides: Vec<Aside>,
    /// Those that leave its definitions, and those that leave its parts.
    pub edges: [Vec<EdgeRow<'a>>; 2],
}

impl<'a> FileRows<'a> {
    /// Where the file's definitions or parts are in a stored graph, and what they are now.
    pub(super) fn symbols_in(
        &self,
        graph: &Graph,
        parts: bool,
    ) -> (Range<usize>, &[SymbolRow<'a>]) {
        let old = graph.symbol_range(self.id);
        if parts { (graph.parts_below(old), &self.parts) } else { (old, &self.symbols) }
    }
}

pub struct Amendment<'a> {
    tables: Tables<'a>,
    graph: Graph<'a>,
    renumbering: Renumbering<'a>,
    files: Vec<FileRows<'a>>,
}

impl<'a> Amendment<'a> {
    /// The files whose text has changed, in order. No other file gains or loses a symbol.
    pub fn new(base: &'a Container, edited: Vec<FileRows<'a>>) -> Result<Self> {
        let tables = Tables::require(base, SECTION)?;
        let graph = Graph::open(&tables);
        Ok(Self { tables, graph, renumbering: Renumbering::new(graph, &edited), files: edited })
    }

    /// What [`Self::finish`] needs. It costs as much as the graph is large, so keep it.
    pub fn strings(&self) -> Strings {
        self.tables.strings()
    }

    /// Whether the stored rows of a file that was not edited are no longer these.
    pub fn is_outdated(&self, rows: &FileRows) -> bool {
        let graph = &self.graph;
        let moved = |old| self.renumbering.moved(old);
        let is_same = |parts: bool| {
            let (old, symbols) = rows.symbols_in(graph, parts);
            let edges = graph.edge_ends.runs(old.clone());
            let old_symbols = old.map(|id| {
                let row = graph.symbols.row(SymbolId::at(id));
                SymbolRow { parent: row.parent.and_then(moved), ..row }
            });
            let old_edges = edges.map(|id| {
                let row = graph.edges.row(EdgeId::at(id));
                let to = row.to.map_or(Some(None), |to| moved(to).map(Some))?;
                Some(EdgeRow { from: moved(row.from)?, to, ..row })
            });
            let new_edges = &rows.edges[usize::from(parts)];
            old_edges.len() == new_edges.len()
                && old_symbols.eq(symbols.iter().copied())
                && old_edges.eq(new_edges.iter().copied().map(Some))
        };
        !(graph.files.row(rows.id) == rows.file && is_same(false) && is_same(true))
    }

    /// Whether the stored exports of a module are no longer these.
    pub fn is_module_outdated(&self, module: &str, rows: &[ExportRow]) -> bool {
        let moved = |old| self.renumbering.moved(old);
        let old = self.graph.exports_of(module).map(|id| {
            let row = self.graph.exports.row(ExportId::at(id));
            let value_type = row.value_type.map_or(Some(None), |it| moved(it).map(Some))?;
            Some(ExportRow { symbol: moved(row.symbol)?, value_type, ..row })
        });
        !old.eq(rows.iter().copied().map(Some))
    }

    /// Takes the other files and the modules that are outdated, the latter in order, and all routes.
    pub fn finish(
        mut self,
        others: Vec<FileRows<'a>>,
        modules: Vec<(&str, Vec<ExportRow<'a>>)>,
        routes: Vec<RouteRow<'a>>,
        strings: &'a Strings,
    ) -> Result<Patches> {
        self.files.extend(others);
        self.files.sort_by_key(|file| file.id);
        let graph = &self.graph;
        let mut out = PatchWriter::new(&self.tables, Some(strings));
        self.write_files(&mut out);
        self.write_symbols(&mut out)?;
        self.renumbering.write_names(&mut out);
        out.moves::<SymbolId>(self.renumbering.symbols.clone());

        let old_routes = graph.routes.len();
        out.table(&Splice::replacing(old_routes, [(0..old_routes, routes.len())]), routes);
        let replaced = modules.iter().map(|(module, rows)| (graph.exports_of(module), rows.len()));
        let exports = Splice::replacing(graph.exports.len(), replaced);
        out.table(&exports, modules.into_iter().flat_map(|(_, rows)| rows));

        match out.forgotten() {
            Some(column) => Err(Error::damaged(format!("an overlay cannot amend {column}"))),
            None => Ok(out.finish()),
        }
    }

    fn write_files(&self, out: &mut PatchWriter<'a, '_>) {
        let graph = &self.graph;
        let files = || self.files.iter();
        let row_of = |file: &FileRows| file.id.index()..file.id.index() + 1;
        let rows = Splice::replacing(graph.files.len(), files().map(|file| (row_of(file), 1)));
        out.table(&rows, files().map(|file| file.file));
        out.totals("files.symbol_ends", &rows, files().map(|file| file.symbols.len()));
        out.totals("files.aside_ends", &rows, files().map(|file| file.asides.len()));
        let asides = files().map(|file| (graph.aside_ends.runs(row_of(file)), file.asides.len()));
        let asides = Splice::replacing(graph.aside_table.len(), asides);
        out.table(&asides, files().flat_map(|file| &file.asides).map(AsideRow::of));
    }

    /// With the edges that leave them.
    fn write_symbols(&self, out: &mut PatchWriter<'a, '_>) -> Result<()> {
        let graph = &self.graph;
        let mut symbol_runs = Vec::new();
        let mut symbols: Vec<&SymbolRow> = Vec::new();
        let mut edge_runs = Vec::new();
        let mut edges: Vec<&EdgeRow> = Vec::new();
        let mut counts = Vec::new();
        let mut gained = Vec::new();
        let mut dropped_symbols = 0;
        let mut dropped_edges = 0;
        for parts in [false, true] {
            for file in &self.files {
                let (old, own) = file.symbols_in(graph, parts);
                let old_edges = graph.edge_ends.runs(old.clone());
                let leaving = &file.edges[usize::from(parts)];
                let first = old.start - dropped_symbols + symbols.len();
                let first_edge = old_edges.start - dropped_edges + edges.len();
                let before = |id: usize| leaving.partition_point(|edge| edge.from.index() < id);
                counts.extend((first..first + own.len()).map(|id| before(id + 1) - before(id)));
                let ids = (first_edge..).map(EdgeId::at);
                gained.extend(leaving.iter().zip(ids).filter_map(|(it, id)| Some((it.to?, id))));
                dropped_symbols += old.len();
                dropped_edges += old_edges.len();
                symbols.extend(own);
                edges.extend(leaving);
                symbol_runs.push((old, own.len()));
                edge_runs.push((old_edges, leaving.len()));
            }
        }
        let symbol_rows = Splice::replacing(graph.symbols.len(), symbol_runs);
        out.table(&symbol_rows, symbols.into_iter().copied());
        out.totals("symbols.edge_ends", &symbol_rows, counts);
        let edge_rows = Splice::replacing(graph.edges.len(), edge_runs.iter().cloned());
        out.table(&edge_rows, edges.into_iter().copied());

        gained.sort_unstable();
        let lost = edge_runs.into_iter().flat_map(|(old, _)| graph.edges.to.range(old)).flatten();
        let ends = self.tables.column("incoming.ends");
        self.renumbering.write_incoming(&edge_rows, lost, &gained, ends, out)?;
        out.moves::<EdgeId>(edge_rows);
        Ok(())
    }
}

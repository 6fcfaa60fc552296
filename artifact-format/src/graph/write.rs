//! Stores the graph's rows and derives its indexes.

use super::{EdgeId, EdgeRow, ExportRow, FileRow, RouteRow, SECTION, SymbolId, SymbolRow, compare_names};
use crate::Result;
use crate::table::{Id, Row, SectionBytes, TablesWriter, write_adjacency};

/// The whole graph in memory, each table in the order that its id type documents.
#[derive(Default)]
pub struct GraphRows<'a> {
    pub files: Vec<FileRow<'a>>,
    pub symbols: Vec<SymbolRow<'a>>,
    pub edges: Vec<EdgeRow<'a>>,
    pub routes: Vec<RouteRow<'a>>,
    pub exports: Vec<ExportRow<'a>>,
}

impl GraphRows<'_> {
    /// # Panics
    /// If a table is out of order, which is a bug in the indexer.
    pub fn to_section(&self) -> Result<SectionBytes> {
        assert!(self.files.is_sorted_by_key(|file| file.path), "files are sorted by path");
        assert!(self.symbols.is_sorted_by_key(|symbol| symbol.file), "symbols are sorted by file");
        assert!(self.edges.is_sorted_by_key(|edge| edge.from), "edges are sorted by source");
        assert!(self.exports.is_sorted_by_key(|export| export.module), "exports are sorted by module");

        let mut out = TablesWriter::default();
        FileRow::write_all(self.files.iter().copied(), &mut out);
        SymbolRow::write_all(self.symbols.iter().copied(), &mut out);
        EdgeRow::write_all(self.edges.iter().copied(), &mut out);
        RouteRow::write_all(self.routes.iter().copied(), &mut out);
        ExportRow::write_all(self.exports.iter().copied(), &mut out);

        out.column("files.symbol_ends", running_totals(self.files.len(), self.symbols.iter().map(|row| row.file)));
        out.column("symbols.edge_ends", running_totals(self.symbols.len(), self.edges.iter().map(|row| row.from)));
        let incoming = self.edges.iter().enumerate().filter_map(|(index, edge)| Some((edge.to?, EdgeId::at(index))));
        write_adjacency(&mut out, "incoming", self.symbols.len(), incoming);

        let mut by_name: Vec<_> = self.symbols.iter().map(|row| row.name).zip((0..).map(SymbolId)).collect();
        by_name.sort_by(|left, right| compare_names(left.0, right.0));
        out.column("by_name", by_name.into_iter().map(|(_, id)| id));
        out.finish(SECTION)
    }
}

/// For each of `owners` rows, how many items belong to it or to a row before it.
fn running_totals(owners: usize, items: impl Iterator<Item = impl Id>) -> impl Iterator<Item = u32> {
    let mut counts = vec![0_u32; owners];
    items.for_each(|owner| counts[owner.index()] += 1);
    counts.into_iter().scan(0, |total, count| {
        *total += count;
        Some(*total)
    })
}

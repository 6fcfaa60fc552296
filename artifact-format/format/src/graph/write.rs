//! Stores the graph's rows and derives its indexes.

use std::mem::replace;
use std::ops::Range;

use super::asides::AsideRow;
use super::{
    EdgeId, EdgeRow, ExportRow, FileId, FileRow, RouteRow, SECTION, SymbolId, SymbolRow,
    compare_names,
};
use crate::Result;
use crate::container::ContainerWriter;
use crate::table::{Id, Row, TablesWriter, write_adjacency};

/// A name, a qualified name, a signature, and now and then a comment or a name that only edges
/// have.
const STRINGS_PER_SYMBOL: usize = 4;
/// Half the size of `None`.
const NO_TARGET: SymbolId = SymbolId(u32::MAX);

/// The graph in memory, each table in the order that its id type documents. The edges are too many
/// to copy here.
#[derive(Default)]
pub struct GraphRows<'a> {
    pub files: Vec<FileRow<'a>>,
    /// The definitions.
    pub symbols: Vec<SymbolRow<'a>>,
    pub parts: Vec<SymbolRow<'a>>,
    pub asides: Vec<(FileId, AsideRow)>,
    pub routes: Vec<RouteRow<'a>>,
    pub exports: Vec<ExportRow<'a>>,
}

impl<'a> GraphRows<'a> {
    pub fn symbol(&self, id: SymbolId) -> &SymbolRow<'a> {
        self.symbols.get(id.index()).unwrap_or_else(|| &self.parts[id.index() - self.symbols.len()])
    }

    /// # Panics
    /// If a table is out of order, which is a bug in the indexer.
    pub fn write(
        &self,
        edges: impl Iterator<Item = EdgeRow<'a>>,
        out: &mut ContainerWriter,
    ) -> Result<()> {
        assert!(self.files.is_sorted_by_key(|file| file.path), "files are sorted by path");
        assert!(self.symbols.is_sorted_by_key(|symbol| symbol.file), "symbols are sorted by file");
        assert!(self.parts.is_sorted_by_key(|part| part.parent), "parts are sorted by parent");
        assert!(
            self.exports.is_sorted_by_key(|export| export.module),
            "exports are sorted by module"
        );

        let symbols = self.symbols.len() + self.parts.len();
        let mut tables = TablesWriter::with_capacity(STRINGS_PER_SYMBOL * symbols);
        FileRow::write_all(self.files.iter().copied(), &mut tables);
        SymbolRow::write_all(self.symbols.iter().chain(&self.parts).copied(), &mut tables);
        let mut leaving = vec![0; symbols];
        let mut targets = Vec::with_capacity(edges.size_hint().0);
        let mut last = SymbolId(0);
        let note = |edge: &EdgeRow| {
            assert!(replace(&mut last, edge.from) <= edge.from, "edges are sorted by source");
            leaving[edge.from.index()] += 1;
            targets.push(edge.to.unwrap_or(NO_TARGET));
        };
        EdgeRow::write_all(edges.inspect(note), &mut tables);
        RouteRow::write_all(self.routes.iter().copied(), &mut tables);
        ExportRow::write_all(self.exports.iter().copied(), &mut tables);

        tables.column(
            "files.symbol_ends",
            running_totals(self.files.len(), self.symbols.iter().map(|row| row.file)),
        );
        tables.column("symbols.edge_ends", summed(leaving));
        let incoming = targets.iter().copied().zip((0..).map(EdgeId));
        let incoming = incoming.filter(|&(to, _)| to != NO_TARGET);
        write_adjacency(&mut tables, "incoming", symbols, incoming);
        drop(targets);

        tables.column("by_name", self.by_name(0..self.symbols.len()));
        tables.column("parts_by_name", self.by_name(self.symbols.len()..symbols));
        AsideRow::write_all(self.asides.iter().map(|&(_, row)| row), &mut tables);
        tables.column(
            "files.aside_ends",
            running_totals(self.files.len(), self.asides.iter().map(|&(file, _)| file)),
        );
        tables.write(SECTION, out)
    }

    fn by_name(&self, symbols: Range<usize>) -> impl Iterator<Item = SymbolId> {
        // The first letters, as a number, settle most comparisons without a look at the names.
        let start = |name: &str| {
            let letter = |at| name.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase);
            u128::from_be_bytes(std::array::from_fn(letter))
        };
        let name = |id: SymbolId| self.symbol(id).name;
        let mut sorted: Vec<_> =
            symbols.map(SymbolId::at).map(|id| (start(name(id)), id)).collect();
        sorted.sort_unstable_by(|left, right| {
            left.0
                .cmp(&right.0)
                .then_with(|| compare_names(name(left.1), name(right.1)))
                .then(left.1.cmp(&right.1))
        });
        sorted.into_iter().map(|(_, id)| id)
    }
}

/// For each of `owners` rows, how many items belong to it or to a row before it.
fn running_totals(
    owners: usize,
    items: impl Iterator<Item = impl Id>,
) -> impl Iterator<Item = u32> {
    let mut counts = vec![0_u32; owners];
    items.for_each(|owner| counts[owner.index()] += 1);
    summed(counts)
}

fn summed(counts: Vec<u32>) -> impl Iterator<Item = u32> {
    counts.into_iter().scan(0, |total, count| {
        *total += count;
        Some(*total)
    })
}

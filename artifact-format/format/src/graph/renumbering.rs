//! Which of a stored graph's symbols outlast some edits, and the indexes that follow from that.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{EdgeId, FileRows, Graph, SymbolId, SymbolRow, compare_names};
use crate::table::{Column, Id, PatchWriter, Splice};
use crate::{Error, Result};

pub(super) struct Renumbering<'a> {
    graph: Graph<'a>,
    /// In the order of ids.
    gaps: Vec<Gap<'a>>,
    pub symbols: Splice,
}

/// Symbols that are gone, and those that take their place.
struct Gap<'a> {
    old: Range<usize>,
    first: usize,
    names: Vec<&'a str>,
    is_of_parts: bool,
}

impl<'a> Renumbering<'a> {
    /// `edited` are sorted. Any matching of old and new symbols gives the right graph. A good one
    /// spares the rows that refer to them from being written again.
    pub(super) fn new(graph: Graph<'a>, edited: &[FileRows<'a>]) -> Self {
        let mut renumbering = Self { graph, gaps: Vec::new(), symbols: Splice::default() };
        for is_of_parts in [false, true] {
            for file in edited {
                let (old, new) = file.symbols_in(&graph, is_of_parts);
                renumbering.compare(old, new, is_of_parts);
            }
        }
        let gaps = renumbering.gaps.iter().map(|gap| (gap.old.clone(), gap.names.len()));
        renumbering.symbols = Splice::replacing(graph.symbols.len(), gaps);
        renumbering
    }

    fn compare(&mut self, old: Range<usize>, new: &[SymbolRow<'a>], is_of_parts: bool) {
        let symbols = self.graph.symbols;
        let keys = symbols.qualified.range(old.clone()).zip(symbols.name.range(old.clone()));
        let known: FxHashMap<_, _> = keys.zip(old.clone()).collect();
        let mut next = old.start;
        let mut names = Vec::new();
        for symbol in new {
            match known.get(&(symbol.qualified, symbol.name)).filter(|&&same| same >= next) {
                Some(&same) => {
                    self.add_gap(next..same, std::mem::take(&mut names), is_of_parts);
                    next = same + 1;
                }
                None => names.push(symbol.name),
            }
        }
        self.add_gap(next..old.end, names, is_of_parts);
    }

    fn add_gap(&mut self, old: Range<usize>, names: Vec<&'a str>, is_of_parts: bool) {
        let after = |last: &Gap| last.first + last.names.len() + (old.start - last.old.end);
        let first = self.gaps.last().map_or(old.start, after);
        if !old.is_empty() || !names.is_empty() {
            self.gaps.push(Gap { old, first, names, is_of_parts });
        }
    }

    pub(super) fn moved(&self, old: SymbolId) -> Option<SymbolId> {
        self.symbols.moved(old.index()).map(SymbolId::at)
    }

    pub(super) fn write_names(&self, out: &mut PatchWriter) {
        self.write_index("by_name", self.graph.by_name, false, out);
        self.write_index("parts_by_name", self.graph.parts_by_name, true, out);
    }

    fn write_index(
        &self,
        column: &str,
        index: Column<usize, SymbolId>,
        is_of_parts: bool,
        out: &mut PatchWriter,
    ) {
        let name_of = |symbol| self.graph.symbols.name.get(symbol);
        let place = |name: &str, old: usize| {
            let order = |it: SymbolId| compare_names(name_of(it), name).then(it.index().cmp(&old));
            index.partition_point(|other| order(other).is_lt())
        };
        let mut added = Vec::new();
        let mut replaced = Vec::new();
        for gap in self.gaps.iter().filter(|gap| gap.is_of_parts == is_of_parts) {
            for (id, &name) in (gap.first..).zip(&gap.names) {
                let at = place(name, gap.old.start);
                added.push((name, SymbolId::at(id)));
                replaced.push((at..at, 1));
            }
            let places = gap.old.clone().map(|old| place(name_of(SymbolId::at(old)), old));
            replaced.extend(places.map(|at| (at..at + 1, 0)));
        }
        added.sort_by(|left, right| compare_names(left.0, right.0));
        replaced.sort_by_key(|(old, _)| (old.start, old.end));
        let rows = Splice::replacing(index.len(), replaced);
        out.column(column, &rows, added.into_iter().map(|(_, id)| id));
    }

    /// Lists anew the edges into each symbol that is new, or that gains or loses any. `lost` are
    /// the targets of the edges that `edges` drops, and `gained` is sorted.
    pub(super) fn write_incoming(
        &self,
        edges: &Splice,
        lost: impl Iterator<Item = SymbolId>,
        gained: &[(SymbolId, EdgeId)],
        ends: Column<SymbolId, u32>,
        out: &mut PatchWriter,
    ) -> Result<()> {
        let gainers = gained.chunk_by(|left, right| left.0 == right.0);
        let gainers = gainers.filter_map(|same| self.symbols.origin(same[0].0.index()));
        let mut touched: Vec<_> = lost.map(SymbolId::index).chain(gainers).collect();
        touched.sort_unstable();
        touched.dedup();
        let lasting = touched.into_iter().filter_map(|old| {
            self.symbols.moved(old).map(|new| (old..old + 1, new..new + 1, true))
        });
        let gaps = self.gaps.iter();
        let gaps = gaps.map(|it| (it.old.clone(), it.first..it.first + it.names.len(), false));
        let mut replaced: Vec<_> = lasting.chain(gaps).collect();
        replaced.sort_by_key(|(old, new, _)| (old.start, new.start, old.end));

        let mut values = Vec::new();
        let mut counts = Vec::new();
        let mut runs = Vec::new();
        for (old, new, is_lasting) in &replaced {
            let first = values.len();
            let before = old.clone().flat_map(|old| self.graph.incoming(SymbolId::at(old)));
            values.extend(before.filter_map(|edge| edges.moved(edge.index()).map(EdgeId::at)));
            if !is_lasting && values.len() > first {
                return Err(Error::damaged("an edge leads to a symbol that is gone"));
            }
            let mut start = first;
            for symbol in new.clone().map(SymbolId::at) {
                let rest = &gained[gained.partition_point(|it| it.0 < symbol)..];
                values.extend(rest.iter().take_while(|it| it.0 == symbol).map(|it| it.1));
                values[start..].sort();
                counts.push(values.len() - start);
                start = values.len();
            }
            runs.push((ends.runs(old.clone()), values.len() - first));
        }
        let rows = replaced.into_iter().map(|(old, new, _)| (old, new.len()));
        out.totals("incoming.ends", &Splice::replacing(ends.len(), rows), counts);
        let listed = ends.runs(0..ends.len()).end;
        out.column("incoming.values", &Splice::replacing(listed, runs), values);
        Ok(())
    }
}

//! One column of a mapped section, as it is stored or as an overlay has it.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;

use rkyv::rend::u32_le;

use super::patch::Patch;
use super::{Cell, Id, Piece, Pool};

/// Values of type `T` by ids of type `I`. See [`Container`](crate::container::Container) for what a
/// damaged cell gives.
pub struct Column<'a, I, T> {
    pub(super) cells: Option<&'a [u32_le]>,
    pub(super) patch: Option<&'a Patch>,
    pub(super) pool: Pool<'a>,
    pub(super) types: PhantomData<fn(I) -> T>,
}

impl<I, T> Clone for Column<'_, I, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I, T> Copy for Column<'_, I, T> {}

impl<'a, I: Id, T: Cell<'a>> Column<'a, I, T> {
    pub fn len(&self) -> usize {
        self.patch.map_or(self.cells.map_or(0, <[_]>::len), |patch| patch.rows.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, id: I) -> T {
        T::decode(self.cell(id), &self.pool)
    }

    /// The stored cell. Within one section, equal strings have equal cells.
    #[inline]
    pub fn cell(&self, id: I) -> u32 {
        let row = id.index()..id.index() + 1;
        match self.patch {
            None => self.stored(row).first().map_or(0, |cell| cell.to_native()),
            Some(patch) => self.patched_cell(patch, row),
        }
    }

    /// All values, at the cost of one check and not one for each.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + use<'a, I, T> {
        self.range(0..self.len())
    }

    pub fn range(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + use<'a, I, T> {
        let pool = self.pool;
        let cells = self.cells(range);
        (0..cells.len()).map(move |at| T::decode(cells[at].to_native(), &pool))
    }

    /// The rows that hold this cell, found without decoding any.
    pub fn rows_with_cell(&self, wanted: u32) -> impl Iterator<Item = I> + use<'a, I, T> {
        // A test of a whole run, with no early way out, compiles to vector instructions.
        const RUN: usize = 64;
        let is_wanted = |cell: &u32_le| cell.to_native() == wanted;
        let mut rows = Vec::new();
        for (start, run) in (0..).step_by(RUN).zip(self.cells(0..self.len()).chunks(RUN)) {
            if run.iter().fold(false, |any, cell| any | is_wanted(cell)) {
                rows.extend((start..).zip(run).filter(|it| is_wanted(it.1)).map(|it| I::at(it.0)));
            }
        }
        rows.into_iter()
    }

    /// The position of the first value for which `before` is false, in a column that is sorted that
    /// way.
    pub fn partition_point(&self, before: impl FnMut(T) -> bool) -> usize {
        self.partition_point_in(0..self.len(), before)
    }

    /// The same, where only these rows are sorted.
    pub(crate) fn partition_point_in(
        &self,
        mut rows: Range<usize>,
        mut before: impl FnMut(T) -> bool,
    ) -> usize {
        while !rows.is_empty() && rows.end <= self.len() {
            let middle = rows.start.midpoint(rows.end);
            if before(self.get(I::at(middle))) {
                rows.start = middle + 1;
            } else {
                rows.end = middle;
            }
        }
        rows.start
    }

    #[inline]
    fn stored(&self, rows: Range<usize>) -> &'a [u32_le] {
        self.cells.map_or(&[], |cells| self.pool.cells(cells, rows))
    }

    #[inline]
    fn cells(&self, rows: Range<usize>) -> Cow<'a, [u32_le]> {
        let Some(patch) = self.patch else { return self.stored(rows).into() };
        let mut cells = Vec::with_capacity(rows.len().min(self.len()));
        self.visit_patched(patch, rows, |cell| cells.push(u32_le::from_native(cell)));
        cells.into()
    }

    #[inline(never)]
    fn patched_cell(&self, patch: &Patch, row: Range<usize>) -> u32 {
        let mut found = 0;
        self.visit_patched(patch, row, |cell| found = cell);
        found
    }

    fn visit_patched(&self, patch: &Patch, rows: Range<usize>, mut visit: impl FnMut(u32)) {
        let Some(patches) = self.pool.patches.filter(|_| rows.end <= patch.rows.len()) else {
            return self.pool.damaged("an id lies outside its table");
        };
        let moved = patches.mover::<T>();
        let lost = || self.pool.damaged("its overlay drops a row that is still referred to");
        for piece in patch.rows.pieces(rows) {
            match piece {
                Piece::Own(own) => patch.own[own].iter().for_each(|&cell| visit(cell)),
                Piece::Kept(old, run) => {
                    let shift = patch.shifts.get(run).copied().unwrap_or(0);
                    for cell in self.stored(old) {
                        visit(moved(cell.to_native()).unwrap_or_else(lost).wrapping_add(shift));
                    }
                }
            }
        }
    }
}

impl<'a, I: Id> Column<'a, I, &'a str> {
    /// The strings of many rows that lie far apart. Each step is taken for all of them before the
    /// next, so the processor fetches their memory side by side.
    pub fn gather(&self, rows: impl Iterator<Item = I>) -> Vec<&'a [u8]> {
        let cells = Vec::from_iter(rows.map(|row| self.cell(row)));
        let texts = Vec::from_iter(cells.into_iter().map(|cell| self.pool.bytes(cell)));
        std::hint::black_box(texts.iter().filter_map(|text| text.first()).max());
        texts
    }
}

impl<I: Id> Column<'_, I, u32> {
    /// Reads a column of running totals as ranges, each of which must lie within `0..limit`.
    #[inline]
    pub fn run(&self, id: I, limit: usize) -> Range<usize> {
        let run = self.runs(id.index()..id.index() + 1);
        if run.start <= run.end && run.end <= limit {
            run
        } else {
            self.pool.damaged("a run lies outside its table")
        }
    }

    /// The runs of some rows together, unchecked.
    #[inline]
    pub(crate) fn runs(&self, rows: Range<usize>) -> Range<usize> {
        let before = |row: usize| row.checked_sub(1).map_or(0, |it| self.get(I::at(it))) as usize;
        before(rows.start)..before(rows.end)
    }
}

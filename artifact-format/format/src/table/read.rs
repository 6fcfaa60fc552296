//! Reads cells straight from the map.

use std::marker::PhantomData;
use std::ops::Range;

use rkyv::rancor;
use rkyv::rend::u32_le;
use rustc_hash::FxHashMap;

use super::{ArchivedStored, Cell, Id};
use crate::container::{Container, Section};
use crate::{Error, Result};

/// The columns of one mapped section.
pub struct Tables<'a> {
    pool: Pool<'a>,
    columns: FxHashMap<&'a [u8], &'a [u32_le]>,
}

impl<'a> Tables<'a> {
    /// Opens a section, if the artifact has it.
    pub fn open(container: &'a Container, section: Section) -> Result<Option<Self>> {
        let Some(range) = container.locate(section)? else { return Ok(None) };
        let stored =
            rkyv::access::<ArchivedStored, rancor::Error>(&container.unchecked()[range])
                .map_err(|_| Error::damaged(format!("the {} section is malformed", section.tag)))?;
        // rkyv has shown that these point inside the section; the checksums show that they are what
        // was written.
        let _ = container.touch(stored)
            && container.touch(stored.columns.as_slice())
            && container.touch(stored.names.as_slice());
        container.intact()?;
        let names = stored.names.split(|&byte| byte == b'\n');
        Ok(Some(Self {
            pool: Pool { container, stored },
            columns: names.zip(stored.columns.iter().map(|column| column.as_slice())).collect(),
        }))
    }

    /// Opens a section that every artifact has.
    pub fn require(container: &'a Container, section: Section) -> Result<Self> {
        Self::open(container, section)?
            .ok_or_else(|| Error::damaged(format!("it has no {} section", section.tag)))
    }

    pub fn column<I, T>(&self, name: &str) -> Column<'a, I, T> {
        Column {
            cells: self.columns.get(name.as_bytes()).copied(),
            pool: self.pool,
            types: PhantomData,
        }
    }
}

/// The strings and bytes of a mapped section.
#[derive(Clone, Copy)]
pub struct Pool<'a> {
    container: &'a Container,
    stored: &'a ArchivedStored,
}

impl<'a> Pool<'a> {
    pub(super) fn text(&self, cell: u32) -> &'a str {
        std::str::from_utf8(self.bytes(cell))
            .unwrap_or_else(|_| self.damaged("a string is not UTF-8"))
    }

    pub(super) fn bytes(&self, cell: u32) -> &'a [u8] {
        let bytes = self.unchecked(cell);
        if self.container.touch(bytes) { bytes } else { &[] }
    }

    pub(super) fn unchecked(&self, cell: u32) -> &'a [u8] {
        let Some(before) = (cell as usize).checked_sub(1) else { return &[] };
        let [start, end] = self.cells(&self.stored.pool_ends, before..before + 2) else {
            return &[];
        };
        let range = start.to_native() as usize..end.to_native() as usize;
        self.stored
            .pool
            .get(range)
            .unwrap_or_else(|| self.damaged("a string lies outside its section"))
    }

    #[inline]
    fn cells(&self, column: &'a [u32_le], range: Range<usize>) -> &'a [u32_le] {
        match column.get(range) {
            Some(cells) if self.container.touch(cells) => cells,
            _ => self.damaged("an id lies outside its table"),
        }
    }

    #[cold]
    fn damaged<T: Default>(&self, cause: &str) -> T {
        self.container.report_damage(cause);
        T::default()
    }
}

/// Values of type `T` by ids of type `I`. See [`Container`] for what a damaged cell gives.
pub struct Column<'a, I, T> {
    cells: Option<&'a [u32_le]>,
    pool: Pool<'a>,
    types: PhantomData<fn(I) -> T>,
}

impl<I, T> Clone for Column<'_, I, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I, T> Copy for Column<'_, I, T> {}

impl<'a, I: Id, T: Cell<'a>> Column<'a, I, T> {
    pub fn len(&self) -> usize {
        self.cells.map_or(0, <[_]>::len)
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
        self.cells(id.index()..id.index() + 1).first().map_or(0, |cell| cell.to_native())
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
        self.cells(range).iter().map(move |cell| T::decode(cell.to_native(), &pool))
    }

    /// The rows that hold this cell, found without decoding any.
    pub fn rows_with_cell(&self, wanted: u32) -> impl Iterator<Item = I> + use<'a, I, T> {
        // A test of a whole run, with no early way out, compiles to vector instructions.
        const RUN: usize = 64;
        let is_wanted = move |cell: &u32_le| cell.to_native() == wanted;
        let runs = (0..).step_by(RUN).zip(self.cells(0..self.len()).chunks(RUN));
        runs.filter(move |(_, run)| run.iter().fold(false, |any, cell| any | is_wanted(cell)))
            .flat_map(move |(start, run)| {
                (start..).zip(run).filter(move |(_, cell)| is_wanted(cell))
            })
            .map(|(index, _)| I::at(index))
    }

    /// The position of the first value for which `before` is false, in a column that is sorted that
    /// way.
    pub fn partition_point(&self, before: impl FnMut(T) -> bool) -> usize {
        self.partition_point_in(0..self.len(), before)
    }

    /// The same, where only these rows are sorted.
    pub(crate) fn partition_point_in(
        &self,
        rows: Range<usize>,
        mut before: impl FnMut(T) -> bool,
    ) -> usize {
        let cells = self.cells.and_then(|cells| cells.get(rows.clone())).unwrap_or_default();
        rows.start
            + cells.partition_point(|cell| {
                self.pool.container.touch(cell) && before(T::decode(cell.to_native(), &self.pool))
            })
    }

    #[inline]
    fn cells(&self, range: Range<usize>) -> &'a [u32_le] {
        self.cells.map_or(&[], |cells| self.pool.cells(cells, range))
    }
}

impl<I: Id> Column<'_, I, u32> {
    /// Reads a column of running totals as ranges, each of which must lie within `0..limit`.
    #[inline]
    pub fn run(&self, id: I, limit: usize) -> Range<usize> {
        let start = id.index().checked_sub(1).map_or(0, |before| self.get(I::at(before))) as usize;
        let end = self.get(id) as usize;
        if start <= end && end <= limit {
            start..end
        } else {
            self.pool.damaged("a run lies outside its table")
        }
    }
}

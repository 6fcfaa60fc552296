//! Reads cells straight from the map.

use std::marker::PhantomData;
use std::ops::Range;

use rkyv::rancor;
use rkyv::rend::u32_le;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ArchivedStored, Column, Patches, Strings};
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
        let mut columns = FxHashMap::with_capacity_and_hasher(stored.columns.len(), FxBuildHasher);
        columns.extend(names.zip(stored.columns.iter().map(|column| column.as_slice())));
        Ok(Some(Self { pool: Pool { container, stored, patches: None }, columns }))
    }

    /// Opens a section that every artifact has.
    pub fn require(container: &'a Container, section: Section) -> Result<Self> {
        Self::open(container, section)?
            .ok_or_else(|| Error::damaged(format!("it has no {} section", section.tag)))
    }

    /// The section as an overlay has it.
    pub(crate) fn patched(mut self, patches: Option<&'a Patches>) -> Result<Self> {
        for (name, patch) in patches.iter().flat_map(|patches| &patches.columns) {
            if self.columns.get(name.as_bytes()).map(|it| it.len()) != Some(patch.rows.old_len()) {
                return Err(Error::damaged("its overlay is of other tables"));
            }
        }
        self.pool.patches = patches;
        Ok(self)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.columns.keys().filter_map(|name| str::from_utf8(name).ok())
    }

    /// How many entries the stored pool has.
    pub(super) fn entries(&self) -> usize {
        self.pool.stored.pool_ends.len()
    }

    pub(crate) fn strings(&self) -> Strings {
        Strings::new((0..self.entries() as u32).map(|cell| self.pool.bytes(cell)))
    }

    pub fn column<I, T>(&self, name: &str) -> Column<'a, I, T> {
        Column {
            cells: self.columns.get(name.as_bytes()).copied(),
            patch: self.pool.patches.and_then(|patches| patches.columns.get(name)),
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
    pub(super) patches: Option<&'a Patches>,
}

impl<'a> Pool<'a> {
    #[inline]
    pub(super) fn text(&self, cell: u32) -> &'a str {
        std::str::from_utf8(self.bytes(cell))
            .unwrap_or_else(|_| self.damaged("a string is not UTF-8"))
    }

    #[inline]
    pub(super) fn bytes(&self, cell: u32) -> &'a [u8] {
        if let Some(patches) = self.patches
            && let Some(own) = (cell as usize).checked_sub(self.stored.pool_ends.len())
            && let Some(entry) = patches.entries.get(own)
        {
            return entry;
        }
        let bytes = self.unchecked(cell);
        if self.container.touch(bytes) { bytes } else { &[] }
    }

    #[inline]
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
    pub(super) fn cells(&self, column: &'a [u32_le], range: Range<usize>) -> &'a [u32_le] {
        match column.get(range) {
            Some(cells) if self.container.touch(cells) => cells,
            _ => self.damaged("an id lies outside its table"),
        }
    }

    #[cold]
    pub(super) fn damaged<T: Default>(&self, cause: &str) -> T {
        self.container.report_damage(cause);
        T::default()
    }
}

//! Collects columns and serialises them as one section.

use rkyv::rancor;
use rkyv::util::AlignedVec;
use rustc_hash::FxHashMap;

use super::{Cell, Stored};
use crate::container::{ContainerWriter, Section};
use crate::{Error, Result};

/// rkyv's relative pointers are signed 32-bit numbers; the margin is for its own descriptors.
const MAX_SECTION_BYTES: usize = i32::MAX as usize - (1 << 20);

/// A finished section, so that sections can be made in parallel and written in a fixed order.
pub struct SectionBytes {
    section: Section,
    bytes: AlignedVec,
}

impl SectionBytes {
    pub fn new(section: Section, contents: &[u8]) -> Self {
        let mut bytes = AlignedVec::with_capacity(contents.len());
        bytes.extend_from_slice(contents);
        Self { section, bytes }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn write(&self, out: &mut ContainerWriter) -> Result<()> {
        out.add(self.section, &self.bytes)
    }
}

/// The strings and bytes of a section, in the order of first use.
#[derive(Default)]
pub struct PoolWriter<'a> {
    entries: Vec<&'a [u8]>,
    interned: FxHashMap<&'a str, u32>,
}

impl<'a> PoolWriter<'a> {
    pub(super) fn push(&mut self, bytes: &'a [u8]) -> u32 {
        append(&mut self.entries, bytes)
    }

    pub(super) fn intern(&mut self, text: &'a str) -> u32 {
        if text.is_empty() {
            return 0;
        }
        *self.interned.entry(text).or_insert_with(|| append(&mut self.entries, text.as_bytes()))
    }
}

fn append<'a>(entries: &mut Vec<&'a [u8]>, bytes: &'a [u8]) -> u32 {
    if bytes.is_empty() {
        return 0;
    }
    entries.push(bytes);
    entries.len() as u32
}

/// Builds one section. It borrows strings until [`Self::finish`], so nothing is copied twice.
#[derive(Default)]
pub struct TablesWriter<'a> {
    pool: PoolWriter<'a>,
    columns: Vec<Vec<u32>>,
    names: String,
}

impl<'a> TablesWriter<'a> {
    /// Stores a column that belongs to no table.
    pub fn column<T: Cell<'a>>(&mut self, name: &str, values: impl IntoIterator<Item = T>) {
        let cells = values.into_iter().map(|value| value.encode(&mut self.pool)).collect();
        self.raw_column(name, cells);
    }

    #[doc(hidden)]
    pub fn pool(&mut self) -> &mut PoolWriter<'a> {
        &mut self.pool
    }

    #[doc(hidden)]
    pub fn raw_column(&mut self, name: &str, cells: Vec<u32>) {
        self.names.extend([name, "\n"]);
        self.columns.push(cells);
    }

    pub fn finish(self, section: Section) -> Result<SectionBytes> {
        let entries = self.pool.entries;
        let pool_len: usize = entries.iter().map(|entry| entry.len()).sum();
        let cells = entries.len() + 1 + self.columns.iter().map(Vec::len).sum::<usize>();
        let length = pool_len + 4 * cells;
        if length > MAX_SECTION_BYTES {
            return Err(Error::TooLarge(section.tag));
        }
        let mut stored = Stored {
            pool: Vec::with_capacity(pool_len),
            pool_ends: vec![0],
            columns: self.columns,
            names: self.names.into_bytes(),
        };
        for entry in entries {
            stored.pool.extend_from_slice(entry);
            stored.pool_ends.push(stored.pool.len() as u32);
        }
        let buffer = AlignedVec::with_capacity(length + stored.names.len() + 16 * stored.columns.len() + 64);
        let bytes = rkyv::api::high::to_bytes_in::<_, rancor::Error>(&stored, buffer)
            .map_err(|error| Error::Io(std::io::Error::other(error)))?;
        Ok(SectionBytes { section, bytes })
    }
}

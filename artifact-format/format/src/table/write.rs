//! Collects columns and streams them out as one section.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rkyv::rancor::{BoxedError, Fallible};
use rkyv::ser::Writer;
use rkyv::ser::writer::IoWriter;
use rkyv::vec::{ArchivedVec, VecResolver};
use rkyv::{Archive, Place, Serialize};
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_128;

use super::{ArchivedStored, Cell};
use crate::container::{ContainerWriter, Section};
use crate::{Error, Result};

/// rkyv's relative pointers are signed 32-bit numbers; the margin is for its own descriptors.
const MAX_SECTION_BYTES: usize = i32::MAX as usize - (1 << 20);
/// Enough for the strings of a file or two, and small enough to stay in the processor's cache.
const RECENT_STRINGS: usize = 1024;

/// The cell of each string of a stored section, by its hash.
pub struct Strings(FxHashMap<[u8; 16], u32>);

impl Strings {
    /// `entries` are those of the pool, from the empty one on.
    pub(super) fn new<'e>(entries: impl Iterator<Item = &'e [u8]>) -> Self {
        Self(entries.map(Self::key).zip(0..).collect())
    }

    fn key(bytes: &[u8]) -> [u8; 16] {
        xxh3_128(bytes).to_le_bytes()
    }
}

/// The strings and bytes of a section, in the order of first use.
pub struct PoolWriter<'a> {
    entries: Entries<'a>,
    /// The numbers of the entries that are strings.
    interned: HashTable<u32>,
    /// By address. Rows mostly repeat a string from the very same place, which spares hashing and
    /// comparing it.
    recent: Vec<(&'a str, u32)>,
    /// For a pool that goes on from a stored one: how many entries that has, and its strings.
    stored: u32,
    strings: Option<&'a Strings>,
}

impl Default for PoolWriter<'_> {
    fn default() -> Self {
        Self {
            entries: Entries::default(),
            interned: HashTable::new(),
            recent: vec![("", 0); RECENT_STRINGS],
            stored: 0,
            strings: None,
        }
    }
}

impl<'a> PoolWriter<'a> {
    /// Goes on from a stored pool that has this many entries, with the empty one.
    pub(super) fn after(entries: usize, strings: Option<&'a Strings>) -> Self {
        Self { stored: entries.saturating_sub(1) as u32, strings, ..Self::default() }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &'a [u8]> {
        self.entries.0.iter().copied()
    }

    pub(super) fn push(&mut self, bytes: &'a [u8]) -> u32 {
        if bytes.is_empty() { 0 } else { self.stored + self.entries.push(bytes) }
    }

    #[inline]
    pub(super) fn intern(&mut self, text: &'a str) -> u32 {
        if text.is_empty() {
            return 0;
        }
        let slot = text.as_ptr().addr() % RECENT_STRINGS;
        if !std::ptr::eq(self.recent[slot].0, text) {
            self.recent[slot] = (text, self.find_or_push(text.as_bytes()));
        }
        self.recent[slot].1
    }

    fn find_or_push(&mut self, text: &'a [u8]) -> u32 {
        let Self { entries, interned, stored, strings, .. } = self;
        if let Some(&known) = strings.and_then(|it| it.0.get(&Strings::key(text))) {
            return known;
        }
        let is_same = |&number: &u32| entries.get(number) == text;
        let rehash = |&number: &u32| FxBuildHasher.hash_one(entries.get(number));
        let entry = interned.entry(FxBuildHasher.hash_one(text), is_same, rehash);
        *stored + *entry.or_insert_with(|| entries.push(text)).get()
    }
}

/// Builds one section. It borrows its strings and bytes, so they are copied only into the file.
#[derive(Default)]
pub struct TablesWriter<'a> {
    pool: PoolWriter<'a>,
    columns: Vec<Vec<u32>>,
    names: String,
}

impl<'a> TablesWriter<'a> {
    /// Makes room for about this many different strings.
    pub fn with_capacity(strings: usize) -> Self {
        let mut tables = Self::default();
        tables.pool.interned = HashTable::with_capacity(strings);
        tables.pool.entries.0.reserve(strings);
        tables
    }

    pub(super) fn with_pool(pool: PoolWriter<'a>) -> Self {
        Self { pool, columns: Vec::new(), names: String::new() }
    }

    pub(super) fn take_columns(&mut self) -> Vec<(String, Vec<u32>)> {
        let names = std::mem::take(&mut self.names);
        names.lines().map(str::to_owned).zip(self.columns.drain(..)).collect()
    }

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

    pub fn write(self, section: Section, out: &mut ContainerWriter) -> Result<()> {
        let pool = self.pool.entries;
        let cells = pool.0.len() + 1 + self.columns.iter().map(Vec::len).sum::<usize>();
        if pool.bytes() + size_of::<u32>() * cells > MAX_SECTION_BYTES {
            return Err(Error::TooLarge(section.tag));
        }
        let draft = Draft {
            pool_ends: pool.ends(),
            pool,
            columns: self.columns,
            names: self.names.into_bytes(),
        };
        out.stream(section, |body| {
            let written =
                rkyv::api::high::to_bytes_in::<_, BoxedError>(&draft, IoWriter::new(body));
            written.map(drop).map_err(std::io::Error::other)
        })
    }
}

/// [`super::Stored`], with its pool still in pieces.
#[derive(Archive, Serialize)]
#[rkyv(as = ArchivedStored, serialize_bounds(__S: Writer))]
struct Draft<'a> {
    #[rkyv(omit_bounds)]
    pool: Entries<'a>,
    pool_ends: Vec<u32>,
    columns: Vec<Vec<u32>>,
    names: Vec<u8>,
}

/// Archived as one run of bytes.
#[derive(Default)]
struct Entries<'a>(Vec<&'a [u8]>);

impl<'a> Entries<'a> {
    /// Returns the entry's number. The empty entry is 0, and is not kept.
    fn push(&mut self, bytes: &'a [u8]) -> u32 {
        self.0.push(bytes);
        self.0.len() as u32
    }

    fn get(&self, number: u32) -> &'a [u8] {
        self.0[number as usize - 1]
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|entry| entry.len()).sum()
    }

    fn ends(&self) -> Vec<u32> {
        let mut end = 0;
        let ends = self.0.iter().map(|entry| {
            end += entry.len() as u32;
            end
        });
        std::iter::once(0).chain(ends).collect()
    }
}

impl Archive for Entries<'_> {
    type Archived = ArchivedVec<u8>;
    type Resolver = VecResolver;

    fn resolve(&self, resolver: VecResolver, out: Place<ArchivedVec<u8>>) {
        ArchivedVec::resolve_from_len(self.bytes(), resolver, out);
    }
}

impl<S: Fallible + Writer + ?Sized> Serialize<S> for Entries<'_> {
    fn serialize(&self, serializer: &mut S) -> Result<VecResolver, S::Error> {
        let start = serializer.pos();
        self.0.iter().try_for_each(|entry| serializer.write(entry))?;
        Ok(VecResolver::from_pos(start))
    }
}

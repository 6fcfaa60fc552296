//! Maps an artifact and checks each block the first time that it is touched.

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    ALIGNMENT, BLOCK_LEN, ENTRY_LEN, FORMAT_VERSION, HEADER_LEN, MAGIC, SEAL_AT, Section, TAG_LEN,
    seal,
};
use crate::{Error, Result};

/// A mapped artifact.
///
/// Reading a cell cannot fail: damage yields an empty value and is remembered here. Whoever turns
/// reads into an answer calls [`Container::intact`] last and discards the answer if that fails.
/// This keeps `?` out of every loop over the graph, and damage still never passes for an answer.
pub struct Container {
    map: Mmap,
    modified: Option<SystemTime>,
    entries: Vec<Entry>,
    checksums_at: usize,
    checked: Box<[AtomicBool]>,
    damage: OnceLock<String>,
}

struct Entry {
    tag: String,
    version: u32,
    range: Range<usize>,
}

impl Container {
    pub fn open(path: &Path) -> Result<Self> {
        // Opening a FIFO would block.
        if !std::fs::metadata(path)?.is_file() {
            return Err(Error::NotAnArtifact);
        }
        let file = File::open(path)?;
        // SAFETY: artifacts are replaced by rename and never written in place, so the mapped bytes
        // do not change.
        let map = unsafe { Mmap::map(&file)? };
        let (table, checksums_at) = read_header(&map)?;
        let blocks = (map.len() - checksums_at) / 8;
        let mut container = Self {
            map,
            modified: file.metadata()?.modified().ok(),
            entries: Vec::new(),
            checksums_at,
            checked: (0..blocks).map(|_| AtomicBool::new(false)).collect(),
            damage: OnceLock::new(),
        };
        let table_at = table.start;
        container.entries = container
            .read(table)?
            .chunks_exact(ENTRY_LEN)
            .map(|entry| read_entry(entry, table_at))
            .collect::<Result<_>>()?;
        Ok(container)
    }

    /// Where a section lies in the file, if the artifact has it.
    pub fn locate(&self, section: Section) -> Result<Option<Range<usize>>> {
        match self.entries.iter().find(|entry| entry.tag == section.tag) {
            Some(entry) if entry.version > section.version => Err(Error::TooNew {
                what: format!("{} section", section.tag),
                found: entry.version,
                supported: section.version,
            }),
            entry => Ok(entry.map(|entry| entry.range.clone())),
        }
    }

    /// All of a section, checked.
    pub fn section(&self, section: Section) -> Result<Option<&[u8]>> {
        self.locate(section)?.map(|range| self.read(range)).transpose()
    }

    /// Each section's tag and length, in file order.
    pub fn sections(&self) -> impl Iterator<Item = (&str, usize)> {
        self.entries.iter().map(|entry| (entry.tag.as_str(), entry.range.len()))
    }

    /// A range of the file, checked.
    pub fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        let bytes =
            self.map.get(range).ok_or_else(|| Error::damaged("a range lies outside the file"))?;
        if !self.touch(bytes) {
            self.intact()?;
        }
        Ok(bytes)
    }

    /// Checks every block, and returns the whole file.
    pub fn verify(&self) -> Result<&[u8]> {
        self.read(HEADER_LEN..self.checksums_at)?;
        Ok(&self.map)
    }

    /// Fails if any read so far has met damage.
    pub fn intact(&self) -> Result<()> {
        self.damage.get().map_or(Ok(()), |cause| Err(Error::damaged(cause)))
    }

    /// The file's length in bytes.
    pub fn size(&self) -> u64 {
        self.map.len() as u64
    }

    /// Tells this file from any other, even from one that a later build gave the same bytes.
    pub(crate) fn identity(&self) -> [u64; 2] {
        let age = self.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        [u64_at(&self.map, SEAL_AT), age.map_or(0, |age| age.as_nanos() as u64)]
    }

    /// Remembers that the artifact contradicts itself. The first cause is kept.
    #[cold]
    pub fn report_damage(&self, cause: &str) {
        self.damage.get_or_init(|| cause.to_owned());
    }

    /// Bytes that the caller passes to [`Self::touch`] before it believes them.
    pub(crate) fn unchecked(&self) -> &[u8] {
        &self.map
    }

    /// The position in the file of something that borrows from the map.
    pub(crate) fn range_of<T: ?Sized>(&self, mapped: &T) -> Range<usize> {
        let start = std::ptr::from_ref(mapped).addr().wrapping_sub(self.map.as_ptr().addr());
        start..start.wrapping_add(size_of_val(mapped))
    }

    /// Whether the blocks under something that borrows from the map match their checksums.
    #[inline]
    pub(crate) fn touch<T: ?Sized>(&self, mapped: &T) -> bool {
        let range = self.range_of(mapped);
        let block_of = |position: usize| position.wrapping_sub(HEADER_LEN) / BLOCK_LEN;
        range.is_empty()
            || (block_of(range.start)..block_of(range.end - 1) + 1).all(|block| {
                self.checked.get(block).is_some_and(|checked| checked.load(Ordering::Relaxed))
                    || self.check(block)
            })
    }

    #[cold]
    fn check(&self, block: usize) -> bool {
        let Some(checked) = self.checked.get(block) else {
            self.report_damage("a read lies outside the sections");
            return false;
        };
        let start = HEADER_LEN + block * BLOCK_LEN;
        let bytes = &self.map[start..self.checksums_at.min(start + BLOCK_LEN)];
        let sound = xxh3_64(bytes) == u64_at(&self.map, self.checksums_at + block * 8);
        if sound {
            checked.store(true, Ordering::Relaxed);
        } else {
            self.report_damage(&format!("wrong checksum for the block at byte {start}"));
        }
        sound
    }
}

/// Returns where the section table and the block checksums lie.
fn read_header(file: &[u8]) -> Result<(Range<usize>, usize)> {
    let actual = file.len() as u64;
    if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(Error::NotAnArtifact);
    }
    if file.len() < HEADER_LEN {
        return Err(Error::Truncated { actual, expected: HEADER_LEN as u64 });
    }
    let version = u32_at(file, 8);
    if version > FORMAT_VERSION {
        return Err(Error::TooNew {
            what: "format".into(),
            found: version,
            supported: FORMAT_VERSION,
        });
    }
    let expected = u64_at(file, 16);
    let table_at = u64_at(file, 24);
    let checksums_at = u64_at(file, 32);
    if actual < expected {
        return Err(Error::Truncated { actual, expected });
    }
    if actual > expected {
        return Err(Error::damaged(format!("{} bytes follow its end", actual - expected)));
    }
    let consistent = HEADER_LEN as u64 <= table_at
        && table_at <= checksums_at
        && checksums_at <= actual
        && checksums_at - table_at == u64::from(u32_at(file, 12)) * ENTRY_LEN as u64
        && actual - checksums_at
            == (checksums_at - HEADER_LEN as u64).div_ceil(BLOCK_LEN as u64) * 8;
    if !consistent || seal(file, &file[checksums_at as usize..]) != u64_at(file, SEAL_AT) {
        return Err(Error::damaged("wrong checksum for the header"));
    }
    Ok((table_at as usize..checksums_at as usize, checksums_at as usize))
}

fn read_entry(entry: &[u8], table_at: usize) -> Result<Entry> {
    let tag = String::from_utf8_lossy(&entry[..TAG_LEN]).trim_end_matches('\0').to_owned();
    let start = u64_at(entry, TAG_LEN + 4);
    let length = u64_at(entry, TAG_LEN + 12);
    let end = start.saturating_add(length);
    if start < HEADER_LEN as u64 || end > table_at as u64 || !start.is_multiple_of(ALIGNMENT as u64)
    {
        return Err(Error::damaged(format!("the section {tag:?} is misplaced")));
    }
    Ok(Entry { tag, version: u32_at(entry, TAG_LEN), range: start as usize..end as usize })
}

fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[at..at + 4]))
}

fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[at..at + 8]))
}

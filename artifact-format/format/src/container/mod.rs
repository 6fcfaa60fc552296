//! The file's outer layout: a header, aligned sections, a section table, and one checksum per
//! block.
//!
//! ```text
//! header (64 bytes) | section | section | ... | section table | block checksums
//!                   \------ covered by the block checksums --/
//! ```
//!
//! The header's last field is a checksum of the rest of the header and of the block checksums, so
//! no byte of the file is unguarded.

mod read;
mod write;

pub use read::Container;
pub use write::ContainerWriter;
use xxhash_rust::xxh3::Xxh3;

/// Changes only when this outer layout does. Sections carry versions of their own.
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"ALMANAC\0";
const HEADER_LEN: usize = 64;
/// Where the header's own checksum starts.
const SEAL_AT: usize = HEADER_LEN - 8;
/// A cache line, and a multiple of every alignment that rkyv asks for.
const ALIGNMENT: usize = 64;
/// Matches Linux's fault-around window, so checking a block on first touch costs no extra page
/// fault.
const BLOCK_LEN: usize = 64 * 1024;
const TAG_LEN: usize = 12;
/// Tag, version (u32), offset (u64), length (u64).
const ENTRY_LEN: usize = TAG_LEN + 20;

/// Names a section and the newest version of it that this program understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    pub tag: &'static str,
    pub version: u32,
}

impl Section {
    pub const fn new(tag: &'static str, version: u32) -> Self {
        assert!(tag.len() <= TAG_LEN);
        Self { tag, version }
    }
}

fn seal(header: &[u8], checksums: &[u8]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(&header[..SEAL_AT]);
    hasher.update(checksums);
    hasher.digest()
}

#[cfg(test)]
pub(crate) mod tests;

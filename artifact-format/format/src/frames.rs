//! Sections that hold one zstd frame for each file: the sources, and the indexer's facts.

use std::cell::RefCell;

use crate::container::{Container, ContainerWriter, Section};
use crate::decode::ContentHash;
use crate::graph::FileId;
use crate::table::{Row, Tables, TablesWriter};
use crate::{Error, Result, table};

/// The text of each file, as [`crate::decode`] gives it.
pub const SOURCES: Section = Section::new("sources", 1);
/// What the indexer extracted from each file. Only an indexer with the manifest's `extractor` can
/// read it.
pub const FACTS: Section = Section::new("facts", 1);

/// Caps what one frame of an untrusted artifact can make a reader allocate.
pub const MAX_FRAME_BYTES: usize = 256 << 20;
/// Higher levels cost a build more time than they save space on frames as small as source files.
const LEVEL: i32 = 3;

thread_local! {
    static COMPRESSOR: RefCell<Option<zstd::bulk::Compressor<'static>>> = const { RefCell::new(None) };
    static DECOMPRESSOR: RefCell<zstd::bulk::Decompressor<'static>> = RefCell::default();
}

table! {
    /// Both fields are empty for a file that has no frame.
    pub struct FrameRow<'a> in FrameTable[FileId] as "frames" {
        /// The [`ContentHash`] of the file's text.
        hash: &'a [u8],
        frame: &'a [u8],
    }
}

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|slot| {
        let compressor = match slot {
            Some(compressor) => compressor,
            None => slot.insert(zstd::bulk::Compressor::new(LEVEL)?),
        };
        let mut frame = compressor.compress(bytes)?;
        frame.shrink_to_fit();
        Ok(frame)
    })
}

pub fn decompress(frame: &[u8]) -> Result<Vec<u8>> {
    if frame.is_empty() {
        return Ok(Vec::new());
    }
    let length = stated_size(frame)?;
    DECOMPRESSOR.with_borrow_mut(|decompressor| {
        decompressor.decompress(frame, length as usize).map_err(Error::damaged)
    })
}

/// What a frame unpacks to at most, from its header alone.
pub(crate) fn stated_size(frame: &[u8]) -> Result<u64> {
    let length = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten();
    let length = length.filter(|&length| length <= MAX_FRAME_BYTES as u64);
    length.ok_or_else(|| Error::damaged("a compressed file states no usable size"))
}

/// Stores one row for each file of the graph.
pub fn write<'a>(
    section: Section,
    rows: impl Iterator<Item = FrameRow<'a>>,
    out: &mut ContainerWriter,
) -> Result<()> {
    let mut tables = TablesWriter::default();
    FrameRow::write_all(rows, &mut tables);
    tables.write(section, out)
}

/// A mapped section of frames.
#[derive(Clone, Copy)]
pub struct Frames<'a> {
    pub table: FrameTable<'a>,
    container: &'a Container,
}

impl<'a> Frames<'a> {
    pub(crate) fn new(container: &'a Container, tables: &Tables<'a>) -> Self {
        Self { table: FrameTable::open(tables), container }
    }

    /// Whether the frame was made from text with this hash.
    pub fn is_of(&self, file: FileId, hash: &ContentHash) -> bool {
        self.table.hash.get(file) == hash.as_bytes()
    }

    pub fn bytes(&self, file: FileId) -> Result<Vec<u8>> {
        let frame = self.table.frame.get(file);
        self.container.intact()?;
        decompress(frame)
    }

    /// Empty for a file that was skipped.
    pub fn text(&self, file: FileId) -> Result<String> {
        String::from_utf8(self.bytes(file)?)
            .map_err(|_| Error::damaged("a stored file is not UTF-8"))
    }
}

//! Streams sections to a temporary file that replaces the destination only once it is whole.

use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::{ALIGNMENT, BLOCK_LEN, ENTRY_LEN, FORMAT_VERSION, HEADER_LEN, MAGIC, SEAL_AT, Section, TAG_LEN, seal};
use crate::{Result, layout};

/// Writes one artifact. Dropping it unfinished leaves the destination as it was.
pub struct ContainerWriter {
    destination: PathBuf,
    file: BufWriter<NamedTempFile>,
    /// Bytes written after the header.
    body_len: usize,
    block: Xxh3,
    checksums: Vec<u8>,
    table: Vec<u8>,
}

impl ContainerWriter {
    /// The start of the name of a file that is still being written, or that a killed build left behind.
    pub const TEMPORARY_PREFIX: &str = ".almanac-partial-";

    pub fn create(destination: &Path) -> Result<Self> {
        let mut file = BufWriter::new(layout::partial_beside(destination)?);
        file.write_all(&[0; HEADER_LEN])?;
        Ok(Self {
            destination: destination.to_owned(),
            file,
            body_len: 0,
            block: Xxh3::new(),
            checksums: Vec::new(),
            table: Vec::new(),
        })
    }

    pub fn add(&mut self, section: Section, bytes: &[u8]) -> Result<()> {
        let mut tag = [0; TAG_LEN];
        tag[..section.tag.len()].copy_from_slice(section.tag.as_bytes());
        self.table.extend(tag);
        self.table.extend(section.version.to_le_bytes());
        self.table.extend(self.position().to_le_bytes());
        self.table.extend((bytes.len() as u64).to_le_bytes());
        self.append(bytes)?;
        self.append(&[0; ALIGNMENT][..self.body_len.next_multiple_of(ALIGNMENT) - self.body_len])
    }

    /// Completes the file and renames it into place. Returns its length.
    ///
    /// It does not wait for the disk. What a power cut might lose, the checksums show and the next build makes again.
    pub fn finish(mut self) -> Result<u64> {
        let table_at = self.position();
        let table = std::mem::take(&mut self.table);
        self.append(&table)?;
        if !self.body_len.is_multiple_of(BLOCK_LEN) {
            self.close_block();
        }
        let checksums_at = self.position();
        let length = checksums_at + self.checksums.len() as u64;

        let mut header = MAGIC.to_vec();
        header.extend(FORMAT_VERSION.to_le_bytes());
        header.extend(((table.len() / ENTRY_LEN) as u32).to_le_bytes());
        header.extend([length, table_at, checksums_at].iter().flat_map(|field| field.to_le_bytes()));
        header.resize(SEAL_AT, 0);
        header.extend(seal(&header, &self.checksums).to_le_bytes());

        self.file.write_all(&self.checksums)?;
        self.file.rewind()?;
        self.file.write_all(&header)?;
        let file = self.file.into_inner().map_err(|error| error.into_error())?;
        file.persist(&self.destination).map_err(|error| error.error)?;
        Ok(length)
    }

    fn position(&self) -> u64 {
        (HEADER_LEN + self.body_len) as u64
    }

    fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes)?;
        while !bytes.is_empty() {
            let room = BLOCK_LEN - self.body_len % BLOCK_LEN;
            let (head, rest) = bytes.split_at(room.min(bytes.len()));
            self.block.update(head);
            self.body_len += head.len();
            if head.len() == room {
                self.close_block();
            }
            bytes = rest;
        }
        Ok(())
    }

    fn close_block(&mut self) {
        self.checksums.extend(self.block.digest().to_le_bytes());
        self.block.reset();
    }
}

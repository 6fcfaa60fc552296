//! Streams sections to a temporary file that replaces the destination only once it is whole.

use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::{
    ALIGNMENT, BLOCK_LEN, ENTRY_LEN, FORMAT_VERSION, HEADER_LEN, MAGIC, SEAL_AT, Section, TAG_LEN,
    seal,
};
use crate::{Result, whole_file};

/// Sections arrive in pieces as small as one name. The system and the checksum both want large
/// ones.
const BUFFER_BYTES: usize = 256 << 10;
/// From this size a section is flushed while the next is made, which leaves `finish` less to wait
/// for.
const EARLY_FLUSH_BYTES: usize = 1 << 20;

/// Writes one artifact. Dropping it unfinished leaves the destination as it was.
pub struct ContainerWriter {
    destination: PathBuf,
    body: BufWriter<Body>,
    table: Vec<u8>,
    flushes: Vec<JoinHandle<io::Result<()>>>,
    is_flushed: bool,
}

impl ContainerWriter {
    pub fn create(destination: &Path) -> Result<Self> {
        let mut file = whole_file::partial_beside(destination)?;
        file.write_all(&[0; HEADER_LEN])?;
        let body = Body { file, len: 0, block: Xxh3::new(), checksums: Vec::new() };
        Ok(Self {
            destination: destination.to_owned(),
            body: BufWriter::with_capacity(BUFFER_BYTES, body),
            table: Vec::new(),
            flushes: Vec::new(),
            is_flushed: true,
        })
    }

    /// For a file that nobody misses if a power cut damages it. It does not wait for the disk.
    pub(crate) fn unflushed(self) -> Self {
        Self { is_flushed: false, ..self }
    }

    pub fn add(&mut self, section: Section, bytes: &[u8]) -> Result<()> {
        self.stream(section, |body| body.write_all(bytes))
    }

    /// Adds a section that `fill` writes.
    pub(crate) fn stream(
        &mut self,
        section: Section,
        fill: impl FnOnce(&mut BufWriter<Body>) -> io::Result<()>,
    ) -> Result<()> {
        let start = self.position();
        fill(&mut self.body)?;
        let end = self.position();
        if self.is_flushed && end - start >= EARLY_FLUSH_BYTES {
            let file = self.body.get_ref().file.as_file().try_clone()?;
            self.flushes.extend(thread::Builder::new().spawn(move || file.sync_data()).ok());
        }
        let mut tag = [0; TAG_LEN];
        tag[..section.tag.len()].copy_from_slice(section.tag.as_bytes());
        self.table.extend(tag);
        self.table.extend(section.version.to_le_bytes());
        self.table.extend((start as u64).to_le_bytes());
        self.table.extend(((end - start) as u64).to_le_bytes());
        Ok(self.body.write_all(&[0; ALIGNMENT][..end.next_multiple_of(ALIGNMENT) - end])?)
    }

    /// Completes the file, flushes it and renames it into place. Returns its length.
    pub fn finish(self) -> Result<u64> {
        self.finish_dated(Some(SystemTime::now()))
    }

    /// The same, for a file that has its [`whole_file::date`] before any reader can see it.
    pub fn finish_dated(mut self, reading_time: Option<SystemTime>) -> Result<u64> {
        let table_at = self.position();
        self.body.write_all(&self.table)?;
        let checksums_at = self.position();
        let (mut file, checksums) =
            self.body.into_inner().map_err(|error| error.into_error())?.finish();
        let length = checksums_at + checksums.len();

        let mut header = MAGIC.to_vec();
        header.extend(FORMAT_VERSION.to_le_bytes());
        header.extend(((self.table.len() / ENTRY_LEN) as u32).to_le_bytes());
        header.extend(
            [length, table_at, checksums_at]
                .into_iter()
                .flat_map(|field| (field as u64).to_le_bytes()),
        );
        header.resize(SEAL_AT, 0);
        header.extend(seal(&header, &checksums).to_le_bytes());

        file.write_all(&checksums)?;
        file.rewind()?;
        file.write_all(&header)?;
        // The system reports a failed write to one flush only.
        for flush in self.flushes {
            flush.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        whole_file::date(&file, reading_time);
        if self.is_flushed {
            whole_file::put_in_place(file, &self.destination)?;
        } else {
            file.persist(&self.destination).map_err(|error| error.error)?;
        }
        Ok(length as u64)
    }

    fn position(&self) -> usize {
        HEADER_LEN + self.body.get_ref().len + self.body.buffer().len()
    }
}

/// The file after its header, with a checksum for each block that has been written.
pub(crate) struct Body {
    file: NamedTempFile,
    len: usize,
    block: Xxh3,
    checksums: Vec<u8>,
}

impl Body {
    fn close_block(&mut self) {
        self.checksums.extend(self.block.digest().to_le_bytes());
        self.block.reset();
    }

    fn finish(mut self) -> (NamedTempFile, Vec<u8>) {
        if !self.len.is_multiple_of(BLOCK_LEN) {
            self.close_block();
        }
        (self.file, self.checksums)
    }
}

impl Write for Body {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        let mut rest = &bytes[..written];
        while !rest.is_empty() {
            let room = BLOCK_LEN - self.len % BLOCK_LEN;
            let head;
            (head, rest) = rest.split_at(room.min(rest.len()));
            self.block.update(head);
            self.len += head.len();
            if head.len() == room {
                self.close_block();
            }
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

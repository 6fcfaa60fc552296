//! The versions section: the [`Mark`]s of every version that the history names, by path. With it,
//! lines can be followed where git cannot give the old files. Only `--line-history` writes it.

use rustc_hash::FxHashMap;

use super::marks::{Cell, from_cell, to_cell};
use super::{BlobId, Mark};
use crate::container::{Container, ContainerWriter, Section};
use crate::table::{Row, Tables, TablesWriter};
use crate::{Result, frames, table};

pub const SECTION: Section = Section::new("versions", 1);

/// Larger files are data rather than source. Their lines are not followed.
pub const MAX_VERSION_BYTES: usize = 1 << 20;
/// Bounds what is unpacked for one path. Its oldest versions are left out past this.
const MAX_PACKED_BYTES: usize = 64 << 20;

table! {
    /// Rows are sorted by path.
    pub struct VersionsRow<'a> in VersionsTable[usize] as "versions" {
        /// As it was when it had these versions.
        path: &'a str,
        /// A hash of all that decides the frame; empty if a version could not be read.
        key: &'a [u8],
        /// What a [`Packer`] made.
        frame: &'a [u8],
    }
}

/// Lays out versions in cells: one with a blob's id and its number of lines, then their marks. Each is
/// much like the one before, so they compress to little more than their differences.
#[derive(Default)]
pub struct Packer(Vec<u8>);

impl Packer {
    pub fn add(&mut self, blob: BlobId, marks: &[Mark]) {
        if self.0.len() < MAX_PACKED_BYTES {
            self.0.extend(to_cell(blob.0, marks.len() as u32));
            self.0.extend(marks.iter().flat_map(|mark| mark.to_bytes()));
        }
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        frames::compress(&self.0)
    }
}

pub fn write<'a>(
    rows: impl Iterator<Item = VersionsRow<'a>>,
    out: &mut ContainerWriter,
) -> Result<()> {
    let mut tables = TablesWriter::default();
    VersionsRow::write_all(rows, &mut tables);
    tables.write(SECTION, out)
}

/// The mapped section.
#[derive(Clone, Copy)]
pub struct StoredVersions<'a>(VersionsTable<'a>);

impl<'a> StoredVersions<'a> {
    pub fn open(container: &'a Container) -> Result<Option<Self>> {
        Ok(Tables::open(container, SECTION)?.map(|tables| Self(VersionsTable::open(&tables))))
    }

    pub fn row(&self, path: &str) -> Option<VersionsRow<'a>> {
        let at = self.0.path.partition_point(|other| other < path);
        (at < self.0.len() && self.0.path.get(at) == path).then(|| self.0.row(at))
    }

    /// Those of these versions that are stored for a path.
    pub fn marks(&self, path: &str, blobs: &[BlobId]) -> Result<FxHashMap<BlobId, Vec<Mark>>> {
        let bytes = frames::decompress(self.row(path).map_or(&[], |row| row.frame))?;
        let (mut cells, _) = bytes.as_chunks::<{ size_of::<Cell>() }>();
        let mut found = FxHashMap::default();
        while let [header, rest @ ..] = cells {
            let (blob, count) = from_cell(*header);
            let (marks, later) = rest.split_at(rest.len().min(count as usize));
            if blobs.contains(&BlobId(blob)) {
                found.insert(BlobId(blob), marks.iter().copied().map(Mark::from_bytes).collect());
            }
            cells = later;
        }
        Ok(found)
    }
}

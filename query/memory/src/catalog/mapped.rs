//! The index file: the catalog of the log's first bytes, in the artifact's container. It holds no
//! memory's text.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use almanac_format::container::{Container, ContainerWriter, Section};
use almanac_format::table::{Adjacency, Column, Id, Tables, TablesWriter, write_adjacency};
use almanac_format::terms;
use almanac_format::vectors::DIMENSIONS;
use almanac_format::whole_file::WriteGuard;
use anyhow::{Context as _, Result};
use rkyv::rancor;
use serde::{Deserialize, Serialize};

use super::row::{ArchivedRow, Row, RowId};
use super::{Key, Progress, wording};
use crate::log::{line, read_range};
use crate::record::{Memory, Record, Triage};

const HEADER: Section = Section::new("header", 1);
const ROWS: Section = Section::new("rows", 1);
const CODES: Section = Section::new("codes", 1);
const KEYS: Section = Section::new("keys", 1);
const FINDINGS: Section = Section::new("findings", 1);
const ROW_BYTES: usize = size_of::<ArchivedRow>();

#[derive(Serialize, Deserialize)]
struct Header {
    recipe: String,
    progress: Progress,
    word_table: Option<String>,
}

/// What [`Contents::write`] stores.
pub(super) struct Contents<'a> {
    pub progress: &'a Progress,
    pub word_table: Option<&'a str>,
    pub rows: Vec<Row>,
    pub codes: Vec<[u8; DIMENSIONS]>,
    pub postings: Vec<(u32, RowId)>,
    pub findings: BTreeMap<String, Triage>,
}

pub(crate) struct Mapped {
    container: Container,
    log: File,
    rows_at: usize,
    rows: usize,
    pub progress: Progress,
    pub word_table: Option<String>,
}

/// A new field may fit into a row's padding, and so leave its size as it was.
const ROW_VERSION: u32 = 2;

/// An index is used only by a program that would have written the same.
fn recipe() -> String {
    format!(
        "{} {} {} {ROW_BYTES} {ROW_VERSION} {}",
        env!("CARGO_PKG_VERSION"),
        terms::VERSION,
        wording::VERSION,
        Key::Content("recipe").hash()
    )
}

impl Mapped {
    /// `None` unless the file is a sound index of this very log.
    pub(crate) fn open(path: &Path, log: &File) -> Option<Self> {
        let container = Container::open(path).ok()?;
        let header: Header = serde_json::from_slice(container.section(HEADER).ok()??).ok()?;
        let rows = container.locate(ROWS).ok()??;
        let is_whole = container.locate(CODES).ok()??.len() == rows.len() / ROW_BYTES * DIMENSIONS;
        (is_whole && header.recipe == recipe() && header.progress.is_of(log)).then_some(Self {
            container,
            log: log.try_clone().ok()?,
            rows_at: rows.start,
            rows: rows.len() / ROW_BYTES,
            progress: header.progress,
            word_table: header.word_table,
        })
    }

    /// Whether all that was read so far can be believed.
    pub(crate) fn is_intact(&self) -> bool {
        self.container.intact().is_ok()
    }

    pub(crate) fn len(&self) -> usize {
        self.rows
    }

    pub(crate) fn row(&self, id: RowId) -> Option<Row> {
        let start = self.rows_at + id.index() * ROW_BYTES;
        let bytes = self.container.read(start..start + ROW_BYTES).ok()?;
        rkyv::from_bytes::<Row, rancor::Failure>(bytes).ok()
    }

    /// Reads the record from the log. If it is not there, the index no longer describes the log.
    pub(crate) fn memory(&self, row: &Row) -> Option<Memory> {
        let read = || {
            let bytes = read_range(&self.log, row.place.start..row.place.end).ok()?;
            match line::decode(&line::split(&bytes, None).ok()?.pop()?.plain?)? {
                Record::Memory(memory) if memory.id == row.id => Some(*memory),
                _ => None,
            }
        };
        read().or_else(|| {
            self.container.report_damage("the log has changed");
            None
        })
    }

    pub(crate) fn codes(&self) -> &[[u8; DIMENSIONS]] {
        self.container.section(CODES).ok().flatten().unwrap_or_default().as_chunks().0
    }

    pub(crate) fn postings(&self) -> Option<Postings<'_>> {
        let tables = Tables::require(&self.container, KEYS);
        let tables =
            tables.inspect_err(|_| self.container.report_damage("the keys are malformed")).ok()?;
        Some(Postings { keys: tables.column("keys"), rows: Adjacency::open(&tables, "rows") })
    }

    pub(crate) fn findings(&self) -> BTreeMap<String, Triage> {
        let bytes = self.container.section(FINDINGS).ok().flatten();
        bytes.and_then(|bytes| serde_json::from_slice(bytes).ok()).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Postings<'a> {
    /// Sorted.
    keys: Column<'a, usize, u32>,
    rows: Adjacency<'a, usize, RowId>,
}

impl<'a> Postings<'a> {
    pub(crate) fn get(self, key: u32) -> impl Iterator<Item = RowId> + use<'a> {
        let at = self.keys.partition_point(|other| other < key);
        (at < self.keys.len() && self.keys.get(at) == key)
            .then(|| self.rows.get(at))
            .into_iter()
            .flatten()
    }

    pub(crate) fn all(self) -> impl Iterator<Item = (u32, RowId)> + use<'a> {
        self.keys
            .iter()
            .enumerate()
            .flat_map(move |(at, key)| self.rows.get(at).map(move |row| (key, row)))
    }
}

impl Contents<'_> {
    pub(super) fn write(mut self, path: &Path) -> Result<()> {
        // Most of them come sorted from the previous index, which a stable sort makes use of.
        self.postings.sort_by_key(|&(key, _)| key);
        let groups = self.postings.chunk_by(|left, right| left.0 == right.0);
        let pairs = groups
            .clone()
            .enumerate()
            .flat_map(|(at, group)| group.iter().map(move |&(_, row)| (at, row)));
        let mut keys = TablesWriter::default();
        keys.column("keys", groups.clone().map(|group| group[0].0));
        write_adjacency(&mut keys, "rows", groups.count(), pairs);

        // rkyv writes a vector's elements first, one after the other.
        let rows = rkyv::to_bytes::<rancor::Error>(&self.rows)?;
        let rows = rows.get(..self.rows.len() * ROW_BYTES).context("the rows are too short")?;
        let header = Header {
            recipe: recipe(),
            progress: self.progress.clone(),
            word_table: self.word_table.map(str::to_owned),
        };

        let _guard = WriteGuard::beside(path);
        let mut out = ContainerWriter::create(path)?;
        out.add(HEADER, &serde_json::to_vec(&header)?)?;
        out.add(ROWS, rows)?;
        out.add(CODES, self.codes.as_flattened())?;
        out.add(FINDINGS, &serde_json::to_vec(&self.findings)?)?;
        keys.write(KEYS, &mut out)?;
        out.finish()?;
        Ok(())
    }
}

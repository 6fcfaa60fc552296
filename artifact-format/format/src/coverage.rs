//! The coverage section: what a run of the tests executed, by definition.
//!
//! It is a record of one measurement and holds no id of the graph. So a later build copies it as it
//! is, and a reader tells by the hashes which of its rows still hold.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use crate::container::{Container, ContainerWriter, Section};
use crate::table::{Adjacency, Id, Row, Tables, TablesWriter, write_adjacency};
use crate::{Result, id, table};

pub const SECTION: Section = Section::new("coverage", 1);

id! {
    /// Sorted by file, then by qualified name.
    pub struct MeasureId
}

id! {
    pub struct RunnerId
}

table! {
    /// Sorted by path.
    pub struct MeasuredFileRow<'a> in MeasuredFileTable[usize] as "files" {
        path: &'a str,
        /// Of the text that was measured.
        hash: &'a [u8],
        /// Where its measures end.
        end: u32,
    }
}

table! {
    /// The lines of one definition, without those of the definitions inside it.
    pub struct MeasureRow<'a> in MeasureTable[MeasureId] as "measures" {
        /// As in the graph: empty for a file's top level.
        qualified: &'a str,
        /// The [`text_hash`] of the definition as it was measured.
        text: u32,
        ran: bool,
        /// How many lines could run; 0 if the report names only those that did.
        lines: u32,
        covered: u32,
    }
}

table! {
    /// A test that the report tells apart from the others.
    pub struct RunnerRow<'a> in RunnerTable[RunnerId] as "runners" {
        path: &'a str,
        /// Of its file's text.
        hash: &'a [u8],
        /// Empty for the whole file.
        qualified: &'a str,
    }
}

/// The hash of the lines from `first` to `last`, which count from 1.
pub fn text_hash(lines: &[&str], first: u32, last: u32) -> u32 {
    let mut hasher = Xxh3::new();
    for line in lines.iter().take(last as usize).skip(first.saturating_sub(1) as usize) {
        hasher.update(line.as_bytes());
        hasher.update(b"\n");
    }
    hasher.digest() as u32
}

#[derive(Default)]
pub struct CoverageRows<'a> {
    pub files: Vec<MeasuredFileRow<'a>>,
    pub measures: Vec<MeasureRow<'a>>,
    pub runners: Vec<RunnerRow<'a>>,
    pub runs: Vec<(MeasureId, RunnerId)>,
}

impl CoverageRows<'_> {
    pub fn write(&self, out: &mut ContainerWriter) -> Result<()> {
        let mut tables = TablesWriter::with_capacity(self.measures.len());
        MeasuredFileRow::write_all(self.files.iter().copied(), &mut tables);
        MeasureRow::write_all(self.measures.iter().copied(), &mut tables);
        RunnerRow::write_all(self.runners.iter().copied(), &mut tables);
        write_adjacency(&mut tables, "runs", self.measures.len(), self.runs.iter().copied());
        tables.write(SECTION, out)
    }
}

/// The mapped section.
#[derive(Clone, Copy)]
pub struct Coverage<'a> {
    pub measures: MeasureTable<'a>,
    pub runners: RunnerTable<'a>,
    files: MeasuredFileTable<'a>,
    runs: Adjacency<'a, MeasureId, RunnerId>,
}

pub struct MeasuredFile<'a> {
    pub hash: &'a [u8],
    measures: Range<usize>,
}

impl<'a> Coverage<'a> {
    /// `None` if no build was given a report.
    pub fn open(container: &'a Container) -> Result<Option<Self>> {
        Ok(Tables::open(container, SECTION)?.map(|tables| Self {
            measures: MeasureTable::open(&tables),
            runners: RunnerTable::open(&tables),
            files: MeasuredFileTable::open(&tables),
            runs: Adjacency::open(&tables, "runs"),
        }))
    }

    pub fn file(&self, path: &str) -> Option<MeasuredFile<'a>> {
        let row = self.files.path.partition_point(|other| other < path);
        (row < self.files.len() && self.files.path.get(row) == path).then(|| MeasuredFile {
            hash: self.files.hash.get(row),
            measures: self.files.end.run(row, self.measures.len()),
        })
    }

    pub fn measure(&self, file: &MeasuredFile, qualified: &str) -> Option<MeasureId> {
        let names = self.measures.qualified;
        let row = names.partition_point_in(file.measures.clone(), |other| other < qualified);
        file.measures
            .contains(&row)
            .then(|| MeasureId::at(row))
            .filter(|&id| names.get(id) == qualified)
    }

    /// The tests that ran a definition, as far as the report tells them apart.
    pub fn runners_of(&self, measure: MeasureId) -> impl Iterator<Item = RunnerId> + use<'a> {
        self.runs.get(measure)
    }
}

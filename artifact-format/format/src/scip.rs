//! The SCIP section: what compilers said of each use of a name.
//!
//! The graph has all of it that still holds, so no query reads this. It has no id of the graph: a
//! later build copies it as it is, and tells by the hashes which rows to apply again.

use crate::container::{Container, ContainerWriter, Section};
use crate::graph::{EdgeKind, Usage};
use crate::table::{Row, Tables, TablesWriter};
use crate::{Result, id, table, vocabulary};

pub const SECTION: Section = Section::new("scip", 1);

id! {
    pub struct CompiledId
}

vocabulary! {
    /// What a name was found to mean.
    pub enum Aim {
        /// A local or a parameter, which the graph does not list.
        Local = 0 as "local",
        Definition = 1 as "definition",
        /// A definition, as a member of the base of the caller's own object.
        Inherited = 2 as "inherited",
        /// One of several definitions that the index does not tell apart.
        OneOf = 3 as "one of",
        Outside = 4 as "outside",
    }
}

table! {
    /// Sorted by path.
    pub struct CompiledRow<'a> in CompiledTable[CompiledId] as "files" {
        path: &'a str,
        /// Of the text that was compiled.
        hash: &'a [u8],
        /// Whether the graph has every function and type that the compiler saw in it.
        is_whole: bool,
        /// Where its findings end.
        end: u32,
    }
}

table! {
    /// A use of a name, or a relation of the definition of that name. Sorted by line in a file.
    pub struct FindingRow<'a> in FindingTable[usize] as "findings" {
        line: u32,
        name: &'a str,
        /// How the text reads. The resolver's own view of a use, where it has one, outranks this.
        kind: EdgeKind,
        usage: Usage,
        /// Whether the line has the name at a place of which the compiler says nothing.
        has_unseen_twin: bool,
        aim: Aim,
        /// The file of a definition, and its qualified name.
        file: Option<CompiledId>,
        qualified: &'a str,
    }
}

#[derive(Default)]
pub struct ScipRows<'a> {
    pub files: Vec<CompiledRow<'a>>,
    pub findings: Vec<FindingRow<'a>>,
}

impl<'a> ScipRows<'a> {
    pub fn write(&self, out: &mut ContainerWriter) -> Result<()> {
        let mut tables = TablesWriter::default();
        CompiledRow::write_all(self.files.iter().copied(), &mut tables);
        FindingRow::write_all(self.findings.iter().copied(), &mut tables);
        tables.write(SECTION, out)
    }

    /// `None` if no build was given an index.
    pub fn read(container: &'a Container) -> Result<Option<Self>> {
        Ok(Tables::open(container, SECTION)?.map(|tables| {
            let files = CompiledTable::open(&tables);
            let findings = FindingTable::open(&tables);
            Self {
                files: files.ids().map(|id| files.row(id)).collect(),
                findings: findings.ids().map(|id| findings.row(id)).collect(),
            }
        }))
    }

    /// The findings of each of `files`.
    pub fn by_file(&self) -> impl Iterator<Item = &[FindingRow<'a>]> {
        self.files.iter().scan(0, |start, file| {
            let end = file.end as usize;
            Some(self.findings.get(std::mem::replace(start, end)..end).unwrap_or_default())
        })
    }
}

//! Stores the history's rows and derives its indexes.

use super::{AuthorRow, ChangeId, ChangeRow, CommitRow, SECTION, WindowRow};
use crate::Result;
use crate::graph::FileId;
use crate::table::{Id, Row, SectionBytes, TablesWriter, write_adjacency};

/// The whole history in memory, each table in the order that its id type documents.
pub struct HistoryRows<'a> {
    pub window: WindowRow<'a>,
    pub commits: Vec<CommitRow<'a>>,
    pub changes: Vec<ChangeRow<'a>>,
    pub authors: Vec<AuthorRow<'a>>,
    /// How many files the graph has.
    pub files: usize,
    /// Which of today's files each change is part of the history of, sorted by change.
    pub touches: Vec<(ChangeId, FileId)>,
}

impl HistoryRows<'_> {
    pub fn to_section(&self) -> Result<SectionBytes> {
        let mut out = TablesWriter::default();
        WindowRow::write_all([self.window], &mut out);
        AuthorRow::write_all(self.authors.iter().copied(), &mut out);
        ChangeRow::write_all(self.changes.iter().copied(), &mut out);
        CommitRow::write_all(self.commits.iter().copied(), &mut out);

        let by_file = self.touches.iter().map(|&(change, file)| (file, change));
        write_adjacency(&mut out, "touches", self.files, by_file);
        let by_commit = self.touches.iter().map(|&(change, file)| (self.changes[change.index()].commit, file));
        write_adjacency(&mut out, "touched", self.commits.len(), by_commit);
        out.finish(SECTION)
    }
}

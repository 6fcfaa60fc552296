//! Stores the history's rows and derives its indexes.

use super::{AuthorRow, ChangeId, ChangeRow, CommitRow, CreditRow, SECTION, WindowRow};
use crate::Result;
use crate::container::ContainerWriter;
use crate::graph::FileId;
use crate::table::{Id, Row, TablesWriter, write_adjacency};

/// A subject, a body, and about one path that is new.
const STRINGS_PER_COMMIT: usize = 3;

/// The whole history in memory, each table in the order that its id type documents.
pub struct HistoryRows<'a> {
    pub window: WindowRow<'a>,
    pub commits: Vec<CommitRow<'a>>,
    pub changes: Vec<ChangeRow<'a>>,
    pub credits: Vec<CreditRow<'a>>,
    pub authors: Vec<AuthorRow<'a>>,
    /// How many files the graph has.
    pub files: usize,
    /// Which of today's files each change is part of the history of, sorted by change.
    pub touches: Vec<(ChangeId, FileId)>,
}

impl HistoryRows<'_> {
    pub fn write(&self, out: &mut ContainerWriter) -> Result<()> {
        let mut tables = TablesWriter::with_capacity(STRINGS_PER_COMMIT * self.commits.len());
        WindowRow::write_all([self.window], &mut tables);
        AuthorRow::write_all(self.authors.iter().copied(), &mut tables);
        ChangeRow::write_all(self.changes.iter().copied(), &mut tables);
        CommitRow::write_all(self.commits.iter().copied(), &mut tables);
        CreditRow::write_all(self.credits.iter().copied(), &mut tables);

        let by_file = self.touches.iter().map(|&(change, file)| (file, change));
        write_adjacency(&mut tables, "touches", self.files, by_file);
        let by_commit =
            self.touches.iter().map(|&(change, file)| (self.changes[change.index()].commit, file));
        write_adjacency(&mut tables, "touched", self.commits.len(), by_commit);
        tables.write(SECTION, out)
    }
}

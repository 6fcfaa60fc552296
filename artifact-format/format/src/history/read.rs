//! Navigates the mapped history.

use super::{
    AuthorTable, ChangeId, ChangeTable, CommitId, CommitTable, SECTION, WindowRow, WindowTable,
};
use crate::Result;
use crate::container::Container;
use crate::graph::FileId;
use crate::table::{Adjacency, Tables};

/// The mapped history. Its tables are public: `history.commits.subject.get(id)`.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub commits: CommitTable<'a>,
    pub changes: ChangeTable<'a>,
    pub authors: AuthorTable<'a>,
    window: WindowTable<'a>,
    touches: Adjacency<'a, FileId, ChangeId>,
    touched: Adjacency<'a, CommitId, FileId>,
}

/// One step in the history of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub commit: CommitId,
    pub change: ChangeId,
}

impl<'a> History<'a> {
    /// `None` if the artifact has no history; the manifest says why.
    pub fn open(container: &'a Container) -> Result<Option<Self>> {
        Ok(Tables::open(container, SECTION)?.map(|tables| Self {
            commits: CommitTable::open(&tables),
            changes: ChangeTable::open(&tables),
            authors: AuthorTable::open(&tables),
            window: WindowTable::open(&tables),
            touches: Adjacency::open(&tables, "touches"),
            touched: Adjacency::open(&tables, "touched"),
        }))
    }

    pub fn window(&self) -> WindowRow<'a> {
        self.window.row(0)
    }

    /// The commits that touched a file, across renames, newest first.
    pub fn touches(
        &self,
        file: FileId,
    ) -> impl DoubleEndedIterator<Item = Touch> + ExactSizeIterator + use<'a> {
        let commits = self.changes.commit;
        self.touches.get(file).map(move |change| Touch { commit: commits.get(change), change })
    }

    /// The indexed files that a commit touched, whatever their paths were then.
    pub fn files_of(
        &self,
        commit: CommitId,
    ) -> impl DoubleEndedIterator<Item = FileId> + ExactSizeIterator + use<'a> {
        self.touched.get(commit)
    }

    /// A commit's full id, in hexadecimal.
    pub fn hex(&self, commit: CommitId) -> String {
        let nibbles = self.commits.hash.get(commit).iter().flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
    }
}

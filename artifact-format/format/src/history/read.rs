//! Navigates the mapped history.

use super::{
    AuthorId, AuthorTable, ChangeId, ChangeTable, CommitId, CommitTable, CreditTable, SECTION,
    WindowRow, WindowTable,
};
use crate::Result;
use crate::container::Container;
use crate::graph::FileId;
use crate::table::{Adjacency, Id, Tables};

/// The mapped history. Its tables are public: `history.commits.subject.get(id)`.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub commits: CommitTable<'a>,
    pub changes: ChangeTable<'a>,
    pub authors: AuthorTable<'a>,
    pub credits: CreditTable<'a>,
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
            credits: CreditTable::open(&tables),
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

    /// What a commit did to each path, indexed or not.
    pub fn changes_of(&self, commit: CommitId) -> impl Iterator<Item = ChangeId> + use<> {
        let commits = self.changes.commit;
        let start = commits.partition_point(|other| other < commit);
        (start..commits.partition_point(|other| other <= commit)).map(ChangeId::at)
    }

    /// As [`Self::touches`], for the commits before a change to a file that may be gone by now.
    pub fn touches_before(&self, change: ChangeId) -> Vec<Touch> {
        let changes = &self.changes;
        let path_before = |change| match changes.from.get(change) {
            "" => changes.path.cell(change),
            _ => changes.from.cell(change),
        };
        let newest = changes.commit.get(change);
        let mut path = path_before(change);
        let mut touches = Vec::new();
        for change in changes.ids().skip(change.index() + 1) {
            if changes.path.cell(change) == path && changes.commit.get(change) > newest {
                touches.push(Touch { commit: changes.commit.get(change), change });
                path = path_before(change);
            }
        }
        touches
    }

    /// The people whom a commit names besides its author.
    pub fn co_authors(&self, commit: CommitId) -> impl Iterator<Item = AuthorId> + use<'a> {
        let commits = self.credits.commit;
        let start = commits.partition_point(|other| other < commit);
        self.credits.author.range(start..commits.partition_point(|other| other <= commit))
    }

    /// A commit's author and co-authors, without bots and coding agents, each once.
    pub fn people(&self, commit: CommitId) -> Vec<AuthorId> {
        let author = Some(self.commits.author.get(commit)).filter(|&it| !self.authors.bot.get(it));
        let mut people: Vec<_> = author.into_iter().chain(self.co_authors(commit)).collect();
        people.sort_unstable();
        people.dedup();
        people
    }

    /// Whether a bot made a commit by itself, and not for someone.
    pub fn is_routine(&self, commit: CommitId) -> bool {
        self.commits.automated.get(commit) && self.co_authors(commit).next().is_none()
    }

    /// A commit's full id, in hexadecimal.
    pub fn hex(&self, commit: CommitId) -> String {
        let nibbles = self.commits.hash.get(commit).iter().flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
    }
}

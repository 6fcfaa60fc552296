//! One commit in the history of a file, and the way to cite a commit.

use almanac_format::history::{ChangeKind, ChangeRow, CommitId, History, Touch};
use serde::Serialize;

use crate::time::date;

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub history: &'a History<'a>,
    pub touch: Touch,
}

impl<'a> Step<'a> {
    pub fn commit(&self) -> CommitId {
        self.touch.commit
    }

    pub fn time(&self) -> i64 {
        self.history.commits.time.get(self.commit()).into()
    }

    pub fn kind(&self) -> ChangeKind {
        self.history.changes.kind.get(self.touch.change)
    }

    pub fn change(&self) -> ChangeRow<'a> {
        self.history.changes.row(self.touch.change)
    }

    /// Whether someone worked on this file in particular, and did not just move it or sweep over
    /// it.
    pub fn is_work(&self) -> bool {
        !self.history.commits.bulk.get(self.commit()) && self.kind() != ChangeKind::Moved
    }

    pub fn is_fix(&self) -> bool {
        self.history.commits.fix.get(self.commit())
    }

    pub fn cite(&self) -> Citation {
        Citation::of(self.history, self.commit())
    }
}

#[derive(Clone, Serialize)]
pub struct Citation {
    pub commit: String,
    pub date: String,
    pub author: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub co_authors: Vec<String>,
    pub subject: String,
}

impl Citation {
    pub fn of(history: &History, commit: CommitId) -> Self {
        let commits = &history.commits;
        let author = commits.author.get(commit);
        let others = history.people(commit).into_iter().filter(|&person| person != author);
        Self {
            commit: history.hex(commit),
            date: date(commits.time.get(commit).into()),
            author: history.authors.name.get(author).to_owned(),
            co_authors: others.map(|person| history.authors.name.get(person).to_owned()).collect(),
            subject: commits.subject.get(commit).to_owned(),
        }
    }
}

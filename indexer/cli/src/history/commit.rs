//! What is kept of one commit, whether it comes from git or from a base artifact.

use std::sync::Arc;

use almanac_format::history::{ChangeKind, History};
use almanac_format::id;
use almanac_format::table::Id;
use rustc_hash::FxHashMap;

use super::authors::{Identity, Kind};
use crate::git::ObjectId;

id! {
    /// A path in [`Paths`]. Its number depends on the order of reading, so it never reaches the
    /// artifact.
    pub struct PathId
}

/// Each path once: ten thousand commits name the same ones again and again.
#[derive(Default)]
pub(super) struct Paths {
    names: Vec<Arc<str>>,
    ids: FxHashMap<Arc<str>, PathId>,
}

impl Paths {
    pub(super) fn intern(&mut self, path: &str) -> PathId {
        self.find(path).unwrap_or_else(|| {
            let id = PathId::at(self.names.len());
            let name = Arc::<str>::from(path);
            self.names.push(name.clone());
            self.ids.insert(name, id);
            id
        })
    }

    pub(super) fn find(&self, path: &str) -> Option<PathId> {
        self.ids.get(path).copied()
    }

    pub(super) fn name(&self, id: PathId) -> &str {
        &self.names[id.index()]
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }
}

/// See [`almanac_format::history::CommitRow`] for the fields.
pub(super) struct Commit {
    pub id: ObjectId,
    pub time: u32,
    pub author: Identity,
    /// People only.
    pub co_authors: Vec<Identity>,
    pub subject: String,
    pub body: String,
    pub fix: bool,
    pub breadth: u32,
    pub unsure: bool,
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub kind: ChangeKind,
    pub path: PathId,
    pub from: Option<PathId>,
    /// The starts of the blobs' ids before and after; zeros for none.
    pub blobs: [[u8; 8]; 2],
}

/// The commits of an artifact, or `None` if its tables contradict each other.
pub(super) fn load(history: &History, paths: &mut Paths) -> Option<Vec<Commit>> {
    let commits = history.commits.ids().map(|id| history.commits.row(id)).map(|row| {
        Some(Commit {
            id: ObjectId::new(row.hash)?,
            time: row.time,
            author: Identity {
                name: row.signature.to_owned(),
                mailbox: row.mailbox,
                kind: match (row.agent, row.automated) {
                    (true, _) => Kind::Agent,
                    (_, true) => Kind::Bot,
                    _ => Kind::Person,
                },
            },
            co_authors: Vec::new(),
            subject: row.subject.to_owned(),
            body: row.body.to_owned(),
            fix: row.fix,
            breadth: row.breadth,
            unsure: row.unsure,
            changes: Vec::new(),
        })
    });
    let mut commits = commits.collect::<Option<Vec<_>>>()?;
    for row in history.changes.ids().map(|id| history.changes.row(id)) {
        let from = (!row.from.is_empty()).then(|| paths.intern(row.from));
        let blobs = row.blobs.as_chunks().0.try_into().unwrap_or_default();
        let change = Change { kind: row.kind, path: paths.intern(row.path), from, blobs };
        commits.get_mut(row.commit.index())?.changes.push(change);
    }
    for row in history.credits.ids().map(|id| history.credits.row(id)) {
        let name = row.signature.to_owned();
        let person = Identity { name, mailbox: row.mailbox, kind: Kind::Person };
        commits.get_mut(row.commit.index())?.co_authors.push(person);
    }
    Some(commits)
}

//! The history's tables. None of them holds an e-mail address.

use super::BlobId;
use crate::{id, table, vocabulary};

id! {
    /// Commits are in the order of `git log`: the newest has the lowest id.
    pub struct CommitId
}

id! {
    /// Changes are sorted by commit, then by path.
    pub struct ChangeId
}

id! {
    /// Authors are sorted by their newest commit. Those who are only co-authors follow.
    pub struct AuthorId
}

vocabulary! {
    /// What a commit did to a path.
    pub enum ChangeKind {
        Modified = 0 as "modified",
        Added = 1 as "added",
        Deleted = 2 as "deleted",
        /// Given a new path and edited.
        Renamed = 3 as "renamed",
        /// Given a new path, with the same bytes.
        Moved = 4 as "moved",
    }
}

table! {
    pub struct CommitRow<'a> in CommitTable[CommitId] as "commits" {
        /// The object id, as bytes.
        hash: &'a [u8],
        /// When it was committed, in Unix seconds.
        time: u32,
        author: AuthorId,
        subject: &'a str,
        /// The start of the rest of the message, without sign-offs.
        body: &'a str,
        /// Whether the subject says that it mends a fault in behaviour.
        fix: bool,
        /// Whether it is a sweep, such as a reformatting, which shows neither who knows a file nor
        /// what is coupled.
        bulk: bool,
        /// How many files it changed, those outside the root included.
        breadth: u32,
        /// The author's name on this commit, after `.mailmap`. The next build folds authors from
        /// this and `mailbox`.
        signature: &'a str,
        /// A short hash of the author's address; 0 for an address that many people share.
        mailbox: u32,
        /// Whether the commit came from a bot's account.
        automated: bool,
        /// Whether it came from a coding agent's. That is real work, though it makes no owner.
        agent: bool,
        /// Whether renames may have been missed, because the clone lacks the files' contents.
        unsure: bool,
    }
}

table! {
    /// A change to a path under the root, as the path was at that commit.
    pub struct ChangeRow<'a> in ChangeTable[ChangeId] as "changes" {
        commit: CommitId,
        kind: ChangeKind,
        path: &'a str,
        /// The earlier path of a file that was renamed or moved.
        from: &'a str,
        /// Two [`BlobId`]s. Empty for third-party code, and in the artifacts of older releases.
        blobs: &'a [u8],
    }
}

impl<'a> ChangeRow<'a> {
    /// The path and the blob that the commit found, unless it added the file.
    pub fn before(&self) -> Option<(&'a str, BlobId)> {
        let path = if self.from.is_empty() { self.path } else { self.from };
        Some((path, BlobId::new(self.blobs)?))
    }

    /// The path and the blob that the commit left, unless it deleted the file.
    pub fn after(&self) -> Option<(&'a str, BlobId)> {
        Some((self.path, BlobId::new(self.blobs.get(size_of::<BlobId>()..)?)?))
    }
}

table! {
    /// A person whom a commit names as `Co-authored-by`. Rows are sorted by commit.
    pub struct CreditRow<'a> in CreditTable[usize] as "credits" {
        commit: CommitId,
        author: AuthorId,
        /// As in [`CommitRow`].
        signature: &'a str,
        mailbox: u32,
    }
}

table! {
    /// One person or bot, under all of their names and addresses.
    pub struct AuthorRow<'a> in AuthorTable[AuthorId] as "authors" {
        name: &'a str,
        /// Also set for a coding agent.
        bot: bool,
    }
}

table! {
    /// How the commits were chosen. The table has one row.
    pub struct WindowRow<'a> in WindowTable[usize] as "window" {
        /// Whether the repository has older commits than these, whatever kept them out.
        cut: bool,
        /// A hash of all that decides what is stored for one commit. A build reuses commits if its
        /// own is equal.
        recipe: &'a [u8],
        /// A hash of all that decided the list of commits; empty if part of that history could not
        /// be read.
        selection: &'a [u8],
    }
}

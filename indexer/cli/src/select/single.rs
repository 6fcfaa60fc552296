//! Reads single files of a commit or of the working tree, without listing the others.

use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::commit::read_blob;
use super::working_tree::read_file;
use super::{Candidate, Skip, Source};
use crate::git::{EntryKind, Git, ObjectId};

/// `None` if there is no such file.
pub(crate) type Reading = Option<Result<Source, Skip>>;

/// One side of a change.
pub(crate) enum Side<'a> {
    Nothing,
    WorkingTree(&'a Path),
    Commit(&'a Git, FxHashMap<Vec<u8>, ObjectId>),
}

impl<'a> Side<'a> {
    pub(crate) fn of_commit(git: &'a Git, id: &str) -> Result<Self> {
        let commit = git.commit(id).with_context(|| format!("there is no commit {id}"))?;
        let files = git.files_of(&commit)?.into_iter().filter(|it| it.kind == EntryKind::File);
        Ok(Self::Commit(git, files.map(|entry| (entry.path, entry.object)).collect()))
    }

    pub(crate) fn read(&self, path: &str) -> Result<Reading> {
        let file = candidate(path);
        Ok(match self {
            Self::Nothing => None,
            Self::WorkingTree(root) => {
                let bytes = read_file(&root.join(path), file.read_limit()).ok();
                bytes.map(|bytes| file.interpret(bytes.ok_or(Skip::Oversized)?))
            }
            Self::Commit(git, blobs) => {
                blobs.get(path.as_bytes()).map(|blob| read_blob(git, &file, blob)).transpose()?
            }
        })
    }

    /// As if a file held this text.
    pub(crate) fn given(path: &str, text: &str) -> Reading {
        Some(candidate(path).interpret(text.into()))
    }
}

fn candidate(path: &str) -> Candidate {
    Candidate { path: path.to_owned(), skip: None, requested: false, blob: None, sparse: None }
}

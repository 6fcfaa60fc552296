//! What a build asks of git: a commit, its files, and which files are tracked.
//!
//! Each question goes to libgit2 first. The `git` program answers what that cannot: reftable,
//! SHA-256 and partial clones, and split or sparse indexes.

mod library;
mod object_id;
pub mod process;
mod program;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use library::Library;
pub use object_id::ObjectId;
use program::Program;

/// The repository around a root. All paths are relative to that root.
pub struct Git {
    pub location: Location,
    library: Option<Library>,
    program: Program,
    tracked: OnceLock<Vec<Entry>>,
}

pub struct Location {
    /// The root's path inside the working tree, with a closing `/`; empty at the top.
    pub prefix: String,
    /// Holds this working tree's `HEAD` and index.
    pub git_dir: PathBuf,
    /// Holds what all working trees share.
    pub common_dir: PathBuf,
    pub is_bare: bool,
}

pub struct Commit {
    pub id: String,
    /// The committer's time in Unix seconds.
    pub time: i64,
}

/// A file in a commit or in the index.
pub struct Entry {
    pub path: Vec<u8>,
    pub kind: EntryKind,
    pub object: ObjectId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    File,
    Symlink,
    Submodule,
}

impl EntryKind {
    fn of_mode(mode: u32) -> Self {
        match mode >> 12 {
            0o12 => Self::Symlink,
            0o16 => Self::Submodule,
            _ => Self::File,
        }
    }
}

impl Git {
    /// `None` if the root is in no repository, or in a folder that its repository ignores.
    ///
    /// # Errors
    /// If there is a repository that cannot be read.
    pub fn around(root: &Path) -> Result<Option<Self>> {
        let program = Program::new(root);
        let (library, location) = match Library::discover(root) {
            Ok(None) => return Ok(None),
            Ok(Some((library, location))) => (Some(library), location),
            Err(error) => (None, program.locate().map_err(|other| both(&error, &other))?),
        };
        let git = Self { location, library, program, tracked: OnceLock::new() };
        let is_ignored =
            git.library.as_ref().is_some_and(Library::ignores_root) && git.tracked()?.is_empty();
        Ok((!is_ignored).then_some(git))
    }

    /// `None` if the revision names no commit, as `HEAD` does before the first.
    pub fn commit(&self, revision: &str) -> Option<Commit> {
        self.ask(|library| library.commit(revision), |program| program.commit(revision)).ok()
    }

    pub fn files_of(&self, commit: &Commit) -> Result<Vec<Entry>> {
        self.ask(|library| library.files_of(commit), |program| program.files_of(commit))
            .with_context(|| {
                format!("cannot list the files of commit {}; try `git fsck`", commit.id)
            })
    }

    pub fn tracked(&self) -> Result<&[Entry]> {
        if let Some(tracked) = self.tracked.get() {
            return Ok(tracked);
        }
        let tracked = self
            .ask(Library::tracked, Program::tracked)
            .context("cannot read git's index; try `git status`")?;
        Ok(self.tracked.get_or_init(|| tracked))
    }

    /// Whether git tracks any file in this folder of the root, in any letter case.
    pub fn tracks_under(&self, folder: &str) -> bool {
        let is_under = |entry: &Entry| {
            entry
                .path
                .split(|&byte| byte == b'/')
                .next()
                .is_some_and(|top| top.eq_ignore_ascii_case(folder.as_bytes()))
        };
        self.tracked().is_ok_and(|tracked| tracked.iter().any(is_under))
    }

    /// As [`Self::tracks_under`], for a root whose repository is needed for nothing else.
    pub fn is_tracked(root: &Path, folder: &str) -> bool {
        Self::around(root).is_ok_and(|git| git.is_some_and(|git| git.tracks_under(folder)))
    }

    /// `None` if the blob has more than `limit` bytes.
    pub fn blob(&self, id: &ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        self.ask(|library| library.blob(id, limit), |program| program.blob(id, limit))
    }

    /// The root's counterpart in the main working tree, if this is a linked one.
    pub fn main_checkout_root(&self) -> Option<PathBuf> {
        let Location { prefix, git_dir, common_dir, .. } = &self.location;
        (git_dir != common_dir && common_dir.ends_with(".git"))
            .then(|| common_dir.with_file_name(prefix))
    }

    fn ask<T>(
        &self,
        first: impl FnOnce(&Library) -> Result<T>,
        then: impl FnOnce(&Program) -> Result<T>,
    ) -> Result<T> {
        match &self.library {
            Some(library) => first(library)
                .or_else(|error| then(&self.program).map_err(|other| both(&error, &other))),
            None => then(&self.program),
        }
    }
}

fn both(library: &anyhow::Error, program: &anyhow::Error) -> anyhow::Error {
    anyhow!("{program:#} (libgit2: {library:#})")
}

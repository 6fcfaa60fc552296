//! What a build asks of git: a commit, its files, and which files are tracked or ignored.
//!
//! Each question goes to libgit2 first. The `git` program answers what that cannot: reftable,
//! SHA-256 and partial clones, and split or sparse indexes.

mod ignored;
mod library;
mod object_id;
mod program;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use almanac_host::git;
use anyhow::{Context, Result, anyhow};
pub(crate) use ignored::Ignored;
use library::Library;
pub(crate) use object_id::ObjectId;
use program::Program;

/// The repository around a root. All paths are relative to that root.
pub(crate) struct Git {
    pub location: Location,
    library: Option<Library>,
    program: Program,
    tracked: OnceLock<Vec<Entry>>,
}

pub(crate) struct Location {
    /// The root's path inside the working tree, with a closing `/`; empty at the top.
    pub prefix: String,
    /// Holds this working tree's `HEAD` and index.
    pub git_dir: PathBuf,
    /// Holds what all working trees share.
    pub common_dir: PathBuf,
    pub is_bare: bool,
}

impl Location {
    pub(crate) fn may_be_sparse(&self) -> bool {
        self.git_dir.join(git::SPARSE_PATTERNS).exists()
    }
}

pub(crate) struct Commit {
    pub id: String,
    /// The committer's time in Unix seconds.
    pub time: i64,
}

/// A file in a commit or in the index.
pub(crate) struct Entry {
    pub path: Vec<u8>,
    pub kind: EntryKind,
    pub object: ObjectId,
    /// Whether the index says that the file need not be on the disk.
    pub is_sparse: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EntryKind {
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
    pub(crate) fn around(root: &Path) -> Result<Option<Self>> {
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
    pub(crate) fn commit(&self, revision: &str) -> Option<Commit> {
        self.ask(|library| library.commit(revision), |program| program.commit(revision)).ok()
    }

    pub(crate) fn files_of(&self, commit: &Commit) -> Result<Vec<Entry>> {
        self.ask(|library| library.files_of(commit), |program| program.files_of(commit))
            .with_context(|| {
                format!("cannot list the files of commit {}; try `git fsck`", commit.id)
            })
    }

    pub(crate) fn tracked(&self) -> Result<&[Entry]> {
        if let Some(tracked) = self.tracked.get() {
            return Ok(tracked);
        }
        let tracked = self
            .ask(Library::tracked, Program::tracked)
            .context("cannot read git's index; try `git status`")?;
        Ok(self.tracked.get_or_init(|| tracked))
    }

    /// The places outside the root that say what git ignores under it, whether or not they exist.
    pub(crate) fn outer_ignore_files(&self, root: &Path) -> Vec<PathBuf> {
        let depth = almanac_format::paths::depth_of(&self.location.prefix);
        let above = root.ancestors().skip(1).take(depth).map(|folder| folder.join(".gitignore"));
        let by_default = || {
            let configuration = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
            Some(
                configuration
                    .or(dirs::home_dir().map(|home| home.join(".config")))?
                    .join("git/ignore"),
            )
        };
        let named = self.library.as_ref().and_then(Library::excludes_file).or_else(by_default);
        let top = root.ancestors().nth(depth).unwrap_or(root);
        let named = named.map(|file| top.join(file));
        above.chain([self.location.common_dir.join("info")]).chain(named).collect()
    }

    /// `None` if the blob has more than `limit` bytes.
    pub(crate) fn blob(&self, id: &ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        self.ask(|library| library.blob(id, limit), |program| program.blob(id, limit))
    }

    /// The root's counterpart in the main working tree, if this is a linked one.
    pub(crate) fn main_checkout_root(&self) -> Option<PathBuf> {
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

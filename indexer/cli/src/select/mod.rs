//! Chooses the files of a working tree or a commit, and reads them. Every file ends up indexed or
//! skipped for a reason.

mod commit;
pub(crate) mod compile_commands;
mod contents;
mod folder;
mod listing;
pub(crate) mod role;
mod rules;
mod single;
mod working_tree;

use std::path::{Path, PathBuf};

pub(crate) use almanac_format::graph::Skip;
use almanac_host::layout::SETTINGS_FILE;
use almanac_host::settings::Settings;
use anyhow::Result;
use commit::CommitTree;
pub(crate) use contents::{ENCODING_PROBLEM, Source};
pub(crate) use folder::with_folders;
pub(crate) use listing::Candidate;
pub(crate) use rules::IGNORE_FILE;
pub(crate) use single::Side;
use working_tree::WorkingTree;
pub(crate) use working_tree::{read_from_disk, watched_folders};

use crate::git::{Commit, Git};

/// Where the files of a build come from.
pub(crate) trait Tree: Send + Sync {
    /// Sorted by path.
    fn candidates(&self) -> &[Candidate];

    /// A candidate's text, or why it is skipped.
    ///
    /// # Errors
    /// Only if going on would give an artifact that is wrong about its commit.
    fn read(&self, candidate: &Candidate) -> Result<Result<Source, Skip>>;

    /// Whether the rules would let in a file at this path, if there were one.
    fn admits(&self, path: &str) -> bool;

    /// Whether what has been read so far differs from the commit.
    fn is_dirty(&self) -> bool;

    /// The text of a `compile_commands.json` on the disk, also of one that git ignores.
    fn compile_commands(&self) -> Option<String> {
        None
    }
}

/// The settings that the tree itself holds, with the user's, and the files that they choose.
pub(crate) struct Selection<'a> {
    pub settings: Settings,
    pub tree: Box<dyn Tree + 'a>,
}

impl<'a> Selection<'a> {
    pub(crate) fn of_commit(git: &'a Git, commit: &Commit) -> Result<Self> {
        let (settings, tree) = CommitTree::list(git, commit)?;
        Ok(Self { settings, tree: Box::new(tree) })
    }

    /// `own_files` are the artifacts that the build reads and writes, which may lie in the tree.
    pub(crate) fn of_working_tree(
        root: &Path,
        git: Option<&'a Git>,
        head: Option<&Commit>,
        own_files: &[PathBuf],
    ) -> Result<Self> {
        let settings = match working_tree::sparse_rules_file(root, git, SETTINGS_FILE)? {
            Some(file) => Settings::with_repository_file(file)?,
            None => Settings::load(root)?,
        };
        Ok(Self {
            tree: Box::new(WorkingTree::list(root, git, head, &settings.index, own_files)?),
            settings,
        })
    }
}

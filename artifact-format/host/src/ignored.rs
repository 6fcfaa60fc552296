//! What is left out of a folder that git cannot be asked about, so that the indexer and the server
//! see the same files there.

use std::ffi::OsStr;
use std::path::Path;

use ignore::{IncrementalIgnore, WalkBuilder};

use crate::{git, layout};

/// Folders that hold a tool's own state.
const TOOL_FOLDERS: &[&str] = &[".git", ".hg", ".jj", ".svn", layout::FOLDER];

pub fn is_tool_folder(name: &OsStr) -> bool {
    TOOL_FOLDERS.iter().any(|folder| name == *folder)
}

/// The `.gitignore` files under a root. Inside a repository, also those above it, `info/exclude`
/// and the user's own, unless they ignore the root itself.
pub struct IgnoreFiles(IncrementalIgnore);

impl IgnoreFiles {
    pub fn of(root: &Path) -> Self {
        let heeds_root = |top: &&Path| {
            !Self::new(top, Some(top)).contains(root.strip_prefix(top).unwrap_or(root), true)
        };
        Self::new(root, git::top_of(root).filter(heeds_root))
    }

    fn new(root: &Path, top: Option<&Path>) -> Self {
        let in_git = top.is_some();
        let mut rules = WalkBuilder::new(root);
        rules.hidden(false).ignore(false).require_git(in_git).parents(in_git).git_global(in_git);
        Self(rules.current_dir(top.unwrap_or(root)).build_matchers().swap_remove(0))
    }

    /// The path is relative to the root.
    pub fn contains(&mut self, path: &Path, is_folder: bool) -> bool {
        self.0.matched(path, is_folder).is_ignore()
    }
}

//! Judges whether an event at a path can change the artifact.

use std::path::Path;

use almanac_host::layout;
use rustc_hash::FxHashSet;

use crate::git::{Git, Ignored};
use crate::select::{IGNORE_FILE, compile_commands, with_folders};

/// These say what is indexed, or how, even where git ignores them.
const RULE_FILES: &[&str] = &[".gitignore", IGNORE_FILE, compile_commands::NAME];
/// In a git folder, it lists the commits at which the history ends.
const SHALLOW_FILE: &str = "shallow";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    None,
    /// What is at the path may have changed, and nothing else.
    Path,
    /// The files or the commit may be others.
    Files,
    /// The same files and commit may give another artifact.
    Options,
}

/// Holds until the next build, since whatever changes its verdicts calls for one.
pub(super) struct Relevance<'a> {
    root: &'a Path,
    git: Option<&'a Git>,
    ignored: Ignored<'a>,
    tracked: FxHashSet<&'a [u8]>,
}

impl<'a> Relevance<'a> {
    pub(super) fn new(root: &'a Path, git: Option<&'a Git>) -> Self {
        let tracked = with_folders(git.and_then(|git| git.tracked().ok()).unwrap_or_default());
        Self { root, git, ignored: Ignored::new(git, root), tracked }
    }

    pub(super) fn of(&mut self, path: &Path) -> Weight {
        if path.parent() == Some(&self.root.join(layout::FOLDER)) {
            Weight::None
        } else if self.git.is_some_and(|git| path.starts_with(&git.location.common_dir)) {
            match path.extension() {
                _ if path.ends_with(SHALLOW_FILE) => Weight::Options,
                Some(extension) if extension == "lock" => Weight::None,
                _ => Weight::Files,
            }
        } else if path.ends_with(layout::SETTINGS_FILE) {
            Weight::Options
        } else if RULE_FILES.iter().any(|name| path.ends_with(name)) || !path.starts_with(self.root)
        {
            Weight::Files
        } else if self.is_ignored(path) {
            Weight::None
        } else {
            Weight::Path
        }
    }

    fn is_ignored(&mut self, path: &Path) -> bool {
        let Ok(inside) = path.strip_prefix(self.root) else { return false };
        let names: Vec<_> = inside.iter().map(|name| name.as_encoded_bytes()).collect();
        let name = names.join(&b'/');
        !name.is_empty()
            && inside != Path::new(layout::FOLDER)
            && !self.tracked.contains(&name[..])
            && !self.tracked.contains(&[&name[..], b"/"].concat()[..])
            && self.ignored.contains(inside, path.is_dir()).unwrap_or(false)
    }
}

#[test]
fn what_git_ignores_and_does_not_track_calls_for_no_build() {
    let repo = almanac_tests::Repo::new("--- kept.log\n--- made/a.py\n");
    repo.write(".gitignore", "*.log\nmade\n.almanacignore\n");
    let git = Git::around(repo.root()).unwrap();
    let mut relevance = Relevance::new(repo.root(), git.as_ref());
    for path in ["dev.log", "made/b.py", ".git/index.lock", ".almanac/watch.lock"] {
        assert!(relevance.of(&repo.path(path)) == Weight::None, "{path}");
    }
    for path in ["kept.log", "made", "made/a.py", "new.py"] {
        assert!(relevance.of(&repo.path(path)) == Weight::Path, "{path}");
    }
    for path in [".almanacignore", ".git/HEAD"] {
        assert!(relevance.of(&repo.path(path)) == Weight::Files, "{path}");
    }
}

//! Judges whether an event at a path can change the artifact.

use std::cell::OnceCell;
use std::path::Path;

use almanac_host::layout;
use almanac_host::platform::Stamp;
use rustc_hash::FxHashSet;

use crate::git::{Git, Ignored};
use crate::select::{IGNORE_FILE, with_folders};

/// These say what is indexed even where git ignores them.
const RULE_FILES: &[&str] = &[".gitignore", IGNORE_FILE];
/// In a git folder, it lists the commits at which the history ends.
const SHALLOW_FILE: &str = "shallow";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    None,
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
    tracked: OnceCell<FxHashSet<&'a [u8]>>,
    built: Option<Stamp>,
}

pub(super) fn stamp_of_artifact(root: &Path) -> Option<Stamp> {
    layout::index(root).metadata().ok().map(|file| Stamp::of(&file))
}

impl<'a> Relevance<'a> {
    pub(super) fn new(root: &'a Path, git: Option<&'a Git>, built: Option<Stamp>) -> Self {
        Self { root, git, ignored: Ignored::new(git, root), tracked: OnceCell::new(), built }
    }

    pub(super) fn of(&mut self, path: &Path) -> Weight {
        let counts = if path.parent() == Some(&self.root.join(layout::FOLDER)) {
            // An artifact that was pulled or deleted lacks the local changes.
            path == layout::index(self.root) && stamp_of_artifact(self.root) != self.built
        } else if self.git.is_some_and(|git| path.starts_with(&git.location.common_dir)) {
            if path.ends_with(SHALLOW_FILE) {
                return Weight::Options;
            }
            path.extension().is_none_or(|extension| extension != "lock")
        } else if path.ends_with(layout::SETTINGS_FILE) {
            return Weight::Options;
        } else {
            RULE_FILES.iter().any(|name| path.ends_with(name)) || !self.is_ignored(path)
        };
        if counts { Weight::Files } else { Weight::None }
    }

    fn is_ignored(&mut self, path: &Path) -> bool {
        let Ok(inside) = path.strip_prefix(self.root) else { return false };
        let tracked = self.tracked.get_or_init(|| {
            with_folders(self.git.and_then(|git| git.tracked().ok()).unwrap_or_default())
        });
        let names: Vec<_> = inside.iter().map(|name| name.as_encoded_bytes()).collect();
        let name = names.join(&b'/');
        !name.is_empty()
            && inside != Path::new(layout::FOLDER)
            && !tracked.contains(&name[..])
            && !tracked.contains(&[&name[..], b"/"].concat()[..])
            && self.ignored.contains(inside, path.is_dir()).unwrap_or(false)
    }
}

#[test]
fn what_git_ignores_and_does_not_track_calls_for_no_build() {
    let repo = almanac_tests::Repo::new("--- kept.log\n--- made/a.py\n");
    repo.write(".gitignore", "*.log\nmade\n.almanacignore\n");
    let git = Git::around(repo.root()).unwrap();
    let mut relevance = Relevance::new(repo.root(), git.as_ref(), None);
    for path in ["dev.log", "made/b.py", ".git/index.lock", ".almanac/watch.lock"] {
        assert!(relevance.of(&repo.path(path)) == Weight::None, "{path}");
    }
    for path in ["kept.log", "made", "made/a.py", "new.py", ".almanacignore", ".git/HEAD"] {
        assert!(relevance.of(&repo.path(path)) == Weight::Files, "{path}");
    }
}

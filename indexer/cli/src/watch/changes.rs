//! Tells when a checkout may have changed. The build finds out what did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use almanac_host::catch_up::{Answer, Request};
use almanac_host::layout;
use almanac_host::platform::{self, Stamp};
use almanac_host::settings::Settings;
use almanac_host::terminal::warn;
use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};

use super::relevance::{Relevance, Weight};
use crate::git::Git;
use crate::select::watched_folders;

/// An editor's save or a checkout is a burst of events; this much silence ends one.
const QUIET: Duration = Duration::from_millis(100);
/// A tree that never falls silent is still indexed this often.
const LONGEST_BURST: Duration = Duration::from_secs(2);
/// How often to look if the system cannot watch every folder.
const POLL_INTERVAL: Duration = Duration::from_secs(5);
/// Those of a git folder in which all below counts.
const BRANCH_FOLDERS: [&str; 2] = ["refs/heads", "reftable"];

pub(super) struct Changes {
    root: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Those that count, so that `target/` and `node_modules/` cost no watches and cause no builds.
    folders: BTreeSet<PathBuf>,
    /// Whether the root's watch serves all folders under it, in place of one for each.
    is_one_tree: bool,
    must_poll: bool,
    /// As it was when the folders were last listed.
    git: Option<Git>,
}

impl Changes {
    pub(super) fn watch(root: &Path) -> Result<Self> {
        Self::new(root, platform::WATCHES_TREES)
    }

    fn new(root: &Path, is_one_tree: bool) -> Result<Self> {
        let (sender, events) = channel();
        // Reads are left out, or each build would set off the next.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(sender, config)
            .context("cannot watch files; on Linux, raise fs.inotify.max_user_instances")?;
        let mut changes = Self {
            root: root.to_owned(),
            watcher,
            events,
            folders: BTreeSet::new(),
            is_one_tree,
            must_poll: false,
            git: None,
        };
        changes.watch_new_folders();
        Ok(changes)
    }

    /// Returns whether there were any.
    pub(super) fn watch_new_folders(&mut self) -> bool {
        let git = Git::around(&self.root).ok().flatten();
        // The build reports broken settings. The root stays watched, so mending them is noticed.
        let settings = Settings::load(&self.root).unwrap_or_default();
        let source = watched_folders(&self.root, git.as_ref(), &settings.index).unwrap_or_default();
        let flat = source.into_iter().chain([self.root.clone(), self.root.join(layout::FOLDER)]);
        let of_git = git.iter().flat_map(|git| [&git.location.git_dir, &git.location.common_dir]);
        let flat = flat.chain(of_git.cloned()).chain(layout::user_config());
        let branches = git
            .iter()
            .flat_map(|git| BRANCH_FOLDERS.map(|name| git.location.common_dir.join(name)));

        let before = self.folders.len();
        flat.for_each(|folder| self.add(folder, RecursiveMode::NonRecursive));
        branches.for_each(|folder| self.add(folder, RecursiveMode::Recursive));
        self.git = git;
        self.folders.len() > before
    }

    /// Returns after the next burst of changes, or within it as soon as a call waits. While there
    /// are none, calls get the last build's `answer`. `built` is the artifact as that build left it.
    pub(super) fn wait(&mut self, answer: &Answer, built: Option<Stamp>) -> Weight {
        let mut relevance = Relevance::new(&self.root, self.git.as_ref(), built);
        let mut weight = Weight::None;
        let mut deadline = None;
        let mut due = self.must_poll.then(|| Instant::now() + POLL_INTERVAL);
        loop {
            let patience = match due {
                Some(due) if Instant::now() >= due => return weight,
                Some(due) => due - Instant::now(),
                None => Duration::MAX,
            };
            let Ok(event) = self.events.recv_timeout(patience) else { return weight };
            let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
                self.folders.clear();
                return Weight::Options;
            };
            let was_watched = forget_removed(&mut self.folders, &event);
            let heard = event.paths.iter().filter(|path| !self.is_one_tree || self.counts(path));
            let weights = heard.map(|path| relevance.of(path));
            let heaviest = weights.chain(was_watched.then_some(Weight::Files)).max();
            if let Some(heaviest) = heaviest.filter(|&it| it > Weight::None) {
                weight = weight.max(heaviest);
                let deadline = deadline.get_or_insert_with(|| Instant::now() + LONGEST_BURST);
                due = Some((Instant::now() + QUIET).min(*deadline));
            }
            let own = self.root.join(layout::FOLDER);
            let own_files = event.paths.iter().filter(|path| path.parent() == Some(&own));
            for request in own_files.filter_map(|path| Request::at(path)) {
                if due.is_some() {
                    return weight;
                }
                request.answer(answer);
            }
        }
    }

    /// Whether a watch for each folder would have told of this path.
    fn counts(&self, path: &Path) -> bool {
        let is_deep = |folder: &Path| BRANCH_FOLDERS.iter().any(|name| folder.ends_with(name));
        let mut ancestors = path.ancestors().enumerate();
        ancestors.any(|(up, folder)| (up <= 1 || is_deep(folder)) && self.folders.contains(folder))
    }

    fn add(&mut self, folder: PathBuf, mode: RecursiveMode) {
        if self.folders.contains(&folder) {
            return;
        }
        let watched = match self.is_one_tree && folder.starts_with(&self.root) {
            true if folder == self.root => self.watcher.watch(&folder, RecursiveMode::Recursive),
            true => folder.metadata().map(drop).map_err(notify::Error::io),
            false => self.watcher.watch(&folder, mode),
        };
        match watched {
            Ok(()) => drop(self.folders.insert(folder)),
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) && !self.must_poll => {
                warn(
                    "too many folders to watch, so changes are looked for every few seconds; \
                     raise fs.inotify.max_user_watches",
                );
                self.must_poll = true;
            }
            // It is gone or cannot be read, and so is not indexed either.
            Err(_) => {}
        }
    }
}

/// A folder that takes the place of a removed one needs a watch of its own. Returns whether the
/// event removed any.
fn forget_removed(folders: &mut BTreeSet<PathBuf>, event: &Event) -> bool {
    let before = folders.len();
    if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
        for gone in &event.paths {
            if folders.contains(gone) {
                folders.retain(|folder| !folder.starts_with(gone));
            }
        }
    }
    folders.len() < before
}

#[test]
fn one_watch_of_the_tree_hears_what_one_for_each_folder_would() {
    let repo = almanac_tests::Repo::new("--- a/b/c.py\n");
    repo.write(".gitignore", "made/\n").write("made/deep/x.py", "").git(&["branch", "a/b"]);
    layout::create_folder(repo.root()).unwrap();
    let mut changes = Changes::new(repo.root(), true).unwrap();
    let under_root = changes.watcher.watched_paths().unwrap();
    assert_eq!(under_root.iter().filter(|it| it.path.starts_with(repo.root())).count(), 1);
    for path in ["a/b/c.py", "a/new", ".git/HEAD", ".git/refs/heads/a/b", ".almanac/index.alm"] {
        assert!(changes.counts(&repo.path(path)), "{path}");
    }
    for path in ["made/deep/x.py", ".git/objects/ab/cdef"] {
        assert!(!changes.counts(&repo.path(path)), "{path}");
    }
    repo.write("a/b/c.py", "def added(): ...\n");
    assert!(changes.wait(&Answer::CaughtUp, None) == Weight::Files);
}

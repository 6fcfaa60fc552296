//! Tells when a checkout may have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use almanac_host::catch_up::Request;
use almanac_host::layout;
use almanac_host::platform;
use almanac_host::settings::Settings;
use almanac_host::terminal::warn;
use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};

use super::burst::Burst;
use super::keeper::Keeper;
use super::relevance::{Relevance, Weight};
use crate::git::Git;
use crate::select::{compile_commands, watched_folders};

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
        let flat = flat.chain(compile_commands::folder(&self.root));
        let branches = git
            .iter()
            .flat_map(|git| BRANCH_FOLDERS.map(|name| git.location.common_dir.join(name)));

        let before = self.folders.len();
        flat.for_each(|folder| self.add(folder, RecursiveMode::NonRecursive));
        branches.for_each(|folder| self.add(folder, RecursiveMode::Recursive));
        self.git = git;
        self.folders.len() > before
    }

    /// Hands edits to the keeper and answers the calls that wait for them, until it is time for a
    /// build: after a burst that is more than edits, or within it as soon as a call waits.
    pub(super) fn wait(&mut self, keeper: &mut Keeper) -> Weight {
        let mut relevance = Relevance::new(&self.root, self.git.as_ref());
        let own = self.root.join(layout::FOLDER);
        let poll = self.must_poll.then(|| Instant::now() + POLL_INTERVAL);
        let mut burst: Option<Burst> = None;
        let mut last_edit = Instant::now();
        loop {
            let idle = || poll.or_else(|| Some(last_edit + keeper.pause_before_build()?));
            let due = burst.as_ref().map(Burst::due).or_else(idle);
            let patience = due.map_or(Duration::MAX, |due| due - Instant::now());
            // A stream of events must not put off what is due.
            let next = (!patience.is_zero()).then(|| self.events.recv_timeout(patience).ok());
            let mut requests = Vec::new();
            if let Some(event) = next.flatten() {
                let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
                    self.folders.clear();
                    return Weight::Options;
                };
                let was_watched = forget_removed(&mut self.folders, &event);
                for path in &event.paths {
                    let weight = match path {
                        _ if was_watched || keeper.is_disturbed_by(path) => Weight::Files,
                        _ if self.is_one_tree && !self.counts(path) => continue,
                        // Windows tells of a folder whenever a file in it is written.
                        _ if event.kind == EventKind::Modify(ModifyKind::Any) && path.is_dir() => {
                            continue;
                        }
                        _ => Weight::None,
                    };
                    let weight = weight.max(relevance.of(path));
                    if weight > Weight::None {
                        burst.get_or_insert_with(Burst::new).hear(path, weight);
                    }
                    requests.extend(Request::at(path).filter(|_| path.parent() == Some(&own)));
                }
                if requests.is_empty() {
                    continue;
                }
                if poll.is_some() {
                    return burst.map_or(Weight::None, |burst| burst.weight);
                }
            } else if !burst.as_ref().is_some_and(Burst::may_be_edits) {
                return burst.map_or(Weight::None, |burst| burst.weight);
            }
            if let Some(heard) = &mut burst {
                if heard.hand_to(keeper) {
                    burst = None;
                    last_edit = Instant::now();
                } else if !requests.is_empty() {
                    return heard.weight;
                }
            }
            requests.into_iter().for_each(|request| request.answer(&keeper.answer));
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
    let mut keeper = Keeper::new(repo.root(), Default::default());
    assert!(changes.wait(&mut keeper) == Weight::Path);
}

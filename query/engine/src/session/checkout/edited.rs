//! Finds the files that were edited, removed or made since the artifact was built, by their times.
//! That takes one `stat` for each file and folder, and no git.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use almanac_format::graph::FileId;
use almanac_format::secrets::is_secret_file;
use almanac_format::table::Id;
use almanac_format::whole_file;
use almanac_host::platform::{Stamp, Tree};

use super::{Comparison, is_settled};
use crate::parallel::in_parallel;
use crate::session::folder;

/// A file's time comes from a clock that lags by up to a tick.
const CLOCK_TICK: Duration = Duration::from_millis(20);
/// Looking at this many files takes longer than starting a thread.
const FILES_PER_JOB: usize = 256;
/// With more files to read than this, as after a pull, git tells sooner which of them differ.
const MOST_READ: usize = 300;
/// More new files than this are a folder that should be ignored.
const MOST_NEW: usize = 2000;
/// A look at no more files than this takes under a millisecond.
const FEW_FILES: u32 = 500;
/// About twenty times what a look takes, which thus costs a busy server a twentieth of its time.
const SHARED_FOR_EACH_FILE: Duration = Duration::from_micros(25);
/// No agent asks sooner after its edit.
const LONGEST_SHARED: Duration = Duration::from_millis(250);

impl Comparison<'_> {
    /// Sorted. In a large repository, a burst of calls shares one look.
    pub fn edited(&self) -> Vec<String> {
        self.recent_look().unwrap_or_else(|| {
            let look = (Instant::now(), self.look());
            self.last_look().insert(look).1.clone()
        })
    }

    /// Whether [`Self::edited`] would take longer than starting a thread.
    pub fn is_look_long(&self) -> bool {
        self.graph.files.len() > FEW_FILES as usize && self.recent_look().is_none()
    }

    fn recent_look(&self) -> Option<Vec<String>> {
        let count = u32::try_from(self.graph.files.len()).unwrap_or(u32::MAX);
        let lifetime =
            if count > FEW_FILES { SHARED_FOR_EACH_FILE * count } else { Duration::ZERO };
        let (time, paths) = self.last_look().clone()?;
        (time.elapsed() < lifetime.min(LONGEST_SHARED)).then_some(paths)
    }

    fn last_look(&self) -> MutexGuard<'_, Option<(Instant, Vec<String>)>> {
        self.index.checkout.edited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look(&self) -> Vec<String> {
        let Some(tree) = Tree::open(self.session.root()).ok().filter(|_| self.is_present()) else {
            return Vec::new();
        };
        let since = self.index.time.checked_sub(CLOCK_TICK).unwrap_or(SystemTime::UNIX_EPOCH);
        let (touched, folders) = self.touched(&tree, since);
        let verdicts = self.verdicts();
        let is_known = |(file, stamp): &&(FileId, Option<Stamp>)| {
            verdicts.get(file).is_some_and(|(known, _)| Some(known) == stamp.as_ref())
        };
        let unread = touched.iter().filter(|it| it.1.is_some() && !is_known(it)).count();
        drop(verdicts);
        if unread > MOST_READ
            && let Some(drift) = self.drift()
        {
            self.remember(&touched, &drift.differing);
            return drift.differing;
        }
        let differing = touched.iter().filter(|&&(file, _)| self.differs(file));
        let differing = differing.map(|&(file, _)| self.graph.files.path.get(file).to_owned());
        BTreeSet::from_iter(differing.chain(self.made(folders))).into_iter().collect()
    }

    /// The indexed files, and the folders above them, that are gone or were written since then.
    fn touched(
        &self,
        tree: &Tree,
        since: SystemTime,
    ) -> (Vec<(FileId, Option<Stamp>)>, Vec<String>) {
        let files = &self.graph.files;
        let jobs = in_parallel(files.len().div_ceil(FILES_PER_JOB), |job| {
            crate::leash::check();
            // Threads that share a handle wait for each other's count of its users.
            let own = Tree::open(self.session.root());
            let tree = own.as_ref().unwrap_or(tree);
            let first = job * FILES_PER_JOB;
            let mut touched = Vec::new();
            let mut folders = Vec::new();
            let mut before = first.checked_sub(1).map_or("", |at| files.path.get(FileId::at(at)));
            for file in (first..files.len()).take(FILES_PER_JOB).map(FileId::at) {
                let path = files.path.get(file);
                // The paths are sorted, so a folder is new if the one before does not lie in it.
                let above =
                    path.trim_end_matches('/').match_indices('/').map(|(at, _)| &path[..=at]);
                let new = above.filter(|folder| !before.starts_with(folder));
                folders.extend(new.filter(|it| tree.is_touched(it, since)).map(str::to_owned));
                if files.skipped.get(file).is_empty() && tree.is_touched(path, since) {
                    touched.push((file, self.metadata(file).map(|it| Stamp::of(&it))));
                }
                before = path;
            }
            (touched, folders)
        });
        let (touched, folders): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
        let mut folders = folders.concat();
        folders.extend(tree.is_touched(".", since).then(String::new));
        (touched.concat(), folders)
    }

    /// So that a server asks git only once.
    fn remember(&self, touched: &[(FileId, Option<Stamp>)], differing: &[String]) {
        for &(file, stamp) in touched {
            let path = self.graph.files.path.get(file);
            let differs = differing.binary_search_by(|other| other.as_str().cmp(path)).is_ok();
            self.verdicts().extend(stamp.filter(is_settled).map(|stamp| (file, (stamp, differs))));
        }
    }

    /// A new file has changed its folder's time, or that of the first indexed folder above it.
    fn made(&self, mut folders: Vec<String>) -> Vec<String> {
        let root = self.session.root();
        folders.retain(|folder| {
            let folder = super::inside(root, folder.trim_end_matches('/'));
            folder.and_then(|it| it.symlink_metadata().ok()).is_some_and(|it| it.is_dir())
        });
        let is_new = |path: &str| match path.ends_with('/') {
            true => {
                self.graph.files_with_prefix(path).is_empty()
                    && !root.join(path).join(".git").exists()
            }
            false => self.graph.file(path).is_none(),
        };
        let found = folder::files_from(root, folders, is_new);
        let is_source = |path: &String| {
            !is_secret_file(path)
                && !whole_file::is_partial(Path::new(path))
                && self.is_new_on_disk(path)
        };
        found.filter(is_source).take(MOST_NEW).collect()
    }
}

//! Takes edits in without a build. It reads only the files that it is told of, resolves again only
//! what depends on them, and writes what differs from the artifact as an overlay.
//!
//! That holds while the files stay the same ones, in the same roles. For all else it declines, and a
//! build makes a new artifact.

mod amend;
mod differences;
mod saves;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use almanac_format::graph::FileId;
use almanac_format::{Artifact, overlay};
use almanac_host::layout;
use amend::{Order, Outcome};
use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::ThreadPool;
use saves::{Edit, Reader};

use super::known::Known;
use super::phase::phase;
use super::request::Tuning;
use super::summary::Summary;
use super::threads;
use crate::git::Git;

/// Each edit writes the overlay anew, and each search looks into a segment for each of its files.
const MAX_EDITED_FILES: usize = 100;

pub(crate) struct Live {
    start: Arc<Start>,
    git: Option<Git>,
    /// The files that were saved with another text.
    edits: BTreeMap<FileId, Arc<Edit>>,
    /// Those that were found to differ from the commit.
    uncommitted: BTreeSet<FileId>,
    /// To and from the thread that has the graph. It starts by resolving everything once more, now
    /// with a record of what each file reads. Meanwhile calls are answered, and a change that needs a
    /// build does not wait. It ends with its first error.
    orders: Sender<Order>,
    outcomes: Receiver<Result<Outcome>>,
}

/// What the last build left.
struct Start {
    root: PathBuf,
    artifact: Artifact,
    files: Vec<Known>,
    threads: ThreadPool,
}

impl Live {
    /// `files` are those of the root's artifact.
    pub(crate) fn start(root: &Path, tuning: &Tuning, files: Vec<Known>) -> Result<Self> {
        let artifact = Artifact::open(&layout::checked_index(root)?)?;
        if let Some(section) = overlay::obstacle(artifact.container()) {
            bail!("an overlay cannot amend the {section} section");
        }
        let threads = threads::start(tuning)?;
        let start = Arc::new(Start { root: root.to_owned(), artifact, files, threads });
        let shared = start.clone();
        let (orders, to_do) = channel();
        let (done, outcomes) = channel();
        std::thread::Builder::new().spawn(move || {
            let served = amend::serve(&shared, to_do, |outcome| _ = done.send(Ok(outcome)));
            served.unwrap_or_else(|error| _ = done.send(Err(error)));
        })?;
        let git = Git::around(root).ok().flatten();
        let (edits, uncommitted) = Default::default();
        Ok(Self { start, git, edits, uncommitted, orders, outcomes })
    }

    pub(crate) fn files(&self) -> usize {
        self.start.files.len()
    }

    /// Makes the index hold what is at these paths now. Returns a line on it, unless nothing was new.
    ///
    /// # Errors
    /// If that takes a build. The overlay is then as it was.
    pub(crate) fn take_in(&mut self, paths: &BTreeSet<PathBuf>) -> Result<Option<String>> {
        catch_unwind(AssertUnwindSafe(|| self.amend(paths)))
            .unwrap_or_else(|_| Err(anyhow!("a bug")))
    }

    fn amend(&mut self, paths: &BTreeSet<PathBuf>) -> Result<Option<String>> {
        let started = Instant::now();
        let start = &*self.start;
        ensure!(paths.len() <= MAX_EDITED_FILES, "many paths have changed");
        let reader = Reader { start, git: self.git.as_ref(), edits: &self.edits };
        let saves = start.threads.install(|| phase("read edits", || reader.read(paths)))?;

        let mut uncommitted = self.uncommitted.clone();
        uncommitted.retain(|&file| saves.iter().all(|save| save.file != file));
        uncommitted.extend(saves.iter().filter(|save| save.is_uncommitted).map(|save| save.file));
        let was_dirty = start.artifact.manifest().dirty;
        let dirty = was_dirty || !uncommitted.is_empty();
        let edits: Vec<_> = saves.into_iter().filter_map(|it| Some((it.file, it.edit?))).collect();
        if edits.is_empty() && dirty == (was_dirty || !self.uncommitted.is_empty()) {
            self.uncommitted = uncommitted;
            return Ok(None);
        }
        ensure!(!was_dirty || !uncommitted.is_empty(), "the files may be the commit's again");
        let known = edits.iter().filter(|(file, _)| self.edits.contains_key(file)).count();
        ensure!(
            self.edits.len() - known + edits.len() <= MAX_EDITED_FILES,
            "many files are edited"
        );

        let parsed = edits.len() as u64;
        let edits: Vec<_> = edits.into_iter().map(|(file, edit)| (file, Arc::new(edit))).collect();
        // If the thread has ended, it has said why.
        let _ = self.orders.send(Order { edits: edits.clone(), dirty });
        let outcome = self.outcomes.recv().ok().context("an earlier edit needs it")?;
        let Outcome { manifest, resolved } = outcome?;
        self.edits.extend(edits);
        self.uncommitted = uncommitted;

        let seconds = started.elapsed().as_secs_f64();
        let summary = Summary { written: true, seconds, parsed, manifest, ..Summary::default() };
        Ok(Some(format!("{} and {resolved} resolved", summary.headline())))
    }
}

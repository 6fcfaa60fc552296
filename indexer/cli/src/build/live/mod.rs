//! Takes edits in without a build. It reads only the files that it is told of, resolves again only
//! what depends on them, and writes what differs from the artifact as an overlay.
//!
//! That holds while the files stay the same ones, in the same roles. For all else it declines, and a
//! build makes a new artifact.

mod amend;
mod saves;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use almanac_format::{Artifact, overlay};
use almanac_host::layout;
use amend::Amended;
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
    edits: BTreeMap<FileId, Edit>,
    /// Those that were found to differ from the commit.
    uncommitted: BTreeSet<FileId>,
    graph: State,
}

/// What the last build left.
struct Start {
    root: PathBuf,
    artifact: Artifact,
    files: Vec<Known>,
    threads: ThreadPool,
}

enum State {
    /// Resolving everything once more, now with a record of what each file reads. Meanwhile calls
    /// are answered, and a change that needs a build does not wait.
    Preparing(JoinHandle<Result<Amended>>),
    Ready(Box<Amended>),
    Lost,
}

impl Live {
    /// `files` are those of the root's artifact.
    pub(crate) fn start(root: &Path, tuning: &Tuning, files: Vec<Known>) -> Result<Self> {
        let artifact = Artifact::open(&layout::checked_index(root)?)?;
        if let Some(section) = overlay::obstacle(&artifact) {
            bail!("an overlay cannot amend the {section} section");
        }
        let threads = threads::start(tuning)?;
        let start = Arc::new(Start { root: root.to_owned(), artifact, files, threads });
        let shared = start.clone();
        let prepare = move || shared.threads.install(|| phase("record", || Amended::new(&shared)));
        let graph = State::Preparing(std::thread::Builder::new().spawn(prepare)?);
        let git = Git::around(root).ok().flatten();
        Ok(Self { start, git, edits: BTreeMap::new(), uncommitted: BTreeSet::new(), graph })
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
        ensure!(!matches!(self.graph, State::Lost), "an earlier edit needs it");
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

        // Whatever fails from here on leaves it half changed.
        let mut graph = match std::mem::replace(&mut self.graph, State::Lost) {
            State::Preparing(thread) => Box::new(thread.join().ok().context("a bug")??),
            State::Ready(graph) => graph,
            State::Lost => unreachable!("that was ruled out"),
        };
        let mut before = Vec::new();
        for (file, edit) in edits {
            let stored = start.files[file.index()].contents.clone().ok().map(|(_, facts)| facts);
            let earlier = self.edits.insert(file, edit).map(|edit| edit.indexed.facts);
            before.extend(earlier.or(stored).map(|facts| (file, facts)));
        }
        let update = || graph.update(start, &self.edits, &before, dirty);
        let (manifest, resolved) = start.threads.install(update)?;
        self.graph = State::Ready(graph);
        self.uncommitted = uncommitted;

        let seconds = started.elapsed().as_secs_f64();
        let parsed = before.len() as u64;
        let summary = Summary { written: true, seconds, parsed, manifest, ..Summary::default() };
        Ok(Some(format!("{} and {resolved} resolved", summary.headline())))
    }
}

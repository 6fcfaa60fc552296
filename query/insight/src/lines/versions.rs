//! The old versions of files: from the artifact if its build stored them, and else from git.

use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use almanac_format::decode::decode;
use almanac_format::history::versions::{MAX_VERSION_BYTES, StoredVersions};
use almanac_format::history::{BlobId, Mark, Marker};
use almanac_host::git::process::Batch;
use almanac_host::git::{self};
use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::Evidence;

/// Their ids fit the smallest pipe, so asking never waits for git.
const REQUESTS_AT_ONCE: usize = 200;

pub(crate) type Loaded = FxHashMap<BlobId, Rc<[Mark]>>;

pub(crate) struct Versions<'a> {
    stored: Option<StoredVersions<'a>>,
    root: &'a Path,
    /// Started when it is first needed.
    git: Option<Batch>,
    marker: Marker,
}

impl<'a> Versions<'a> {
    pub(crate) fn new(evidence: &Evidence<'a>) -> Result<Self> {
        let stored = StoredVersions::open(evidence.context.artifact()?.container())?;
        Ok(Self { stored, root: evidence.context.root(), git: None, marker: Marker::default() })
    }

    pub(crate) fn of_text(&mut self, text: &str) -> Rc<[Mark]> {
        self.marker.marks(text).into()
    }

    /// A file under the root as a commit has it, if git can tell.
    pub(crate) fn committed(&mut self, commit: &str, path: &str) -> Option<Rc<[Mark]>> {
        let name = format!("{commit}:./{path}");
        let is_one_name = !name.contains(['\n', '\r']);
        is_one_name.then(|| self.ask_git(&[name]).pop())??
    }

    /// Those of these blobs that can be had, each given with the path that it had.
    pub(crate) fn load<'p>(
        &mut self,
        wanted: impl IntoIterator<Item = (&'p str, BlobId)>,
    ) -> Result<Loaded> {
        almanac_engine::leash::check();
        let mut wanted: Vec<_> = wanted.into_iter().collect();
        let mut seen = rustc_hash::FxHashSet::default();
        wanted.retain(|&(_, blob)| seen.insert(blob));
        let mut loaded = Loaded::default();
        if let Some(stored) = self.stored {
            for of_path in wanted.chunk_by(|one, other| one.0 == other.0) {
                let blobs: Vec<_> = of_path.iter().map(|&(_, blob)| blob).collect();
                let found = stored.marks(of_path[0].0, &blobs)?;
                loaded.extend(found.into_iter().map(|(blob, marks)| (blob, marks.into())));
            }
        }
        let blobs = wanted.into_iter().map(|(_, blob)| blob);
        let lacking: Vec<_> = blobs.filter(|blob| !loaded.contains_key(blob)).collect();
        for blobs in lacking.chunks(REQUESTS_AT_ONCE) {
            let answers = blobs.iter().zip(self.ask_git(blobs));
            loaded.extend(answers.filter_map(|(&blob, marks)| Some((blob, marks?))));
        }
        Ok(loaded)
    }

    /// An answer for each name, or none at all without git.
    fn ask_git(&mut self, names: &[impl Display]) -> Vec<Option<Rc<[Mark]>>> {
        if self.git.is_none() && git::folder_of(self.root).is_some() {
            let mut command = git::command(self.root);
            command.stderr(std::process::Stdio::null());
            self.git = Batch::start(command).ok();
        }
        let Some(git) = &mut self.git else { return Vec::new() };
        if git.request(names).is_err() {
            return Vec::new();
        }
        let receive = |_| {
            let text = decode(git.receive(MAX_VERSION_BYTES).ok()??)?;
            Some(self.marker.marks(&text).into())
        };
        names.iter().map(receive).collect()
    }
}

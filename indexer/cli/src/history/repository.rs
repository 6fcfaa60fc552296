//! The repository as history reads it: through the `git` program, which is twice as fast at this as
//! libgit2.
//!
//! Only plumbing commands are used, since the user's settings do not change what those print.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use almanac_format::decode::decode;
use almanac_format::history::BlobId;
use almanac_format::history::versions::MAX_VERSION_BYTES;
use almanac_host::git::process::{Batch, Process};
use anyhow::{Context, Result, bail};

use super::renames::{Blobs, MAX_BLOB_BYTES};
use crate::git::ObjectId;

/// Six times as much by default, and no faster.
const DELTA_CACHE: &str = "core.deltaBaseCacheLimit=16m";

/// Their ids fit the smallest pipe, so asking never waits for git, which may itself be waiting to
/// answer.
const REQUESTS_AT_ONCE: usize = 60;

const NO_GIT: &str = "the git program could not be run; install git and build again to get history";

pub(super) struct Repository {
    top: PathBuf,
    prefix: String,
    /// The commits whose parents a shallow clone lacks.
    boundary: Vec<ObjectId>,
}

impl Repository {
    pub(super) fn find(root: &Path) -> Result<Self> {
        let mut git = git(root);
        almanac_host::git::log(git.args(["rev-parse", "--show-prefix", "--git-path", "shallow"]));
        let output = git.output().context(NO_GIT)?;
        let text = String::from_utf8_lossy(&output.stdout);
        // Git's own words would put this machine's paths into the artifact.
        let Some((prefix, shallow)) = text.split_once('\n').filter(|_| output.status.success())
        else {
            bail!(
                "git cannot open the repository, so there is no history; `git log` in it will say \
                 why"
            );
        };
        let shallow =
            std::fs::read_to_string(root.join(shallow.trim_end_matches('\n'))).unwrap_or_default();
        Ok(Self {
            top: root.join("../".repeat(prefix.matches('/').count())),
            prefix: prefix.to_owned(),
            boundary: shallow.lines().filter_map(ObjectId::parse).collect(),
        })
    }

    /// The root's path inside the repository, with a closing `/`; empty at the top.
    pub(super) fn prefix(&self) -> &str {
        &self.prefix
    }

    pub(super) fn is_shallow(&self) -> bool {
        !self.boundary.is_empty()
    }

    pub(super) fn is_boundary(&self, commit: ObjectId) -> bool {
        self.boundary.contains(&commit)
    }

    /// Starts a command whose output is wanted in bulk.
    pub(super) fn start(&self, arguments: &[&str]) -> Result<Process> {
        Process::start(git(&self.top).args(arguments).env("GIT_FLUSH", "0")).context(NO_GIT)
    }

    pub(super) fn objects(&self) -> Result<Objects> {
        Ok(Objects {
            contents: Batch::start(git(&self.top)).context(NO_GIT)?,
            sizes: None,
            top: self.top.clone(),
        })
    }
}

fn git(folder: &Path) -> Command {
    let mut command = almanac_host::git::command(folder);
    command.args(["-c", DELTA_CACHE]).stderr(Stdio::null());
    command
}

/// Reads objects, of which the clone may lack some.
pub(super) struct Objects {
    contents: Batch,
    /// Started when it is first needed, which a build with no new commits never does.
    sizes: Option<Batch>,
    top: PathBuf,
}

impl Objects {
    /// Empty if there is no such file, or it is too large.
    pub(super) fn text(&mut self, name: &str) -> String {
        let bytes =
            self.contents.request(&[name]).and_then(|()| self.contents.receive(MAX_BLOB_BYTES));
        bytes.ok().flatten().and_then(decode).unwrap_or_default()
    }

    /// Visits those of the blobs that are not too large. Returns whether the clone has them all.
    pub(super) fn versions(
        &mut self,
        ids: &[BlobId],
        mut visit: impl FnMut(BlobId, Vec<u8>),
    ) -> bool {
        let mut found = 0;
        let receive = |batch: &mut Batch| batch.receive(MAX_VERSION_BYTES).ok();
        ask(&mut self.contents, ids, receive, |id, bytes| {
            found += 1;
            bytes.into_iter().for_each(|bytes| visit(id, bytes));
        });
        found == ids.len()
    }
}

impl Blobs for Objects {
    fn sizes(&mut self, ids: &[ObjectId], visit: impl FnMut(ObjectId, usize)) {
        self.sizes = self.sizes.take().or_else(|| Batch::start_for_sizes(git(&self.top)).ok());
        if let Some(sizes) = &mut self.sizes {
            ask(sizes, ids, |batch| batch.receive_size().ok(), visit);
        }
    }

    fn contents(&mut self, ids: &[ObjectId], visit: impl FnMut(ObjectId, Vec<u8>)) {
        ask(&mut self.contents, ids, |batch| batch.receive(MAX_BLOB_BYTES).ok()?, visit);
    }
}

fn ask<I: Copy + std::fmt::Display, T>(
    batch: &mut Batch,
    ids: &[I],
    receive: fn(&mut Batch) -> Option<T>,
    mut visit: impl FnMut(I, T),
) {
    for ids in ids.chunks(REQUESTS_AT_ONCE) {
        if batch.request(ids).is_ok() {
            ids.iter()
                .filter_map(|&id| Some((id, receive(batch)?)))
                .for_each(|(id, answer)| visit(id, answer));
        }
    }
}

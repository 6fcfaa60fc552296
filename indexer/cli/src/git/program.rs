//! Answers through the `git` program.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use almanac_host::git;
use almanac_host::git::process::{Batch, Missing};
use anyhow::{Context, Result};

use super::{Commit, Entry, EntryKind, Location, ObjectId};

pub(super) struct Program {
    root: PathBuf,
    /// Started for the first blob.
    batch: Mutex<Option<Batch>>,
}

impl Program {
    pub(super) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), batch: Mutex::new(None) }
    }

    pub(super) fn locate(&self) -> Result<Location> {
        let asked = [
            "rev-parse",
            "--is-inside-work-tree",
            "--absolute-git-dir",
            "--git-common-dir",
            "--show-prefix",
        ];
        let answer = String::from_utf8(self.output(&asked)?)?;
        let mut lines = answer.lines();
        let mut next = || lines.next().unwrap_or_default();
        Ok(Location {
            is_bare: next() != "true",
            git_dir: Path::new(next()).canonicalize()?,
            common_dir: self.root.join(next()).canonicalize()?,
            prefix: next().to_owned(),
        })
    }

    pub(super) fn commit(&self, revision: &str) -> Result<Commit> {
        let peeled = format!("{revision}^{{commit}}");
        let id = String::from_utf8(self.output(&[
            "rev-parse",
            "--verify",
            "--end-of-options",
            &peeled,
        ])?)?;
        let stamped = String::from_utf8(self.output(&[
            "rev-list",
            "--timestamp",
            "--max-count=1",
            id.trim(),
            "--",
        ])?)?;
        let (time, id) = stamped.trim().split_once(' ').context("git named no commit")?;
        Ok(Commit { id: id.to_owned(), time: time.parse()? })
    }

    pub(super) fn files_of(&self, commit: &Commit) -> Result<Vec<Entry>> {
        entries(&self.output(&["ls-tree", "-r", "-z", &commit.id])?, 0)
    }

    pub(super) fn tracked(&self) -> Result<Vec<Entry>> {
        entries(&self.output(&["ls-files", "--stage", "-t", "-z"])?, 1)
    }

    pub(super) fn blob(&self, id: &ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let start = || {
            let mut command = git::command(&self.root);
            command.stderr(Stdio::null());
            Batch::start(command)
        };
        let mut batch = slot.take().map_or_else(start, Ok)?;
        batch.request(&[id])?;
        let blob = batch.receive(limit);
        if blob.as_ref().err().is_none_or(|error| error.is::<Missing>()) {
            *slot = Some(batch);
        }
        blob
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        Ok(git::run(&self.root, arguments[0], &arguments[1..])?)
    }
}

/// Parses records of the form `... \t path \0`, in which the mode is the field at `mode_field` and
/// the object's id is the third.
fn entries(listing: &[u8], mode_field: usize) -> Result<Vec<Entry>> {
    let entry = |record: &[u8]| {
        let tab = memchr::memchr(b'\t', record)?;
        let fields: Vec<_> = str::from_utf8(&record[..tab]).ok()?.split(' ').collect();
        Some(Entry {
            path: record[tab + 1..].to_vec(),
            kind: EntryKind::of_mode(u32::from_str_radix(fields.get(mode_field)?, 8).ok()?),
            object: ObjectId::parse(fields.get(2)?)?,
            is_sparse: fields[0] == "S",
        })
    };
    let records = listing.split(|&byte| byte == 0).filter(|record| !record.is_empty());
    records.map(entry).collect::<Option<_>>().context("git's list of files is malformed")
}

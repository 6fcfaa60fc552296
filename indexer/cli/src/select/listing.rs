//! Collects paths into the rows of the artifact's file table.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Skip;
use super::rules::{Rules, Verdict};
use crate::git::{Entry, EntryKind, ObjectId};

/// A file, or a folder that is skipped whole.
#[derive(Clone)]
pub(crate) struct Candidate {
    /// Relative to the root, with `/`, in which a folder's path ends.
    pub path: String,
    /// Set if there is no need to read it.
    pub skip: Option<Skip>,
    pub(super) requested: bool,
    /// The blob at this path in the commit.
    pub(super) blob: Option<ObjectId>,
    /// The blob that stands for a file which a sparse checkout leaves off the disk.
    pub sparse: Option<ObjectId>,
}

impl Candidate {
    /// Whether the commit lacks it.
    pub(crate) fn is_untracked(&self) -> bool {
        self.blob.is_none()
    }
}

pub(super) struct Listing {
    rules: Rules,
    candidates: BTreeMap<String, Candidate>,
}

impl Listing {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, candidates: BTreeMap::new() }
    }

    pub(super) fn of_commit(rules: Rules, files: Vec<Entry>) -> Self {
        let mut listing = Self::new(rules);
        for entry in files {
            listing.add_entry(&entry).blob = Some(entry.object);
        }
        listing
    }

    /// Adds a file that is known only from git.
    pub(super) fn add_entry(&mut self, entry: &Entry) -> &mut Candidate {
        let obstacle = match entry.kind {
            EntryKind::File => None,
            EntryKind::Symlink => Some(Skip::Symlink),
            EntryKind::Submodule => Some(Skip::Submodule),
        };
        self.add(&entry.path, obstacle)
    }

    /// Adds a file, unless it is there already. `obstacle` is why it cannot be read whatever the
    /// rules say.
    pub(super) fn add(&mut self, path: &[u8], obstacle: Option<Skip>) -> &mut Candidate {
        let (mut path, obstacle) = match usable(path) {
            Some(path) => (path.to_owned(), obstacle),
            None => (escaped(path), Some(Skip::UnusablePath)),
        };
        if obstacle == Some(Skip::Submodule) {
            path.push('/');
        }
        let verdict = self.rules.judge(&path);
        let skip = match verdict {
            Verdict::SkipFolder(skip, length) => {
                path.truncate(length);
                Some(skip)
            }
            Verdict::Skip(skip) => obstacle.or(Some(skip)),
            Verdict::Read | Verdict::Requested => obstacle,
        };
        let requested = verdict == Verdict::Requested;
        let candidate = self.candidates.entry(path);
        candidate.or_insert_with_key(|path| Candidate {
            path: path.clone(),
            skip,
            requested,
            blob: None,
            sparse: None,
        })
    }

    /// Whether adding this path, or any below it, would change nothing.
    pub(super) fn covers(&self, path: &[u8]) -> bool {
        let Ok(path) = str::from_utf8(path) else { return false };
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        self.candidates.contains_key(path)
            || (!self.rules.has_exceptions()
                && folders.any(|folder| self.candidates.contains_key(folder)))
    }

    /// The paths of the files that will be read.
    pub(super) fn readable(&self) -> impl Iterator<Item = &str> {
        self.candidates
            .values()
            .filter(|candidate| candidate.skip.is_none())
            .map(|candidate| candidate.path.as_str())
    }

    /// Gives each file its blob in the commit. Returns whether every file that the commit would
    /// index is here.
    pub(super) fn match_with(&mut self, commit: Self) -> bool {
        let mut is_complete = true;
        for (path, committed) in
            commit.candidates.into_iter().filter(|(_, committed)| committed.skip.is_none())
        {
            match self.candidates.get_mut(&path) {
                Some(candidate) if candidate.skip.is_none() => candidate.blob = committed.blob,
                _ => is_complete = false,
            }
        }
        is_complete
    }

    pub(super) fn into_candidates(self) -> Vec<Candidate> {
        self.candidates.into_values().collect()
    }
}

/// A path that can be printed, passed back as an argument, and joined to a root without leaving it.
fn usable(path: &[u8]) -> Option<&str> {
    let path = str::from_utf8(path).ok()?;
    let is_plain = |name: &str| !matches!(name, "" | "." | ".." | ".git");
    (!path.contains(char::is_control) && path.split('/').all(is_plain)).then_some(path)
}

/// Percent-encodes whatever makes a path unusable.
fn escaped(path: &[u8]) -> String {
    let mut text = String::new();
    for chunk in path.utf8_chunks() {
        for letter in chunk.valid().chars() {
            let _ = if letter.is_control() {
                write!(text, "%{:02X}", u32::from(letter))
            } else {
                text.write_char(letter)
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "%{byte:02X}");
        }
    }
    text.replace("../", "%2E%2E/")
}

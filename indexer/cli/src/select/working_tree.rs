//! Reads the files of a working tree, and finds out whether they are those of its commit.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use almanac_host::settings::IndexSettings;
use anyhow::{Context, Result, bail};

use super::commit::{read_blob, rules_file};
use super::listing::Listing;
use super::rules::{IGNORE_FILE, MAX_RULES_BYTES, Rules};
use super::{Candidate, Skip, Source, Tree, folder};
use crate::git::{Commit, Git};

pub(super) struct WorkingTree<'a> {
    root: PathBuf,
    git: Option<&'a Git>,
    rules: Rules,
    candidates: Vec<Candidate>,
    dirty: AtomicBool,
}

impl<'a> WorkingTree<'a> {
    pub(super) fn list(
        root: &Path,
        git: Option<&'a Git>,
        head: Option<&Commit>,
        settings: &IndexSettings,
        own_files: &[PathBuf],
    ) -> Result<Self> {
        let rules = Rules::new(settings, ignore_file(root, git)?)?;
        let list_commit = |(git, head): (&Git, _)| {
            // A commit that cannot be listed cannot be vouched for, but the files on disk can still
            // be indexed.
            let committed = Listing::of_commit(rules.clone(), git.files_of(head).ok()?);
            Some((saved_last(root, &committed), committed))
        };
        let (listing, committed) = rayon::join(
            || folder::list(root, git, rules.clone(), own_files, |_| ()),
            || git.zip(head).and_then(list_commit),
        );
        let mut listing = listing?;
        let (newest, committed) = committed.unzip();
        let is_complete = committed.is_some_and(|committed| listing.match_with(committed));
        let dirty = AtomicBool::new(git.is_some() && !is_complete);
        let tree = Self {
            root: root.to_owned(),
            git,
            rules,
            candidates: listing.into_candidates(),
            dirty,
        };
        // Once one change is found no other file is hashed as a blob, and the file saved last is
        // the likeliest.
        if let Some(newest) =
            newest.flatten().and_then(|path| tree.candidates.iter().find(|file| file.path == path))
        {
            drop(tree.read(newest)?);
        }
        Ok(tree)
    }
}

fn saved_last(root: &Path, listing: &Listing) -> Option<String> {
    let saved =
        |path: &&str| root.join(path).symlink_metadata().and_then(|file| file.modified()).ok();
    listing.readable().max_by_key(saved).map(str::to_owned)
}

impl Tree for WorkingTree<'_> {
    fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    fn read(&self, candidate: &Candidate) -> Result<Result<Source, Skip>> {
        if let Some(skip) = candidate.skip {
            return Ok(Err(skip));
        }
        if let (Some(git), Some(blob)) = (self.git, &candidate.sparse) {
            self.dirty.fetch_or(candidate.blob != candidate.sparse, Ordering::Relaxed);
            return read_blob(git, candidate, blob).or(Ok(Err(Skip::NotCheckedOut)));
        }
        let (source, differs) =
            read_from_disk(&self.root, self.git.filter(|_| !self.is_dirty()), candidate);
        self.dirty.fetch_or(differs, Ordering::Relaxed);
        Ok(source)
    }

    fn compile_commands(&self) -> Option<String> {
        super::compile_commands::find(&self.root)
    }

    fn admits(&self, path: &str) -> bool {
        self.rules.admit(path)
    }

    fn is_dirty(&self) -> bool {
        self.dirty.load(Ordering::Relaxed)
    }
}

/// A candidate's text or why it is skipped, and with `git`, whether that differs from the commit's.
pub(crate) fn read_from_disk(
    root: &Path,
    git: Option<&Git>,
    candidate: &Candidate,
) -> (Result<Source, Skip>, bool) {
    let bytes = read_file(&root.join(&candidate.path), candidate.read_limit());
    let bytes = bytes.map_err(|_| Skip::Unreadable).and_then(|bytes| bytes.ok_or(Skip::Oversized));
    let is_blob = || {
        let both = candidate.blob.as_ref().zip(bytes.as_ref().ok());
        both.is_some_and(|(id, bytes)| id.is_known_hash_of(bytes))
    };
    let unsettled = git.filter(|_| !is_blob());
    let source = bytes.and_then(|bytes| candidate.interpret(bytes));
    let differs = unsettled.is_some_and(|git| !reads_as_committed(git, candidate, &source));
    (source, differs)
}

/// Compares texts and not bytes, so that a checkout with converted line ends is clean.
fn reads_as_committed(git: &Git, candidate: &Candidate, on_disk: &Result<Source, Skip>) -> bool {
    match candidate.blob.as_ref().map(|blob| read_blob(git, candidate, blob)) {
        Some(Ok(Err(Skip::LargeFileStorage))) => true,
        Some(committed) => committed.is_ok_and(|committed| committed == *on_disk),
        None => on_disk.is_err(),
    }
}

/// The folders in which a change can change the artifact, and the files outside them that say what
/// git ignores.
pub(crate) fn watched_folders(
    root: &Path,
    git: Option<&Git>,
    settings: &IndexSettings,
) -> Result<Vec<PathBuf>> {
    let mut folders = vec![root.to_owned()];
    let rules = Rules::new(settings, ignore_file(root, git)?)?;
    let listing = folder::list(root, git, rules, &[], |folder| folders.push(folder.to_owned()))?;
    // Tracked files may lie in a nested repository, where the walk does not go.
    folders
        .extend(listing.readable().filter_map(|file| Some(root.join(file).parent()?.to_owned())));
    folders.extend(git.into_iter().flat_map(|git| git.outer_ignore_files(root)));
    folders.sort();
    folders.dedup();
    Ok(folders)
}

/// `None` if the file has more than `limit` bytes.
pub(super) fn read_file(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    // The listing looked too, but on a large tree that was a while ago.
    let file = path.symlink_metadata()?;
    if !file.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if file.len() > limit as u64 {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(file.len() as usize + 1);
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

/// A file of rules that a sparse checkout leaves off the disk, and that holds all the same.
pub(super) fn sparse_rules_file(
    root: &Path,
    git: Option<&Git>,
    name: &str,
) -> Result<Option<Vec<u8>>> {
    let Some(git) = git.filter(|git| git.location.may_be_sparse()) else { return Ok(None) };
    let tracked = git.tracked()?;
    let is_off_disk = tracked.iter().any(|entry| entry.is_sparse && entry.path == name.as_bytes())
        && root.join(name).symlink_metadata().is_err();
    let file = is_off_disk.then(|| rules_file(git, tracked, name)).transpose();
    file.with_context(|| format!("cannot read {name}; add it to the sparse checkout"))
}

fn ignore_file(root: &Path, git: Option<&Git>) -> Result<Vec<u8>> {
    if let Some(file) = sparse_rules_file(root, git, IGNORE_FILE)? {
        return Ok(file);
    }
    match read_file(&root.join(IGNORE_FILE), MAX_RULES_BYTES) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => bail!("{IGNORE_FILE} is over 1 MiB; shorten it"),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => bail!("cannot read {IGNORE_FILE}: {error}"),
    }
}

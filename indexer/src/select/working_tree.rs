//! The files of a folder: those that git tracks, and those that it does not ignore.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use almanac_format::layout;
use almanac_format::settings::IndexSettings;
use anyhow::{Context, Result, bail};
use ignore::WalkBuilder;
use rustc_hash::FxHashMap;

use super::commit::read_blob;
use super::listing::Listing;
use super::rules::{IGNORE_FILE, MAX_RULES_BYTES, Rules};
use super::{Candidate, Skip, Source, Tree};
use crate::git::{Commit, Entry, EntryKind, Git};

/// Folders that hold a tool's own state.
const TOOL_FOLDERS: &[&str] = &[".git", ".hg", ".jj", ".svn", layout::FOLDER];

pub(super) struct WorkingTree<'a> {
    root: PathBuf,
    git: Option<&'a Git>,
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
        let rules = Rules::new(settings, ignore_file(root)?)?;
        let list_commit = |(git, head): (&Git, _)| anyhow::Ok(Listing::of_commit(rules.clone(), git.files_of(head)?));
        let (listing, committed) =
            rayon::join(|| list_folder(root, git, rules.clone(), own_files), || git.zip(head).map(list_commit));
        let mut listing = listing?;
        // A commit that cannot be listed cannot be vouched for, but the files on disk can still be indexed.
        let is_complete = committed.and_then(Result::ok).is_some_and(|committed| listing.match_with(committed));
        let dirty = AtomicBool::new(git.is_some() && !is_complete);
        let tree = Self { root: root.to_owned(), git, candidates: listing.into_candidates(), dirty };
        // Once one change is found no other file is hashed as a blob, and the file saved last is the likeliest.
        let readable = tree.candidates.iter().filter(|candidate| candidate.skip.is_none());
        if let Some(newest) = readable.max_by_key(|candidate| candidate.modified) {
            drop(tree.read(newest)?);
        }
        Ok(tree)
    }
}

impl Tree for WorkingTree<'_> {
    fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    fn read(&self, candidate: &Candidate) -> Result<Result<Source, Skip>> {
        if let Some(skip) = candidate.skip {
            return Ok(Err(skip));
        }
        let bytes = read_file(&self.root.join(&candidate.path), candidate.read_limit());
        let bytes = bytes.map_err(|_| Skip::Unreadable).and_then(|bytes| bytes.ok_or(Skip::Oversized));
        let is_blob =
            || candidate.blob.as_ref().zip(bytes.as_ref().ok()).is_some_and(|(id, bytes)| id.is_known_hash_of(bytes));
        let unsettled = self.git.filter(|_| !self.is_dirty() && !is_blob());
        let source = bytes.and_then(|bytes| candidate.interpret(bytes));
        if unsettled.is_some_and(|git| !reads_as_committed(git, candidate, &source)) {
            self.dirty.store(true, Ordering::Relaxed);
        }
        Ok(source)
    }

    fn is_dirty(&self) -> bool {
        self.dirty.load(Ordering::Relaxed)
    }
}

/// Compares texts and not bytes, so that a checkout with converted line ends is clean.
fn reads_as_committed(git: &Git, candidate: &Candidate, on_disk: &Result<Source, Skip>) -> bool {
    match candidate.blob.as_ref().map(|blob| read_blob(git, candidate, blob)) {
        Some(Ok(Err(Skip::LargeFileStorage))) => true,
        Some(committed) => committed.is_ok_and(|committed| committed == *on_disk),
        None => on_disk.is_err(),
    }
}

/// The folders in which a change can change the artifact.
pub fn watched_folders(root: &Path, git: Option<&Git>, settings: &IndexSettings) -> Result<Vec<PathBuf>> {
    let mut folders = vec![root.to_owned()];
    let rules = Rules::new(settings, ignore_file(root)?)?;
    let listing =
        walk(root, git.is_some(), list_tracked(root, git, rules)?, &[], |folder| folders.push(folder.to_owned()));
    // Tracked files may lie in ignored folders, where the walk does not go.
    let files = listing.into_candidates().into_iter().filter(|candidate| candidate.skip.is_none());
    folders.extend(files.filter_map(|file| Some(root.join(file.path).parent()?.to_owned())));
    folders.sort();
    folders.dedup();
    Ok(folders)
}

fn list_folder(root: &Path, git: Option<&Git>, rules: Rules, own_files: &[PathBuf]) -> Result<Listing> {
    fs::read_dir(root).with_context(|| format!("cannot list {}", root.display()))?;
    Ok(walk(root, git.is_some(), list_tracked(root, git, rules)?, own_files, |_| ()))
}

/// A tracked file is source even if a `.gitignore` matches it.
fn list_tracked(root: &Path, git: Option<&Git>, rules: Rules) -> Result<Listing> {
    let mut listing = Listing::new(rules);
    let tracked = git.map(Git::tracked).transpose()?.unwrap_or_default();
    let mut real_folders = FxHashMap::default();
    for Entry { path: bytes, kind, .. } in tracked {
        if *kind == EntryKind::Submodule {
            listing.add(bytes, Some(Skip::Submodule));
        // The walk finds what is not UTF-8.
        } else if let (Ok(path), false) = (str::from_utf8(bytes), listing.covers(bytes)) {
            // A folder that has become a link would lead out of the root.
            let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            if folders.all(|folder| *real_folders.entry(folder).or_insert_with(|| !root.join(folder).is_symlink()))
                && let Ok(file) = root.join(path).symlink_metadata()
                && !file.is_dir()
            {
                listing.add(bytes, obstacle(file.file_type())).modified = file.modified().ok();
            }
        }
    }
    Ok(listing)
}

/// Adds what no `.gitignore` matches.
fn walk(root: &Path, in_git: bool, listing: Listing, own_files: &[PathBuf], mut visit: impl FnMut(&Path)) -> Listing {
    let shared = Arc::new(Mutex::new(listing));
    let (listing, top) = (Arc::clone(&shared), root.to_owned());
    let mut walker = WalkBuilder::new(root);
    walker.hidden(false).ignore(false).require_git(in_git).parents(in_git).git_global(in_git);
    walker.filter_entry(move |entry| {
        let mut path = relative(&top, entry.path());
        if TOOL_FOLDERS.iter().any(|name| entry.file_name() == *name) {
            return false;
        }
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            if in_git && entry.path().join(".git").exists() {
                lock(&listing).add(&path, Some(Skip::Submodule));
                return false;
            }
            path.push(b'/');
        }
        !lock(&listing).covers(&path)
    });
    for entry in walker.build() {
        match entry.map(|entry| (entry.file_type(), entry.into_path())) {
            Ok((Some(kind), path)) if kind.is_dir() => visit(&path),
            Ok((Some(kind), path)) if !own_files.contains(&path) && !layout::is_partial(&path) => {
                lock(&shared).add(&relative(root, &path), obstacle(kind));
            }
            Err(ignore::Error::WithPath { path, err }) if err.is_io() && path.starts_with(root) => {
                lock(&shared).add(&relative(root, &path), Some(Skip::Unreadable));
            }
            _ => {}
        }
    }
    drop(walker);
    let listing = Arc::into_inner(shared).expect("the walk is over");
    listing.into_inner().unwrap_or_else(PoisonError::into_inner)
}

fn lock(listing: &Mutex<Listing>) -> MutexGuard<'_, Listing> {
    listing.lock().unwrap_or_else(PoisonError::into_inner)
}

fn relative(root: &Path, path: &Path) -> Vec<u8> {
    let names: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().map(|name| name.as_encoded_bytes()).collect();
    names.join(&b'/')
}

fn obstacle(kind: FileType) -> Option<Skip> {
    if kind.is_symlink() { Some(Skip::Symlink) } else { (!kind.is_file()).then_some(Skip::Special) }
}

/// `None` if the file has more than `limit` bytes.
fn read_file(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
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

fn ignore_file(root: &Path) -> Result<Vec<u8>> {
    match read_file(&root.join(IGNORE_FILE), MAX_RULES_BYTES) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => bail!("{IGNORE_FILE} is over 1 MiB; shorten it"),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => bail!("cannot read {IGNORE_FILE}: {error}"),
    }
}

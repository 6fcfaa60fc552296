//! Lists the files of a folder: those that git tracks, and those that it does not ignore.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use almanac_format::layout;
use anyhow::{Context, Result};
use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxHashMap;

use super::Skip;
use super::listing::Listing;
use super::rules::Rules;
use crate::git::{Entry, EntryKind, Git};

/// Folders that hold a tool's own state.
const TOOL_FOLDERS: &[&str] = &[".git", ".hg", ".jj", ".svn", layout::FOLDER];

/// Leaves out `own_files`, and calls `visit` with each folder that it walks.
pub(super) fn list(
    root: &Path,
    git: Option<&Git>,
    rules: Rules,
    own_files: &[PathBuf],
    visit: impl FnMut(&Path),
) -> Result<Listing> {
    fs::read_dir(root).with_context(|| format!("cannot list {}", root.display()))?;
    let tracked = git.map(Git::tracked).transpose()?.unwrap_or_default();
    let mut listing = Listing::new(rules);
    for submodule in tracked.iter().filter(|entry| entry.kind == EntryKind::Submodule) {
        listing.add(&submodule.path, Some(Skip::Submodule));
    }
    let found =
        Found { root: root.to_owned(), in_git: git.is_some(), listing, repositories: Vec::new() };
    let Found { mut listing, repositories, .. } = walk(found, own_files, visit);
    add_tracked(root, tracked, &mut listing);
    for repository in repositories {
        listing.add(&repository, Some(Skip::Submodule));
    }
    Ok(listing)
}

/// A tracked file is source even where the walk did not go, as when a `.gitignore` matches it.
fn add_tracked(root: &Path, tracked: &[Entry], listing: &mut Listing) {
    let mut real_folders = FxHashMap::default();
    // The walk finds what is not UTF-8.
    for path in tracked.iter().filter_map(|entry| str::from_utf8(&entry.path).ok()) {
        // A folder that has become a link would lead out of the root.
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        if !listing.covers(path.as_bytes())
            && folders.all(|folder| {
                *real_folders.entry(folder).or_insert_with(|| !root.join(folder).is_symlink())
            })
            && let Ok(file) = root.join(path).symlink_metadata()
            && !file.is_dir()
        {
            listing.add(path.as_bytes(), obstacle(file.file_type()));
        }
    }
}

/// What a walk has found so far.
struct Found {
    root: PathBuf,
    in_git: bool,
    listing: Listing,
    /// Folders with a repository of their own.
    repositories: Vec<Vec<u8>>,
}

impl Found {
    fn is_worth_visiting(&mut self, entry: &DirEntry) -> bool {
        if TOOL_FOLDERS.iter().any(|name| entry.file_name() == *name) {
            return false;
        }
        let mut path = self.relative(entry.path());
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            if self.in_git && entry.path().join(".git").exists() {
                self.repositories.push(path);
                return false;
            }
            path.push(b'/');
        }
        !self.listing.covers(&path)
    }

    fn add(&mut self, path: &Path, obstacle: Option<Skip>) {
        self.listing.add(&self.relative(path), obstacle);
    }

    fn relative(&self, path: &Path) -> Vec<u8> {
        let names = path
            .strip_prefix(&self.root)
            .unwrap_or(path)
            .iter()
            .map(|name| name.as_encoded_bytes());
        names.collect::<Vec<_>>().join(&b'/')
    }
}

/// Adds what no `.gitignore` matches.
fn walk(found: Found, own_files: &[PathBuf], mut visit: impl FnMut(&Path)) -> Found {
    let root = found.root.clone();
    let in_git = found.in_git;
    // The walker's filter may borrow nothing.
    let shared = Arc::new(Mutex::new(found));
    let for_filter = Arc::clone(&shared);
    let mut walker = WalkBuilder::new(&root);
    walker.hidden(false).ignore(false).require_git(in_git).parents(in_git).git_global(in_git);
    walker.filter_entry(move |entry| lock(&for_filter).is_worth_visiting(entry));
    for entry in walker.build() {
        match entry.map(|entry| (entry.file_type(), entry.into_path())) {
            Ok((Some(kind), path)) if kind.is_dir() => visit(&path),
            Ok((Some(kind), path)) if !own_files.contains(&path) && !layout::is_partial(&path) => {
                lock(&shared).add(&path, obstacle(kind));
            }
            Err(ignore::Error::WithPath { path, err })
                if err.is_io() && path.starts_with(&root) =>
            {
                lock(&shared).add(&path, Some(Skip::Unreadable));
            }
            _ => {}
        }
    }
    drop(walker);
    Arc::into_inner(shared)
        .expect("the walk is over")
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
}

fn lock(found: &Mutex<Found>) -> MutexGuard<'_, Found> {
    found.lock().unwrap_or_else(PoisonError::into_inner)
}

fn obstacle(kind: FileType) -> Option<Skip> {
    if kind.is_symlink() { Some(Skip::Symlink) } else { (!kind.is_file()).then_some(Skip::Special) }
}

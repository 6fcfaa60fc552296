//! Lists the files of a folder: those that git tracks, and those that it does not ignore.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use almanac_format::whole_file;
use almanac_host::ignored::is_tool_folder;
use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Skip;
use super::listing::Listing;
use super::rules::Rules;
use crate::git::{Entry, EntryKind, Git, Ignored};

/// Leaves out `own_files`, and calls `visit` with each folder that it walks.
pub(super) fn list(
    root: &Path,
    git: Option<&Git>,
    rules: Rules,
    own_files: &[PathBuf],
    mut visit: impl FnMut(&Path),
) -> Result<Listing> {
    fs::read_dir(root).with_context(|| format!("cannot list {}", root.display()))?;
    let tracked = git.map(Git::tracked).transpose()?.unwrap_or_default();
    let mut found = Found { root, listing: Listing::new(rules) };
    for submodule in tracked.iter().filter(|entry| entry.kind == EntryKind::Submodule) {
        found.listing.add(&submodule.path, Some(Skip::Submodule));
    }
    let known = with_folders(tracked);
    let mut ignored = Ignored::new(git, root);
    let mut repositories = Vec::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        visit(&folder);
        let Ok(entries) = fs::read_dir(&folder) else {
            found.listing.add(&found.relative(&folder), Some(Skip::Unreadable));
            continue;
        };
        for entry in entries.flatten().filter(|entry| !is_tool_folder(&entry.file_name())) {
            let Ok(kind) = entry.file_type() else { continue };
            let path = entry.path();
            let name = found.relative(&path);
            let slash: &[u8] = if kind.is_dir() { b"/" } else { b"" };
            let spelled = [&name, slash].concat();
            if found.listing.covers(&spelled)
                || (!known.contains(&*spelled)
                    && ignored.contains(path.strip_prefix(root)?, kind.is_dir())?)
            {
                continue;
            }
            if kind.is_dir() && git.is_some() && path.join(".git").exists() {
                repositories.push(name);
            } else if kind.is_dir() {
                folders.push(path);
            } else if !own_files.contains(&path) && !whole_file::is_partial(&path) {
                found.listing.add(&name, obstacle(kind));
            }
        }
    }
    found.add_tracked(tracked);
    for repository in repositories {
        found.listing.add(&repository, Some(Skip::Submodule));
    }
    Ok(found.listing)
}

/// The tracked paths, and their folders with a closing `/`.
pub(crate) fn with_folders(tracked: &[Entry]) -> FxHashSet<&[u8]> {
    let mut paths = FxHashSet::default();
    for Entry { path, .. } in tracked {
        paths.insert(&path[..]);
        for slash in memchr::memrchr_iter(b'/', path) {
            if !paths.insert(&path[..=slash]) {
                break;
            }
        }
    }
    paths
}

/// What a walk has found so far.
struct Found<'a> {
    root: &'a Path,
    listing: Listing,
}

impl Found<'_> {
    /// A tracked file is source even where the walk did not go, and where a sparse checkout leaves
    /// it off the disk.
    fn add_tracked(&mut self, tracked: &[Entry]) {
        let root = self.root;
        let mut real_folders = FxHashMap::default();
        for entry in tracked {
            // The walk finds what is not UTF-8.
            let Ok(path) = str::from_utf8(&entry.path) else { continue };
            // A folder that has become a link would lead out of the root.
            let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            if self.listing.covers(&entry.path)
                || !folders.all(|folder| {
                    *real_folders.entry(folder).or_insert_with(|| !root.join(folder).is_symlink())
                })
            {
                continue;
            }
            match root.join(path).symlink_metadata() {
                Ok(file) if !file.is_dir() => {
                    self.listing.add(&entry.path, obstacle(file.file_type()));
                }
                Err(_) if entry.is_sparse => {
                    self.listing.add_entry(entry).sparse = Some(entry.object)
                }
                _ => {}
            }
        }
    }

    fn relative(&self, path: &Path) -> Vec<u8> {
        let names = path.strip_prefix(self.root).unwrap_or(path).iter();
        names.map(|name| name.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
    }
}

fn obstacle(kind: FileType) -> Option<Skip> {
    if kind.is_symlink() { Some(Skip::Symlink) } else { (!kind.is_file()).then_some(Skip::Special) }
}

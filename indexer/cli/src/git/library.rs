//! Answers through libgit2.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use anyhow::{Context, Result, bail};
use git2::{ErrorCode, IndexEntryExtendedFlag, ObjectType, Oid, Repository};

use super::{Commit, Entry, EntryKind, Location, ObjectId};

/// Deeper than any file system allows. Only a crafted commit gets here.
const MAX_PATH_BYTES: usize = 8192;

pub(super) struct Library {
    git_dir: PathBuf,
    prefix: String,
    /// A handle serves one thread at a time, so each borrows its own.
    idle: Mutex<Vec<Repository>>,
}

impl Library {
    pub(super) fn discover(root: &Path) -> Result<Option<(Self, Location)>> {
        // The check keeps another user's settings from running programs, and libgit2 runs none.
        // With it, a container's bind mount would pass for a plain folder, ignored files and all.
        static UNCHECKED: Once = Once::new();
        // SAFETY: it sets a flag that is read when a repository is opened, which all wait for.
        UNCHECKED.call_once(|| drop(unsafe { git2::opts::set_verify_owner_validation(false) }));
        let repository = match Repository::discover(root) {
            Err(error) if error.code() == ErrorCode::NotFound && !root.join(".git").exists() => {
                return Ok(None);
            }
            repository => repository?,
        };
        let mut prefix = String::new();
        let git_dir = repository.path().canonicalize()?;
        let top = repository.workdir().filter(|_| !root.starts_with(&git_dir));
        if let Some(top) = top {
            for folder in root.strip_prefix(top.canonicalize()?)? {
                prefix.extend([folder.to_str().context("the root's path is not UTF-8")?, "/"]);
            }
        }
        let location = Location {
            prefix: prefix.clone(),
            git_dir: git_dir.clone(),
            common_dir: repository.commondir().canonicalize()?,
            is_bare: top.is_none(),
        };
        Ok(Some((Self { git_dir, prefix, idle: Mutex::new(vec![repository]) }, location)))
    }

    pub(super) fn ignores_root(&self) -> bool {
        !self.prefix.is_empty() && self.ignores(Path::new("")).unwrap_or(false)
    }

    pub(super) fn ignores(&self, path: &Path) -> Result<bool> {
        self.with(|repository| Ok(repository.is_path_ignored(Path::new(&self.prefix).join(path))?))
    }

    /// What `core.excludesFile` names.
    pub(super) fn excludes_file(&self) -> Option<PathBuf> {
        self.with(|repository| Ok(repository.config()?.get_path("core.excludesFile")?)).ok()
    }

    pub(super) fn commit(&self, revision: &str) -> Result<Commit> {
        self.with(|repository| {
            let commit = repository.revparse_single(revision)?.peel_to_commit()?;
            Ok(Commit { id: commit.id().to_string(), time: commit.time().seconds() })
        })
    }

    pub(super) fn files_of(&self, commit: &Commit) -> Result<Vec<Entry>> {
        self.with(|repository| {
            let top = repository.find_commit(commit.id.parse()?)?.tree()?;
            let root =
                match self.prefix.strip_suffix('/').map(|folder| top.get_path(Path::new(folder))) {
                    None => top.id(),
                    Some(Err(error)) if error.code() == ErrorCode::NotFound => {
                        return Ok(Vec::new());
                    }
                    Some(entry) => entry?.id(),
                };
            files_under(repository, root)
        })
    }

    pub(super) fn tracked(&self) -> Result<Vec<Entry>> {
        self.with(|repository| {
            let under_root = |entry: git2::IndexEntry| {
                let path = entry.path.strip_prefix(self.prefix.as_bytes())?.to_vec();
                Some(Entry {
                    path,
                    kind: EntryKind::of_mode(entry.mode),
                    object: ObjectId::new(entry.id.as_bytes())?,
                    is_sparse: IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended)
                        .is_skip_worktree(),
                })
            };
            Ok(repository.index()?.iter().filter_map(under_root).collect())
        })
    }

    pub(super) fn blob(&self, id: &ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        let id = id.to_library().context("the object's id is not SHA-1")?;
        self.with(|repository| {
            let objects = repository.odb()?;
            Ok(if objects.read_header(id)?.0 > limit {
                None
            } else {
                Some(objects.read(id)?.data().to_vec())
            })
        })
    }

    fn with<T>(&self, work: impl FnOnce(&Repository) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let repository = spare.map_or_else(|| Repository::open(&self.git_dir), Ok)?;
        let result = work(&repository);
        idle().push(repository);
        result
    }
}

/// Not `Tree::walk`, which stops at a folder whose name is not UTF-8.
fn files_under(repository: &Repository, root: Oid) -> Result<Vec<Entry>> {
    let mut files = Vec::new();
    let mut folders = vec![(Vec::new(), root)];
    while let Some((folder, tree)) = folders.pop() {
        for entry in repository.find_tree(tree)?.iter() {
            let mut path = [&folder, entry.name_bytes()].concat();
            if entry.kind() != Some(ObjectType::Tree) {
                let kind = EntryKind::of_mode(entry.filemode() as u32);
                files.extend(ObjectId::new(entry.id().as_bytes()).map(|object| Entry {
                    path,
                    kind,
                    object,
                    is_sparse: false,
                }));
            } else if path.len() < MAX_PATH_BYTES {
                path.push(b'/');
                folders.push((path, entry.id()));
            } else {
                bail!("its folders are nested too deeply");
            }
        }
    }
    Ok(files)
}

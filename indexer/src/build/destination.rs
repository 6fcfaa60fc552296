//! Settles where the artifact goes, before any work is spent on it.

use std::fs;
use std::path::{Path, PathBuf};

use almanac_format::Error;
use almanac_format::container::{Container, ContainerWriter};
use almanac_format::layout::{self, WriteGuard};
use anyhow::{Context, Result, ensure};

use crate::git::Git;

pub(super) struct Destination {
    path: PathBuf,
    _guard: WriteGuard,
}

impl Destination {
    pub(super) fn prepare(out: Option<&Path>, root: &Path, git: Option<&Git>) -> Result<Self> {
        let path = match out {
            Some(out) => chosen_by_user(out).with_context(|| format!("cannot write {}", out.display()))?,
            None => in_root(root, git)?,
        };
        let destination = Self { _guard: WriteGuard::beside(&path), path };
        ContainerWriter::create(&destination.path).with_context(|| destination.failure())?;
        Ok(destination)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn failure(&self) -> String {
        format!("cannot write {}, which is left as it was (--out names another place)", self.path.display())
    }
}

fn in_root(root: &Path, git: Option<&Git>) -> Result<PathBuf> {
    let path = layout::checked_index(root)?;
    ensure!(!git.is_some_and(|git| git.tracks_under(layout::FOLDER)), layout::TRACKED_FOLDER);
    layout::create_folder(root).context("name a place that can be written with --out")?;
    Ok(path)
}

fn chosen_by_user(out: &Path) -> Result<PathBuf> {
    if let Ok(existing) = fs::metadata(out) {
        ensure!(existing.is_file(), "it is not a regular file; give --out the name of a file");
        let is_other_data = matches!(Container::open(out), Err(Error::NotAnArtifact));
        let is_named_as_ours = out.extension().is_some_and(|extension| extension == "alm");
        ensure!(is_named_as_ours || !is_other_data, "it is not an artifact and would be lost; choose another name");
    }
    let out = std::path::absolute(out)?;
    let (folder, name) = out.parent().zip(out.file_name()).context("give --out the name of a file")?;
    fs::create_dir_all(folder)?;
    Ok(folder.canonicalize()?.join(name))
}

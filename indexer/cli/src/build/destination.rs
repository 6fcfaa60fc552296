//! Settles where the artifact goes, before any work is spent on it.

use std::path::{Path, PathBuf};

use almanac_format::whole_file;
use almanac_format::whole_file::WriteGuard;
use almanac_host::layout;
use anyhow::{Context, Result};

pub(super) struct Destination {
    path: PathBuf,
    _guard: WriteGuard,
}

impl Destination {
    pub(super) fn prepare(out: Option<&Path>, root: &Path) -> Result<Self> {
        let path = match out {
            Some(out) => layout::prepare_named_index(out)?,
            None => in_root(root)?,
        };
        let destination = Self { _guard: WriteGuard::beside(&path), path };
        whole_file::partial_beside(&destination.path).with_context(|| destination.failure())?;
        Ok(destination)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn failure(&self) -> String {
        format!(
            "cannot write {}, which is left as it was (--out names another place)",
            self.path.display()
        )
    }
}

fn in_root(root: &Path) -> Result<PathBuf> {
    let path = layout::checked_index(root)?;
    almanac_host::git::refuse_tracked_folder(root)?;
    layout::create_folder(root).context("name a place that can be written with --out")?;
    Ok(path)
}

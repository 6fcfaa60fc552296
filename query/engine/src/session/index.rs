//! Holds the newest artifact. A call keeps the one that it started with, so a swap never disturbs
//! it.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use almanac_format::Artifact;
use almanac_host::platform::Stamp;
use almanac_host::{git, layout};

use super::checkout::Checkout;
use super::{Kept, Session};

/// An open artifact and all that is derived from it.
pub struct Index {
    pub artifact: Artifact,
    pub checkout: Checkout,
    pub kept: Kept,
    /// A file that was last changed before this is as the artifact has it.
    pub time: SystemTime,
    stamp: Stamp,
}

#[derive(Default)]
pub(super) struct Slot {
    held: Mutex<Option<Arc<Index>>>,
    opened: AtomicU64,
}

impl Slot {
    pub(super) fn opened(&self) -> u64 {
        self.opened.load(Ordering::Relaxed)
    }

    /// The artifact to answer from, with a warning if a newer one could not be opened; or why there
    /// is none.
    pub(super) fn current(
        &self,
        session: &Session,
    ) -> Result<(Arc<Index>, Option<String>), String> {
        let path = session.index_path();
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        // Taken before the file is opened, so that a swap in between is noticed by the next call.
        let stamp = std::fs::metadata(&path).map(|metadata| Stamp::of(&metadata));
        if let (Some(index), Ok(stamp)) = (&*held, &stamp) {
            if index.stamp == *stamp {
                return Ok((index.clone(), None));
            }
            // A file that was overwritten in place has changed under its map, which can no longer
            // be read.
            if index.stamp.is_same_file(stamp) {
                *held = None;
            }
        }
        let opened = stamp
            .map_err(|error| unreadable(session, &path, &error))
            .and_then(|it| open(session, &path, it));
        match (opened, held.clone()) {
            (Ok(index), _) => {
                self.opened.fetch_add(1, Ordering::Relaxed);
                Ok((held.insert(Arc::new(index)).clone(), None))
            }
            (Err(why), Some(previous)) => {
                Ok((previous, Some(format!("Answered from the previous artifact: {why}"))))
            }
            (Err(why), None) => Err(why),
        }
    }
}

fn open(session: &Session, path: &Path, stamp: Stamp) -> Result<Index, String> {
    if session.options.index.is_none() {
        layout::checked_index(&session.root).map_err(|error| error.to_string())?;
        if git::tracks_own_folder(&session.root).map_err(|error| error.to_string())? {
            return Err(format!(
                "{} is tracked by git, so it may be anyone's; run `git rm -r --cached {}` and \
                 `almanac-index build --clean`, or pass it as --index if you trust it",
                path.display(),
                layout::FOLDER
            ));
        }
    }
    let artifact = Artifact::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
    if let Some(shard) = &artifact.manifest().shard {
        return Err(format!(
            "{} is only shard {shard}; pass every shard to `almanac-index build --base`",
            path.display()
        ));
    }
    let built = path.metadata().and_then(|file| file.modified()).ok();
    let is_own = path == layout::index(&session.root) || session.options.index.is_some();
    let time = built.filter(|_| is_own).unwrap_or(SystemTime::UNIX_EPOCH);
    Ok(Index { artifact, checkout: Checkout::default(), kept: Kept::default(), time, stamp })
}

fn unreadable(session: &Session, path: &Path, error: &std::io::Error) -> String {
    let path = path.display();
    let root = session.root.display();
    match (error.kind(), &session.options.index) {
        (ErrorKind::NotFound, Some(_)) => {
            format!("no index at {path}; run `almanac-index build REPO --out {path}`")
        }
        (ErrorKind::NotFound, None) => {
            format!("no index at {path}; run `almanac-index build` in {root}")
        }
        _ => format!("cannot read {path}: {error}"),
    }
}

//! Holds the newest artifact. A call keeps the one that it started with, so a swap never disturbs
//! it.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use almanac_format::Artifact;
use almanac_format::overlay::{self, Overlay};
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
    overlay_stamp: Option<Stamp>,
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
        // Taken before the files are opened, so that a swap in between is noticed by the next call.
        let stamp_of = |path: &Path| std::fs::metadata(path).map(|metadata| Stamp::of(&metadata));
        let overlay_stamp = stamp_of(&overlay::path_beside(&path)).ok();
        let is_current = |index: &&Arc<Index>| {
            index.overlay_stamp == overlay_stamp && stamp_of(&path).ok() == Some(index.stamp)
        };
        if let Some(index) = held.as_ref().filter(is_current) {
            return Ok((index.clone(), None));
        }
        let overlay = overlay_stamp.and_then(|_| Overlay::beside(&path));
        let stamp = stamp_of(&path).map_err(|error| unreadable(session, &path, &error));
        // A file that was overwritten in place has changed under its map, which can no longer be
        // read.
        held.take_if(|index| {
            stamp.as_ref().is_ok_and(|it| index.stamp != *it && index.stamp.is_same_file(it))
        });
        let opened = stamp.and_then(|stamp| {
            let (artifact, time) = match held.as_ref().filter(|index| index.stamp == stamp) {
                Some(index) => (index.artifact.with(overlay), index.time),
                None => open(session, &path).map(|(stored, time)| (stored.with(overlay), time))?,
            };
            let checkout = Checkout::default();
            Ok(Index { artifact, checkout, kept: Kept::default(), time, stamp, overlay_stamp })
        });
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

/// The artifact, and its [`Index::time`].
fn open(session: &Session, path: &Path) -> Result<(Artifact, SystemTime), String> {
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
    Ok((artifact, time))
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

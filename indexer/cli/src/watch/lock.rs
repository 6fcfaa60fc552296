//! Lets one watcher work on a checkout at a time. The system releases the lock when its holder
//! dies.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use almanac_host::catch_up::LOCK_FILE;
use almanac_host::layout;
use almanac_host::terminal::tell;
use anyhow::{Context, Result};

pub(super) struct WatchLock {
    path: PathBuf,
    _file: File,
}

impl WatchLock {
    pub(super) fn wait_for(root: &Path) -> Result<Self> {
        almanac_host::git::refuse_tracked_folder(root)?;
        loop {
            let path = layout::checked_file(root, LOCK_FILE)?;
            layout::create_folder(root)?;
            let file = take(&path).with_context(|| format!("cannot lock {}", path.display()))?;
            let lock = Self { path, _file: file };
            if lock.is_held() {
                return Ok(lock);
            }
        }
    }

    /// False once the file has been deleted, as by `git clean -x`, after which it keeps no other
    /// watcher out.
    pub(super) fn is_held(&self) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|holder| holder == std::process::id().to_string())
    }
}

fn take(path: &Path) -> std::io::Result<File> {
    let mut file = File::options().create(true).append(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            tell("Another watcher has this checkout; waiting to take over from it");
            file.lock()?;
        }
        locked => locked?,
    }
    file.set_len(0)?;
    write!(file, "{}", std::process::id())?;
    Ok(file)
}

//! How a call has the watcher take in the edits that came before it.
//!
//! The caller leaves an empty file in the root's folder. File events come in order, so a watcher
//! that hears of that file has heard of every earlier edit. It builds if it must, and then removes
//! the file, or writes into it why it could not build. This reaches whichever watcher has the
//! checkout, whoever started it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::layout;

/// In the root's folder. A watcher keeps it locked.
pub const LOCK_FILE: &str = "watch.lock";
const PREFIX: &str = "catch-up-";
/// A watcher with nothing to build answers within this.
const FIRST_PAUSE: Duration = Duration::from_micros(100);
/// Short beside the time that it takes for an edit.
const LONGEST_PAUSE: Duration = Duration::from_micros(500);

/// Whether there is a watcher to ask.
pub fn is_watched(root: &Path) -> bool {
    let lock = layout::checked_file(root, LOCK_FILE).and_then(File::open);
    lock.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub struct Request(PathBuf);

pub enum Answer {
    CaughtUp,
    Failed(String),
}

impl Request {
    pub fn make(root: &Path) -> io::Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let path = layout::checked_file(root, &format!("{PREFIX}{}-{number}", std::process::id()))?;
        layout::create_folder(root)?;
        File::create(&path)?;
        Ok(Self(path))
    }

    /// `None` if the watcher has not answered in time.
    pub fn wait(&self, patience: Duration) -> Option<Answer> {
        let start = Instant::now();
        let mut pause = FIRST_PAUSE;
        loop {
            let Ok(reason) = fs::read_to_string(&self.0) else { return Some(Answer::CaughtUp) };
            if !reason.is_empty() {
                let _ = fs::remove_file(&self.0);
                return Some(Answer::Failed(reason));
            }
            if start.elapsed() >= patience {
                return None;
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// For a caller that no longer waits.
    pub fn withdraw(self) {
        let _ = fs::remove_file(&self.0);
    }

    /// The unanswered request at a path in a root's folder, if there is one.
    pub fn at(path: &Path) -> Option<Self> {
        let is_open = path.file_name()?.to_str()?.starts_with(PREFIX)
            && path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        is_open.then(|| Self(path.to_owned()))
    }

    pub fn all_open(root: &Path) -> Vec<Self> {
        let entries = fs::read_dir(root.join(layout::FOLDER)).into_iter().flatten().flatten();
        entries.filter_map(|entry| Self::at(&entry.path())).collect()
    }

    /// If this fails, the caller stops waiting by itself.
    pub fn answer(self, answer: &Answer) {
        let _ = match answer {
            Answer::CaughtUp => fs::remove_file(&self.0),
            Answer::Failed(reason) => (File::options().write(true).open(&self.0))
                .and_then(|mut file| file.write_all(reason.as_bytes())),
        };
    }
}

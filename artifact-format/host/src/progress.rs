//! How far a checkout's first index is. The process that makes it keeps a file up to date, and any
//! other can read that.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::layout;

const FILE: &str = "progress";
const INTERVAL: Duration = Duration::from_millis(250);
/// The file is overwritten at one length, so that a reader never finds it empty.
const BYTES: usize = 100;
/// An older file was left by a process that was killed.
const MAX_AGE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    Pulling { bytes: u64, of: u64 },
    Building { files: u64, of: u64 },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Pulling { of: 0, .. } => write!(f, "looking for it in the store"),
            Self::Pulling { bytes, of } => write!(f, "{}% pulled", bytes.saturating_mul(100) / of),
            Self::Building { of: 0, .. } => write!(f, "listing the files"),
            Self::Building { files, of } if files < of => write!(f, "{files} of {of} files parsed"),
            Self::Building { of, .. } => {
                write!(f, "all {of} files parsed; adding history, calls and vectors")
            }
        }
    }
}

/// Runs `work`, and meanwhile publishes what `progress` says if the root has no index. Failing to
/// publish harms nothing.
pub fn while_first<T>(
    root: &Path,
    progress: impl Fn() -> Progress + Send,
    work: impl FnOnce() -> T,
) -> T {
    let file = layout::checked_file(root, FILE).ok().filter(|_| !layout::index(root).exists());
    let Some(file) = file else { return work() };
    let (working, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let _ = write(&file, progress());
            }
            let _ = fs::remove_file(&file);
        });
        let _working = working;
        work()
    })
}

fn write(file: &Path, progress: Progress) -> io::Result<()> {
    let text = format!("{:BYTES$}", serde_json::to_string(&progress)?);
    File::options().write(true).create(true).truncate(false).open(file)?.write_all(text.as_bytes())
}

pub fn read(root: &Path) -> Option<Progress> {
    let file = layout::checked_file(root, FILE).ok()?;
    let metadata = file.metadata().ok().filter(|it| it.is_file() && it.len() == BYTES as u64)?;
    metadata.modified().ok()?.elapsed().ok().filter(|age| *age < MAX_AGE)?;
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

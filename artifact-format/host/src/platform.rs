//! All that differs between operating systems.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// What must stand before a command that is a script, as `npx` is, for a program to start it.
pub const SCRIPT_HOST: &[&str] = if cfg!(windows) { &["cmd", "/c"] } else { &[] };

/// Whether one watch serves a whole tree. macOS allows a process few watches, and on Windows a
/// watch below a folder keeps that from being renamed. Linux pays for each folder either way.
pub const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

/// Changes when a file is written or replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    identity: Option<(u64, u64)>,
    length: u64,
    modified: Option<SystemTime>,
    /// Unlike the time of modification, no program can set this one back.
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            (Some((metadata.dev(), metadata.ino())), (metadata.ctime(), metadata.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let (identity, changed) = (None, (0, 0));
        Self { identity, length: metadata.len(), modified: metadata.modified().ok(), changed }
    }

    /// Whether the file was written, made or moved at this time or later.
    pub fn is_since(&self, time: SystemTime) -> bool {
        let (seconds, nanoseconds) = self.changed;
        let changed = Duration::new(seconds.unsigned_abs(), nanoseconds as u32);
        self.modified.is_none_or(|modified| modified >= time)
            || time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| changed >= time)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity.is_some() && self.identity == other.identity
    }
}

/// An open folder. Looking at what is under it spares the system the way there.
pub struct Tree(#[cfg(unix)] File, #[cfg(not(unix))] std::path::PathBuf);

impl Tree {
    pub fn open(root: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        return File::open(root).map(Self);
        #[cfg(not(unix))]
        Ok(Self(root.to_owned()))
    }

    /// Whether what is at a path has gone, or [is since](Stamp::is_since) a time.
    pub fn is_touched(&self, path: &str, time: SystemTime) -> bool {
        #[cfg(unix)]
        {
            use rustix::fs::{AtFlags, statat};
            let time = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let time = (time.as_secs() as _, time.subsec_nanos() as _);
            statat(&self.0, path, AtFlags::SYMLINK_NOFOLLOW).ok().is_none_or(|it| {
                (it.st_mtime, it.st_mtime_nsec) >= time || (it.st_ctime, it.st_ctime_nsec) >= time
            })
        }
        #[cfg(not(unix))]
        self.0.join(path).symlink_metadata().ok().is_none_or(|it| Stamp::of(&it).is_since(time))
    }
}

/// Opens a file under a root, unless any part of the way there is a symbolic link. It never waits
/// on a FIFO.
#[cfg(unix)]
pub fn open_without_links(root: &Path, path: &str) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, open, openat};
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    // One call does it all, unless the kernel is older than 5.6 or a sandbox forbids the call.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, ResolveFlags, openat2};
        if let Ok(file) =
            openat2(CWD, root.join(path), flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)
        {
            return Ok(file.into());
        }
    }
    let root = open(root, flags, Mode::empty())?;
    Ok(path
        .split('/')
        .try_fold(root, |folder, part| openat(folder, part, flags, Mode::empty()))?
        .into())
}

#[cfg(not(unix))]
pub fn open_without_links(root: &Path, path: &str) -> io::Result<File> {
    let path = path.split('/').fold(root.to_owned(), |folder, part| folder.join(part));
    if path.canonicalize()? != path {
        return Err(io::Error::other("the path passes through a link"));
    }
    File::open(path)
}

/// Changes when the parent dies, because the orphan is adopted. `None` where that cannot be told.
pub fn parent_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

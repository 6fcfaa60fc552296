//! Writes a file whole or not at all, and clears away what killed writers left behind.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

const PARTIAL_PREFIX: &str = ".almanac-partial-";
const LOCK_ATTEMPTS: usize = 20;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// Held while an artifact is written. The writer that finds itself alone removes what killed ones
/// left behind.
pub struct WriteGuard {
    _folder: Option<File>,
}

impl WriteGuard {
    /// Where folders cannot be locked, nothing is removed.
    pub fn beside(artifact: &Path) -> Self {
        let lock = |folder: &Path| {
            let handle = File::open(folder).ok()?;
            if handle.try_lock().is_ok() {
                remove_partial_files(folder);
            }
            // Another writer's sweep is brief. Any other program's lock on the folder is not waited
            // out.
            let pause = |_: &_| std::thread::sleep(LOCK_PAUSE);
            (0..LOCK_ATTEMPTS)
                .any(|_| handle.try_lock_shared().inspect_err(pause).is_ok())
                .then_some(handle)
        };
        Self { _folder: lock(parent_of(artifact)) }
    }
}

/// A new file that is removed when dropped, unless [`put_in_place`] makes it `destination`.
pub fn partial_beside(destination: &Path) -> io::Result<NamedTempFile> {
    // Opened like any other file, so that the umask decides who may read it and not tempfile's
    // 0600.
    tempfile::Builder::new()
        .prefix(PARTIAL_PREFIX)
        .make_in(parent_of(destination), |path| File::create_new(path))
}

/// Gives an artifact the time from which files may differ from it: when the reading of the working
/// tree began. One that is of a commit says nothing of the working tree, and gets the epoch.
pub fn date(partial: &NamedTempFile, reading_time: Option<SystemTime>) {
    // Where this fails, the time of writing has to do.
    let _ = partial.as_file().set_modified(reading_time.unwrap_or(SystemTime::UNIX_EPOCH));
}

/// Renames and never overwrites, so whoever has mapped the old file keeps it whole. The bytes
/// reach the disk before the name does, and the name before this returns.
pub fn put_in_place(partial: NamedTempFile, destination: &Path) -> io::Result<()> {
    partial.as_file().sync_data()?;
    partial.persist(destination).map_err(|error| error.error)?;
    flush_folder(parent_of(destination))
}

/// Not every system can open a folder, and not every file system can flush one.
fn flush_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).map_or(Ok(()), |folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        flushed => flushed,
    }
}

/// Writes a small file whole or not at all, and creates its folder.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(parent_of(path))?;
    let mut partial = partial_beside(path)?;
    partial.write_all(bytes)?;
    put_in_place(partial, path)
}

/// `.` for a bare name.
pub fn parent_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a file is an artifact that is still being written, or that a killed writer left behind.
pub fn is_partial(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(PARTIAL_PREFIX.as_bytes()))
}

fn remove_partial_files(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_partial(path)) {
        // One that stays only wastes space.
        let _ = fs::remove_file(path);
    }
}

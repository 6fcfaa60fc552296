//! Where Almanac keeps its files: in a checkout, and in the user's own folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::Error;
use crate::container::{Container, ContainerWriter};

/// The folder under a root that holds the artifact. It can be deleted at any time.
pub const FOLDER: &str = ".almanac";
/// The name of the settings file, both in a root and in the user's config folder.
pub const SETTINGS_FILE: &str = "almanac.toml";
/// Why a folder that git tracks is refused: whatever is in it came with the repository, and may say
/// anything.
pub const TRACKED_FOLDER: &str =
    "git tracks files in .almanac/, so Almanac does not trust them; run `git rm -rf .almanac`";

const INDEX_FILE: &str = "index.alm";
const LOCK_ATTEMPTS: usize = 20;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// The nearest folder, from `start` upwards, that has an artifact or a `.git`; or else `start`.
pub fn find_root(start: &Path) -> &Path {
    start.ancestors().find(|folder| is_root(folder)).unwrap_or(start)
}

/// Whether a folder is a repository, and not just where a process was started.
pub fn is_root(folder: &Path) -> bool {
    index(folder).exists() || folder.join(".git").exists()
}

/// Where a root's artifact lies. To open it, use [`checked_index`].
pub fn index(root: &Path) -> PathBuf {
    root.join(FOLDER).join(INDEX_FILE)
}

/// Where a root's artifact lies, whether or not it exists.
///
/// # Errors
/// If the way there is a symbolic link, with which a cloned repository could aim reads and writes
/// anywhere.
pub fn checked_index(root: &Path) -> io::Result<PathBuf> {
    checked_file(root, INDEX_FILE)
}

/// As [`checked_index`], for any file in the folder.
pub fn checked_file(root: &Path, name: &str) -> io::Result<PathBuf> {
    let folder = root.join(FOLDER);
    let file = folder.join(name);
    let link = [&folder, &file].into_iter().find(|path| path.is_symlink());
    match link {
        Some(link) => Err(io::Error::other(format!(
            "{} is a symbolic link, which Almanac does not follow; remove it, then build or pull \
             again",
            link.display()
        ))),
        None => Ok(file),
    }
}

/// Creates a root's folder, which hides itself from git, and returns it.
pub fn create_folder(root: &Path) -> io::Result<PathBuf> {
    let ignore_file = checked_file(root, ".gitignore")?;
    let folder = root.join(FOLDER);
    let created = match fs::create_dir(&folder) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ if fs::metadata(&ignore_file).is_ok_and(|file| file.len() > 0) => Ok(()),
        _ => fs::write(&ignore_file, "*\n"),
    };
    created.map_err(|error| {
        io::Error::new(error.kind(), format!("cannot create {}: {error}", folder.display()))
    })?;
    Ok(folder)
}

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
        Self { _folder: lock(folder_of(artifact)) }
    }
}

/// A new file that is removed when dropped, unless [`put_in_place`] makes it `destination`.
pub fn partial_beside(destination: &Path) -> io::Result<NamedTempFile> {
    // Opened like any other file, so that the umask decides who may read it and not tempfile's
    // 0600.
    tempfile::Builder::new()
        .prefix(ContainerWriter::TEMPORARY_PREFIX)
        .make_in(folder_of(destination), |path| File::create_new(path))
}

/// Renames and never overwrites, so whoever has mapped the old file keeps it whole. The bytes
/// reach the disk before the name does, and the name before this returns.
pub fn put_in_place(partial: NamedTempFile, destination: &Path) -> io::Result<()> {
    partial.as_file().sync_data()?;
    partial.persist(destination).map_err(|error| error.error)?;
    flush_folder(folder_of(destination))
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
    fs::create_dir_all(folder_of(path))?;
    let mut partial = partial_beside(path)?;
    partial.write_all(bytes)?;
    put_in_place(partial, path)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Checks a path that a user named for an artifact, creates its folder, and returns it in absolute
/// form.
pub fn prepare_named_index(path: &Path) -> io::Result<PathBuf> {
    let refuse = |why| Err(io::Error::other(format!("cannot write {}: {why}", path.display())));
    let is_other_data = || {
        path.extension().is_none_or(|extension| extension != "alm")
            && matches!(Container::open(path), Err(Error::NotAnArtifact))
    };
    match (path.file_name(), fs::metadata(path).map(|existing| existing.is_file())) {
        (None, _) | (_, Ok(false)) => refuse("it is not a regular file; name a file".to_owned()),
        (_, Ok(true)) if is_other_data() => {
            refuse("it is not an artifact and would be lost; choose another name".to_owned())
        }
        (Some(name), _) => match fs::create_dir_all(folder_of(path))
            .and_then(|()| folder_of(path).canonicalize())
        {
            Ok(folder) => Ok(folder.join(name)),
            Err(error) => refuse(error.to_string()),
        },
    }
}

/// Whether a file is an artifact that is still being written, or that a killed writer left behind.
pub fn is_partial(path: &Path) -> bool {
    path.file_name().is_some_and(|name| {
        name.as_encoded_bytes().starts_with(ContainerWriter::TEMPORARY_PREFIX.as_bytes())
    })
}

fn remove_partial_files(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_partial(path)) {
        // One that stays only wastes space.
        let _ = fs::remove_file(path);
    }
}

/// Almanac's folder for what it can make again: models, word tables, ONNX Runtime. It may not exist
/// yet.
pub fn user_cache() -> Option<PathBuf> {
    user_folder("ALMANAC_CACHE_DIR", dirs::cache_dir)
}

/// Almanac's folder for the user's settings and pinned keys. It may not exist yet.
pub fn user_config() -> Option<PathBuf> {
    user_folder("ALMANAC_CONFIG_DIR", dirs::config_dir)
}

fn user_folder(variable: &str, standard: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    match std::env::var_os(variable) {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(standard()?.join("almanac")),
    }
}

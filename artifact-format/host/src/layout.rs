//! Where Almanac keeps its files: in a checkout, and in the user's own folders.

use std::fs::{self};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use almanac_format::Error;
use almanac_format::container::Container;
use almanac_format::whole_file::parent_of;

/// The folder under a root that holds the artifact. It can be deleted at any time.
pub const FOLDER: &str = ".almanac";
/// The name of the settings file, both in a root and in the user's config folder.
pub const SETTINGS_FILE: &str = "almanac.toml";
/// Why a folder that git tracks is refused: whatever is in it came with the repository, and may say
/// anything.
pub(crate) const TRACKED_FOLDER: &str =
    "git tracks files in .almanac/, so Almanac does not trust them; run `git rm -rf .almanac`";

const INDEX_FILE: &str = "index.alm";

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
        (Some(name), _) => match fs::create_dir_all(parent_of(path))
            .and_then(|()| parent_of(path).canonicalize())
        {
            Ok(folder) => Ok(folder.join(name)),
            Err(error) => refuse(error.to_string()),
        },
    }
}

/// The folders in which a package keeps what it carries: `under_prefix` beside `bin`, or the
/// program's own, since installers on Windows copy that one alone.
pub fn installed(under_prefix: &str) -> Vec<PathBuf> {
    let program = std::env::current_exe().and_then(|program| program.canonicalize()).ok();
    let beside = program.as_deref().and_then(Path::parent);
    let prefix = beside.and_then(Path::parent);
    prefix
        .map(|prefix| prefix.join(under_prefix))
        .into_iter()
        .chain(beside.map(Into::into))
        .collect()
}

/// Where Python's packages may be, if a wheel installed this program: `site-packages` is in `lib`
/// on Windows, and in `lib/python3.N` elsewhere.
pub fn python_packages() -> Vec<PathBuf> {
    let Some(lib) = installed("lib").into_iter().next() else { return Vec::new() };
    let versions = lib.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    versions.chain([lib]).map(|folder| folder.join("site-packages")).collect()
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

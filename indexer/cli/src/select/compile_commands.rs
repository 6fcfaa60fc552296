//! Finds the `compile_commands.json` that a build of C or C++ has left in a working tree.

use std::path::{Path, PathBuf};

use almanac_format::decode::Decoded;

use super::working_tree::read_file;

pub(crate) const NAME: &str = "compile_commands.json";
/// How the names of build folders start. Each configuration may have its own below.
const BUILD_FOLDERS: [&str; 4] = ["build", "_build", "cmake-build", "out"];
/// Parsing takes about five times as much memory.
const MAX_BYTES: usize = 128 << 20;

/// Empty if it is too large, or no text.
pub(super) fn find(root: &Path) -> Option<String> {
    let bytes = read_file(&folder(root)?.join(NAME), MAX_BYTES).ok()?;
    Some(bytes.and_then(|bytes| Some(Decoded::of(&bytes)?.text)).unwrap_or_default())
}

/// The folder of the one that counts.
pub(crate) fn folder(root: &Path) -> Option<PathBuf> {
    let is_for_builds = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        BUILD_FOLDERS.iter().any(|start| name.starts_with(start))
    };
    let builds: Vec<_> = folders_in(root).into_iter().filter(is_for_builds).collect();
    let below = builds.iter().flat_map(|folder| folders_in(folder));
    let mut folders = [root.to_owned()].into_iter().chain(builds.clone()).chain(below);
    folders.find(|folder| folder.join(NAME).symlink_metadata().is_ok_and(|it| it.is_file()))
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
    let mut paths: Vec<_> = folders.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

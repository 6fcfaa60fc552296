//! Lists files where git cannot be asked.

use std::path::Path;

use almanac_host::ignored::{IgnoreFiles, is_tool_folder};

/// The regular files under a root that no ignore file matches, by their paths from it. Only the
/// folders that `enters` accepts are listed; their paths end in `/`.
pub fn files(root: &Path, enters: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    files_from(root, vec![String::new()], move |path| !path.ends_with('/') || enters(path))
}

/// As [`files`], in these folders alone, and of the files and folders that are `wanted`.
pub(super) fn files_from(
    root: &Path,
    mut folders: Vec<String>,
    wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = String> {
    let mut ignored = None;
    let next_folder = move || {
        let folder = folders.pop()?;
        let mut files = Vec::new();
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let (Some(text), Ok(kind)) = (name.to_str(), entry.file_type()) else { continue };
            let path = format!("{folder}{text}");
            let spelled = if kind.is_dir() { format!("{path}/") } else { path.clone() };
            if is_tool_folder(&name) || !wanted(&spelled) {
                continue;
            }
            let ignored = ignored.get_or_insert_with(|| IgnoreFiles::of(root));
            if ignored.contains(Path::new(&path), kind.is_dir()) {
                continue;
            }
            if kind.is_dir() {
                folders.push(spelled);
            } else if kind.is_file() {
                files.push(path);
            }
        }
        Some(files)
    };
    std::iter::from_fn(next_folder).flatten()
}

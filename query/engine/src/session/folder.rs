//! Lists files where git cannot be asked.

use std::path::Path;

use almanac_host::ignored::{IgnoreFiles, is_tool_folder};

/// The regular files under a root that no ignore file matches, by their paths from it. Only the
/// folders that `enters` accepts are listed; their paths end in `/`.
pub fn files(root: &Path, enters: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let mut ignored = IgnoreFiles::of(root);
    let mut folders = vec![String::new()];
    let next_folder = move || {
        let folder = folders.pop()?;
        let mut files = Vec::new();
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let (Some(text), Ok(kind)) = (name.to_str(), entry.file_type()) else { continue };
            let path = format!("{folder}{text}");
            if is_tool_folder(&name) || ignored.contains(Path::new(&path), kind.is_dir()) {
                continue;
            }
            if kind.is_dir() {
                folders.extend(Some(path + "/").filter(|folder| enters(folder)));
            } else if kind.is_file() {
                files.push(path);
            }
        }
        Some(files)
    };
    std::iter::from_fn(next_folder).flatten()
}

//! The parts of a path as the artifact spells it: from the root, with `/`, and with a closing `/`
//! for a folder.

/// The folder that holds a file or a folder, with its closing `/`; empty at the root.
pub fn folder_of(path: &str) -> &str {
    &path[..path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1)]
}

/// What follows [`folder_of`].
pub fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// How many folders lie between the root and a file.
pub fn depth_of(path: &str) -> usize {
    path.matches('/').count()
}

/// Whether the last whole parts of `path` are `tail`.
pub fn ends_with_parts(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

#[test]
fn files_and_folders_split_alike() {
    for (path, parts) in
        [("a/b.py", ("a/", "b.py")), ("a/b/", ("a/", "b/")), ("a/", ("", "a/")), ("", ("", ""))]
    {
        assert_eq!((folder_of(path), name_of(path)), parts);
    }
}

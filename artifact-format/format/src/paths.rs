//! Paths as the artifact spells them: from the root, with `/`.

/// Empty at the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// What follows [`prefix_of`].
pub fn file_name(path: &str) -> &str {
    &path[prefix_of(path).len()..]
}

/// What stands before and after the last dot of a file's name. Without one, the second is empty.
pub fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((path, ""))
}

/// [`folder_of`] a file or a folder, with the closing `/` by which a path starts with it.
pub fn prefix_of(path: &str) -> &str {
    let folder = folder_of(path.trim_end_matches('/'));
    &path[..folder.len() + usize::from(!folder.is_empty())]
}

/// In lower case and without the dot; empty if there is none.
pub fn extension(path: &str) -> String {
    split_extension(path).1.to_ascii_lowercase()
}

/// How many folders lie between the root and a file.
pub fn depth_of(path: &str) -> usize {
    path.matches('/').count()
}

/// Whether the last whole parts of `path` are `tail`.
pub fn ends_with_parts(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

/// A folder, the one above it, and so on up to the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// A path below a folder, without `.` and `..`; `None` if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = folder.to_owned();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(folder_of(&path).len()),
            _ => path.extend([if path.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(path)
}

#[test]
fn files_and_folders_split_alike() {
    for (path, parts) in
        [("a/b.py", ("a/", "b.py")), ("a/b/", ("a/", "b/")), ("a/", ("", "a/")), ("", ("", ""))]
    {
        assert_eq!((prefix_of(path), file_name(path)), parts);
    }
}

#[test]
fn a_dot_in_a_folder_starts_no_extension() {
    assert_eq!(split_extension("a.b/c.d.ts"), ("a.b/c.d", "ts"));
    assert_eq!(split_extension("a.b/Makefile"), ("a.b/Makefile", ""));
}

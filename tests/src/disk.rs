//! Looks at the files that the programs wrote, and damages them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The paths in a folder, sorted.
#[track_caller]
pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The bytes of every file under a folder.
#[track_caller]
pub fn contents(folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let of = |path: PathBuf| {
        if path.is_dir() {
            contents(path)
        } else {
            [(path.clone(), fs::read(path).unwrap())].into()
        }
    };
    entries(folder).into_iter().flat_map(of).collect()
}

#[track_caller]
pub fn assert_same_bytes(one: impl AsRef<Path>, other: impl AsRef<Path>) {
    let one = one.as_ref();
    let other = other.as_ref();
    assert!(
        fs::read(one).unwrap() == fs::read(other).unwrap(),
        "{} differs from {}",
        one.display(),
        other.display()
    );
}

/// Flips a bit in the middle of a file.
pub fn damage(path: impl AsRef<Path>) {
    let mut bytes = fs::read(&path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(path, bytes).unwrap();
}

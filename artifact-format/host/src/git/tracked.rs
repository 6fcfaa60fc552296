//! Whether Almanac's own folder came with the repository. Every command asks, so git's index is
//! looked at before git is run.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use memchr::memmem;

use super::{command_with_patterns, common_folder_of, finish, folder_of, top_of};
use crate::layout;

/// Of an index, which is sorted by path. Few repositories have more entries before `.almanac`.
const HEAD_BYTES: u64 = 16 << 10;
/// Every spelling of the folder's name, and of what is in it, sorts before this.
const BEYOND: &[u8] = b".almanad";

// Versions 2 and 3 of the index, with SHA-1, as gitformat-index(5) has them.
const HEADER_BYTES: usize = 12;
const FLAGS_AT: usize = 60;
const NAME_LENGTH: u16 = 0xfff;
const EXTENDED: u16 = 0x4000;

/// Whether git tracks the root's [`layout::FOLDER`] or anything in it, in any letter case. Git runs
/// only if its index may hold that name.
///
/// # Errors
/// If it may, and git cannot tell. The folder is then no more to be trusted than a tracked one.
pub fn tracks_own_folder(root: &Path) -> io::Result<bool> {
    if !folder_of(root).is_some_and(|git| may_track_own_folder(root, &git)) {
        return Ok(false);
    }
    let pattern = format!(":(icase){}", layout::FOLDER);
    match finish(command_with_patterns(root), "ls-files", &["-z", "--", &pattern]) {
        Ok(paths) => Ok(!paths.is_empty()),
        Err(error) => Err(io::Error::other(format!(
            "{}/ may have come with the repository, so Almanac does not trust it until git can \
             tell ({error})",
            layout::FOLDER
        ))),
    }
}

/// Fails unless what is in the root's [`layout::FOLDER`] is known not to have come with the
/// repository.
pub fn refuse_tracked_folder(root: &Path) -> io::Result<()> {
    if tracks_own_folder(root)? { Err(io::Error::other(layout::TRACKED_FOLDER)) } else { Ok(()) }
}

fn may_track_own_folder(root: &Path, git: &Path) -> bool {
    // A split index keeps most of its entries in one of these.
    let entries = fs::read_dir(git).into_iter().flatten().flatten();
    let shared =
        entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"sharedindex."));
    let head_may_do = top_of(root) == Some(root) && uses_sha1(root);
    let read = |index| {
        let mut file = File::open(index)?;
        let mut bytes = Vec::new();
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
        if !head_may_do || gets_beyond(&bytes).is_none() {
            file.read_to_end(&mut bytes)?;
        }
        io::Result::Ok(bytes)
    };
    std::iter::once(git.join("index")).chain(shared.map(|entry| entry.path())).any(|index| {
        read(index).map_or_else(|error| error.kind() != ErrorKind::NotFound, may_name_own_folder)
    })
}

fn uses_sha1(root: &Path) -> bool {
    let config = common_folder_of(root).and_then(|git| fs::read(git.join("config")).ok());
    config
        .is_some_and(|config| memmem::find(&config.to_ascii_lowercase(), b"objectformat").is_none())
}

/// `Some` if the start of an index has an entry that sorts after Almanac's folder.
fn gets_beyond(head: &[u8]) -> Option<()> {
    let mut rest = head.get(HEADER_BYTES..).filter(|_| matches!(head[7], 2 | 3))?;
    loop {
        let flags = u16::from_be_bytes(*rest.get(FLAGS_AT..)?.first_chunk()?);
        let start = FLAGS_AT + if flags & EXTENDED == 0 { 2 } else { 4 };
        let end = start + usize::from(flags & NAME_LENGTH);
        if rest.get(start..=end)?.strip_suffix(b"\0")? >= BEYOND {
            return Some(());
        }
        rest = rest.get((end + 1).next_multiple_of(8)..)?;
    }
}

fn may_name_own_folder(mut index: Vec<u8>) -> bool {
    let abbreviates_paths = index.get(7) == Some(&4);
    index.make_ascii_lowercase();
    // A submodule's path ends with the name.
    let ends_there = |at| matches!(index.get(at + layout::FOLDER.len()), Some(b'/' | 0));
    abbreviates_paths || memmem::find_iter(&index, layout::FOLDER).any(ends_there)
}

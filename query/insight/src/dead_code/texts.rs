//! All the text of a repository as it is now, indexed or not.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Component, Path};

use almanac_engine::leash;
use almanac_engine::session::{Context, Git, folder};
use almanac_format::decode::decode;
use almanac_format::graph::{Language, Skip};
use almanac_host::{layout, platform};
use anyhow::Result;

/// A file is held in memory to be searched.
const MAX_FILE_BYTES: u64 = 256 << 20;
const LFS_POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
/// The reasons for skipping a file which say that it holds no code.
const WITHOUT_CODE: &[Skip] = &[Skip::Binary, Skip::LockFile, Skip::Special];
/// Neither do these, which may be large.
const MEDIA_EXTENSIONS: &[&str] = &[
    "avi", "avif", "bmp", "eot", "flac", "gif", "ico", "jpeg", "jpg", "mov", "mp3", "mp4", "ogg",
    "otf", "pdf", "png", "psd", "tif", "tiff", "ttf", "wav", "webm", "webp", "woff", "woff2",
];

/// Calls `visit` with each file's path and text: the checkout's, or else the indexed one. Returns
/// the first path that has neither.
pub(super) fn each(
    context: &Context,
    mut visit: impl FnMut(&str, &[u8]),
) -> Result<Option<String>> {
    let graph = context.graph()?;
    let root = context.root();
    let has_checkout = context.comparison()?.is_present();
    let mut listing = Listing::default();
    if has_checkout {
        listing.add(root, "");
    }
    for path in graph.files.path.iter() {
        if !path.ends_with('/') {
            listing.files.insert(path.to_owned());
        } else if !listing.has_file_under(path) {
            listing.absent.insert(path.to_owned());
        }
    }

    let mut unsearched = None;
    for path in listing.files.union(&listing.absent).filter(|path| !is_media(path)) {
        leash::check();
        let row = graph.file(path).map(|file| (file, graph.files.row(file)));
        let is_source = row.as_ref().is_some_and(|(_, row)| row.language != Language::Text);
        let on_disk = if has_checkout { read(root, path) } else { OnDisk::Missing };
        match (on_disk, row.map(|(file, row)| (file, row.skip()))) {
            (OnDisk::Text(text), _) => visit(path, text.as_bytes()),
            // What is no text may still hold a name, as a pickle does.
            (OnDisk::Binary(bytes), _) if !is_source => visit(path, &bytes),
            (OnDisk::NoFile, _) if !listing.absent.contains(path) => {}
            (OnDisk::Missing, Some((file, None))) => visit(path, context.source(file)?.as_bytes()),
            (_, Some((_, Some(Skip::Symlink)))) => {}
            (_, Some((_, Some(skip)))) if WITHOUT_CODE.contains(&skip) && !is_source => {}
            // Deleted, though git still tracks it.
            (OnDisk::Missing, None) if !listing.absent.contains(path) => {}
            _ => _ = unsearched.get_or_insert_with(|| path.clone()),
        }
    }
    Ok(unsearched)
}

/// The text of a file of the checkout, such as one that is not indexed.
pub(super) fn on_disk(context: &Context, path: &str) -> Option<String> {
    if let OnDisk::Text(text) = read(context.root(), path) { Some(text) } else { None }
}

#[derive(Default)]
struct Listing {
    files: BTreeSet<String>,
    /// What belongs to the repository and may not be checked out: sparse files and submodules.
    absent: BTreeSet<String>,
}

impl Listing {
    /// `under` is empty or ends with a slash.
    fn add(&mut self, root: &Path, under: &str) {
        let here = root.join(under);
        let options = ["-z", "-t", "--cached", "--others", "--exclude-standard"];
        let listed = Git::new(&here).run("ls-files", &options).unwrap_or_default();
        if listed.is_empty() {
            let files = folder::files(&here, |_| true).filter(|path| !is_own(path));
            return self.files.extend(files.map(|path| format!("{under}{path}")));
        }
        for (tag, path) in listed.split_terminator('\0').filter_map(|it| it.split_once(' ')) {
            let path = format!("{under}{}", path.trim_end_matches('/'));
            let is_folder = root.join(&path).symlink_metadata().is_ok_and(|it| it.is_dir());
            if is_folder && root.join(&path).join(".git").exists() {
                self.add(root, &format!("{path}/"));
            } else if is_folder {
                self.absent.insert(path + "/");
            } else if tag == "S" {
                self.absent.insert(path);
            } else if !is_own(&path) {
                self.files.insert(path);
            }
        }
    }

    fn has_file_under(&self, folder: &str) -> bool {
        self.files.range(folder.to_owned()..).next().is_some_and(|path| path.starts_with(folder))
    }
}

enum OnDisk {
    Text(String),
    Binary(Vec<u8>),
    Missing,
    /// A link, a folder or a device.
    NoFile,
    Unreadable,
}

fn read(root: &Path, path: &str) -> OnDisk {
    // An artifact may name any path, and git one that is not UTF-8.
    let stays_inside = Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
    if !stays_inside || path.contains(char::REPLACEMENT_CHARACTER) {
        return OnDisk::Unreadable;
    }
    let metadata = match root.join(path).symlink_metadata() {
        Ok(metadata) if metadata.is_file() => metadata,
        Ok(_) => return OnDisk::NoFile,
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return OnDisk::Missing,
        Err(_) => return OnDisk::Unreadable,
    };
    let mut bytes = Vec::new();
    let is_read = metadata.len() <= MAX_FILE_BYTES
        && platform::open_without_links(root, path)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
            .is_ok();
    if !is_read || bytes.starts_with(LFS_POINTER_START) {
        return OnDisk::Unreadable;
    }
    decode(bytes.clone()).map_or(OnDisk::Binary(bytes), OnDisk::Text)
}

/// Almanac's and git's own files name everything.
fn is_own(path: &str) -> bool {
    path.ends_with(".alm") || path.split('/').any(|name| name == layout::FOLDER || name == ".git")
}

fn is_media(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    MEDIA_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

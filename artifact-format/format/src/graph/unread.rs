//! Why a file was not read, or not wholly.

use serde::Serialize;

use super::{FileId, FileRow, FileTable, Language};
use crate::vocabulary;

vocabulary! {
    /// Why a file is left out. These words are in artifacts and answers, so they never change.
    pub enum Skip {
        Unreadable = 0 as "unreadable",
        Excluded = 1 as "excluded",
        Vendored = 2 as "vendored",
        Secret = 3 as "secret",
        LockFile = 4 as "lock file",
        Minified = 5 as "minified",
        Oversized = 6 as "oversized",
        Binary = 7 as "binary",
        LargeFileStorage = 8 as "LFS pointer",
        Symlink = 9 as "symlink",
        Submodule = 10 as "submodule",
        Special = 11 as "not a regular file",
        UnusablePath = 12 as "unusable path",
        ParserFailed = 13 as "parser failed",
        /// Outside a sparse checkout, in a partial clone that lacks its contents.
        NotCheckedOut = 14 as "not checked out",
        Encoding = 15 as "binary or in an unknown encoding; save it as UTF-8",
    }
}

/// How the names of files end that hold no source, whatever their size.
const ASSET_ENDINGS: &[&str] = &[
    ".gif", ".gz", ".ico", ".jar", ".jpeg", ".jpg", ".map", ".mov", ".mp3", ".mp4", ".pdf", ".png",
    ".svg", ".ttf", ".wasm", ".webp", ".woff", ".woff2", ".zip",
];

/// A file or folder whose text the index lacks, or understands only in part.
#[derive(Clone, Debug, Serialize)]
pub struct Unread {
    pub path: String,
    pub reason: String,
    /// Whether it is indexed all the same.
    pub partial: bool,
}

impl Unread {
    /// `None` for a file that was read whole, and for one with nothing to read, such as an image.
    pub fn of(row: &FileRow) -> Option<Self> {
        let partial = row.skipped.is_empty();
        let reason = if partial { row.problem } else { row.skipped };
        let counts = row.skip().map_or(!reason.is_empty(), |skip| row.hides_text(skip));
        counts.then(|| Self { path: row.path.to_owned(), reason: reason.to_owned(), partial })
    }
}

impl std::fmt::Display for Unread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.path, self.reason)
    }
}

impl FileRow<'_> {
    /// A reason that only a newer indexer knows counts as [`Skip::Unreadable`].
    pub fn skip(&self) -> Option<Skip> {
        (!self.skipped.is_empty())
            .then(|| Skip::from_name(self.skipped).unwrap_or(Skip::Unreadable))
    }

    /// Whether what was skipped may be text that an answer would have drawn on.
    fn hides_text(&self, skip: Skip) -> bool {
        match skip {
            Skip::Secret | Skip::LockFile | Skip::Special | Skip::Symlink => false,
            Skip::Binary | Skip::LargeFileStorage => self.language != Language::Text,
            _ => !ASSET_ENDINGS.iter().any(|ending| self.path.ends_with(ending)),
        }
    }
}

impl FileTable<'_> {
    /// The files that were skipped, for any reason, or that have a problem.
    pub fn not_whole(&self) -> impl Iterator<Item = FileId> {
        let reasons = self.skipped.iter().zip(self.problem.iter());
        let rows = self.ids().zip(reasons);
        rows.filter(|(_, reasons)| *reasons != ("", "")).map(|(file, _)| file)
    }

    pub fn unread(&self) -> Vec<Unread> {
        self.not_whole().filter_map(|file| Unread::of(&self.row(file))).collect()
    }
}

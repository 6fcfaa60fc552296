//! A file of the user's. Editors see plain text with LF; its BOM, line ends and permissions are
//! kept here.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use almanac_format::whole_file;
use anyhow::{Context as _, Result, anyhow, ensure};
use similar::{ChangeTag, TextDiff};

const BOM: &str = "\u{feff}";
/// Far beyond any settings or instructions that a client would read.
const MAX_BYTES: u64 = 4 << 20;

pub(crate) struct Document {
    /// With links followed, so that `CLAUDE.md` stays a link to `AGENTS.md`.
    pub path: PathBuf,
    /// As on disk; `None` if there is no such file.
    pub contents: Option<String>,
    /// How many of the folders above it do not exist.
    pub missing_folders: usize,
}

impl Document {
    pub(crate) fn open(root: &Path, file: &str) -> Result<Self> {
        let named = root.join(file);
        let existing =
            named.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(root);
        let missing = named.strip_prefix(existing)?;
        let mut path = existing.canonicalize().context("it is behind a broken link")?;
        path.extend(missing);
        // A cloned repository could aim a link at any file of the user's.
        let inside = path
            .strip_prefix(root)
            .is_ok_and(|path| path.iter().all(|part| !part.eq_ignore_ascii_case(".git")));
        ensure!(inside, "it is a link to {}, outside the checkout's files", path.display());
        Ok(Self {
            contents: read(&path)?,
            missing_folders: missing.iter().count().saturating_sub(1),
            path,
        })
    }

    pub(crate) fn text(&self) -> String {
        self.contents.as_deref().unwrap_or_default().trim_start_matches(BOM).replace("\r\n", "\n")
    }

    /// The contents for an edited text. Untouched lines keep their bytes, and a file with nothing
    /// left is removed.
    pub(crate) fn with_text(&self, edited: &str) -> Option<String> {
        let text = self.text();
        let contents = self.contents.as_deref().unwrap_or_default();
        if edited == text {
            return self.contents.clone();
        }
        let body = contents.trim_start_matches(BOM);
        let lines: Vec<_> = body.split_inclusive('\n').collect();
        let line_end =
            if lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let (old, new): (Vec<_>, Vec<_>) =
            (text.split_inclusive('\n').collect(), edited.split_inclusive('\n').collect());
        let mut out = contents[..contents.len() - body.len()].to_owned();
        for change in TextDiff::from_slices(&old, &new).iter_all_changes() {
            match (change.tag(), change.old_index()) {
                (ChangeTag::Equal, Some(index)) => out.push_str(lines[index]),
                (ChangeTag::Insert, _) => out.push_str(&change.value().replace('\n', line_end)),
                _ => {}
            }
        }
        (!edited.trim().is_empty()).then_some(out)
    }

    /// Fails if someone has written the file since it was read, as they may while a question waits.
    pub(crate) fn replace(&self, contents: Option<&str>) -> Result<()> {
        ensure!(read(&self.path)? == self.contents, "it was changed meanwhile");
        let permissions = fs::metadata(&self.path).ok().map(|metadata| metadata.permissions());
        ensure!(
            permissions.as_ref().is_none_or(|permissions| !permissions.readonly()),
            "it is read-only"
        );
        let Some(contents) = contents else { return Ok(fs::remove_file(&self.path)?) };
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut partial = whole_file::partial_beside(&self.path)?;
        permissions.map_or(Ok(()), |permissions| partial.as_file().set_permissions(permissions))?;
        partial.write_all(contents.as_bytes())?;
        Ok(whole_file::put_in_place(partial, &self.path)?)
    }
}

/// `addition` at the end of `text`, after an empty line.
pub(super) fn append(text: &str, addition: &str) -> String {
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    [text, gap, addition].concat()
}

fn read(path: &Path) -> Result<Option<String>> {
    let metadata = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        metadata => metadata?,
    };
    ensure!(
        metadata.is_file() && metadata.len() <= MAX_BYTES,
        "it is not a regular file of at most 4 MiB"
    );
    String::from_utf8(fs::read(path)?).map(Some).map_err(|_| anyhow!("it is not UTF-8"))
}

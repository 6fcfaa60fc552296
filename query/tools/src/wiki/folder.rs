//! The wiki's folder, in which other people's files are safe.
//!
//! A page's first line holds a hash of its name and of the rest. Only a file that still matches it
//! is ever replaced or removed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use almanac_engine::BadCall;
use almanac_engine::phrase::listed;
use almanac_format::decode::{ContentHash, decode};
use almanac_format::whole_file;
use almanac_insight::PAGE_MARK;
use anyhow::{Context, Result, ensure};

/// No page comes near this.
const MAX_PAGE_BYTES: u64 = 64 << 20;
const NAMES_SHOWN: usize = 5;

enum Found {
    /// With what follows the first line.
    Page(String),
    Edited,
    Foreign,
}

pub(super) struct Folder<'a> {
    path: &'a Path,
    found: BTreeMap<String, Found>,
}

#[derive(PartialEq)]
pub(super) enum Outcome {
    Written,
    Unchanged,
}

impl<'a> Folder<'a> {
    /// Refuses before anything is written if another file has one of these names.
    pub(super) fn open(path: &'a Path, names: &[&str]) -> Result<Self> {
        let failure = || format!("cannot write to {}", path.display());
        fs::create_dir_all(path).with_context(failure)?;
        let mut found = BTreeMap::new();
        for entry in fs::read_dir(path).with_context(failure)? {
            let entry = entry.with_context(failure)?;
            if let Some(name) = entry.file_name().to_str().filter(|name| name.ends_with(".md")) {
                found.insert(name.to_owned(), examine(&entry.path(), name));
            }
        }
        // Asked of the disk, on which `readme.md` may be `README.md`.
        let taken = names.iter().filter(|&&name| {
            path.join(name).symlink_metadata().is_ok()
                && matches!(found.get(name), None | Some(Found::Foreign))
        });
        let taken = listed(taken, NAMES_SHOWN);
        ensure!(
            taken.is_empty(),
            BadCall(format!(
                "{} has {taken}, which the wiki did not write and would replace; choose another \
                 folder, such as {}",
                path.display(),
                path.join("wiki").display()
            ))
        );
        Ok(Self { path, found })
    }

    /// What the last run wrote under this name.
    pub(super) fn page(&self, name: &str) -> Option<&str> {
        match self.found.get(name)? {
            Found::Page(body) => Some(body),
            Found::Edited | Found::Foreign => None,
        }
    }

    pub(super) fn edited(&self) -> impl Iterator<Item = &str> {
        self.found
            .iter()
            .filter(|(_, it)| matches!(it, Found::Edited))
            .map(|(name, _)| name.as_str())
    }

    pub(super) fn write(&self, name: &str, body: &str) -> Result<Outcome> {
        let path = self.path.join(name);
        // A model may have taken minutes since the folder was read.
        match path.symlink_metadata().ok().map(|_| examine(&path, name)) {
            Some(Found::Page(known)) if known != body => {}
            Some(_) => return Ok(Outcome::Unchanged),
            None => {}
        }
        let text = format!("{}\n{body}", first_line(name, body));
        whole_file::replace_file(&path, text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Outcome::Written)
    }

    /// Removes the pages of earlier runs that have none of these names, and returns theirs.
    pub(super) fn remove_others(&self, names: &[&str]) -> Result<Vec<String>> {
        let mut removed = Vec::new();
        for name in self.found.keys().filter(|name| !names.contains(&name.as_str())) {
            let path = self.path.join(name);
            if matches!(examine(&path, name), Found::Page(_)) {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
                removed.push(name.clone());
            }
        }
        Ok(removed)
    }
}

/// A checkout's CRLF is no edit.
fn examine(path: &Path, name: &str) -> Found {
    let is_fit = path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_PAGE_BYTES);
    let text = is_fit.then(|| fs::read(path).ok().and_then(decode)).flatten();
    match text.as_deref().and_then(|text| text.split_once('\n')) {
        Some((first, body)) if first == first_line(name, body) => Found::Page(body.to_owned()),
        Some((first, _)) if first.starts_with(PAGE_MARK) => Found::Edited,
        _ => Found::Foreign,
    }
}

fn first_line(name: &str, body: &str) -> String {
    let hash = ContentHash::of(&format!("{name}\n{body}"));
    format!("{PAGE_MARK}{hash}: once edited, this page is no longer updated -->")
}

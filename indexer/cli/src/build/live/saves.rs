//! Reads the paths of some events, and finds out whether they are no more than edits.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use almanac_format::decode::ContentHash;
use almanac_format::graph::FileId;
use almanac_format::paths::file_name;
use almanac_format::table::Id;
use almanac_resolve::facts::Key;
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::Start;
use crate::build::bases::Cache;
use crate::build::files::{CARRIERS, Indexed};
use crate::git::Git;
use crate::select::{Skip, read_from_disk};

/// A file's new text.
pub(super) struct Edit {
    pub indexed: Indexed<'static>,
    pub lines: u32,
    pub problem: &'static str,
}

pub(super) struct Save {
    pub file: FileId,
    /// `None` if the index has what it holds already.
    pub edit: Option<Edit>,
    pub is_uncommitted: bool,
}

pub(super) struct Reader<'a> {
    pub start: &'a Start,
    pub git: Option<&'a Git>,
    /// Those so far.
    pub edits: &'a BTreeMap<FileId, Arc<Edit>>,
}

impl Reader<'_> {
    pub(super) fn read(&self, paths: &BTreeSet<PathBuf>) -> Result<Vec<Save>> {
        let blame = |path: &Path| format!("{}", path.display());
        let files = paths.iter().map(|path| self.file_at(path).with_context(|| blame(path)));
        let files: Vec<_> = files.filter_map(Result::transpose).collect::<Result<_>>()?;
        let path_of = |file: FileId| self.start.files[file.index()].candidate.path.clone();
        files.into_par_iter().map(|file| self.save(file).with_context(|| path_of(file))).collect()
    }

    /// `None` for a path that has no bearing on the index, such as an editor's temporary file.
    fn file_at(&self, path: &Path) -> Result<Option<FileId>> {
        let names = path.strip_prefix(&self.start.root)?.iter().map(|name| name.to_str());
        let inside = names.collect::<Option<Vec<_>>>().context("it is not UTF-8")?.join("/");
        let files = &self.start.files;
        let first_from = |start: &str| {
            let at = files.partition_point(|file| *file.candidate.path < *start);
            files.get(at).map(|file| (FileId::at(at), &file.candidate))
        };
        let on_disk = path.symlink_metadata();
        let Some((file, candidate)) = first_from(&inside).filter(|it| it.1.path == inside) else {
            let folder = format!("{inside}/");
            let had_files = first_from(&folder).is_some_and(|it| it.1.path.starts_with(&folder));
            let is_gone = on_disk.is_err_and(|error| error.kind() == ErrorKind::NotFound);
            ensure!(is_gone && !had_files, "it is new, or a folder");
            return Ok(None);
        };
        ensure!(on_disk.is_ok_and(|it| it.is_file()), "it is gone");
        match candidate.skip {
            None if candidate.sparse.is_none() => Ok(Some(file)),
            Some(Skip::Excluded | Skip::Secret | Skip::LockFile | Skip::Minified) => Ok(None),
            _ => bail!("it was no file on the disk"),
        }
    }

    fn save(&self, file: FileId) -> Result<Save> {
        let known = &self.start.files[file.index()];
        let path = &known.candidate.path;
        let (source, is_uncommitted) = read_from_disk(&self.start.root, self.git, &known.candidate);
        let unchanged = Save { file, edit: None, is_uncommitted };
        let (source, (hash, facts)) = match (source, &known.contents) {
            (Ok(source), Ok(contents)) => (source, contents),
            (Err(now), Err(before)) if now == *before && known.candidate.is_untracked() => {
                return Ok(unchanged);
            }
            _ => bail!("it is skipped, or it was"),
        };
        let (hash, problem) = match self.edits.get(&file) {
            Some(earlier) => (earlier.indexed.hash, earlier.problem),
            None => (*hash, known.input().row.problem),
        };
        if ContentHash::of(&source.text) == hash && source.problem == problem {
            return Ok(unchanged);
        }
        ensure!(!source.text.is_empty(), "it may be half saved");
        ensure!(!CARRIERS.contains(&path.as_str()), "its facts may come from another file");
        // Such files may say how history is read.
        ensure!(!file_name(path).starts_with('.'), "it is hidden");
        ensure!(source.language == known.language && source.role == known.role, "its role is new");
        let indexed = Indexed::of(path, source.language, &source.text, &Cache::default())?;
        let indexed = indexed.context("it cannot be parsed")?;
        let is_same = facts.settings(Key::Role).eq(indexed.facts.settings(Key::Role));
        ensure!(is_same, "it gives other files new roles");
        let edit = Edit { indexed, lines: source.lines, problem: source.problem };
        Ok(Save { file, edit: Some(edit), is_uncommitted })
    }
}

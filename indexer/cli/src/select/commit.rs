//! The files of a commit, read from git's objects.

use almanac_host::layout::SETTINGS_FILE;
use almanac_host::settings::Settings;
use anyhow::{Context, Result, ensure};

use super::listing::Listing;
use super::rules::{IGNORE_FILE, MAX_RULES_BYTES, Rules};
use super::{Candidate, Skip, Source, Tree};
use crate::git::{Commit, Entry, EntryKind, Git, ObjectId};

pub(super) struct CommitTree<'a> {
    git: &'a Git,
    rules: Rules,
    candidates: Vec<Candidate>,
}

impl<'a> CommitTree<'a> {
    /// The commit's own settings choose its files, so that the result does not depend on what is
    /// checked out.
    pub(super) fn list(git: &'a Git, commit: &Commit) -> Result<(Settings, Self)> {
        let files = git.files_of(commit)?;
        let settings = Settings::with_repository_file(rules_file(git, &files, SETTINGS_FILE)?)?;
        let rules = Rules::new(&settings.index, rules_file(git, &files, IGNORE_FILE)?)?;
        let candidates = Listing::of_commit(rules.clone(), files).into_candidates();
        Ok((settings, Self { git, rules, candidates }))
    }
}

impl Tree for CommitTree<'_> {
    fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    fn read(&self, candidate: &Candidate) -> Result<Result<Source, Skip>> {
        match (candidate.skip, &candidate.blob) {
            (None, Some(blob)) => read_blob(self.git, candidate, blob),
            (skip, _) => Ok(Err(skip.unwrap_or(Skip::Unreadable))),
        }
    }

    fn admits(&self, path: &str) -> bool {
        self.rules.admit(path)
    }

    fn is_dirty(&self) -> bool {
        false
    }
}

pub(super) fn read_blob(
    git: &Git,
    candidate: &Candidate,
    blob: &ObjectId,
) -> Result<Result<Source, Skip>> {
    let bytes = git.blob(blob, candidate.read_limit());
    let bytes = bytes.with_context(|| {
        format!(
            "cannot read {} from git, and nothing is fetched; check the commit out once, or \
                 fetch it again",
            candidate.path
        )
    })?;
    Ok(bytes.ok_or(Skip::Oversized).and_then(|bytes| candidate.interpret(bytes)))
}

/// Empty if the commit has no such file.
pub(super) fn rules_file(git: &Git, files: &[Entry], name: &str) -> Result<Vec<u8>> {
    let Some(file) = files.iter().find(|file| file.path == name.as_bytes()) else {
        return Ok(Vec::new());
    };
    ensure!(
        file.kind == EntryKind::File,
        "{name} is a link, which is not followed; replace it with a file"
    );
    git.blob(&file.object, MAX_RULES_BYTES)?
        .with_context(|| format!("{name} is over 1 MiB; shorten it"))
}

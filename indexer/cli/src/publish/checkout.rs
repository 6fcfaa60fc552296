//! Which repository an artifact is of. The artifact cannot say, since every clone builds the same
//! bytes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use almanac_format::Artifact;
use almanac_format::history::History;
use almanac_host::store::{Origin, Owner};

pub(super) struct Checkout<'a> {
    artifact: &'a Artifact,
    commit: &'a str,
    /// `None` for a job that has only the artifact.
    folder: Option<PathBuf>,
}

impl<'a> Checkout<'a> {
    /// The one around the artifact's file or else around `here`, if it has the artifact's commit.
    pub(super) fn of(artifact: &'a Artifact, file: &Path, here: &Path) -> Self {
        let commit = artifact.manifest().commit.as_deref();
        let commit = commit.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let commit = commit.unwrap_or_default();
        let file = here.join(file);
        let has_commit = |folder: &&Path| git(folder, "cat-file", &["-e", commit]).is_some();
        let folder = file.parent().into_iter().chain([here]).find(has_commit).map(Path::to_owned);
        Self { artifact, commit, folder }
    }

    pub(super) fn owner(&self) -> Owner {
        let Some(folder) = &self.folder else { return Owner::default() };
        let git = |subcommand: &str, arguments: &[&str]| git(folder, subcommand, arguments);
        let root = git("rev-parse", &["--is-shallow-repository"])
            .filter(|is_shallow| is_shallow == "false")
            .and_then(|_| {
                git("rev-list", &["--first-parent", "--max-parents=0", self.commit, "--"])
            });
        Owner { origin: Origin::of_checkout(folder), root }
    }

    /// The artifact's commit and those before it, as far as the clone or the artifact has them.
    /// Other branches do not count, since they may have been fetched from another repository.
    pub(super) fn commits(&self) -> BTreeSet<String> {
        let listed = self.folder.as_ref().and_then(|it| git(it, "rev-list", &[self.commit, "--"]));
        let mut commits: BTreeSet<_> =
            listed.unwrap_or_default().lines().chain([self.commit]).map(str::to_owned).collect();
        if let Ok(Some(history)) = History::open(self.artifact.container()) {
            commits.extend(history.commits.ids().map(|commit| history.hex(commit)));
        }
        commits
    }
}

fn git(folder: &Path, subcommand: &str, arguments: &[&str]) -> Option<String> {
    let output = almanac_host::git::run(folder, subcommand, arguments).ok()?;
    Some(String::from_utf8_lossy(&output).trim().to_owned())
}

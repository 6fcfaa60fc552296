//! `almanac-index build`: which files it reads, from which kinds of checkout, and how it fails.

mod checkouts;
mod failures;
mod files;
mod garbled;
mod ignored;
mod roles;
mod scip;
mod sparse;

use std::collections::BTreeMap;
use std::path::Path;

use almanac_format::Artifact;
use almanac_tests::{Repo, assert_same_bytes, assert_text};

/// Each path in an artifact, with its language or why it was skipped.
fn rows(artifact: &Path) -> BTreeMap<String, String> {
    let artifact = Artifact::open(artifact).unwrap();
    let files = artifact.graph().unwrap().files;
    let rows = files.ids().map(|id| files.row(id));
    rows.map(|row| {
        (
            row.path.into(),
            if row.skipped.is_empty() { row.language.name() } else { row.skipped }.into(),
        )
    })
    .collect()
}

#[track_caller]
fn assert_rows(artifact: &Path, expected: &str) {
    let lines: Vec<_> =
        rows(artifact).iter().map(|(path, fate)| format!("{path}: {fate}")).collect();
    assert_text(&lines.join("\n"), expected);
}

/// Builds a clean working tree and its commit, which must give these rows and the same bytes.
#[track_caller]
fn check(repo: &Repo, expected: &str) {
    assert_eq!(repo.build()["dirty"], false);
    assert_rows(&repo.index_path(), expected);
    let from_commit = repo.outside("commit.alm");
    repo.build_with(&["--rev", "HEAD", "--clean", "--out", from_commit.to_str().unwrap()]);
    assert_same_bytes(from_commit, repo.index_path());
}

fn source(repo: &Repo, path: &str) -> String {
    let artifact = Artifact::open(&repo.index_path()).unwrap();
    artifact.sources().unwrap().text(artifact.graph().unwrap().file(path).unwrap()).unwrap()
}

//! What a build stores of git history, in ordinary and in awkward repositories.

mod clones;
mod figures;
mod incremental;
mod lines;
mod people;
mod renames;
mod stored_lines;

use almanac_tests::{Repo, column};
use serde_json::Value;

const ONE: &str = "Author One <one@example.org>";
const TWO: &str = "Author Two <two@example.org>";

/// Twenty distinct lines, of which `version` changes the last.
fn module(name: &str, version: usize) -> String {
    (1..20)
        .map(|line| format!("{name}_{line} = {line}\n"))
        .chain([format!("version = {version}\n")])
        .collect()
}

/// A repository in which `a.py` has this many commits.
fn edited(commits: usize) -> Repo {
    let repo = Repo::new("--- a.py\nversion = 0\n");
    for version in 1..commits {
        repo.write("a.py", module("a", version)).commit(&format!("Make version {version}"));
    }
    repo
}

fn risk(repo: &Repo, path: &str) -> Value {
    repo.json(&["risk", path])["files"][0].take()
}

fn warnings(repo: &Repo) -> String {
    repo.json(&["risk", "a.py"])["meta"]["warnings"].to_string()
}

const WEIGH: &str =
    "def weigh(parcel):\n    grams = parcel.gross - parcel.tare\n    return grams\n";
const STAMP: &str = "def stamp(letter):\n    letter.postage = 1\n";
const CLAMP: &str = "Fix: the carrier rejects letters under 20 g";

/// `weigh` is added and mended between two commits to `stamp`.
fn desk() -> Repo {
    let repo = Repo::new("--- notes.md\n# Notes\n");
    repo.write("desk.py", STAMP).commit_as(ONE, 1, "Start the desk");
    repo.write("desk.py", format!("{STAMP}\n\n{WEIGH}")).commit_as(TWO, 2, "Add scales");
    repo.edit("desk.py", "return grams", "return max(grams, 20)").commit_as(TWO, 3, CLAMP);
    repo.edit("desk.py", "postage = 1", "postage = 2").commit_as(ONE, 4, "Raise postage");
    repo
}

/// The subjects of the commits that `why` gives for a target.
#[track_caller]
fn reasons(repo: &Repo, target: &str) -> Vec<String> {
    column(&repo.json(&["why", "--targets", target])["commits"], "subject")
}

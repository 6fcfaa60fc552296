//! What a build stores of git history, in ordinary and in awkward repositories.

mod clones;
mod incremental;
mod people;
mod renames;

use almanac_tests::Repo;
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

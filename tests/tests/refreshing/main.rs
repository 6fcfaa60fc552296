//! However an artifact comes about, it is the one that a clean build gives.

mod fuzz_sample;
mod kills;
mod overlays;
mod random_edits;
mod watcher;
mod watching;

use std::fs;

use almanac_tests::{Repo, assert_contains};

const PROJECT: &str = "
    --- app/core.py
    def start(): ...
    --- app/main.py
    from app.core import start
    start()
    --- lib/util.go
    package lib
    func Help() {}
    --- README.md
    # Guide
    ";

#[test]
fn only_changed_files_are_parsed() {
    let repo = Repo::indexed(PROJECT);
    let summary = repo.write("app/core.py", "def begin(): ...\n").build();
    assert_eq!([&summary["parsed"], &summary["reused"]], [1, 3]);
    assert!(repo.builds_cleanly_to(&repo.index_path()));
    assert_eq!(repo.build_with(&["--clean"])["parsed"], 4);
}

#[test]
fn any_folder_and_any_number_of_jobs_give_the_same_bytes() {
    let repo = Repo::new(PROJECT);
    repo.build_with(&["--jobs", "1"]);
    let clone = repo.cloned();
    clone.build_with(&["--jobs", "7"]);
    let bytes = fs::read(repo.index_path()).unwrap();
    assert!(bytes == fs::read(clone.index_path()).unwrap());
    assert!(!String::from_utf8_lossy(&bytes).contains(repo.root().to_str().unwrap()));
}

#[test]
fn shards_leave_nothing_to_parse() {
    let repo = Repo::new(PROJECT);
    let shards = ["1", "2", "3"]
        .map(|k| repo.build_with(&["--shard", &format!("{k}/3"), "--out", &format!("{k}.alm")]));
    assert!(shards.iter().all(|shard| shard["parsed"] != 4));
    assert_eq!(shards.iter().map(|shard| shard["parsed"].as_u64().unwrap()).sum::<u64>(), 4);
    assert_contains(
        &repo.indexer(&["publish", "1.alm", "--to", "../store"]).error(1),
        "only a shard",
    );

    assert_eq!(
        repo.build_with(&["--base", "1.alm", "--base", "2.alm", "--base", "3.alm"])["parsed"],
        0
    );
    repo.remove("1.alm").remove("2.alm").remove("3.alm");
    assert!(repo.builds_cleanly_to(&repo.index_path()));
}

#[test]
fn a_new_worktree_starts_from_the_main_checkout() {
    let repo = Repo::indexed(PROJECT);
    repo.git(&["worktree", "add", "--quiet", "../linked"]);
    assert_eq!(repo.build_with(&["../linked"])["parsed"], 0);
    assert!(repo.builds_cleanly_to(&repo.outside("linked/.almanac/index.alm")));
}

#[test]
fn a_refresh_keeps_the_options_and_writes_only_after_a_change() {
    let repo = Repo::new(PROJECT);
    repo.build_with(&["--history", "1"]);
    let refresh = || repo.indexer(&["build", "--refresh", "--json"]).json();
    assert_eq!(refresh()["written"], false);
    repo.write("new.py", "").commit("Add a file");
    let summary = refresh();
    assert_eq!(summary["written"], true);
    assert_eq!(summary["counts"]["commits"], 1);
    assert_contains(summary["vectors"]["note"].as_str().unwrap(), "--model none");
}

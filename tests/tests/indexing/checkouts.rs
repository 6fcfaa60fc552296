//! Every kind of checkout can be indexed, and the artifact says truly whether it is its commit's.

use almanac_tests::{Output, Repo, assert_contains, assert_same_bytes};
use serde_json::Value;

use crate::{assert_rows, check, source};

const PROJECT: &str = "--- top.py\nx = 1\n--- app/main.py\ny = 2\n";
const ROWS: &str = "app/main.py: python\ntop.py: python";

#[test]
fn a_folder_without_git_or_commits() {
    let repo = Repo::without_git(PROJECT);
    repo.add("--- .gitignore\n*\n!*/\n!*.py\n--- notes.txt\n");
    for _ in ["without git", "without commits"] {
        assert_eq!(repo.build()["commit"], Value::Null);
        assert_rows(&repo.index_path(), ROWS);
        repo.git(&["init", "--quiet"]);
    }
}

#[test]
fn a_folder_that_its_repository_ignores_is_a_plain_folder() {
    let repo = Repo::new("--- .gitignore\n/scratch\n--- scratch/a.py\n");
    assert_eq!(repo.build_with(&["scratch"])["commit"], Value::Null);
    assert_rows(&repo.path("scratch/.almanac/index.alm"), "a.py: python");
}

#[test]
fn a_detached_head() {
    let repo = Repo::new(PROJECT);
    repo.write("later.py", "").commit("Add more");
    repo.git(&["checkout", "--quiet", "HEAD~"]);
    check(&repo, ROWS);
}

#[test]
fn a_subfolder_as_the_root() {
    let repo = Repo::new(PROJECT);
    repo.write("top.py", "changed outside the root");
    for revision in [&[][..], &["--rev", "HEAD"]] {
        let summary = repo.build_with(&[&["app"], revision].concat());
        assert_eq!((&summary["prefix"], &summary["dirty"]), (&"app/".into(), &false.into()));
        assert_rows(&repo.path("app/.almanac/index.alm"), "main.py: python");
    }
}

#[test]
fn repositories_that_only_the_git_program_reads() {
    for repo in Repo::in_other_formats(PROJECT) {
        let commit = repo.commit("Start");
        check(&repo, ROWS);
        assert_eq!(repo.build()["commit"], commit);
        assert_eq!(repo.write("top.py", "x = 2\n").build()["dirty"], true);
    }
    let repo = Repo::new(PROJECT);
    repo.git(&["update-index", "--split-index"]);
    check(&repo, ROWS);
}

#[test]
fn a_commit_needs_no_checkout_and_brings_its_own_settings() {
    let repo = Repo::new(PROJECT);
    repo.add("--- top.py\nx = 'later'\n--- almanac.toml\nindex.exclude = ['app']").commit("Change");
    repo.build_with(&["--rev", "HEAD~"]);
    assert_rows(&repo.index_path(), ROWS);
    assert_eq!(source(&repo, "top.py"), "x = 1\n");

    repo.git(&["clone", "--quiet", "--bare", ".", "../bare.git"]);
    repo.build_with(&["../bare.git", "--rev", "main~", "--out", "../bare.alm"]);
    assert_same_bytes(repo.outside("bare.alm"), repo.index_path());
    assert_contains(&repo.indexer(&["build", "../bare.git"]).error(1), "--rev HEAD");
}

#[test]
fn dirty_means_that_indexed_text_differs_from_the_commit() {
    type Change = fn(&Repo) -> &Repo;
    let changes: [(&str, Change, bool); 6] = [
        ("an edit", |repo| repo.write("top.py", "x = 3\n"), true),
        ("a new file", |repo| repo.write("new.py", ""), true),
        ("a deletion", |repo| repo.remove("top.py"), true),
        ("text turned binary", |repo| repo.write("top.py", b"\0\x01\x02"), true),
        ("converted line ends", |repo| repo.write("top.py", "x = 1\r\n"), false),
        ("a new file that is skipped", |repo| repo.write("signing.key", "k"), false),
    ];
    for (name, change, is_dirty) in changes {
        assert_eq!(change(&Repo::new(PROJECT)).build()["dirty"], is_dirty, "{name}");
    }
}

#[test]
fn out_is_the_only_file_written_and_is_not_indexed() {
    let repo = Repo::new(PROJECT);
    for _ in 0..2 {
        repo.build_with(&["--out", "out/index.alm"]);
        assert_rows(&repo.path("out/index.alm"), ROWS);
    }
    assert_eq!(
        repo.git(&["status", "--porcelain", "--ignored", "--untracked-files=all"]),
        "?? out/index.alm"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_redirected_into_the_tree_is_not_indexed() {
    let repo = Repo::new(PROJECT);
    let log = std::fs::File::create(repo.path("build.log")).unwrap();
    Output::of(repo.command("almanac-index").args(["build", "--model", "none"]).stdout(log)).text();
    assert_rows(&repo.index_path(), ROWS);
}

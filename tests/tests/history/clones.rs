//! Clones that lack part of their history, and repositories in other formats and shapes.

use almanac_tests::{Repo, assert_contains, assert_same_bytes};

use crate::{edited, module, risk, warnings};

#[test]
fn the_boundary_of_a_shallow_clone_credits_nothing() {
    let origin = Repo::new("--- old.py\nx = 1\n--- a.py\n");
    for version in 1..4 {
        origin.write("a.py", module("a", version)).commit("Edit");
    }
    for (depth, commits) in [("1", 0), ("3", 2)] {
        let clone = origin.cloned_with(&["--depth", depth]);
        clone.build();
        assert_eq!(risk(&clone, "a.py")["commits"], commits);
        assert_eq!(risk(&clone, "old.py")["owners"], serde_json::json!([]));
        assert_contains(&warnings(&clone), "history is partial");
    }
}

#[test]
fn a_shallow_clone_that_reaches_the_first_commit_is_whole() {
    let clone = edited(3).cloned_with(&["--depth", "3"]);
    clone.build();
    assert_eq!((&risk(&clone, "a.py")["commits"], warnings(&clone).as_str()), (&3.into(), "[]"));
}

#[test]
fn partial_clones_give_what_they_have_and_fetch_nothing() {
    let origin = edited(3);
    origin.write("b.py", module("b", 0)).commit("Add b");
    origin.remove("b.py").write("c.py", module("b", 1)).commit("Rename and edit b");
    for (filter, commits, note) in
        [("blob:none", 3, "lacks old file contents"), ("tree:0", 0, "missing object")]
    {
        let clone = origin.cloned_with(&["--filter", filter]);
        let objects = clone.git(&["count-objects", "-v"]);
        clone.build();
        assert_eq!(risk(&clone, "a.py")["commits"], commits);
        assert_contains(&warnings(&clone), note);
        assert_eq!(clone.git(&["count-objects", "-v"]), objects);
    }
}

#[test]
fn a_missing_object_ends_the_history_there() {
    for object in ["HEAD~3^{tree}", "HEAD~3"] {
        let repo = edited(5);
        let id = repo.git(&["rev-parse", object]);
        repo.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..])).build();
        assert_eq!(risk(&repo, "a.py")["commits"], 2, "{object}");
        assert_contains(&warnings(&repo), "missing object");
    }
}

#[test]
fn other_repository_formats_work() {
    for repo in Repo::in_other_formats("--- a.py\nx = 1\n") {
        repo.commit("Start");
        let last = repo.write("a.py", "x = 2\n").commit("Edit");
        repo.build();
        let file = risk(&repo, "a.py");
        assert_eq!((&file["commits"], &file["last_change"]["commit"]), (&2.into(), &last.into()));
    }
}

#[test]
fn a_subfolder_has_only_its_own_commits() {
    let repo = Repo::new("--- lib/a.py\nx = 1\n--- other.py\n");
    repo.write("lib/a.py", "x = 2\n").commit("Edit the library");
    repo.write("other.py", "y = 1\n").commit("Unrelated business");
    assert_eq!(repo.build_with(&["lib"])["counts"]["commits"], 2);
    assert_eq!(
        repo.json(&["--root", "lib", "risk", "a.py"])["files"][0]["last_change"]["subject"],
        "Edit the library"
    );
}

#[test]
fn worktrees_and_bare_repositories_give_the_same_artifact() {
    let repo = edited(3);
    let path = |name: &str| repo.outside(name).to_str().unwrap().to_owned();
    repo.git(&["worktree", "add", "--quiet", "--detach", &path("linked")]);
    repo.git(&["clone", "--quiet", "--bare", ".", &path("bare")]);
    repo.build();
    for root in ["linked", "bare"] {
        repo.build_with(&[&path(root), "--rev", "HEAD", "--clean", "--out", &path("other.alm")]);
        assert_same_bytes(path("other.alm"), repo.index_path());
    }
}

#[test]
fn without_history_the_tools_answer_from_the_code_and_say_so() {
    let switched_off = edited(2);
    switched_off.build_with(&["--history", "0"]);
    let no_git = Repo::without_git("--- a.py\ndef f(): ...\n");
    no_git.build();
    for repo in [switched_off, no_git] {
        for tool in ["overview", "risk", "why", "context", "explain-change", "health"] {
            assert_contains(&repo.text(&[tool, "a.py"]), "No history");
        }
        assert!(risk(&repo, "a.py")["score"].as_f64() > Some(0.0));
    }
}

#[test]
fn a_window_that_ends_early_does_not_invent_an_origin() {
    let repo = edited(4);
    repo.build_with(&["--history", "2"]);
    let origin = &repo.json(&["why", "a.py"])["origins"][0];
    assert_eq!((&origin["commits"], &origin["created"]), (&2.into(), &false.into()));
}

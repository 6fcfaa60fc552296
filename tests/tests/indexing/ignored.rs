//! What git ignores stays out, and what it tracks in `.almanac/` is refused.

use almanac_tests::{Output, Repo, assert_contains};

use crate::{assert_rows, rows};

const PROJECT: &str = "--- app/main.py\ndef planted(): ...\n";

#[test]
fn wherever_it_is_configured() {
    type Place = fn(&Repo, &str);
    let places: [Place; 6] = [
        |repo, file| drop(repo.git(&["config", "core.excludesFile", file])),
        |repo, file| drop(repo.git(&["config", "--global", "core.excludesFile", file])),
        |repo, _| drop(repo.git(&["config", "core.excludesFile", "../patterns"])),
        |repo, file| {
            repo.git(&["config", "extensions.worktreeConfig", "true"]);
            repo.git(&["config", "--worktree", "core.excludesFile", file]);
        },
        |repo, _| _ = repo.write(".git/info/exclude", "/app/private1.md\n"),
        |repo, _| _ = repo.write(".gitignore", b"# caf\xe9\nprivate[[:digit:]].md\n"),
    ];
    for place in places {
        let repo = Repo::new(PROJECT);
        let file = repo.outside("patterns");
        std::fs::write(&file, "/app/private1.md\n").unwrap();
        place(&repo, file.to_str().unwrap());
        repo.add("--- app/private1.md\n--- app/:public.md\n").build_with(&["app"]);
        assert_rows(&repo.path("app/.almanac/index.alm"), ":public.md: markdown\nmain.py: python");
    }
}

#[test]
fn also_where_the_git_program_cannot_be_asked() {
    let repo = Repo::new(&format!("{PROJECT}--- .gitignore\nlocal.py\n"));
    std::fs::write(repo.outside("patterns"), "private/\n").unwrap();
    repo.git(&["config", "core.excludesFile", repo.outside("patterns").to_str().unwrap()]);
    repo.add("--- app/local.py\n--- app/private/a.md\n--- app/new.py\n");
    let mut build = repo.command("almanac-index");
    Output::of(build.args(["build", "app", "--model", "none"]).env("PATH", "")).text();
    assert_rows(&repo.path("app/.almanac/index.alm"), "main.py: python\nnew.py: python");
}

#[test]
fn a_linked_worktree_heeds_the_shared_patterns() {
    let repo = Repo::new(PROJECT);
    repo.write(".git/info/exclude", "notes.md\n").git(&["worktree", "add", "--quiet", "../task"]);
    repo.write("../task/notes.md", "").build_with(&["../task"]);
    assert!(!rows(&repo.outside("task/.almanac/index.alm")).contains_key("notes.md"));
}

#[test]
fn a_tracked_artifact_is_refused_in_every_kind_of_index() {
    let origin = Repo::indexed(PROJECT);
    origin.git(&["add", "--force", ".almanac"]);
    origin.commit("Plant an artifact");
    for kind in [
        &["update-index", "--split-index"][..],
        &["update-index", "--index-version=4"],
        &["sparse-checkout", "set", "--sparse-index", ".almanac"],
    ] {
        let clone = origin.cloned();
        clone.git(kind);
        let mut lookup = clone.command("almanac");
        lookup.args(["lookup", "planted"]).env("GIT_ICASE_PATHSPECS", "1");
        assert_contains(&Output::of(&mut lookup).error(1), "is tracked by git");
        assert_contains(&Output::of(lookup.env("PATH", "")).error(1), "does not trust it");
        assert_contains(&clone.indexer(&["build"]).error(1), "git tracks files in .almanac/");
    }
}

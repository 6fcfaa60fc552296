//! A build with a base reads only new commits, and still writes the bytes of a clean build.

use almanac_tests::{Repo, column};

use crate::{TWO, edited, module, risk};

#[track_caller]
fn check_equals_clean(repo: &Repo) {
    repo.build();
    assert!(repo.builds_cleanly_to(&repo.index_path()));
}

#[test]
fn across_branches_merges_rewrites_and_a_new_mailmap() {
    let repo = edited(3);
    check_equals_clean(&repo);
    check_equals_clean(&repo);
    repo.git(&["switch", "--quiet", "--create", "side", "HEAD~"]);
    repo.write("b.py", module("b", 0)).commit_as(TWO, 10, "Add b");
    check_equals_clean(&repo);
    repo.git(&["switch", "--quiet", "main"]);
    check_equals_clean(&repo);
    repo.git(&["merge", "--quiet", "--no-edit", "side"]);
    repo.remove("b.py").write("c.py", module("b", 1)).commit("Rename b");
    check_equals_clean(&repo);
    repo.git(&["commit", "--quiet", "--amend", "--message", "Reworded"]);
    check_equals_clean(&repo);
    repo.write(".mailmap", "Author Renamed <two@example.org>\n").commit("Map a name");
    check_equals_clean(&repo);
    assert!(column(&risk(&repo, "c.py")["owners"], "name").contains(&"Author Renamed".to_owned()));
}

#[test]
fn across_the_deepening_of_a_shallow_clone() {
    let origin = edited(6);
    let clone = origin.cloned_with(&["--depth", "2"]);
    check_equals_clean(&clone);
    for (option, commits) in [("--deepen=2", 3), ("--unshallow", 6), ("--depth=2", 1)] {
        clone.git(&["fetch", "--quiet", option]);
        check_equals_clean(&clone);
        assert_eq!(risk(&clone, "a.py")["commits"], commits, "{option}");
    }
}

#[test]
fn old_commits_are_not_read_again() {
    let repo = edited(4);
    repo.build();
    let tree = repo.git(&["rev-parse", "HEAD~2^{tree}"]);
    repo.remove(&format!(".git/objects/{}/{}", &tree[..2], &tree[2..]));
    repo.write("a.py", module("a", 9)).commit("Edit again");
    repo.build();
    assert_eq!(risk(&repo, "a.py")["commits"], 5);
}

#[test]
fn git_settings_change_nothing() {
    let repo = edited(3);
    repo.remove("a.py").write("größe.py", module("a", 7)).commit_as(TWO, 5, "Größe");
    repo.build();
    let before = std::fs::read(repo.index_path()).unwrap();

    let mailmap = repo.outside("mailmap");
    std::fs::write(&mailmap, "Someone Else <two@example.org>\n").unwrap();
    repo.git(&["notes", "add", "--message", "A note"]);
    repo.git(&["replace", "--graft", "HEAD~"]);
    for (key, value) in [
        ("mailmap.file", mailmap.to_str().unwrap()),
        ("diff.renames", "false"),
        ("diff.renameLimit", "1"),
        ("i18n.logOutputEncoding", "ISO-8859-1"),
        ("log.showSignature", "true"),
        ("log.showRoot", "false"),
        ("format.pretty", "oneline"),
        ("color.ui", "always"),
        ("core.abbrev", "5"),
    ] {
        repo.git(&["config", key, value]);
    }
    repo.build_with(&["--clean"]);
    assert!(std::fs::read(repo.index_path()).unwrap() == before);
}

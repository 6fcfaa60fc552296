//! A sparse checkout is indexed as the whole repository, as far as git has its objects.

use almanac_tests::{Repo, assert_contains, assert_same_bytes, column};
use serde_json::json;

use crate::{assert_rows, check};

const PROJECT: &str = "
    --- lib/store.py
    def save(): ...
    --- app/main.py
    from lib.store import save
    def main(): save()
";

#[test]
fn files_off_the_disk_come_from_git_and_are_not_stale() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let repo = Repo::new(PROJECT);
        repo.git(&["branch", "before"]);
        repo.edit("app/main.py", "def main", "def start").commit("Rename");
        repo.git(&["sparse-checkout", "set", index, "lib"]);
        check(&repo, "app/main.py: python\nlib/store.py: python");
        let impact = repo.json(&["impact", "save"]);
        assert_eq!(column(&impact["affected"], "path"), ["app/main.py"]);
        assert_eq!(impact["meta"]["stale"], json!([]));

        assert_eq!(repo.write("draft.py", "").build()["dirty"], true);
        assert_eq!(repo.json(&["status"])["differing"], json!([]));
        repo.git(&["switch", "--quiet", "before"]);
        assert_eq!(repo.json(&["status"])["differing"], json!(["app/main.py"]));
    }
}

#[test]
fn patterns_off_the_disk_still_hold() {
    let repo = Repo::new(PROJECT);
    repo.write(".almanacignore", "app/\n").commit("Leave the app out");
    repo.git(&["sparse-checkout", "set", "--no-cone", "/lib/"]);
    check(&repo, ".almanacignore: text\napp/: excluded\nlib/store.py: python");
}

#[test]
fn what_a_partial_clone_lacks_is_named_and_never_fetched() {
    let origin = Repo::indexed(PROJECT);
    let clone = origin.cloned_with(&["--filter=blob:none", "--sparse"]);
    clone.git(&["sparse-checkout", "set", "lib"]);
    let objects = clone.git(&["count-objects", "-v"]);
    assert_eq!(clone.build()["dirty"], true);
    assert_rows(&clone.index_path(), "app/main.py: not checked out\nlib/store.py: python");
    assert_contains(&clone.text(&["impact", "save"]), "app/main.py (not checked out)");
    assert_eq!(clone.json(&["status"])["differing"], json!([]));

    // An artifact that has them is not replaced by one that lacks them.
    std::fs::copy(origin.index_path(), clone.index_path()).unwrap();
    clone.indexer(&["build", "--refresh"]).text();
    assert_same_bytes(origin.index_path(), clone.index_path());
    assert_eq!(clone.git(&["count-objects", "-v"]), objects);
}

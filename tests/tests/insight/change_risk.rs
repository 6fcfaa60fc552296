use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::shop;

fn edit_total(repo: &Repo) {
    repo.edit(
        "shop/cart.py",
        "    return sum(prices)",
        &("    check()\n".repeat(40) + "    return 0"),
    );
}

#[test]
fn uncommitted_work_is_read_live() {
    let repo = shop();
    assert_contains(&repo.text(&["change-risk"]), "No changes in uncommitted work");
    edit_total(&repo);
    repo.write("shop/new.py", "x = 1\ny = 2\n");
    let change = repo.json(&["change-risk"]);
    assert_eq!(column(&change["files"], "file"), ["shop/cart.py", "shop/new.py"]);
    assert_eq!(column(&change["files"], "added"), ["41", "2"]);
    assert_eq!(column(&change["symbols"], "id"), ["shop/cart.py::cart_total"]);
    assert_eq!(column(&change["callers"], "id"), ["shop/checkout.py::pay"]);
    assert_eq!(column(&change["tests"], "id"), ["tests/test_checkout.py::test_pay"]);
    assert_eq!(column(&change["missing_partners"], "path"), ["CHANGES.md", "shop/export.py"]);
    assert_eq!((&change["level"], &change["baseline"]), (&json!("high"), &json!(10)));
}

#[test]
fn a_commit_maps_onto_an_index_from_before_or_after_it() {
    let repo = shop();
    edit_total(&repo);
    repo.commit("Check the cart");
    for _ in ["before", "after"] {
        for revspec in ["HEAD", "HEAD~..", "HEAD~...main"] {
            assert_eq!(
                column(&repo.json(&["change-risk", revspec])["symbols"], "id"),
                ["shop/cart.py::cart_total"]
            );
        }
        repo.build();
    }
    assert_eq!(repo.json(&["change-risk", "HEAD~"])["level"], "low");
    assert_eq!(repo.json(&["change-risk", "HEAD~10"])["files"].as_array().unwrap().len(), 7);
}

#[test]
fn filters_leave_files_out() {
    let repo = shop();
    let files = |filters: &[&str]| {
        column(&repo.json(&[&["change-risk", "HEAD~6"], filters].concat())["files"], "file")
    };
    assert_eq!(files(&["--extensions", "md"]), ["CHANGES.md"]);
    assert_eq!(files(&["--exclude-patterns", "*.md,export.py"]), ["shop/cart.py"]);
    repo.write(".riskignore", "# Generated\nshop/\n");
    assert_eq!(files(&[]), ["CHANGES.md"]);
}

#[test]
fn a_revision_is_never_an_option() {
    let repo = shop();
    let mut server = repo.serve(&["--tools", "review"]);
    for revspec in ["--output=written", "HEAD..--output=written", "--output=written..HEAD"] {
        assert_contains(
            &server.call("get_change_risk", json!({"revspec": revspec})).unwrap_err(),
            "not an option",
        );
    }
    assert!(!repo.path("written").exists());
    assert_contains(
        &repo.almanac(&["change-risk", "nowhere"]).error(1),
        "`nowhere` names no commit",
    );
}

#[test]
fn a_file_that_git_shows_no_lines_of_is_read_all_the_same() {
    let repo = shop();
    repo.write(".git/info/attributes", "cart.py -diff\n");
    edit_total(&repo);
    let change = repo.json(&["change-risk"]);
    assert_eq!(column(&change["files"], "added"), ["41"]);
    assert_eq!(column(&change["callers"], "id"), ["shop/checkout.py::pay"]);
}

#[test]
fn a_shallow_clone_gives_the_range_or_says_what_it_lacks() {
    let repo = shop();
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    repo.write("topic.py", "").commit("Add to the topic");
    repo.git(&["checkout", "--quiet", "main"]);
    repo.write("later.py", "").commit("Go on");
    repo.git(&["checkout", "--quiet", "-b", "merged"]);
    repo.git(&["merge", "--quiet", "--no-edit", "topic"]);
    let clone = repo.cloned_with(&["--depth", "1", "--no-single-branch"]);
    clone.build();
    let apart = clone.almanac(&["change-risk", "origin/main...origin/topic"]);
    assert_contains(&apart.error(1), "git fetch --unshallow");
    let merged = clone.json(&["change-risk", "origin/main...HEAD"]);
    assert_eq!(column(&merged["files"], "file"), ["topic.py"]);
}

#[test]
fn a_blobless_clone_is_told_how_to_fetch_the_change() {
    let repo = shop();
    edit_total(&repo);
    repo.commit("Check the cart");
    let clone = repo.cloned_with(&["--filter=blob:none"]);
    clone.build();
    let error = clone.almanac(&["change-risk", "HEAD"]).error(1);
    let remedy: Vec<_> = error.split('`').nth(1).unwrap().split(' ').skip(1).collect();
    clone.git(&remedy);
    assert_eq!(column(&clone.json(&["change-risk", "HEAD"])["files"], "added"), ["41"]);
}

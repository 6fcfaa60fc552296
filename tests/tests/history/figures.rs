//! Counts of commits and authors are git's, or say what they leave out.

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{ONE, TWO, edited, module};

const REPORT: &str = ".almanac/report.html";

#[test]
fn sweeps_and_deleted_files_count() {
    let repo = Repo::new("--- src/a.py\nx = 0\n");
    repo.write("src/gone.py", "y = 0\n").commit_as(TWO, 1, "Add");
    repo.remove("src/gone.py").commit_as(TWO, 2, "Drop");
    repo.write("notes.md", "# Notes\n").commit_as("Author Three <three@example.org>", 3, "Note");
    (0..40).for_each(|file| _ = repo.write(&format!("src/m{file}.py"), module("m", file)));
    repo.commit_as(ONE, 4, "Rework everything");
    repo.build();
    for path in [".", "src/"] {
        let overview = repo.json(&["overview", path]);
        let commits = repo.git(&["rev-list", "--count", "HEAD", "--", path]);
        let authors = repo.git(&["shortlog", "--summary", "HEAD", "--", path]).lines().count();
        assert_eq!(overview["commits"].to_string(), commits);
        assert_eq!(overview["authors"], authors);
    }
    assert_contains(&repo.text(&["risk", "src/m1.py"]), "1 commit in the last year");
    repo.text(&["report"]);
    assert_contains(&repo.read(REPORT), "Showing 10 of 41.");
}

#[test]
fn a_cut_history_is_named_beside_the_figure() {
    let clone = edited(6).cloned_with(&["--depth", "3"]);
    clone.build();
    clone.text(&["report"]);
    assert_contains(&clone.read(REPORT), "only; older ones are not indexed</dt><dd>2</dd>");
    assert_contains(&clone.text(&["risk", "a.py"]), "older ones not indexed");
    assert_eq!(clone.json(&["overview"])["older_commits"], json!(true));
}

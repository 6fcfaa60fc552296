//! An answer names what was not read and could change it, and is silent about the rest.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const START: &str = "May be incomplete. Not read, or only in part: ";
const LIBRARY: &str = "--- lib/pay.py\ndef charge(): ...\ndef refund(): ...\n";

/// What the answer's first line names, which `meta.warnings` must have too.
#[track_caller]
fn named(repo: &Repo, arguments: &[&str]) -> String {
    let text = repo.text(arguments);
    let warnings = repo.json(arguments)["meta"]["warnings"].take();
    let warning = warnings[0].as_str().filter(|warning| warning.starts_with(START));
    assert_eq!(text.lines().next().filter(|line| line.starts_with(START)), warning, "{text}");
    warning.map_or("", |line| line[START.len()..].trim_end_matches('.')).to_owned()
}

fn oversized(line: &str) -> String {
    format!("{line}\n{}", "# padding padding padding\n".repeat(90_000))
}

#[test]
fn a_nested_repository_is_named_for_the_names_that_it_holds() {
    let repo = Repo::new(LIBRARY);
    repo.add("--- engine/core.py\ndef spin_up(): charge()\n--- engine/.env\nhidden_word=1\n");
    repo.git(&["init", "--quiet", "engine"]);
    repo.build();
    for arguments in [
        &["lookup", "spin_up"][..],
        &["impact", "charge"],
        &["search", "spin_up"],
        &["pack", "who calls spin_up"],
        &["dead-code"],
    ] {
        assert_eq!(named(&repo, arguments), "engine/ (submodule)", "{arguments:?}");
    }
    for arguments in
        [["impact", "refund"], ["lookup", "spin"], ["search", "hidden_word"], ["map", "lib"]]
    {
        assert_eq!(named(&repo, &arguments), "", "{arguments:?}");
    }
    assert_contains(
        &repo.almanac(&["search", "x", "--path", "engine/sub"]).stderr,
        "engine is a repository of its own",
    );

    // One that is not checked out cannot be ruled out.
    repo.remove("engine/core.py").remove("engine/.env");
    assert_eq!(named(&repo, &["impact", "refund"]), "engine/ (submodule)");
}

#[test]
fn what_cannot_bear_on_the_question_is_never_named() {
    let repo = Repo::new(LIBRARY);
    repo.write("logo.png", b"\x89PNG\0\0\0charge").write("uv.lock", "charge\n");
    repo.write("web/app.min.js", "charge()").write("vendor/a/b.py", "charge()\n");
    repo.write("dump.json", "[\"charge\"]\n".repeat(40_000)).build();
    for arguments in [
        &["impact", "charge"][..],
        &["map"],
        &["overview"],
        &["search", "refund"],
        &["lookup", "absent"],
    ] {
        assert_eq!(named(&repo, arguments), "", "{arguments:?}");
    }
    assert_eq!(
        named(&repo, &["search", "charge"]),
        "web/app.min.js (minified), dump.json (oversized)"
    );
}

#[test]
fn skipped_and_broken_source_is_named_along_a_chain_of_calls() {
    let repo = Repo::new(LIBRARY);
    repo.write("shop.py", "from lib.pay import charge\ndef order(): charge()\n");
    repo.write("big.py", oversized("order()")).write("old.py", "def f(:\n    refund(\n");
    let summary = repo.build();
    assert_eq!(named(&repo, &["lookup", "charge"]), "");
    assert_eq!(named(&repo, &["impact", "charge"]), "big.py (oversized)");
    assert_contains(&named(&repo, &["impact", "refund"]), "old.py (syntax error");
    assert_eq!(named(&repo, &["search", "refund"]), "", "its text is searched all the same");

    assert_eq!(column(&summary["unread"], "path"), ["big.py", "old.py"]);
    assert_eq!(summary["meta"]["commit"], summary["commit"]);
    assert_eq!(repo.json(&["status"])["unread"], summary["unread"]);
    assert_contains(
        &repo.text(&["status"]),
        "Unread    big.py (oversized)\nPartial   old.py (syntax",
    );
    assert_contains(
        &repo.indexer(&["build", "--model", "none"]).text(),
        "unread    big.py (oversized)",
    );
}

#[test]
fn a_broken_manifest_bears_on_its_folder_and_on_what_that_uses() {
    let repo = Repo::indexed(
        r#"
        --- app/tsconfig.json
        {"compilerOptions": {"paths": {"@kit/*": ["../kit/*"]}
        --- app/main.ts
        import {used} from "@kit/tools"; export function start() { used(); }
        --- app/script.py
        def helper(): ...
        --- kit/tools.ts
        export function used() {}
        export function other() {}
        "#,
    );
    for symbol in ["start", "used"] {
        assert_contains(&named(&repo, &["impact", symbol]), "app/tsconfig.json (");
    }
    for symbol in ["other", "helper"] {
        assert_eq!(named(&repo, &["impact", symbol]), "");
    }
}

#[test]
fn a_named_index_says_that_a_path_is_in_another_worktree() {
    let repo = Repo::indexed(&format!("{LIBRARY}--- .gitignore\ntrees/\n"));
    for tree in [repo.path("trees/task"), repo.path("beside"), repo.outside("task")] {
        let tree = tree.to_str().unwrap();
        repo.git(&["worktree", "add", "--quiet", "--detach", tree]);
        let symbol = format!("{tree}/lib/pay.py:charge");
        let text = repo.text(&["--index", repo.index_path().to_str().unwrap(), "impact", &symbol]);
        assert!(text.starts_with(&format!("Not read: {tree} is another worktree")), "{text}");
        assert_contains(&repo.text(&["impact", &symbol]), &format!("worktree {tree} has no index"));
    }
    repo.build();
    assert_eq!(repo.json(&["impact", "lib/pay.py:charge"])["meta"]["warnings"], json!([]));
}

#[test]
fn a_workspace_names_each_members_in_one_line() {
    let home = Repo::indexed(LIBRARY);
    let other = Repo::new("--- a.py\n");
    other.write("big.py", oversized("def spin_up(): ...")).build();
    home.text(&["workspace", "add", other.root().to_str().unwrap(), "--alias", "kit"]);
    assert_eq!(named(&home, &["lookup", "spin_up", "--repo", "all"]), "kit:big.py (oversized)");
    assert_eq!(named(&home, &["search", "spin_up", "--repo", "all"]), "kit:big.py (oversized)");
    assert_eq!(named(&home, &["lookup", "spin_up"]), "");
}

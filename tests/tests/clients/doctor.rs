//! Each fault is named with its remedy, and `--fix` mends what it safely can.

use almanac_tests::{Repo, assert_contains, damage, parse};

use crate::{APP, almanac};

/// The checks that are not ok, as `name status`.
fn faults(repo: &Repo, command: &str) -> Vec<String> {
    let output = almanac(repo, &format!("--json {command}"));
    let diagnosis = parse(&output.stdout);
    let faults: Vec<_> =
        diagnosis["checks"].as_array().unwrap().iter().filter(|it| it["status"] != "ok").collect();
    assert!(
        faults
            .iter()
            .all(|fault| fault["remedy"].as_str().is_some_and(|remedy| !remedy.is_empty()))
    );
    assert_eq!(output.code, Some(faults.iter().any(|fault| fault["status"] == "error").into()));
    faults
        .iter()
        .map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["status"].as_str().unwrap()))
        .collect()
}

#[track_caller]
fn check(spoil: impl Fn(&Repo), found: &[&str], left: &[&str]) -> Repo {
    let repo = Repo::new(APP);
    almanac(&repo, "setup --yes --client claude").text();
    repo.commit("Set up");
    repo.build();
    spoil(&repo);
    assert_eq!(faults(&repo, "doctor"), found);
    assert_eq!(faults(&repo, "doctor --fix"), left);
    repo
}

#[test]
fn a_checkout_that_was_set_up_is_healthy() {
    check(|_| {}, &[], &[]);
    assert_eq!(faults(&Repo::new(APP), "doctor"), ["artifact error", "clients warning"]);
}

#[test]
fn a_missing_or_damaged_artifact_is_built_again() {
    check(|repo| _ = repo.remove(".almanac/index.alm"), &["artifact error"], &[]);
    check(|repo| damage(repo.index_path()), &["artifact error"], &[]);
}

#[test]
fn a_stale_artifact_is_refreshed() {
    check(|repo| _ = repo.write("app.py", "def other(): ...\n"), &["freshness warning"], &[]);
    check(|repo| _ = repo.commit("Move on"), &["freshness warning"], &[]);
}

#[test]
fn missing_vectors_are_reported_unless_they_were_switched_off() {
    check(
        |repo| _ = repo.build_with(&["--model", repo.home().to_str().unwrap()]),
        &["model warning"],
        &[],
    );
}

#[test]
fn a_moved_program_is_mended_and_its_arguments_kept() {
    let moved = r#"{"mcpServers": {"almanac": {"command": "/gone/almanac", "args": ["serve", "--tools", "all"]}}}"#;
    let repo = check(|repo| _ = repo.write(".mcp.json", moved).build(), &["claude error"], &[]);
    assert_contains(&repo.read(".mcp.json"), r#""command": "almanac""#);
    assert_contains(&repo.read(".mcp.json"), r#""all""#);
}

#[test]
fn what_a_fix_would_lose_is_left_to_the_user() {
    let repo = check(
        |repo| _ = repo.write(".mcp.json", "{oops").build(),
        &["claude error"],
        &["claude error"],
    );
    assert_eq!(repo.read(".mcp.json"), "{oops");
    let alter = |repo: &Repo| {
        repo.text(&["remember", "Names are title-cased"]);
        repo.text(&["remember", "The entry point is main"]);
        repo.edit(".git/almanac/memory.log", "title-cased", "title-CASED");
    };
    check(alter, &["log warning"], &["log warning"]);
}

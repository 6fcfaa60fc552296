//! Damage, and writes that cannot be done.

use std::fs;

use almanac_tests::{Output, Repo, assert_contains};
use serde_json::json;

use crate::{SHOP, all, empty, fill, log, recalled, remember};

fn three_notes() -> Repo {
    let repo = Repo::indexed(SHOP);
    for content in ["first", "second", "third"] {
        remember(&repo, content, &[]);
    }
    repo
}

fn edit_log(repo: &Repo, edit: impl Fn(String) -> String) {
    fs::write(log(repo), edit(fs::read_to_string(log(repo)).unwrap())).unwrap();
}

#[track_caller]
fn check_damage(edit: impl Fn(String) -> String, survivors: [&str; 2]) {
    let repo = three_notes();
    let mut server = repo.serve(&[]);
    server.call("recall", json!({})).unwrap();
    edit_log(&repo, edit);
    assert_eq!(all(&repo), survivors);
    assert_eq!(repo.json(&["status"])["memory"]["damaged"], 1);
    assert_contains(&server.call("recall", json!({})).unwrap(), "Skipped 1 damaged record");

    remember(&repo, "whole", &[]);
    assert_eq!(all(&repo), [survivors[0], survivors[1], "whole"]);
    assert_contains(&server.call("recall", json!({})).unwrap(), "whole");
    assert_eq!(repo.json(&["memory", "compact"])["damaged_dropped"], 1);
    assert_eq!(
        (all(&repo).len(), repo.json(&["status"])["memory"]["damaged"].take()),
        (3, 0.into())
    );
}

#[test]
fn damage_costs_only_the_damaged_record() {
    check_damage(|log| log[..log.len() - 9].to_owned(), ["first", "second"]);
    check_damage(|log| log.replace("second", "sec0nd"), ["first", "third"]);
    check_damage(|log| log.replace("second\"}\n", "\0\0\0"), ["first", "third"]);
    check_damage(|log| log[3..].to_owned(), ["second", "third"]);
}

#[test]
fn damage_under_the_index_is_found() {
    let repo = three_notes();
    fill(&repo);
    edit_log(&repo, |log| log.replace("second", "sec0nd"));
    assert_eq!(repo.json(&["status"])["memory"]["damaged"], 1);
    fill(&repo);
    edit_log(&repo, |log| log.replace("third", "th1rd"));
    assert_eq!(recalled(&repo, "first second third"), ["first"]);
}

#[test]
fn the_index_is_disposable() {
    let repo = three_notes();
    fill(&repo);
    let index = log(&repo).with_added_extension("index");
    let sound = fs::read(&index).unwrap();
    let other = empty();
    fill(&other);
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for bytes in [
        Vec::new(),
        sound[..500].to_vec(),
        flipped,
        fs::read(log(&other).with_added_extension("index")).unwrap(),
    ] {
        fs::write(&index, &bytes).unwrap();
        assert_eq!(recalled(&repo, "second"), ["second"]);
        assert_eq!(all(&repo).len(), 103);
        assert!(fs::read(&index).unwrap() != bytes);
    }
}

/// The command must fail with this complaint, and leave the log as it was.
#[track_caller]
fn check_refused(repo: &Repo, run: impl Fn() -> Output, complaint: &str) {
    let before = fs::read(log(repo)).unwrap();
    assert_contains(&run().error(1), complaint);
    assert_eq!(fs::read(log(repo)).unwrap(), before);
}

#[test]
fn bad_notes_are_refused() {
    let repo = three_notes();
    let token = ["gh", "p_0123456789abcdefghijABCDEFGHIJ012345"].concat();
    for (tool, arguments, complaint) in [
        ("remember", json!({"content": "x".repeat(20_000)}), "shorten it to at most 16384"),
        ("remember", json!({"content": " \n"}), "is empty"),
        (
            "remember",
            json!({"content": format!("Push with {token}")}),
            "a credential (a GitHub token)",
        ),
        (
            "remember",
            json!({"content": "a", "associations": "12345678"}),
            "no memory has the id `12345678`",
        ),
        ("log_episode", json!({"event": "a", "metadata": {"env": [{"x": token}]}}), "a credential"),
        (
            "record_error",
            json!({"error_type": "a", "message": "b", "query_context": token}),
            "a credential",
        ),
        (
            "set_finding_status",
            json!({"id": "a", "status": "resolved", "note": token}),
            "a credential",
        ),
    ] {
        let run = || repo.almanac(&["call", tool, &arguments.to_string()]);
        check_refused(&repo, run, complaint);
        assert!(!run().stderr.contains(&token));
    }
}

#[test]
fn a_read_only_log_can_still_be_recalled() {
    let repo = three_notes();
    let mut permissions = log(&repo).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(log(&repo), permissions).unwrap();
    check_refused(&repo, || repo.almanac(&["remember", "more"]), "it is read-only");
    check_refused(&repo, || repo.almanac(&["memory", "compact"]), "it is read-only");
    assert_eq!(recalled(&repo, "second"), ["second"]);
}

#[test]
fn a_full_disk_leaves_no_partial_record() {
    let repo = three_notes();
    let id = remember(&repo, &"long ".repeat(500), &[]);
    let limited = |blocks, arguments: &[&str]| {
        Output::of(repo.command_with_room("almanac", blocks).args(arguments))
    };
    check_refused(&repo, || limited(8, &["remember", &"more ".repeat(2000)]), "free some space");
    check_refused(&repo, || limited(1, &["memory", "compact"]), "free some space");
    check_refused(&repo, || limited(1, &["forget", &id, "--hard-delete"]), "free some space");
    assert_contains(&limited(0, &["recall", "second"]).text(), "> second");
}

#[test]
fn another_file_is_never_taken_for_a_log() {
    let repo = empty();
    for command in [&["remember", "a"][..], &["memory", "compact"]] {
        assert_contains(
            &repo.almanac(&[&["--memory", "README.md"], command].concat()).error(1),
            "holds no memory records",
        );
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_record_that_could_not_be_read_again_is_refused() {
    let repo = empty();
    let metadata = format!("{}1{}", r#"{"a":"#.repeat(127), "}".repeat(127));
    assert_contains(
        &repo.almanac(&["log-episode", "deep", "--metadata", &metadata]).error(1),
        "nested too deeply",
    );
    assert_eq!(repo.json(&["memory", "compact"])["records"], 0);
}

#[test]
fn a_memory_whose_importance_is_out_of_range_can_be_revised() {
    let repo = empty();
    let id = "000000aa-0000-4000-8000-000000000000";
    let at = "2020-01-01T00:00:00Z";
    let record = json!({"v": 1, "type": "memory", "id": id, "at": at, "created": at, "kind": "note", "tier": "episodic",
                        "importance": 1e39, "content": "old"});
    repo.write("input.jsonl", record.to_string()).json(&["memory", "import", "input.jsonl"]);
    repo.call("supersede_learning", json!({"old_id": id, "new_text": "new"}));
    assert_eq!(all(&repo), ["new"]);
}

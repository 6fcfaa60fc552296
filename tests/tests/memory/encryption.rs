//! Encryption at rest.

use std::fs;

use almanac_tests::{Output, Repo, assert_contains};
use serde_json::json;

use crate::{SHOP, all, files_with, fill, log, piped, recalled, remember};

fn set_key(repo: &Repo) {
    fs::write(repo.outside("key"), "ab".repeat(32) + "\r\n").unwrap();
    repo.user_settings(&format!("[memory]\nkey_file = {:?}", repo.outside("key")));
}

#[test]
fn nothing_readable_stays_once_a_key_is_set() {
    let repo = Repo::indexed(SHOP);
    remember(&repo, "zanzibar before the key", &["--about", "discount"]);
    repo.text(&["pack", "zanzibar discount"]);
    fill(&repo);

    set_key(&repo);
    remember(&repo, "zanzibar after the key", &[]);
    repo.text(&["pack", "zanzibar discount again"]);
    assert_eq!(recalled(&repo, "zanzibar").len(), 2);
    assert_contains(&repo.text(&["get-last-context"]), "zanzibar discount again");
    assert_contains(&repo.text(&["memory", "export"]), "zanzibar after the key");
    for text in ["zanzibar", "filler", "discount", "episodic"] {
        assert!(files_with(log(&repo).parent().unwrap(), text).is_empty(), "{text}");
    }
    assert!(!log(&repo).with_added_extension("index").exists());
}

#[test]
fn a_wrong_or_missing_key_changes_nothing() {
    let repo = Repo::indexed(SHOP);
    set_key(&repo);
    remember(&repo, "zanzibar", &[]);
    repo.user_settings("");
    let files = || {
        [log(&repo), log(&repo).with_added_extension("activity")]
            .map(|path| fs::read(path).unwrap())
    };
    let before = files();
    for (key, complaint) in
        [("", "it is encrypted"), (&"cd".repeat(32), "another key"), ("hunter2", "32 bytes")]
    {
        let run = |arguments: &[&str]| {
            Output::of(repo.command("almanac").env("ALMANAC_MEMORY_KEY", key).args(arguments))
        };
        for command in [
            &["recall", "zanzibar"][..],
            &["remember", "more"],
            &["memory", "compact"],
            &["memory", "export"],
        ] {
            assert_contains(&run(command).error(1), complaint);
        }
        assert_contains(&run(&["pack", "discount"]).text(), complaint);
    }
    assert_eq!(files(), before);
    repo.user_settings(&format!("[memory]\nkey = '{}q6s='", "q6ur".repeat(10)));
    assert_eq!(all(&repo), ["zanzibar"]);
}

#[test]
fn a_process_without_the_key_writes_nothing_once_any_has_had_it() {
    for earlier in [&[][..], &["Written before the key"]] {
        let repo = Repo::indexed(SHOP);
        for text in earlier {
            remember(&repo, text, &[]);
        }
        Output::of(
            repo.command("almanac").env("ALMANAC_MEMORY_KEY", "ab".repeat(32)).arg("status"),
        )
        .text();

        let mut server = repo.serve(&["--tools", "core,memory"]);
        let preference =
            json!({"preference_key": "a", "preference_value": "zanzibar", "user_wide": true});
        for (tool, arguments) in
            [("remember", json!({"content": "zanzibar"})), ("record_user_preference", preference)]
        {
            assert_contains(&server.call(tool, arguments).unwrap_err(), "meant to be encrypted");
        }
        server.call("context_pack", json!({"query": "zanzibar discount"})).unwrap();
        repo.text(&["ask", "where is the zanzibar discount"]);
        piped(&repo, &["memory", "capture"], r#"{"event": "zanzibar"}"#).error(1);
        assert!(files_with(repo.root(), "zanzibar").is_empty());
        assert_eq!(all(&repo), earlier);
    }
}

#[test]
fn the_key_is_given_up_by_importing_into_a_new_log() {
    let repo = Repo::indexed(SHOP);
    set_key(&repo);
    remember(&repo, "zanzibar", &[]);
    let exported = repo.text(&["memory", "export"]);
    repo.user_settings("");
    fs::remove_file(log(&repo)).unwrap();
    piped(&repo, &["memory", "import"], "nonsense").error(1);
    repo.almanac(&["remember", "too early"]).error(1);
    assert_contains(&piped(&repo, &["memory", "import"], &exported).text(), "not encrypted");

    // As a client passes on a variable that is not set.
    let mut command = repo.command("almanac");
    command.env("ALMANAC_MEMORY_KEY", "${env:ALMANAC_MEMORY_KEY}").args(["remember", "more"]);
    Output::of(&mut command).text();
    assert_eq!(all(&repo), ["more", "zanzibar"]);
}

#[test]
fn a_new_key_seals_exchanges_and_queries_and_keeps_them() {
    for first_write in [&["remember", "more"][..], &["memory", "compact"]] {
        let repo = Repo::indexed(SHOP);
        repo.text(&["ask", "where is the zanzibar discount"]);
        set_key(&repo);
        repo.text(first_write);
        assert!(files_with(repo.root(), "zanzibar").is_empty());
        assert_contains(&repo.text(&["sessions"]), "zanzibar");
        assert_contains(&repo.text(&["get-last-context"]), "zanzibar");
    }
}

#[test]
fn a_hard_forget_says_that_it_cannot_find_the_reports_of_an_earlier_key() {
    let repo = Repo::indexed(SHOP);
    set_key(&repo);
    remember(&repo, "zanzibar", &[]);
    let page = repo.outside("page.html");
    repo.json(&["report", "--include-private", "--out", page.to_str().unwrap()]);
    for file in [log(&repo), log(&repo).with_added_extension("activity")] {
        let _ = fs::remove_file(file);
    }
    fs::write(repo.outside("key"), "cd".repeat(32)).unwrap();
    let id = remember(&repo, "zanzibar", &[]);
    assert_contains(&repo.text(&["forget", &id, "--hard-delete"]), "Earlier reports may still");
}

//! Encryption at rest.

use std::fs;

use almanac_tests::{Output, Repo, assert_contains};

use crate::{SHOP, all, files_with, fill, log, recalled, remember};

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
